#pragma once

#include <string.h>

#include "base/alloc.h"

/* NULL equals only NULL. */
static inline bool streq(const char *a, const char *b) {
	return a && b ? strcmp(a, b) == 0 : a == b;
}

static inline bool is_empty(const char *text) {
	return !text || !*text;
}

/* What follows the prefix, or NULL if `text` does not start with it. */
const char *after_prefix(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

/* Cuts trailing white space in place, and returns the address after the leading. */
char *text_trim(char *text);

/* Copies as much as fits. */
void text_copy(char *target, size_t size, const char *text);

typedef enum TextForm {
	TEXT_LINE,  /* line breaks and tabs become spaces */
	TEXT_LINES, /* line feeds and tabs stay */
} TextForm;

/*
 * Makes a stranger's bytes safe for the bus, the journal and a terminal: valid UTF-8 without control
 * characters, at most `limit` bytes, cut at a character boundary and then ending in an ellipsis.
 */
char *text_sanitize_bytes(const void *bytes, size_t size, TextForm form, size_t limit);
char *text_sanitize(const char *text, TextForm form, size_t limit);
/* Whether text_sanitize() would leave this line as it is. */
bool text_is_clean(const char *text);

/* Whole decimal numbers, with nothing before or after. */
int parse_int(const char *text, int64_t *ret);
/* Finite decimal numbers, with nothing before or after. */
int parse_number(const char *text, double *ret);

/* The position of `text` in a NULL-terminated table, or -1. */
int table_index(const char *const *table, const char *text);

/* Finds the likeliest meaning of a misspelt word: offer every candidate, then read `best`. */
typedef struct Nearest {
	const char *word;
	const char *best;
	size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);
/* Whether `best` is close enough to call the word a slip of the fingers. */
bool nearest_is_close(const Nearest *nearest);

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);
uint64_t hash_text(const char *text, uint64_t seed);
