#include <jansson.h>
#include <stdio.h>

#include "daemon/issues-json.h"
#include "daemon/verbs.h"

static void add_issues(json_t *report, const char *key, const Issues *issues, Severity severity) {
	json_t *list = issues_to_json(issues, severity);

	if (json_array_size(list) > 0)
		json_object_set(report, key, list);
	json_decref(list);
}

static void print_json(const Issues *issues, bool valid) {
	json_t *report = json_pack("{s:b}", "valid", valid);

	add_issues(report, "errors", issues, SEVERITY_ERROR);
	add_issues(report, "warnings", issues, SEVERITY_WARNING);
	json_dumpf(report, stdout, JSON_INDENT(2));
	putchar('\n');
	json_decref(report);
}

int report_issues(const Arguments *arguments, const Issues *issues) {
	bool valid = issues->n_errors == issues->n_excused;

	if (arguments->json) {
		print_json(issues, valid);
	} else {
		FOR_EACH (issue, *issues)
			fprintf(stderr, "%s\n", issue->text);
		if (issues->n_omitted > 0)
			fprintf(stderr, "... and %zu more\n", issues->n_omitted);
		if (valid && !arguments->quiet)
			puts("OK");
	}
	return valid ? EXIT_OK : EXIT_CONFIG;
}

int verb_validate(const Arguments *arguments) {
	AUTO(issues_clear) Issues issues = {};
	LoadOptions options = arguments->load;

	options.only_judges = true;
	generation_unref(generation_load(&options, &issues));
	return report_issues(arguments, &issues);
}
