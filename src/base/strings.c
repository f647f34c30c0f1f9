#include "base/strings.h"

#include "base/buffer.h"
#include "base/text.h"

void strings_take(Strings *list, char *owned) {
	/* Grown as an array that is one longer, which leaves the NULL behind the new item. */
	list->items = array_grow(list->items, list->count + 1, sizeof(char *));
	list->items[list->count++] = owned;
}

void strings_add(Strings *list, const char *text) {
	strings_take(list, xstrdup(text));
}

void strings_merge(Strings *list, const Strings *more) {
	FOR_EACH (text, *more)
		if (!strings_contains(list, *text))
			strings_add(list, *text);
}

void strings_remove(Strings *list, const char *text) {
	size_t kept = 0;

	FOR_EACH (item, *list) {
		char *owned = MOVE(*item);
		if (streq(owned, text))
			free(owned);
		else
			list->items[kept++] = owned;
	}
	list->count = kept;
}

void strings_add_in(Arena *arena, Strings *list, const char *text) {
	if (!list->items)
		list->items = arena_alloc(arena, 2, sizeof(char *));
	else
		list->items = arena_array_grow(arena, list->items, list->count + 1, sizeof(char *));
	list->items[list->count++] = arena_strdup(arena, text);
}

void strings_clear(Strings *list) {
	FOR_EACH (item, *list)
		free(*item);
	free(list->items);
	*list = (Strings){};
}

Strings strings_copy(const Strings *list) {
	Strings copy = {};

	FOR_EACH (item, *list)
		strings_add(&copy, *item);
	return copy;
}

bool strings_contains(const Strings *list, const char *text) {
	FOR_EACH (item, *list)
		if (streq(*item, text))
			return true;
	return false;
}

static int compare(const void *a, const void *b) {
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(Strings *list) {
	if (list->count > 1)
		qsort(list->items, list->count, sizeof(char *), compare);
}

char *strings_join(const Strings *list, const char *separator) {
	Buffer joined = {};

	for (size_t i = 0; i < list->count; i++) {
		if (i > 0)
			buffer_puts(&joined, separator);
		buffer_puts(&joined, list->items[i]);
	}
	return buffer_take(&joined);
}
