#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "base/buffer.h"

#define ELLIPSIS "…"
#define REPLACEMENT "\xef\xbf\xbd"
#define WORD_MAX 64

const char *after_prefix(const char *text, const char *prefix) {
	size_t length = strlen(prefix);
	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool ends_with(const char *text, const char *suffix) {
	size_t length = strlen(text);
	size_t suffix_length = strlen(suffix);
	return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

char *text_trim(char *text) {
	size_t length = strlen(text);

	while (length > 0 && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

void text_copy(char *target, size_t size, const char *text) {
	size_t length = strnlen(text, size - 1);

	memcpy(target, text, length);
	target[length] = '\0';
}

/* The length of the UTF-8 sequence at `bytes`, or 0 if there is no valid one. */
static size_t utf8_decode(const uint8_t *bytes, size_t size, uint32_t *ret) {
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };

	if (bytes[0] < 0x80) {
		*ret = bytes[0];
		return 1;
	}
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return 0;

	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	if (length > size)
		return 0;
	uint32_t code = bytes[0] & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3fU);
	}
	if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	*ret = code;
	return length;
}

static bool is_printable(uint32_t code) {
	bool control = code < 0x20 || (code >= 0x7f && code <= 0x9f);
	bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
	/* Valid UTF-8, but sd-bus refuses a message that holds one. */
	bool noncharacter = (code >= 0xfdd0 && code <= 0xfdef) || (code & 0xfffe) == 0xfffe;

	return !control && !reorders && !noncharacter;
}

static void cut_with_ellipsis(Buffer *text, size_t limit) {
	size_t size = limit > strlen(ELLIPSIS) ? limit - strlen(ELLIPSIS) : 0;

	while (size > 0 && (text->data[size] & 0xc0) == 0x80)
		size--;
	buffer_truncate(text, size);
	buffer_puts(text, ELLIPSIS);
}

char *text_sanitize_bytes(const void *bytes, size_t size, TextForm form, size_t limit) {
	const uint8_t *input = bytes;
	Buffer clean = {};

	for (size_t i = 0; i < size && clean.size <= limit;) {
		uint32_t code = 0;
		size_t length = utf8_decode(input + i, size - i, &code);

		if (code == '\n' || code == '\t')
			buffer_append(&clean, form == TEXT_LINES ? (const char *)input + i : " ", 1);
		else if (is_printable(code))
			buffer_append(&clean, input + i, length);
		else if (code != '\r')
			buffer_puts(&clean, REPLACEMENT);
		i += MAX(length, 1);
	}
	if (clean.size > limit)
		cut_with_ellipsis(&clean, limit);
	return buffer_take(&clean);
}

char *text_sanitize(const char *text, TextForm form, size_t limit) {
	return text_sanitize_bytes(text, text ? strlen(text) : 0, form, limit);
}

bool text_is_clean(const char *text) {
	size_t size = strlen(text);

	for (size_t i = 0; i < size;) {
		uint32_t code = 0;
		i += utf8_decode((const uint8_t *)text + i, size - i, &code);
		if (!is_printable(code))
			return false;
	}
	return true;
}

int parse_int(const char *text, int64_t *ret) {
	const char *digits = text + (*text == '-' || *text == '+');
	if (!*digits || digits[strspn(digits, "0123456789")])
		return -EINVAL;

	errno = 0;
	int64_t value = strtoll(text, NULL, 10);
	if (errno != 0)
		return -ERANGE;
	*ret = value;
	return 0;
}

int parse_number(const char *text, double *ret) {
	/* strtod() alone would also take blanks, hexadecimal, "inf" and "nan". */
	if (!*text || text[strspn(text, "0123456789+-.eE")])
		return -EINVAL;

	char *end;
	double value = strtod(text, &end);
	if (*end || !isfinite(value))
		return -EINVAL;
	*ret = value;
	return 0;
}

int table_index(const char *const *table, const char *text) {
	for (int i = 0; table[i]; i++)
		if (streq(table[i], text))
			return i;
	return -1;
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
	size_t a_length = strnlen(a, WORD_MAX);
	size_t b_length = strnlen(b, WORD_MAX);
	unsigned char cost[WORD_MAX + 1][WORD_MAX + 1];

	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = (unsigned char)(i + j);
				continue;
			}
			bool same = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);
			int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
			best = MIN(best, cost[i - 1][j - 1] + !same);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = (unsigned char)best;
		}
	}
	return cost[a_length][b_length];
}

void nearest_offer(Nearest *nearest, const char *candidate) {
	size_t distance = edit_distance(nearest->word, candidate);

	/* "status" is far from "expect_status" letter by letter, yet that is what was meant. */
	if (strlen(nearest->word) >= 3 && strstr(candidate, nearest->word))
		distance = MIN(distance, 2);
	if (!nearest->best || distance < nearest->distance) {
		nearest->best = candidate;
		nearest->distance = distance;
	}
}

bool nearest_is_close(const Nearest *nearest) {
	return nearest->best && nearest->distance <= MAX(2, strnlen(nearest->word, WORD_MAX) / 3);
}

/* FNV-1a. */
uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed) {
	uint64_t hash = seed ^ UINT64_C(0xcbf29ce484222325);

	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
	return hash;
}

uint64_t hash_text(const char *text, uint64_t seed) {
	return hash_bytes(text, strlen(text), seed);
}
