#include "base/alloc.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>

void out_of_memory(void) {
	fputs("out of memory\n", stderr);
	abort();
}

static void *checked(void *memory) {
	if (!memory)
		out_of_memory();
	return memory;
}

void *xcalloc(size_t count, size_t size) {
	return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *xrealloc(void *memory, size_t count, size_t size) {
	return checked(reallocarray(memory, MAX(count, 1), size));
}

char *xstrdup(const char *text) {
	return text ? checked(strdup(text)) : NULL;
}

char *xstrndup(const char *text, size_t length) {
	return checked(strndup(text, length));
}

char *xvformat(const char *format, va_list arguments) {
	char *text = NULL;

	if (vasprintf(&text, format, arguments) < 0)
		out_of_memory();
	return text;
}

char *xformat(const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	char *text = xvformat(format, arguments);
	va_end(arguments);
	return text;
}

void replace_string(char **slot, char *owned) {
	free(*slot);
	*slot = owned;
}

void *array_grow(void *items, size_t count, size_t size) {
	/* The capacity is implied: it doubles whenever the count reaches a power of two. */
	if ((count & (count - 1)) == 0)
		items = xrealloc(items, MAX(count * 2, 1), size);
	memset((char *)items + count * size, 0, size);
	return items;
}

void return_free_memory(void) {
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}
