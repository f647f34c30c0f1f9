#include "schema/check.h"

#include "base/text.h"
#include "check/check.h"
#include "config/enable-if.h"
#include "schema/fields.h"
#include "schema/forms.h"

/* These are gone by the time that a check is parsed; see config/resolve.c. */
static const Field switch_fields[] = {
	{ .name = "enabled", .type = &field_type_boolean, .doc = "False removes the check." },
	{ .name = "delete", .type = &field_type_boolean, .doc = "True removes the check of a profile." },
	{ .name = "enable_if",
	  .type = &field_type_nested,
	  .fields = enable_if_fields,
	  .doc = "Removes the check unless another program's configuration file says so." },
	{},
};

static json_t *common_properties(void) {
	AUTO(json_decref) json_t *common = schema_of_fields(check_common_fields, NULL);
	AUTO(json_decref) json_t *switches = schema_of_fields(switch_fields, NULL);
	json_t *properties = json_incref(json_object_get(common, "properties"));

	json_object_update(properties, json_object_get(switches, "properties"));
	return properties;
}

static char *pattern_of_keys(json_t *properties) {
	AUTO(buffer_clear) Buffer names = {};
	const char *name;
	json_t *schema;

	json_object_foreach(properties, name, schema) {
		buffer_separate(&names, "|");
		buffer_puts(&names, name);
	}
	return xformat("^(%s)$", buffer_text(&names));
}

/* The first table that has a key of a group defines it. Others refer to that, unless theirs differs. */
static void share_groups(const Field *fields, json_t *properties, json_t *definitions) {
	for (const Field *field = fields; field && field->name; field++) {
		if (!field->group)
			continue;

		AUTO_FREE char *name = xformat("key.%s.%s", field->group, field->name);
		json_t *own = json_object_get(properties, field->name);
		AUTO(json_decref) json_t *names = json_incref(json_object_get(own, "propertyNames"));

		json_object_del(own, "propertyNames");
		if (!json_object_get(definitions, name))
			json_object_set_new(definitions, name, json_deep_copy(own));
		if (json_equal(own, json_object_get(definitions, name))) {
			json_object_clear(own);
			json_object_update_new(own, schema_reference(name));
		}
		if (names)
			json_object_set(own, "propertyNames", names);
	}
}

/* A name can mean one type in a service, and another in a host watch. */
static char *definition_name(const CheckType *type) {
	return xformat("%s.%s", type->place == PLACE_WATCH ? "host-check" : "check", type->name);
}

static void define_type(const CheckType *type, const char *common_keys, json_t *definitions) {
	AUTO_FREE char *name = definition_name(type);
	json_t *schema = json_pack("{ss}", "description", type->doc);

	json_object_update_new(schema, schema_of_fields(type->fields, common_keys));
	share_groups(type->fields, json_object_get(schema, "properties"), definitions);
	json_object_set_new(definitions, name, schema);
}

static json_t *names_of(const CheckType *type) {
	json_t *names = json_pack("[s]", type->name);

	for (const char *const *alias = type->aliases; alias && *alias; alias++)
		json_array_append_new(names, json_string(*alias));
	return names;
}

static json_t *schema_of_place(CheckPlace place) {
	json_t *all_names = json_array();
	json_t *cases = json_array();

	for (const CheckType *const *type = check_types; *type; type++) {
		if ((*type)->internal || check_type_find((*type)->name, place) != *type)
			continue;

		AUTO_FREE char *name = definition_name(*type);
		json_t *names = names_of(*type);

		json_array_extend(all_names, names);
		json_array_append_new(cases, json_pack("{s{s[s] s{s{so}}} so}", "if", "required", "type",
						       "properties", "type", "enum", names, "then",
						       schema_reference(name)));
	}

	json_t *schema = schema_reference("check");
	json_object_set_new(schema, "properties", json_pack("{s{so}}", "type", "enum", all_names));
	json_object_set_new(schema, "allOf", cases);
	return schema;
}

void schema_define_checks(json_t *definitions) {
	json_t *common = common_properties();
	AUTO_FREE char *common_keys = pattern_of_keys(common);

	json_object_set_new(
		definitions, "check",
		json_pack("{ss s[s] so}", "type", "object", "required", "type", "properties", common));
	json_object_set_new(definitions, "service-check", schema_of_place(PLACE_SERVICE));
	json_object_set_new(definitions, "host-check", schema_of_place(PLACE_WATCH));
	for (const CheckType *const *type = check_types; *type; type++)
		if (!(*type)->internal && (*type)->place != PLACE_ACTION)
			define_type(*type, common_keys, definitions);
}

json_t *schema_of_check(void) {
	json_t *definitions = schema_forms();

	schema_define_checks(definitions);
	return json_pack("{ss ss s[oo] so}", "$schema", "https://json-schema.org/draft/2020-12/schema",
			 "title", "A check of Sermo", "anyOf", schema_reference("service-check"),
			 schema_reference("host-check"), "$defs", definitions);
}
