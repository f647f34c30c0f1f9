#pragma once

/* The part of ASN.1's Basic Encoding Rules that SNMP and LDAP use: tags of one byte, definite lengths. */

#include "base/bytes.h"

enum {
	BER_INTEGER = 0x02,
	BER_OCTETS = 0x04,
	BER_NULL = 0x05,
	BER_OID = 0x06,
	BER_ENUMERATED = 0x0a,
	BER_SEQUENCE = 0x30,

	/* To be combined with a tag's number. */
	BER_CONSTRUCTED = 0x20,
	BER_APPLICATION = 0x40,
	BER_CONTEXT = 0x80,
};

/* These yield the content of the next element. On an error both it and `bytes` are broken. */
Bytes ber_take_any(Bytes *bytes, uint8_t *ret_tag);
Bytes ber_take(Bytes *bytes, uint8_t tag);
int64_t ber_take_integer(Bytes *bytes, uint8_t tag);

/* For a stream: how many more bytes belong to a length that starts with this one. */
size_t ber_length_rest(uint8_t first);
size_t ber_take_length(Bytes *bytes);

void ber_put(Buffer *buffer, uint8_t tag, const void *content, size_t size);
void ber_put_text(Buffer *buffer, uint8_t tag, const char *text);
void ber_put_integer(Buffer *buffer, int64_t value);
/* Makes one element of everything from the offset `start` on. */
void ber_wrap(Buffer *buffer, size_t start, uint8_t tag);
