#pragma once

#include "base/arena.h"

/* A list of strings. Unless it is empty, a NULL follows the last item, so `items` serves as an argv. */
typedef struct Strings {
	char **items;
	size_t count;
} Strings;

/* For a list on the heap. */
void strings_add(Strings *list, const char *text);
/* The same, but the list takes the string over. */
void strings_take(Strings *list, char *owned);
/* Adds those of `more` that it does not have yet. */
void strings_merge(Strings *list, const Strings *more);
void strings_remove(Strings *list, const char *text);
void strings_clear(Strings *list);
DEFINE_AUTO_CLEAR(Strings, strings_clear)
Strings strings_copy(const Strings *list);

/* For a list that lives in an arena, and is never cleared. */
void strings_add_in(Arena *arena, Strings *list, const char *text);

bool strings_contains(const Strings *list, const char *text);
/* In byte order. */
void strings_sort(Strings *list);
char *strings_join(const Strings *list, const char *separator);
