#pragma once

/* The tokens of a template's name, such as %v, and the markers of its body, such as ${version}. */

#include "base/arena.h"

typedef enum Marker {
	MARKER_VERSION,
	MARKER_NUMBER,
	MARKER_SEPARATOR,
	MARKER_INSTANCE,
	N_MARKERS,
} Marker;

/* What a name declares. Any other marker is an ordinary variable in that template. */
typedef struct Tokens {
	bool has[N_MARKERS];
	unsigned count;
	Marker last;
} Tokens;

/* NULL counts as empty. */
typedef struct MarkerValues {
	const char *of[N_MARKERS];
} MarkerValues;

Tokens tokens_of(const char *name);
/* "relay-${n}" for "relay-%n". That is a pattern: literal text with markers. */
const char *pattern_of_name(Arena *arena, const char *name);
/* The text before the first marker, less trailing "-_.". */
const char *pattern_stem(Arena *arena, const Tokens *tokens, const char *pattern);
/* The marker that `name`, such as "version", is in this template, or N_MARKERS. */
Marker marker_named(const Tokens *tokens, const char *name);

typedef enum Coverage {
	COVERS_ALL,     /* every marker but ${sep} */
	COVERS_VERSION, /* and next to ${version} or ${n}, ${instance} may be missing too */
} Coverage;

bool pattern_covers(const Tokens *tokens, const char *pattern, Coverage coverage);

typedef enum PatternKind {
	PATTERN_NAME,
	PATTERN_PATH, /* `*` and `?` are wildcards */
} PatternKind;

/* Whole and greedily. On a match it sets the values of the pattern's markers, and leaves the others. */
bool pattern_match(Arena *arena, const Tokens *tokens, const char *pattern, PatternKind kind,
		   const char *text, MarkerValues *values);
/* Other placeholders stay. */
const char *pattern_fill(Arena *arena, const Tokens *tokens, const char *pattern, const MarkerValues *values);
