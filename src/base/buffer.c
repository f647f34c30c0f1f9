#include "base/buffer.h"

#include <string.h>

void buffer_clear(Buffer *buffer) {
	free(buffer->data);
	*buffer = (Buffer){};
}

void buffer_append(Buffer *buffer, const void *data, size_t size) {
	size_t needed = buffer->size + size + 1;

	if (needed > buffer->capacity) {
		buffer->capacity = MAX(needed, MAX(buffer->capacity * 2, 64));
		buffer->data = xrealloc(buffer->data, buffer->capacity, 1);
	}
	if (size > 0)
		memcpy(buffer->data + buffer->size, data, size);
	buffer->size += size;
	buffer->data[buffer->size] = '\0';
}

void buffer_puts(Buffer *buffer, const char *text) {
	buffer_append(buffer, text, strlen(text));
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *text = xvformat(format, arguments);
	va_end(arguments);
	buffer_puts(buffer, text);
}

void buffer_separate(Buffer *buffer, const char *separator) {
	if (buffer->size > 0)
		buffer_puts(buffer, separator);
}

void buffer_truncate(Buffer *buffer, size_t size) {
	if (size >= buffer->size)
		return;
	buffer->size = size;
	buffer->data[size] = '\0';
}

const char *buffer_text(const Buffer *buffer) {
	return buffer->data ?: "";
}

char *buffer_take(Buffer *buffer) {
	char *text = buffer->data ?: xstrdup("");

	*buffer = (Buffer){};
	return text;
}
