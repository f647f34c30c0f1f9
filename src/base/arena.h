#pragma once

/* Owns many small objects that all end together, such as a parsed configuration. */

#include "base/alloc.h"

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
DEFINE_AUTO(Arena, arena_free)

/* Zeroed. */
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
/* NULL stays NULL. */
char *arena_strdup(Arena *arena, const char *text);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Calls `destroy(object)` when the arena is freed. */
void arena_adopt(Arena *arena, void *object, void (*destroy)(void *object));

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))

/* PUSH() for an array that lives in an arena. Earlier elements may move. */
#define ARENA_PUSH(arena, array)                                                                             \
	((array).items = arena_array_grow(arena, (array).items, (array).count, sizeof *(array).items),       \
	 &(array).items[(array).count++])
__attribute__((returns_nonnull)) void *arena_array_grow(Arena *arena, void *items, size_t count, size_t size);
