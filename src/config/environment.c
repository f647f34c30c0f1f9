#include "config/environment.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct Scanner {
	const char *next;
	unsigned line;
} Scanner;

/* The next character, or NUL from the end on. A Windows line end is one line feed. */
static char take(Scanner *scanner) {
	if (after_prefix(scanner->next, "\r\n"))
		scanner->next++;

	char character = *scanner->next;
	scanner->next += character != '\0';
	scanner->line += character == '\n';
	return character;
}

static void skip_blanks(Scanner *scanner) {
	scanner->next += strspn(scanner->next, BLANKS);
}

static void skip_line(Scanner *scanner) {
	scanner->next += strcspn(scanner->next, "\n");
	take(scanner);
}

/* Returns whether the quote was closed. */
static bool scan_quoted(Scanner *scanner, Buffer *value) {
	char quote = take(scanner);

	for (char character; (character = take(scanner));) {
		if (character == quote)
			return true;
		if (character == '\\' && quote == '"') {
			character = take(scanner);
			if (character == '\n')
				continue;
			if (!strchr("\"\\`$", character))
				buffer_puts(value, "\\");
		}
		buffer_append(value, &character, 1);
	}
	return false;
}

/* Up to the end of the line, less the blanks there. */
static void scan_bare(Scanner *scanner, Buffer *value) {
	size_t kept = value->size;

	for (char character; (character = take(scanner)) && character != '\n';) {
		bool escaped = character == '\\';
		if (escaped)
			character = take(scanner);
		if (character == '\n' || character == '\0')
			continue;
		buffer_append(value, &character, 1);
		if (escaped || !strchr(BLANKS "\r", character))
			kept = value->size;
	}
	buffer_truncate(value, kept);
}

/* This and the next return what is wrong, if anything, and end at the start of a line. */
static const char *scan_value(Scanner *scanner, Buffer *value) {
	skip_blanks(scanner);
	while (*scanner->next == '"' || *scanner->next == '\'') {
		if (!scan_quoted(scanner, value))
			return "a quote is never closed";
		skip_blanks(scanner);
		/* systemd would make it a part of the value, which nobody means. */
		if (*scanner->next == '#') {
			skip_line(scanner);
			return "a comment needs a line of its own";
		}
	}
	scan_bare(scanner, value);
	return NULL;
}

static const char *scan_assignment(Scanner *scanner, Arena *arena, Hashmap *values) {
	AUTO(buffer_clear) Buffer value = {};
	const char *name = scanner->next;
	size_t length = 0;

	while (isalnum((unsigned char)name[length]) || name[length] == '_')
		length++;
	scanner->next += length;
	skip_blanks(scanner);
	if (length == 0 || isdigit((unsigned char)*name) || *scanner->next != '=') {
		skip_line(scanner);
		return after_prefix(name, "export ")
			       ? "expected NAME=VALUE; leave out 'export'"
			       : "expected NAME=VALUE, with a name of letters, digits and '_' that starts "
				 "with no digit";
	}
	take(scanner);

	const char *problem = scan_value(scanner, &value);
	if (!problem)
		hashmap_set(values, arena_strndup(arena, name, length),
			    arena_strdup(arena, buffer_text(&value)));
	return problem;
}

static void parse(Environment *environment, const Source *source, const char *path, const char *text) {
	Scanner scanner = { .next = after_prefix(text, BYTE_ORDER_MARK) ?: text, .line = 1 };

	while (*scanner.next) {
		skip_blanks(&scanner);
		if (strchr("#;\r\n", *scanner.next)) {
			skip_line(&scanner);
			continue;
		}

		const Where at = { path, scanner.line };
		const char *problem = scan_assignment(&scanner, source->arena, &environment->values);
		if (problem)
			issues_add(source->issues, SEVERITY_ERROR, "global", at, "%s", problem);
	}
}

void environment_load(Environment *environment, const Source *source, const char *path) {
	AUTO(buffer_clear) Buffer content = {};
	const Where file = { .file = path };
	struct stat status;

	if (environment->may_be_denied && faccessat(AT_FDCWD, path, R_OK, AT_EACCESS) < 0 &&
	    errno == EACCES) {
		environment->denied_file = arena_strdup(source->arena, path);
		return;
	}
	if (source_read_bytes(source, path, true, &content) <= 0)
		return;

	if (stat(path, &status) == 0 && (status.st_mode & S_IROTH))
		issues_add(source->issues, SEVERITY_WARNING, "global", file,
			   "every user can read the secrets in it; run 'chmod o-r' on it");
	if (strlen(buffer_text(&content)) != content.size)
		issues_add(source->issues, SEVERITY_ERROR, "global", file,
			   "contains a NUL byte; save it as UTF-8");
	else
		parse(environment, source, path, buffer_text(&content));
}

const char *environment_get(const Environment *environment, const char *name) {
	const char *value = environment ? hashmap_get(&environment->values, name) : NULL;
	return value ?: getenv(name);
}

void environment_clear(Environment *environment) {
	hashmap_clear(&environment->values);
}
