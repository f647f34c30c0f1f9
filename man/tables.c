/* Prints the tables of verbs, flags and configuration keys as JSON, for tools/render-man and
 * tools/render-reference. */

#include <jansson.h>
#include <stdio.h>

#include "base/text.h"
#include "check/action/control.h"
#include "check/check.h"
#include "config/enable-if.h"
#include "config/global.h"
#include "config/lookup.h"
#include "config/template.h"
#include "ctl/verbs.h"
#include "dropin/wiring.h"
#include "model/build.h"
#include "model/catalog.h"
#include "notify/type.h"
#include "process/identity.h"
#include "schema/check.h"
#include "schema/documents.h"

static json_t *describe_flags(unsigned bits) {
	json_t *list = json_array();

	for (const Flag *flag = flags; flag->name; flag++)
		if (bits ? flag->bit & bits : !flag->bit)
			json_array_append_new(list, json_pack("{ss ss? ss? ss}", "name", flag->name, "letter",
							      flag->letter, "value", flag->value, "doc",
							      flag->doc));
	return list;
}

static json_t *describe_verbs(void) {
	json_t *list = json_array();

	for (const Verb *verb = verbs; verb->name; verb++) {
		AUTO_FREE char *usage = verb_usage(verb);

		json_array_append_new(list,
				      json_pack("{ss ss ss? ss ss? ss?}", "name", verb->name, "usage", usage,
						"heading", verb->heading, "summary", verb->summary, "details",
						verb->details, "action", verb->action));
	}
	return list;
}

static json_t *describe_choices(const char *const *choices) {
	json_t *list = json_array();

	for (; choices && *choices; choices++)
		if (**choices)
			json_array_append_new(list, json_string(*choices));
	return list;
}

static json_t *describe_fields(const Field *fields);

/* What stands between a key and those beneath it. */
static const char *separator_after(const Field *field) {
	if (field->entries && after_prefix(field->type->name, "list of "))
		return "[].";
	return field->entries && after_prefix(field->type->name, "mapping of ") ? ".NAME." : ".";
}

static json_t *describe_field(const Field *field) {
	return json_pack("{ss ss sb ss? so ss? ss so}", "name", field->name, "type", field->type->name,
			 "required", field->required, "default", field->fallback, "choices",
			 describe_choices(field->choices), "doc", field->doc, "separator",
			 separator_after(field), "fields", describe_fields(field->fields ?: field->entries));
}

static json_t *describe_fields(const Field *fields) {
	json_t *list = json_array();

	for (const Field *field = fields; field && field->name; field++)
		json_array_append_new(list, describe_field(field));
	return list;
}

/* A probe's `expect` names its data. */
static bool names_data(const Field *field) {
	return streq(field->group, "probe") && field->choices;
}

/* Notes a key of a group in `shared`. Returns false if that has another meaning for it. */
static bool share(const Field *field, json_t *shared) {
	AUTO(json_decref) json_t *own = describe_field(field);

	if (names_data(field))
		json_array_clear(json_object_get(own, "choices"));
	if (!json_object_get(shared, field->name))
		json_object_set(shared, field->name, own);
	return json_equal(own, json_object_get(shared, field->name));
}

static json_t *describe_data(const CheckType *type) {
	AUTO_FREE char *words = xstrdup(type->data ?: "");
	json_t *names = json_array();

	for (const Field *field = type->fields; field && field->name; field++)
		for (const char *const *name = field->choices; names_data(field) && *name; name++)
			json_array_append_new(names, json_string(*name));
	for (char *rest = words, *name; (name = strsep(&rest, " "));)
		if (*name)
			json_array_append_new(names, json_string(name));
	return names;
}

/* Every probe has the keys for changes, but refuses those for data that it lacks. */
static bool is_usable(const Field *field, const Field *fields) {
	while (fields->name && !names_data(fields))
		fields++;
	if (!streq(field->group, "probe") || !fields->name)
		return field->type;
	if (streq(field->name, "on_change"))
		return table_index(fields->choices, "fingerprint") >= 0;
	if (streq(field->name, "on_version_change"))
		return table_index(fields->choices, "version") >= 0 ||
		       table_index(fields->choices, "greeting") >= 0;
	return true;
}

static json_t *describe_check_type(const CheckType *type, const char *symbol, json_t *shared) {
	static const char *const places[] = {
		[PLACE_ANYWHERE] = "anywhere",
		[PLACE_SERVICE] = "service",
		[PLACE_WATCH] = "watch",
	};
	json_t *own_fields = json_array();
	json_t *shared_names = json_array();

	for (const Field *field = type->fields; field && field->name; field++) {
		if (!is_usable(field, type->fields))
			continue;
		if (field->group && share(field, shared))
			json_array_append_new(shared_names, json_string(field->name));
		else
			json_array_append_new(own_fields, describe_field(field));
	}
	return json_pack("{ss ss so ss ss ss so so so}", "name", type->name, "symbol", symbol, "aliases",
			 describe_choices(type->aliases), "doc", type->doc, "place", places[type->place],
			 "style", type->style == STYLE_HEALTH ? "health" : "condition", "fields", own_fields,
			 "shared", shared_names, "data", describe_data(type));
}

/* The keys that they share become a section of `keys`. */
static json_t *describe_check_types(json_t *keys) {
	static const char *const symbols[] = {
#define TYPE(name) #name,
#include "check/types.h"
#undef TYPE
	};
	AUTO(json_decref) json_t *shared = json_object();
	json_t *list = json_array();
	json_t *section = json_array();
	const char *name;
	json_t *field;

	for (size_t i = 0; check_types[i]; i++)
		if (!check_types[i]->internal && check_types[i]->place != PLACE_ACTION)
			json_array_append_new(list, describe_check_type(check_types[i], symbols[i], shared));
	json_object_foreach(shared, name, field) json_array_append(section, field);
	json_object_set_new(keys, "shared-check", section);
	return list;
}

static json_t *describe_notifier_types(void) {
	json_t *list = json_array();

	for (const NotifierType *const *type = notifier_types; *type; type++)
		json_array_append_new(list,
				      json_pack("{ss s[] ss so}", "name", (*type)->name, "aliases", "doc",
						(*type)->doc, "fields", describe_fields((*type)->fields)));
	return list;
}

static json_t *describe_keys(void) {
	static const struct {
		const char *section;
		const Field *fields;
	} tables[] = {
		{ "global", global_fields },
		{ "service", spec_fields },
		{ "service", build_fields },
		{ "service", rest_fields },
		{ "maintenance", maintenance_fields },
		{ "reload", reload_fields },
		{ "container", container_fields },
		{ "domain", domain_fields },
		{ "selector", selector_fields },
		{ "systemd", wiring_fields },
		{ "rule", rule_fields },
		{ "watch", watch_fields },
		{ "watch-then", watch_then_fields },
		{ "enable-if", enable_if_fields },
		{ "lookup", lookup_fields },
		{ "versions", versions_fields },
		{ "commands", commands_fields },
		{ "button", button_fields },
		{ "app", identity_fields },
		{ "app", artifact_fields },
		{ "app", app_fields },
		{ "patterns", patterns_fields },
		{ "band", band_fields },
		{ "escalation", escalation_fields },
		{ "restart-notice", restart_notice_fields },
		{ "check", check_common_fields },
		{ "notifier", notifier_common_fields },
	};
	json_t *keys = json_object();

	for (size_t i = 0; i < COUNT(tables); i++) {
		json_t *fields = describe_fields(tables[i].fields);

		if (!json_object_get(keys, tables[i].section))
			json_object_set_new(keys, tables[i].section, json_array());
		json_array_extend(json_object_get(keys, tables[i].section), fields);
		json_decref(fields);
	}
	return keys;
}

int main(void) {
	json_t *keys = describe_keys();
	json_t *tables = json_pack("{so s{soso} so so so so}", "verbs", describe_verbs(), "flags", "global",
				   describe_flags(0), "verb", describe_flags(~0U), "keys", keys,
				   "check_types", describe_check_types(keys), "check_schema",
				   schema_of_check(), "notifier_types", describe_notifier_types());

	json_object_set_new(tables, "schema", schema_of_configuration());
	int r = json_dumpf(tables, stdout, JSON_INDENT(2));

	json_decref(tables);
	return r < 0 ? EXIT_ERROR : EXIT_OK;
}
