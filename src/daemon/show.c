/* The verbs that print a part of the configuration, or its schema. */

#include <stdio.h>

#include "base/text.h"
#include "daemon/verbs.h"
#include "model/view.h"
#include "schema/documents.h"

/* Takes `document` over. */
static void print_json(json_t *document) {
	json_dumpf(document, stdout, JSON_INDENT(2));
	putchar('\n');
	json_decref(document);
}

static int finish_output(void) {
	if (fflush(stdout) == 0 && !ferror(stdout))
		return EXIT_OK;
	fprintf(stderr, "sermod: cannot write the output: %s\n", errno_text(errno));
	return EXIT_ERROR;
}

static int report_unknown(const View *view) {
	Nearest nearest = { .word = view->wanted };
	AUTO(buffer_clear) Buffer message = {};

	FOR_EACH (name, view->names)
		nearest_offer(&nearest, *name);
	buffer_printf(&message, "no service or host watch '%s' is configured", view->wanted);
	if (nearest_is_close(&nearest))
		buffer_printf(&message, "; did you mean '%s'?", nearest.best);

	AUTO_FREE char *clean = text_sanitize(message.data, TEXT_LINE, SIZE_MAX);
	if (view->as_json)
		print_json(json_pack("{ss}", "error", clean));
	fprintf(stderr, "sermod: %s\n", clean);
	return EXIT_ERROR;
}

int verb_show(const Arguments *arguments) {
	const char *name = arguments->operand;
	AUTO(issues_clear) Issues issues = {};
	AUTO(view_clear) View view = { .wanted = name, .as_json = arguments->json };
	LoadOptions options = arguments->load;

	options.only_judges = true;
	options.observe = view_observe;
	options.userdata = &view;
	generation_unref(generation_load(&options, &issues));

	/* A misspelt `password` would not be masked. */
	if (issues.n_errors > issues.n_excused)
		return report_issues(arguments, &issues);
	if (!view.text)
		return report_unknown(&view);
	fputs(view.text, stdout);
	return finish_output();
}

int verb_schema(const Arguments *arguments) {
	print_json(schema_of_configuration());
	return finish_output();
}
