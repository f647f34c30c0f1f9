#pragma once

#include "base/alloc.h"

/* Growing bytes, always followed by a NUL. Zero is a valid empty buffer. */
typedef struct Buffer {
	char *data;
	size_t size;
	size_t capacity;
} Buffer;

void buffer_clear(Buffer *buffer);
DEFINE_AUTO_CLEAR(Buffer, buffer_clear)

void buffer_append(Buffer *buffer, const void *data, size_t size);
void buffer_puts(Buffer *buffer, const char *text);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends `separator` unless the buffer is empty: the start of one more item of a list. */
void buffer_separate(Buffer *buffer, const char *separator);
void buffer_truncate(Buffer *buffer, size_t size);

/* Never NULL. */
const char *buffer_text(const Buffer *buffer);
/* Hands the text to the caller and leaves the buffer empty. */
char *buffer_take(Buffer *buffer);
