#include "config/issues.h"

#include <limits.h>

#include "base/log.h"
#include "base/text.h"

#define MESSAGE_MAX 600
#define COMPARISONS_MAX 200000

const char *const severity_names[] = { "error", "warning", NULL };

static void issue_clear(Issue *issue) {
	free(issue->scope);
	free(issue->file);
	free(issue->message);
	free(issue->text);
}

void issues_clear(Issues *issues) {
	hashmap_clear(&issues->seen);
	FOR_EACH (issue, *issues)
		issue_clear(issue);
	free(issues->items);
	*issues = (Issues){};
}

static char *locate(const Issue *issue) {
	Buffer text = {};

	buffer_puts(&text, issue->file);
	if (issue->line > 0)
		buffer_printf(&text, ":%u", issue->line);
	buffer_separate(&text, ": ");
	if (issue->severity == SEVERITY_WARNING)
		buffer_puts(&text, "warning: ");
	buffer_puts(&text, issue->message);
	return buffer_take(&text);
}

void issues_add(Issues *issues, Severity severity, const char *scope, Where at, const char *format, ...) {
	va_list arguments;

	issues->n_errors += severity == SEVERITY_ERROR;
	/* The first error is always kept, or a failed load could show nothing but warnings. */
	bool is_first_error = severity == SEVERITY_ERROR && issues->n_errors - issues->n_excused == 1;
	if (issues->count >= ISSUES_MAX && !is_first_error) {
		issues->n_omitted++;
		return;
	}

	va_start(arguments, format);
	AUTO_FREE char *message = xvformat(format, arguments);
	va_end(arguments);

	Issue issue = {
		.severity = severity,
		.scope = text_sanitize(scope, TEXT_LINE, NAME_MAX),
		.file = text_sanitize(at.file, TEXT_LINE, PATH_MAX),
		.line = at.line,
		.message = text_sanitize(message, TEXT_LINE, MESSAGE_MAX),
	};
	issue.text = locate(&issue);
	if (hashmap_get(&issues->seen, issue.text)) {
		issue_clear(&issue);
		return;
	}
	hashmap_set(&issues->seen, issue.text, issue.text);
	*PUSH(*issues) = issue;
}

bool issues_want_hints(const Issues *issues) {
	return issues->n_omitted == 0 && issues->n_compared < COMPARISONS_MAX;
}

static int compare(const void *left, const void *right) {
	const Issue *a = left;
	const Issue *b = right;

	return strcmp(a->file, b->file) ?: (int)a->line - (int)b->line ?: strcmp(a->message, b->message);
}

void issues_sort(Issues *issues) {
	if (issues->count > 1)
		qsort(issues->items, issues->count, sizeof(Issue), compare);
}

char *issues_describe_errors(const Issues *issues, size_t limit) {
	Buffer text = {};
	size_t n_errors = 0;

	FOR_EACH (issue, *issues) {
		if (issue->severity != SEVERITY_ERROR || ++n_errors > limit)
			continue;
		buffer_separate(&text, "\n");
		buffer_puts(&text, issue->text);
	}
	size_t n_unlisted = issues->n_omitted + (n_errors > limit ? n_errors - limit : 0);
	if (n_unlisted > 0)
		buffer_printf(&text, "\n... and %zu more", n_unlisted);
	return buffer_take(&text);
}

void issues_log(const Issues *issues) {
	FOR_EACH (issue, *issues)
		log_entry(issue->severity == SEVERITY_ERROR ? LOG_ERR : LOG_WARNING, issue->text, NULL);
}
