#include "fixture.h"

#include "monit/report.h"

static Error error;

static const char *keep(char *text) {
	arena_adopt(test_arena(), text, free);
	return text;
}

const Translation *try_import(const char *text) {
	const char *const tables[] = { test_path("fstab"), NULL };
	Translation *translation;

	if (monit_translate(test_arena(), test_write("monitrc", text), tables, &translation, &error) < 0)
		return NULL;
	return translation;
}

const char *import_error(void) {
	return error.message;
}

const Translation *import(const char *text) {
	const Translation *translation = try_import(text);

	cr_assert(translation, "%s", error.message);
	return translation;
}

const char *untranslated(const Translation *translation) {
	return keep(monit_report_untranslated(translation));
}

const char *printed(const Translation *translation) {
	return FORMAT("%s%s%s", keep(monit_report_documents(translation, "/etc/sermo/sermo.yml")),
		      untranslated(translation),
		      keep(monit_report_secrets(translation, "/etc/sermo/sermo.yml")));
}

static json_t *member(json_t *parent, const char *name) {
	for (size_t i = 0; i < json_array_size(parent); i++)
		if (streq(json_string_value(json_object_get(json_array_get(parent, i), "name")), name))
			return json_array_get(parent, i);
	return json_object_get(parent, name);
}

const char *value_at(const Translation *translation, const char *path) {
	AUTO(json_decref) json_t *report = monit_report_json(translation);
	char *rest = FORMAT("%s", path);
	json_t *value = report;

	for (const char *name; (name = strsep(&rest, "/"));)
		value = member(value, name);
	if (!value)
		return "absent";

	char *text = json_dumps(value, JSON_ENCODE_ANY);
	for (char *quote; (quote = strchr(text, '"'));)
		*quote = '\'';
	return keep(text);
}
