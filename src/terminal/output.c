#include "terminal/output.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/bus-json.h"
#include "base/text.h"

static const char *const escapes[] = {
	[STYLE_BOLD] = "\033[1m",    [STYLE_DIM] = "\033[2m",    [STYLE_GOOD] = "\033[1;32m",
	[STYLE_WARN] = "\033[1;33m", [STYLE_BAD] = "\033[1;31m",
};

static Screen out;
static Screen err;
static bool as_json;
static bool without_hints;
static const char *remote;

/* By its name, since the locale that an SSH client passes on is often not installed. */
static bool locale_is_utf8(void) {
	static const char *const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };

	for (size_t i = 0; i < COUNT(variables); i++) {
		const char *name = getenv(variables[i]);
		if (!is_empty(name))
			return strcasestr(name, "UTF-8") || strcasestr(name, "utf8");
	}
	return false;
}

static Screen screen_detect(int fd) {
	if (!isatty(fd))
		return (Screen){};

	struct winsize size = {};
	ioctl(fd, TIOCGWINSZ, &size);
	bool capable = !streq(getenv("TERM"), "dumb");
	return (Screen){
		.terminal = true,
		.redraws = capable,
		.colour = capable && is_empty(getenv("NO_COLOR")),
		.unicode = locale_is_utf8(),
		.columns = size.ws_col,
	};
}

void output_open(bool json, bool quiet) {
	out = screen_detect(STDOUT_FILENO);
	err = screen_detect(STDERR_FILENO);
	as_json = json;
	without_hints = quiet;
}

void output_set_remote(const char *name) {
	remote = name;
}

const Screen *output_screen(void) {
	return &out;
}

static void put(FILE *stream, Style style, TextForm form, const char *text) {
	AUTO_FREE char *clean = text_sanitize(text, form, TEXT_MAX);
	const Screen *screen = stream == stdout ? &out : &err;

	if (screen->colour && style != STYLE_PLAIN && *clean)
		fprintf(stream, "%s%s\033[0m", escapes[style], clean);
	else
		fputs(clean, stream);
}

void print(Style style, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = xvformat(format, arguments);
	va_end(arguments);

	bool ends_line = ends_with(format, "\n");
	if (ends_line)
		text[strlen(text) - 1] = '\0';
	put(stdout, style, TEXT_LINE, text);
	if (ends_line)
		putchar('\n');
}

void print_block(int indent, const char *text) {
	while (!is_empty(text)) {
		int length = (int)strcspn(text, "\n");

		print(STYLE_PLAIN, "%*s%.*s\n", length > 0 ? indent : 0, "", length, text);
		text += length + (text[length] == '\n');
	}
}

void print_rewind(void) {
	fputs("\r\033[K", stdout);
}

void print_json(const json_t *document) {
	/* With all 17 digits, 2.4 would read 2.3999999999999999. */
	json_dumpf(document, stdout,
		   JSON_REAL_PRECISION(15) | (out.terminal ? JSON_INDENT(2) : JSON_COMPACT));
	putchar('\n');
}

void print_json_line(const json_t *document) {
	json_dumpf(document, stdout, JSON_COMPACT);
	putchar('\n');
}

static void complain(Style style, const char *label, TextForm form, const char *text) {
	/* Both streams may end in the same pipe, where their order matters. */
	fflush(stdout);
	put(stderr, style, TEXT_LINE, label);
	fputc(' ', stderr);
	put(stderr, STYLE_PLAIN, form, text);
	fputc('\n', stderr);
}

void warning(const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = xvformat(format, arguments);
	va_end(arguments);
	complain(STYLE_WARN, "warning:", TEXT_LINE, text);
}

void hint(const char *format, ...) {
	va_list arguments;

	if (without_hints)
		return;
	va_start(arguments, format);
	AUTO_FREE char *text = xvformat(format, arguments);
	va_end(arguments);
	AUTO_FREE char *label = remote ? xformat("hint (on %s):", remote) : xstrdup("hint:");
	complain(STYLE_BOLD, label, TEXT_LINE, text);
}

int fail(int status, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = xvformat(format, arguments);
	va_end(arguments);

	if (as_json) {
		AUTO_JSON json_t *document = json_object();
		set_text(document, "error", text);
		print_json(document);
	}
	complain(STYLE_BAD, "sermoctl:", TEXT_LINES, text);
	return status;
}

int output_close(int status) {
	if (fflush(stdout) == 0 && !ferror(stdout))
		return status;
	complain(STYLE_BAD, "sermoctl:", TEXT_LINE, "cannot write the output");
	return status == EXIT_OK ? EXIT_ERROR : status;
}
