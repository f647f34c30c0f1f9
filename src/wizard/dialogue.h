#pragma once

/*
 * Questions on stdout, and answers from stdin. A question repeats until it is answered. Once the input has
 * ended, each returns at once with its default, so the caller need look at `has_ended` only before it acts.
 */

#include "base/arena.h"
#include "base/strings.h"

typedef struct Dialogue {
	Arena *arena; /* owns the answers */
	bool has_ended;
} Dialogue;

/* What is wrong with an answer, or NULL. */
typedef const char *(*AnswerTest)(const char *answer, const void *userdata);

typedef struct Question {
	const char *text;
	const char *fallback; /* for a blank answer, which is otherwise put to the test; may be NULL */
	AnswerTest test;
	const void *userdata;
} Question;

/* Never NULL. */
const char *ask(Dialogue *dialogue, const Question *question);
/* It has no default. */
bool ask_yes_no(Dialogue *dialogue, const char *format, ...) PRINTF_LIKE(2, 3);
/* The position of one of the words, a NULL-terminated table whose first is the default. */
unsigned ask_word(Dialogue *dialogue, const char *text, const char *const *words);
/* A whole number from 1 to `max`. */
const char *ask_number(Dialogue *dialogue, const char *text, const char *fallback, int64_t max);
/* Without a fallback, the answer may be blank. */
const char *ask_duration(Dialogue *dialogue, const char *text, const char *fallback);

typedef struct Option {
	const char *name;
	const char *subject; /* is shown, and chooses it too; may be NULL */
	const char *detail;  /* may be NULL */
	bool is_favoured;    /* the menu's keyword chooses it */
	bool is_chosen;
} Option;

typedef struct Menu {
	Option *items;
	size_t count;
	const char *keyword; /* may be NULL */
	bool takes_one;
	bool takes_none;
} Menu;

/* Lists the options, and marks those that are chosen by number, by name, or with `all`. */
void ask_menu(Dialogue *dialogue, const char *text, Menu *menu);

/* An answer's words, which blanks or commas separate. */
Strings answer_words(const char *answer);
