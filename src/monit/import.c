#include "monit/import.h"

#include <stdio.h>

#include "base/quantity.h"
#include "base/text.h"
#include "monit/report.h"
#include "monit/translate.h"
#include "terminal/output.h"

static const char *const mount_tables[] = { "/proc/self/mounts", "/etc/fstab", NULL };

/* Takes the text over. */
static void put_and_free(char *text, FILE *stream) {
	fputs(text, stream);
	free(text);
}

static void print_as_json(const Translation *translation) {
	AUTO(json_decref) json_t *report = monit_report_json(translation);
	AUTO_FREE char *escaped = json_dumps(report, JSON_ENSURE_ASCII);
	AUTO_FREE char *plain = json_dumps(report, 0);

	/* JSON itself escapes only the control characters of ASCII. */
	if (text_is_clean(plain))
		print_json(report);
	else
		puts(escaped);
}

static void advise(const Translation *translation) {
	size_t n_services = json_array_size(translation->services);

	put_and_free(monit_report_summary(translation), stderr);
	if (!translation->has_cycle && n_services + json_array_size(translation->watches) > 0)
		hint("there is no 'set daemon', so a cycle is taken to be %s",
		     format_duration(translation->cycle).text);
	if (n_services > 0)
		hint("nothing was written; the services have 'dry_run: true', to be removed once Monit is "
		     "stopped");
}

int monit_import_main(const LoadOptions *load, const char *path, bool json, bool quiet) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO_FREE char *global_file = global_file_path(load->path);
	Translation *translation;
	Error error;

	output_open(json, quiet);
	int r = monit_translate(arena, path, mount_tables, &translation, &error);
	if (r < 0)
		return output_close(fail(r == -EINVAL ? EXIT_CONFIG : EXIT_ERROR, "%s", error.message));

	if (json)
		print_as_json(translation);
	else
		put_and_free(monit_report_documents(translation, global_file), stdout);
	fflush(stdout);
	put_and_free(monit_report_untranslated(translation), stderr);
	put_and_free(monit_report_secrets(translation, global_file), stderr);
	if (!quiet)
		advise(translation);
	return output_close(EXIT_OK);
}
