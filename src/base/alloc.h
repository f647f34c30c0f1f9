#pragma once

/*
 * Allocation does not fail: every input is bounded, so running out of memory means that the host
 * is, and the process aborts. What an operation needs to survive that is in the store beforehand.
 */

#include <stdarg.h>
#include <stdlib.h>

#include "base/macro.h"

__attribute__((noreturn)) void out_of_memory(void);

/* Zeroed. */
__attribute__((returns_nonnull)) void *xcalloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *xrealloc(void *memory, size_t count, size_t size);
/* NULL stays NULL. */
char *xstrdup(const char *text);
__attribute__((returns_nonnull)) char *xstrndup(const char *text, size_t length);
__attribute__((returns_nonnull)) char *xformat(const char *format, ...) PRINTF_LIKE(1, 2);
__attribute__((returns_nonnull)) char *xvformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Frees *slot and stores `owned` there. */
void replace_string(char **slot, char *owned);

#define NEW(Type) ((Type *)xcalloc(1, sizeof(Type)))

/* Appends a zeroed element to a heap array with `items` and `count`, and yields its address. */
#define PUSH(array)                                                                                          \
	((array).items = array_grow((array).items, (array).count, sizeof *(array).items),                    \
	 &(array).items[(array).count++])
__attribute__((returns_nonnull)) void *array_grow(void *items, size_t count, size_t size);

static inline void free_cleanup(void *pointer) {
	free(*(void **)pointer);
}
#define AUTO_FREE AUTO(free)

/* For after a burst, such as a load: by itself the allocator keeps whatever lies below a block in use. */
void return_free_memory(void);
