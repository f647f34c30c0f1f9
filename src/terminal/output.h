#pragma once

/* Everything that sermoctl prints passes through here, and is sanitised on the way. */

#include <jansson.h>

#include "base/error.h"

typedef enum Style {
	STYLE_PLAIN,
	STYLE_BOLD,
	STYLE_DIM,
	STYLE_GOOD,
	STYLE_WARN,
	STYLE_BAD,
} Style;

/* What a descriptor can show. Zero is a pipe. */
typedef struct Screen {
	bool terminal;
	bool redraws; /* a line can be rewritten */
	bool colour;
	bool unicode;   /* the locale is UTF-8 */
	size_t columns; /* 0 if unknown */
} Screen;

void output_open(bool json, bool quiet);
/* From now on hints say that their commands and paths are those of this host or container. */
void output_set_remote(const char *name);
const Screen *output_screen(void);

/* Prints part of a line. The only line break that gets through is one that ends `format`. */
void print(Style style, const char *format, ...) PRINTF_LIKE(2, 3);
/* Prints text of several lines, each of them indented. */
void print_block(int indent, const char *text);
/* Clears the unfinished line, on a screen that redraws. */
void print_rewind(void);
void print_json(const json_t *document);
/* On one line, even on a terminal. */
void print_json_line(const json_t *document);

/* These go to stderr. A hint says what to do next, and --quiet drops it. */
void warning(const char *format, ...) PRINTF_LIKE(1, 2);
void hint(const char *format, ...) PRINTF_LIKE(1, 2);
/* Reports why the command ends, with --json also as its document, and returns `status`. */
int fail(int status, const char *format, ...) PRINTF_LIKE(2, 3);

/* `status`, or an error if the output could not be written. */
int output_close(int status);
