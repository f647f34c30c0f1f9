#include "check/protocol/ber.h"

#include <string.h>

#define LONG_LENGTH 0x80
#define LENGTH_WIDTH_MAX 4

size_t ber_length_rest(uint8_t first) {
	return first & LONG_LENGTH ? first - LONG_LENGTH : 0;
}

size_t ber_take_length(Bytes *bytes) {
	uint8_t first = bytes_big_endian(bytes, 1);
	size_t width = ber_length_rest(first);

	if (first < LONG_LENGTH)
		return first;
	if (width > 0 && width <= LENGTH_WIDTH_MAX)
		return bytes_big_endian(bytes, width);
	bytes->broken = true;
	return 0;
}

Bytes ber_take_any(Bytes *bytes, uint8_t *ret_tag) {
	*ret_tag = bytes_big_endian(bytes, 1);
	Bytes content = bytes_split(bytes, ber_take_length(bytes));

	return bytes->broken ? (Bytes){ .broken = true } : content;
}

Bytes ber_take(Bytes *bytes, uint8_t tag) {
	uint8_t found;
	Bytes content = ber_take_any(bytes, &found);

	bytes->broken |= found != tag;
	return bytes->broken ? (Bytes){ .broken = true } : content;
}

int64_t ber_take_integer(Bytes *bytes, uint8_t tag) {
	Bytes content = ber_take(bytes, tag);

	if (content.size == 0 || content.size > sizeof(int64_t)) {
		bytes->broken = true;
		return 0;
	}

	uint64_t value = content.data[0] > INT8_MAX ? UINT64_MAX : 0;
	for (size_t i = 0; i < content.size; i++)
		value = value << 8 | content.data[i];
	return (int64_t)value;
}

void ber_put(Buffer *buffer, uint8_t tag, const void *content, size_t size) {
	buffer_put_big_endian(buffer, tag, 1);
	if (size < LONG_LENGTH) {
		buffer_put_big_endian(buffer, size, 1);
	} else {
		size_t width = 1;
		while (width < LENGTH_WIDTH_MAX && size >> (8 * width))
			width++;
		buffer_put_big_endian(buffer, LONG_LENGTH | width, 1);
		buffer_put_big_endian(buffer, size, width);
	}
	if (size > 0)
		buffer_append(buffer, content, size);
}

void ber_put_text(Buffer *buffer, uint8_t tag, const char *text) {
	ber_put(buffer, tag, text, strlen(text));
}

void ber_put_integer(Buffer *buffer, int64_t value) {
	uint64_t magnitude = value < 0 ? ~(uint64_t)value : (uint64_t)value;
	size_t start = buffer->size;
	size_t width = 1;

	/* The highest bit is the sign. */
	while (magnitude >> (8 * width - 1))
		width++;
	buffer_put_big_endian(buffer, (uint64_t)value, width);
	ber_wrap(buffer, start, BER_INTEGER);
}

void ber_wrap(Buffer *buffer, size_t start, uint8_t tag) {
	AUTO(buffer_clear) Buffer content = {};

	buffer_append(&content, buffer_text(buffer) + start, buffer->size - start);
	buffer_truncate(buffer, start);
	ber_put(buffer, tag, content.data, content.size);
}
