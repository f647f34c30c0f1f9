#include "monit/report.h"

#include "base/io.h"
#include "base/text.h"
#include "monit/render.h"

static void put_line(Buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);

static void put_line(Buffer *text, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *line = xvformat(format, arguments);
	va_end(arguments);

	AUTO_FREE char *clean = text_sanitize(line, TEXT_LINE, SIZE_MAX);
	buffer_printf(text, "%s\n", clean);
}

static void put_document(Buffer *text, const char *path, json_t *document) {
	AUTO_FREE char *yaml = monit_render_yaml(document);

	buffer_separate(text, "---\n");
	put_line(text, "# %s", path);
	buffer_puts(text, yaml);
}

static void put_documents(Buffer *text, const char *directory, const char *kind, const json_t *documents) {
	for (size_t i = 0; i < json_array_size(documents); i++) {
		json_t *document = json_array_get(documents, i);
		AUTO_FREE char *path = xformat("%s/%s/%s.yml", directory, kind,
					       json_string_value(json_object_get(document, "name")));

		put_document(text, path, document);
	}
}

char *monit_report_documents(const Translation *translation, const char *global_file) {
	AUTO_FREE char *directory = path_directory(global_file);
	Buffer text = {};

	if (json_object_size(translation->global) > 0)
		put_document(&text, global_file, translation->global);
	put_documents(&text, directory, "services", translation->services);
	put_documents(&text, directory, "watches", translation->watches);
	return buffer_take(&text);
}

static char *reason_of(const Statement *statement) {
	AUTO_FREE char *reasons = strings_join(&statement->reasons, "; ");

	return xformat("%s: %s", statement->fate == FATE_DROPPED ? "not translated" : "differs", reasons);
}

char *monit_report_untranslated(const Translation *translation) {
	Buffer text = {};

	FOR_EACH (statement, translation->statements) {
		if (statement->reasons.count == 0)
			continue;

		/* One line of a file that is included often belongs to many entries. */
		bool names_entry = statement->entry && statement->kind != STATEMENT_CHECK;
		AUTO_FREE char *reason = reason_of(statement);
		put_line(&text, "%s:%u: %.120s%s%s", statement->at.file, statement->at.line,
			 names_entry ? statement->entry : "", names_entry ? ": " : "", statement->text);
		put_line(&text, "    %s", reason);
	}
	return buffer_take(&text);
}

char *monit_report_secrets(const Translation *translation, const char *global_file) {
	AUTO_FREE char *directory = path_directory(global_file);
	Buffer text = {};

	if (translation->secrets.count > 0)
		put_line(&text,
			 "No secret was copied. Put these into %s/sermo.env, with mode 0600:", directory);
	FOR_EACH (secret, translation->secrets)
		put_line(&text, "    %s: from %s:%u, %s", secret->variable, secret->statement->at.file,
			 secret->statement->at.line, secret->what);
	return buffer_take(&text);
}

char *monit_report_summary(const Translation *translation) {
	size_t n_services = json_array_size(translation->services);
	size_t n_watches = json_array_size(translation->watches);
	size_t n_dropped = 0;
	size_t n_different = 0;

	FOR_EACH (statement, translation->statements) {
		n_dropped += statement->fate == FATE_DROPPED;
		n_different += statement->fate == FATE_TRANSLATED && statement->reasons.count > 0;
	}
	return xformat(
		"%zu service%s and %zu watch%s. Statements: %zu translated, %zu with a difference, %zu not "
		"translated.\n",
		n_services, n_services == 1 ? "" : "s", n_watches, n_watches == 1 ? "" : "es",
		translation->statements.count - n_dropped - n_different, n_different, n_dropped);
}

static void put_clean(json_t *map, const char *key, const char *text) {
	AUTO_FREE char *clean = text_sanitize(text, TEXT_LINE, SIZE_MAX);

	map_set_template(map, key, clean);
}

static json_t *add_item(json_t *report, const char *key, const Statement *statement) {
	json_t *item = json_object();

	put_clean(item, "file", statement->at.file);
	map_set_integer(item, "line", statement->at.line);
	json_array_append_new(json_object_get(report, key), item);
	return item;
}

json_t *monit_report_json(const Translation *translation) {
	json_t *report =
		json_pack("{sO sO sO s[] s[]}", "global", translation->global, "services",
			  translation->services, "watches", translation->watches, "untranslated", "secrets");

	FOR_EACH (statement, translation->statements) {
		if (statement->reasons.count == 0)
			continue;

		json_t *item = add_item(report, "untranslated", statement);
		AUTO_FREE char *reason = reason_of(statement);
		if (statement->entry)
			put_clean(item, "entry", statement->entry);
		put_clean(item, "text", statement->text);
		put_clean(item, "reason", reason);
	}
	FOR_EACH (secret, translation->secrets) {
		json_t *item = add_item(report, "secrets", secret->statement);

		put_clean(item, "variable", secret->variable);
		put_clean(item, "holds", secret->what);
	}
	return report;
}
