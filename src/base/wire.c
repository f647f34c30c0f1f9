#include "base/wire.h"

#include <string.h>

/* Seven bits to a byte, the sign in the lowest: most of what is sent is small. */
void wire_put_int(Buffer *message, int64_t value) {
	uint64_t rest = ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0);

	do {
		uint8_t byte = (rest & 0x7f) | (rest > 0x7f ? 0x80 : 0);
		buffer_append(message, &byte, 1);
		rest >>= 7;
	} while (rest > 0);
}

void wire_put_real(Buffer *message, double value) {
	buffer_append(message, &value, sizeof value);
}

void wire_put_text(Buffer *message, const char *text) {
	size_t size = text ? strlen(text) + 1 : 0;

	wire_put_int(message, (int64_t)size);
	buffer_append(message, text, size);
}

void wire_put_bytes(Buffer *message, const Buffer *bytes) {
	wire_put_int(message, (int64_t)bytes->size);
	buffer_append(message, bytes->data, bytes->size);
}

void wire_put_strings(Buffer *message, const Strings *list) {
	wire_put_int(message, (int64_t)list->count);
	FOR_EACH (item, *list)
		wire_put_text(message, *item);
}

static const char *take(Wire *wire, size_t size) {
	if (wire->broken || size > wire->size) {
		wire->broken = true;
		return NULL;
	}
	wire->data += size;
	wire->size -= size;
	return wire->data - size;
}

int64_t wire_get_int(Wire *wire) {
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 64; shift += 7) {
		const char *byte = take(wire, 1);
		if (!byte)
			return 0;
		value |= (uint64_t)(*byte & 0x7f) << shift;
		if (!(*byte & 0x80))
			return (int64_t)((value >> 1) ^ (value & 1 ? UINT64_MAX : 0));
	}
	wire->broken = true;
	return 0;
}

double wire_get_real(Wire *wire) {
	const char *bytes = take(wire, sizeof(double));
	double value = 0;

	if (bytes)
		memcpy(&value, bytes, sizeof value);
	return value;
}

size_t wire_get_count(Wire *wire) {
	int64_t count = wire_get_int(wire);

	if (count < 0 || (uint64_t)count > wire->size) {
		wire->broken = true;
		return 0;
	}
	return count;
}

const char *wire_get_text(Wire *wire) {
	size_t size = wire_get_count(wire);
	const char *text = size > 0 ? take(wire, size) : NULL;

	if (text && text[size - 1] != '\0') {
		wire->broken = true;
		return NULL;
	}
	return text;
}

void wire_get_bytes(Wire *wire, Buffer *bytes) {
	size_t size = wire_get_count(wire);
	const char *data = size > 0 ? take(wire, size) : NULL;

	if (data)
		buffer_append(bytes, data, size);
}

Strings wire_get_strings(Wire *wire) {
	Strings list = {};

	for (size_t left = wire_get_count(wire); left > 0 && !wire->broken; left--)
		strings_add(&list, wire_get_text(wire) ?: "");
	return list;
}

Strings wire_get_strings_in(Arena *arena, Wire *wire) {
	Strings list = {};

	for (size_t left = wire_get_count(wire); left > 0 && !wire->broken; left--)
		strings_add_in(arena, &list, wire_get_text(wire) ?: "");
	return list;
}
