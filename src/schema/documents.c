#include "schema/documents.h"

#include "base/text.h"
#include "check/action/control.h"
#include "config/enable-if.h"
#include "config/lookup.h"
#include "config/template.h"
#include "dropin/wiring.h"
#include "model/build.h"
#include "model/catalog.h"
#include "notify/type.h"
#include "schema/check.h"
#include "schema/document-forms.h"
#include "schema/fields.h"
#include "schema/forms.h"
#include "schema/partial.h"

#define TABLES_MAX 3
#define LINKS_MAX 3

/* A key whose form depends on where it stands. */
typedef struct Link {
	const char *key;
	const char *definition;
	bool has_entries; /* the key holds a mapping of these */
} Link;

typedef struct Mapping {
	const char *name;
	const Field *tables[TABLES_MAX];
	const char *more_keys; /* that the loader takes out before it applies the tables */
	Link links[LINKS_MAX];
} Mapping;

#define SERVICE_TABLES .tables = { spec_fields, build_fields, rest_fields }
#define SERVICE_LINKS .links = { { "rules", "rule", true }, { "watches", "service-watch", true } }

static const Mapping mappings[] = {
	{ "global", { global_fields }, .links = { { "watches", "watch", true } } },
	{ "service", SERVICE_TABLES, SERVICE_LINKS },
	{ "profile", SERVICE_TABLES, .more_keys = "versions", SERVICE_LINKS },
	{ "watch",
	  { watch_fields },
	  "delete variables",
	  { { "check", "host-check" }, { "then", "watch-actions" } } },
	{ "notifier-file", .more_keys = "notifiers" },
	{ "app", { identity_fields, artifact_fields, app_fields }, "versions" },
	{ "lib", { identity_fields, artifact_fields }, "versions" },
	{ "patterns", { identity_fields, patterns_fields } },

	{ "service-watch",
	  { watch_fields },
	  "delete verify requires optional",
	  { { "check", "service-check" }, { "then", "service-watch-actions" } } },
	{ "watch-actions", { watch_then_fields } },
	{ "service-watch-actions", { watch_then_fields }, "action message blocks" },
	{ "rule", { rule_fields }, "delete", { { "then", "deeds" } } },
	{ "selector", { selector_fields }, "enabled delete enable_if" },
	{ "button", { button_fields } },
	{ "command", { commands_fields } },
	{ "container", { container_fields }, "type timeout" },
	{ "domain", { domain_fields }, "type timeout" },
	{ "enable-if", { enable_if_fields } },
	{ "escalation", { escalation_fields } },
	{ "lookup", { lookup_fields } },
	{ "maintenance-window", { maintenance_fields } },
	{ "reload", { reload_fields } },
	{ "restart-notice", { restart_notice_fields } },
	{ "versions", { versions_fields } },
	{ "wiring", { wiring_fields } },
};

/* A user's files, as against the catalog's. */
static const char *const file_kinds[] = { "global", "service", "watch", "notifier-file", "app" };

static json_t *properties_of(const json_t *definitions, const char *name) {
	return json_object_get(json_object_get(definitions, name), "properties");
}

/* Keeps the property's description. */
static void set_form(json_t *property, json_t *form) {
	json_object_del(property, "$ref");
	json_object_update_new(property, form);
}

static void close_open_keys(json_t *schema) {
	AUTO(json_decref) json_t *open = schema_reference("any");
	const char *key;
	json_t *property;

	json_object_foreach(json_object_get(schema, "properties"), key, property) {
		bool is_open = json_equal(json_object_get(property, "$ref"), json_object_get(open, "$ref"));
		json_t *form = is_open ? schema_of_key(key) : NULL;

		if (form)
			set_form(property, form);
		else
			close_open_keys(property);
	}
}

static void add_table(json_t *schema, const Field *fields) {
	AUTO(json_decref) json_t *part = schema_of_fields(fields, NULL);

	json_object_update(json_object_get(schema, "properties"), json_object_get(part, "properties"));
}

static json_t *schema_of_link(const Link *link) {
	if (!link->has_entries)
		return schema_reference(link->definition);
	return json_pack("{s[ss] s{sb} so}", "type", "object", "null", "patternProperties", "^x-", true,
			 "additionalProperties", schema_reference(link->definition));
}

static json_t *schema_of_mapping(const Mapping *mapping) {
	AUTO_FREE char *more_keys = xstrdup(mapping->more_keys ?: "");
	json_t *schema = schema_of_fields(NULL, NULL);
	json_t *properties = json_object_get(schema, "properties");

	for (size_t i = 0; i < TABLES_MAX; i++)
		add_table(schema, mapping->tables[i]);
	for (char *rest = more_keys, *key; (key = strsep(&rest, " ")) && *key;)
		json_object_set_new(properties, key, schema_of_key(key));
	for (size_t i = 0; i < LINKS_MAX && mapping->links[i].key; i++)
		set_form(json_object_get(properties, mapping->links[i].key),
			 schema_of_link(&mapping->links[i]));
	close_open_keys(schema);
	return schema;
}

static void define_defaults(json_t *definitions) {
	json_t *schema = schema_of_fields(NULL, NULL);

	for (const Field *field = defaults_fields; field->name; field++)
		json_object_set_new(
			json_object_get(schema, "properties"), field->name,
			json_deep_copy(json_object_get(properties_of(definitions, "service"), field->name)));
	schema_define(definitions, "defaults", schema);
}

static void define_notifiers(json_t *definitions) {
	json_t *names = json_array();
	json_t *cases = json_array();

	for (const NotifierType *const *type = notifier_types; *type; type++) {
		AUTO_FREE char *name = xformat("notifier.%s", (*type)->name);

		schema_define(
			definitions, name,
			schema_of_mapping(&(Mapping){ name, { notifier_common_fields, (*type)->fields } }));
		json_array_append_new(names, json_string((*type)->name));
		json_array_append_new(cases, json_pack("{s{s[s] s{s{ss}}} so}", "if", "required", "type",
						       "properties", "type", "const", (*type)->name, "then",
						       schema_reference(name)));
	}
	schema_define(definitions, "notifier",
		      json_pack("{ss s{s{s[{so}o]}} so}", "type", "object", "properties", "type", "anyOf",
				"enum", names, schema_reference("variable"), "allOf", cases));
}

/* An entry that changes a profile's check has no `type`. Its keys must at least be some type's. */
static void allow_checks_without_type(json_t *definitions) {
	static const char *const places[] = { "service-check", "host-check" };
	AUTO(json_decref) json_t *all_keys = json_object();
	json_t *names = json_array();
	const char *name;
	json_t *schema;

	json_object_set_new(properties_of(definitions, "check"), "enable_if", schema_of_key("enable_if"));
	json_object_foreach(definitions, name, schema) {
		if (streq(name, "check") || strstr(name, "check."))
			json_object_update(all_keys, json_object_get(schema, "properties"));
		if (strstr(name, "check.") && json_object_get(schema, "patternProperties"))
			json_object_set_new(json_object_get(schema, "patternProperties"), "^enable_if$",
					    json_true());
	}
	json_object_foreach(all_keys, name, schema) {
		json_array_append_new(names, json_string(name));
	}
	json_object_set_new(json_object_get(definitions, "check"), "propertyNames",
			    json_pack("{s[{so}{ss}]}", "anyOf", "enum", names, "pattern", "^x-"));

	for (size_t i = 0; i < COUNT(places); i++) {
		json_t *properties = properties_of(definitions, places[i]);

		json_object_set_new(properties, "type",
				    json_pack("{s[Oo]}", "anyOf", json_object_get(properties, "type"),
					      schema_reference("variable")));
	}
}

json_t *schema_of_configuration(void) {
	json_t *definitions = json_object();
	json_t *kinds = json_array();

	for (size_t i = 0; i < COUNT(mappings); i++)
		schema_define(definitions, mappings[i].name, schema_of_mapping(&mappings[i]));
	define_defaults(definitions);
	define_notifiers(definitions);
	schema_define_document_forms(definitions);
	json_object_update_new(definitions, schema_forms());
	schema_define_checks(definitions);
	allow_checks_without_type(definitions);
	schema_allow_layers(definitions);

	for (size_t i = 0; i < COUNT(file_kinds); i++)
		json_array_append_new(kinds, schema_reference(file_kinds[i]));
	return json_pack("{ss ss so so}", "$schema", "https://json-schema.org/draft/2020-12/schema", "title",
			 "A configuration file of Sermo", "anyOf", kinds, "$defs", definitions);
}
