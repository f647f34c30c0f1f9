#include "schema/fields.h"

#include "base/text.h"
#include "schema/forms.h"

#define EXTENSION_KEYS "^x-"

static json_t *list_choices(const char *const *choices) {
	json_t *list = json_array();

	for (; *choices; choices++) {
		int64_t number;

		if (**choices)
			json_array_append_new(list, json_string(*choices));
		/* A YAML reader takes these for what they look like. */
		if (parse_int(*choices, &number) >= 0)
			json_array_append_new(list, json_integer(number));
		if (streq(*choices, "true") || streq(*choices, "false"))
			json_array_append_new(list, json_boolean(streq(*choices, "true")));
	}
	return json_pack("{so}", "enum", list);
}

static json_t *schema_of_entries(const Field *field) {
	const char *form = field->type->name;
	json_t *entry = schema_of_fields(field->entries, NULL);

	if (after_prefix(form, "list of "))
		return json_pack("{ss so}", "type", "array", "items", entry);
	if (after_prefix(form, "mapping of "))
		return json_pack("{s[ss] so}", "type", "object", "null", "additionalProperties", entry);
	return entry;
}

static json_t *schema_of_form(const Field *field) {
	const char *form = field->type->name;

	if (field->fields)
		return schema_of_fields(field->fields, NULL);
	if (field->entries)
		return schema_of_entries(field);
	if (streq(form, "choice"))
		return json_pack("{s[oo]}", "anyOf", list_choices(field->choices),
				 schema_reference("variable"));
	if (streq(form, "boolean or choice"))
		return json_pack("{s[oo]}", "anyOf", list_choices(field->choices),
				 schema_reference("boolean"));
	return schema_reference(form);
}

static json_t *schema_of_field(const Field *field) {
	json_t *schema = json_pack("{ss* ss*}", "description", field->doc, "default", field->fallback);

	json_object_update_new(schema, schema_of_form(field));
	if (field->type == &field_type_integer || field->type == &field_type_number)
		json_object_set_new(schema, "minimum", json_integer(field->min));
	if (field->type == &field_type_integer && field->max)
		json_object_set_new(schema, "maximum", json_integer(field->max));
	if (field->choices && after_prefix(field->type->name, "mapping of "))
		json_object_set_new(schema, "propertyNames", list_choices(field->choices));
	return schema;
}

json_t *schema_of_fields(const Field *fields, const char *other_keys) {
	AUTO(json_decref) json_t *required = json_array();
	json_t *properties = json_object();
	json_t *patterns = json_pack("{sb}", EXTENSION_KEYS, true);

	for (const Field *field = fields; field && field->name; field++) {
		json_object_set_new(properties, field->name, schema_of_field(field));
		if (field->required)
			json_array_append_new(required, json_string(field->name));
	}
	if (other_keys)
		json_object_set_new(patterns, other_keys, json_true());

	/* A key with nothing after it is an empty mapping. */
	bool needs_keys = json_array_size(required) > 0;
	return json_pack("{so sO* so so sb}", "type",
			 needs_keys ? json_string("object") : json_pack("[ss]", "object", "null"), "required",
			 needs_keys ? required : NULL, "properties", properties, "patternProperties",
			 patterns, "additionalProperties", false);
}
