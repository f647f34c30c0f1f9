#include "config/template-pattern.h"

#include <ctype.h>

#include "base/placeholders.h"
#include "base/text.h"

/* Backtracking gives up after this many steps. No honest pattern comes near. */
#define MATCH_STEPS_MAX 100000

static const char token_letters[N_MARKERS + 1] = "vnsi";
static const char *const marker_names[N_MARKERS + 1] = { "version", "n", "sep", "instance", NULL };

typedef struct Span {
	const char *start; /* NULL until the marker has been met */
	size_t length;
} Span;

typedef struct Matcher {
	const Tokens *tokens;
	PatternKind kind;
	Span spans[N_MARKERS];
	unsigned n_steps;
} Matcher;

static Marker token_at(const char *text) {
	const char *letter = text[0] == '%' && text[1] ? strchr(token_letters, text[1]) : NULL;
	return letter ? (Marker)(letter - token_letters) : N_MARKERS;
}

Tokens tokens_of(const char *name) {
	Tokens tokens = {};

	for (; *name; name++) {
		const Marker marker = token_at(name);
		if (marker == N_MARKERS)
			continue;
		tokens.has[marker] = true;
		tokens.last = marker;
		tokens.count++;
	}
	return tokens;
}

const char *pattern_of_name(Arena *arena, const char *name) {
	AUTO(buffer_clear) Buffer pattern = {};

	for (; *name; name++)
		if (token_at(name) == N_MARKERS)
			buffer_append(&pattern, name, 1);
		else
			buffer_printf(&pattern, "${%s}", marker_names[token_at(name++)]);
	return arena_strdup(arena, buffer_text(&pattern));
}

Marker marker_named(const Tokens *tokens, const char *name) {
	const int index = table_index(marker_names, name);
	return index >= 0 && tokens->has[index] ? (Marker)index : N_MARKERS;
}

/* The marker that the pattern starts with, and what follows it; or N_MARKERS. */
static Marker marker_at(const Tokens *tokens, const char *pattern, const char **rest) {
	const char *end = after_prefix(pattern, "${") ? strchr(pattern, '}') : NULL;

	if (!end)
		return N_MARKERS;
	AUTO_FREE char *name = xstrndup(pattern + 2, end - pattern - 2);
	*rest = end + 1;
	return marker_named(tokens, text_trim(name));
}

/* Of a name whose markers were empty. */
static const char *name_trim_separators(Arena *arena, const char *name) {
	size_t length = strlen(name);

	while (length > 0 && strchr("-_.", name[length - 1]))
		length--;
	return arena_strndup(arena, name, length);
}

const char *pattern_stem(Arena *arena, const Tokens *tokens, const char *pattern) {
	const char *end = pattern;
	const char *rest;

	while (*end && marker_at(tokens, end, &rest) == N_MARKERS)
		end++;
	return name_trim_separators(arena, arena_strndup(arena, pattern, end - pattern));
}

bool pattern_covers(const Tokens *tokens, const char *pattern, Coverage coverage) {
	bool is_held[N_MARKERS + 1] = { [MARKER_SEPARATOR] = true };
	const char *rest;

	is_held[MARKER_INSTANCE] =
		coverage == COVERS_VERSION && (tokens->has[MARKER_VERSION] || tokens->has[MARKER_NUMBER]);
	for (; *pattern; pattern++)
		is_held[marker_at(tokens, pattern, &rest)] = true;
	for (Marker marker = 0; marker < N_MARKERS; marker++)
		if (tokens->has[marker] && !is_held[marker])
			return false;
	return true;
}

static size_t longest_value(const Tokens *tokens, Marker marker, const char *text) {
	size_t length = 0;

	switch (marker) {
	case MARKER_VERSION:
		return isdigit((unsigned char)*text) ? strcspn(text, tokens->last == marker ? "/" : "/_-")
						     : 0;
	case MARKER_NUMBER:
		return strspn(text, "0123456789");
	case MARKER_SEPARATOR:
		return *text == '-' || *text == '_';
	case MARKER_INSTANCE:
		while (isalnum((unsigned char)text[length]) ||
		       (length > 0 && text[length] && strchr("_.-", text[length])))
			length++;
		break;
	case N_MARKERS:
		break;
	}
	return length;
}

static bool match(Matcher *matcher, const char *pattern, const char *text);

static bool match_marker(Matcher *matcher, Marker marker, const char *rest, const char *text) {
	const size_t shortest = marker == MARKER_VERSION || marker == MARKER_NUMBER;
	Span *span = &matcher->spans[marker];

	if (span->start)
		return strncmp(text, span->start, span->length) == 0 &&
		       match(matcher, rest, text + span->length);
	for (size_t length = longest_value(matcher->tokens, marker, text) + 1; length-- > shortest;) {
		*span = (Span){ text, length };
		if (match(matcher, rest, text + length))
			return true;
	}
	*span = (Span){};
	return false;
}

static bool match_wildcard(Matcher *matcher, const char *rest, const char *text) {
	for (size_t length = strcspn(text, "/") + 1; length-- > 0;)
		if (match(matcher, rest, text + length))
			return true;
	return false;
}

static bool match(Matcher *matcher, const char *pattern, const char *text) {
	const bool is_path = matcher->kind == PATTERN_PATH;

	for (; matcher->n_steps++ < MATCH_STEPS_MAX; pattern++, text++) {
		const char *rest = NULL;
		const Marker marker = marker_at(matcher->tokens, pattern, &rest);

		if (marker != N_MARKERS)
			return match_marker(matcher, marker, rest, text);
		if (is_path && *pattern == '*')
			return match_wildcard(matcher, pattern + 1, text);
		if (!*pattern || !*text)
			return *pattern == *text;
		if (*pattern != *text && !(is_path && *pattern == '?'))
			break;
	}
	return false;
}

bool pattern_match(Arena *arena, const Tokens *tokens, const char *pattern, PatternKind kind,
		   const char *text, MarkerValues *values) {
	Matcher matcher = { tokens, kind };

	if (!match(&matcher, pattern, text))
		return false;
	for (Marker marker = 0; marker < N_MARKERS; marker++) {
		const Span *span = &matcher.spans[marker];
		if (span->start)
			values->of[marker] = arena_strndup(arena, span->start, span->length);
	}
	if (tokens->has[MARKER_INSTANCE] && is_empty(values->of[MARKER_INSTANCE]))
		values->of[MARKER_SEPARATOR] = NULL;
	return true;
}

typedef struct Filling {
	const Tokens *tokens;
	const MarkerValues *values;
} Filling;

static bool expand_marker(const char *name, Buffer *output, void *userdata) {
	const Filling *filling = userdata;
	const Marker marker = marker_named(filling->tokens, name);

	if (marker != N_MARKERS)
		buffer_puts(output, filling->values->of[marker] ?: "");
	return marker != N_MARKERS;
}

const char *pattern_fill(Arena *arena, const Tokens *tokens, const char *pattern,
			 const MarkerValues *values) {
	AUTO_FREE char *text = placeholders_expand(pattern, expand_marker, &(Filling){ tokens, values });
	return arena_strdup(arena, text);
}
