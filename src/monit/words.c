#include "monit/words.h"

#include "base/text.h"
#include "monit/quoting.h"

#define COUNT_MAX 1000000
#define NUMBER_MAX 1e15
#define DURATION_MAX (3650 * DAY)
#define KIB 1024.0
#define BLANKS " \t\r\n"

static const char *take_any(Words *words) {
	words->count--;
	return words->items++->text;
}

bool words_start_with(const Words *words, const char *keywords) {
	return words->count > 0 && token_is(words->items, keywords);
}

bool words_take(Words *words, const char *keywords) {
	return words_start_with(words, keywords) && take_any(words);
}

const char *words_take_kind(Words *words, TokenKind kind) {
	return words->count > 0 && words->items->kind == kind ? take_any(words) : NULL;
}

const char *words_take_value(Words *words) {
	static const TokenKind kinds[] = { TOKEN_WORD, TOKEN_NOISE, TOKEN_STRING, TOKEN_COMMAND };

	for (size_t i = 0; i < COUNT(kinds); i++)
		if (words->count > 0 && words->items->kind == kinds[i])
			return take_any(words);
	return NULL;
}

static bool take_number(Words *words, double *ret) {
	const char *text = words->count > 0 && words->items->kind == TOKEN_WORD ? words->items->text : "";

	return !text[strspn(text, "0123456789.")] && parse_number(text, ret) >= 0 && *ret <= NUMBER_MAX &&
	       take_any(words);
}

int64_t words_take_count(Words *words) {
	Words rest = *words;
	double number;

	if (!take_number(&rest, &number) || number > COUNT_MAX || number != (double)(int64_t)number)
		return -1;
	*words = rest;
	return (int64_t)number;
}

const char *words_take_operator(Words *words) {
	static const Pair operators[] = {
		{ ">", ">|gt|greater|older" },
		{ "<", "<|lt|less|newer" },
		{ ">=", ">=|ge" },
		{ "<=", "<=|le" },
		{ "!=", "!=|ne|notequal" },
		{ "==", "=|==|eq|equal|equals" },
	};

	for (size_t i = 0; i < COUNT(operators); i++)
		if (words_take(words, operators[i].value))
			return operators[i].name;
	return "==";
}

static void take_unit(Words *words, Amount *amount) {
	static const struct {
		const char *size;
		const char *rate;
		double factor;
	} units[] = {
		{ "b|byte|bytes", "b/s|byte/s|bytes/s", 1 },
		{ "kb|kilobyte|kilobytes", "kb/s|kilobyte/s|kilobytes/s", KIB },
		{ "mb|megabyte|megabytes", "mb/s|megabyte/s|megabytes/s", KIB * KIB },
		{ "gb|gigabyte|gigabytes", "gb/s|gigabyte/s|gigabytes/s", KIB * KIB * KIB },
	};

	if (words_take(words, "%|percent"))
		amount->unit = AMOUNT_PERCENT;
	for (size_t i = 0; i < COUNT(units) && amount->unit == AMOUNT_PLAIN; i++) {
		if (words_take(words, units[i].size))
			amount->unit = AMOUNT_BYTES;
		else if (words_take(words, units[i].rate))
			amount->unit = AMOUNT_BYTES_PER_SECOND;
		if (amount->unit != AMOUNT_PLAIN)
			amount->value *= units[i].factor;
	}
}

bool words_take_amount(Words *words, Amount *ret) {
	Words rest = *words;
	Amount amount = { .op = words_take_operator(&rest) };

	if (!take_number(&rest, &amount.value))
		return false;
	take_unit(&rest, &amount);
	if (amount.value > NUMBER_MAX)
		return false;
	*words = rest;
	*ret = amount;
	return true;
}

static usec_t take_time_unit(Words *words) {
	static const struct {
		const char *names;
		usec_t length;
	} units[] = {
		{ "ms|millisecond|milliseconds", MSEC },
		{ "s|second|seconds", SECOND },
		{ "m|minute|minutes", MINUTE },
		{ "h|hour|hours", HOUR },
		{ "day|days", DAY },
	};

	for (size_t i = 0; i < COUNT(units); i++)
		if (words_take(words, units[i].names))
			return units[i].length;
	return SECOND;
}

usec_t words_take_duration(Words *words) {
	Words rest = *words;
	double number;

	if (!take_number(&rest, &number))
		return 0;
	number *= (double)take_time_unit(&rest);
	if (number < MSEC || number > DURATION_MAX)
		return 0;
	*words = rest;
	return (usec_t)number;
}

static const char *skip_separators(const char *text) {
	while (*(text += strspn(text, BLANKS ",")) == '#')
		text += strcspn(text, "\n");
	return text;
}

/* Items may also follow one another with only a blank between them. */
static size_t measure_value(const char *text) {
	size_t length = 0;

	for (;;) {
		length += strcspn(text + length, BLANKS ",");

		const char *word = text + length + strspn(text + length, " \t");
		size_t size = strcspn(word, BLANKS ",");
		if (size == 0 || word[0] == '#' || word[size - 1] == ':')
			return length;
		length = word - text;
	}
}

Pairs block_items(Arena *arena, const char *text) {
	Pairs items = {};

	while (*(text = skip_separators(text))) {
		size_t length = strcspn(text, BLANKS ",:") ?: 1;
		Pair item = { arena_strndup(arena, text, length), "" };

		text += length + strspn(text + length, " \t");
		if (*text == ':') {
			text += 1 + strspn(text + 1, " \t");

			const char *closing = *text == '"' ? strchr(text + 1, '"') : NULL;
			length = closing ? (size_t)(closing - text - 1) : measure_value(text);
			item.value = arena_strndup(arena, closing ? text + 1 : text, length);
			text = closing ? closing + 1 : text + length;
		}
		*ARENA_PUSH(arena, items) =
			is_utf8(item.name) && is_utf8(item.value) ? item : (Pair){ "", "" };
	}
	return items;
}
