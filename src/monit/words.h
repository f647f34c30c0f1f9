#pragma once

/*
 * Reads a statement from the front. Each function takes what it asks for and returns it, or else leaves
 * everything as it is. Keywords are separated by '|'.
 */

#include "base/clock.h"
#include "config/field.h"
#include "monit/token.h"

typedef struct Words {
	const Token *items;
	size_t count;
} Words;

typedef enum AmountUnit {
	AMOUNT_PLAIN,
	AMOUNT_PERCENT,
	AMOUNT_BYTES,
	AMOUNT_BYTES_PER_SECOND,
} AmountUnit;

/* Such as "> 200 MB". */
typedef struct Amount {
	const char *op;
	double value; /* bytes are counted singly */
	AmountUnit unit;
} Amount;

static inline Words words_of(const Tokens *tokens) {
	return (Words){ tokens->items, tokens->count };
}

bool words_start_with(const Words *words, const char *keywords);
bool words_take(Words *words, const char *keywords);
/* The text of a token of that kind. */
const char *words_take_kind(Words *words, TokenKind kind);
/* A word or a string. */
const char *words_take_value(Words *words);
/* A whole number from 0 to a million; -1 for anything else. */
int64_t words_take_count(Words *words);
/* As Sermo writes it; "==" if there is none. */
const char *words_take_operator(Words *words);
bool words_take_amount(Words *words, Amount *ret);
/* A number with a unit of time, by default seconds; 0 for anything else. */
usec_t words_take_duration(Words *words);

/* The "NAME: VALUE" items of a block or a list, which end at commas and at the ends of lines. */
Pairs block_items(Arena *arena, const char *text);
