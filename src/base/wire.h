#pragma once

/* The encoding of what the daemon and its workers tell each other. Both ends run the same binary. */

#include "base/buffer.h"
#include "base/strings.h"

void wire_put_int(Buffer *message, int64_t value);
void wire_put_real(Buffer *message, double value);
/* NULL arrives as NULL. */
void wire_put_text(Buffer *message, const char *text);
void wire_put_bytes(Buffer *message, const Buffer *bytes);
void wire_put_strings(Buffer *message, const Strings *list);

/*
 * A worker reads strangers' bytes, so what it sends is not trusted. Reading past the end or a
 * malformed item yields zero or NULL and sets `broken`, which the reader checks once at the end.
 */
typedef struct Wire {
	const char *data;
	size_t size;
	bool broken;
} Wire;

int64_t wire_get_int(Wire *wire);
double wire_get_real(Wire *wire);
/* Points into the message. */
const char *wire_get_text(Wire *wire);
/* Appends them. */
void wire_get_bytes(Wire *wire, Buffer *bytes);
/* A number of items that follow, which is never more than there are bytes left. */
size_t wire_get_count(Wire *wire);
/* A list on the heap. */
Strings wire_get_strings(Wire *wire);
Strings wire_get_strings_in(Arena *arena, Wire *wire);
