#include "base/arena.h"

#include <stdalign.h>
#include <string.h>

/* Under AddressSanitizer every object gets its own block, so that overruns show. */
#ifdef __SANITIZE_ADDRESS__
#define BLOCK_SIZE 0
#else
#define BLOCK_SIZE 8192
#endif

typedef struct Block {
	struct Block *next;
	size_t used;
	size_t size;
	alignas(int64_t) char data[];
} Block;

typedef struct Adopted {
	struct Adopted *next;
	void *object;
	void (*destroy)(void *object);
} Adopted;

struct Arena {
	Block *blocks;
	Adopted *adopted;
};

Arena *arena_new(void) {
	return NEW(Arena);
}

void arena_free(Arena *arena) {
	if (!arena)
		return;
	for (Adopted *entry = arena->adopted; entry; entry = entry->next)
		entry->destroy(entry->object);
	while (arena->blocks) {
		Block *block = arena->blocks;
		arena->blocks = block->next;
		/* A configuration's secrets are kept in one, and a later child would inherit them. */
		explicit_bzero(block->data, block->used);
		free(block);
	}
	free(arena);
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
	size_t bytes;
	if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
		out_of_memory();
	bytes = roundup(bytes, sizeof(int64_t));

	Block *block = arena->blocks;
	if (!block || block->size - block->used < bytes) {
		size_t capacity = bytes > BLOCK_SIZE ? bytes : BLOCK_SIZE;
		/* Most arenas use little of their only block, so it is cleared as it is handed out. */
		block = xrealloc(NULL, 1, sizeof(Block) + capacity);
		*block = (Block){ .next = arena->blocks, .size = capacity };
		arena->blocks = block;
	}
	block->used += bytes;
	return memset(block->data + block->used - bytes, 0, bytes);
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
	void *copy = arena_alloc(arena, 1, size);
	return size > 0 ? memcpy(copy, data, size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
	return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

char *arena_strdup(Arena *arena, const char *text) {
	return text ? arena_strndup(arena, text, strlen(text)) : NULL;
}

char *arena_format(Arena *arena, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = xvformat(format, arguments);
	va_end(arguments);
	return arena_strdup(arena, text);
}

void arena_adopt(Arena *arena, void *object, void (*destroy)(void *object)) {
	Adopted *entry = ARENA_NEW(arena, Adopted);

	*entry = (Adopted){ .next = arena->adopted, .object = object, .destroy = destroy };
	arena->adopted = entry;
}

void *arena_array_grow(Arena *arena, void *items, size_t count, size_t size) {
	if ((count & (count - 1)) == 0) {
		void *larger = arena_alloc(arena, MAX(count * 2, 1), size);
		items = count > 0 ? memcpy(larger, items, count * size) : larger;
	}
	memset((char *)items + count * size, 0, size);
	return items;
}
