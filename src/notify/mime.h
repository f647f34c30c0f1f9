#pragma once

/* An email as RFC 5322 and MIME want it: seven-bit text in short lines. */

#include "notify/message.h"

typedef struct Mailbox {
	const char *name; /* may be NULL */
	const char *address;
} Mailbox;

typedef struct Mailboxes {
	Mailbox *items;
	size_t count;
} Mailboxes;

/* "ops@example.org" or "Operations <ops@example.org>". The arena owns the result. */
int mailbox_parse(Arena *arena, const char *text, Mailbox *ret);

typedef struct Mail {
	Mailbox from;
	Mailboxes to;
	usec_t time; /* wall clock */
	uint64_t id; /* with the time, it makes the Message-ID */
	const Message *message;
} Mail;

char *mail_format(const Mail *mail);
