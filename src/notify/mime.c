#include "notify/mime.h"

#include <ctype.h>
#include <inttypes.h>
#include <time.h>

#include "base/text.h"

#define ALPHANUMERICS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define LOCAL_CHARACTERS ALPHANUMERICS ".!#$%&'*+-/=?^_`{|}~"
#define DOMAIN_CHARACTERS ALPHANUMERICS ".-_"
#define MAILBOX_LENGTH_MAX 254

#define BODY_LINE_MAX 76
/* A last character of four bytes still leaves "Subject: " and its word within 76 columns. */
#define WORD_LENGTH_ENOUGH 42

static bool is_address(const char *text) {
	const char *at = text + strspn(text, LOCAL_CHARACTERS);
	return at > text && at[0] == '@' && at[1] && !at[1 + strspn(at + 1, DOMAIN_CHARACTERS)];
}

int mailbox_parse(Arena *arena, const char *text, Mailbox *ret) {
	char *copy = text_trim(arena_strdup(arena, text));
	char *bracket = strrchr(copy, '<');
	Mailbox mailbox = { .address = copy };

	if (!text_is_clean(text) || strlen(text) > MAILBOX_LENGTH_MAX)
		return -EINVAL;
	if (bracket && ends_with(copy, ">")) {
		copy[strlen(copy) - 1] = '\0';
		*bracket = '\0';
		char *name = text_trim(copy);
		if (name[0] == '"' && ends_with(name + 1, "\"")) {
			name[strlen(name) - 1] = '\0';
			name++;
		}
		mailbox = (Mailbox){ *name ? name : NULL, bracket + 1 };
	}
	if (!is_address(mailbox.address))
		return -EINVAL;
	*ret = mailbox;
	return 0;
}

/* Whether it can stand in a header as it is. A reader would decode what looks like an encoded word. */
static bool is_plain(const char *text) {
	for (const char *letter = text; *letter; letter++)
		if (!isascii((unsigned char)*letter))
			return false;
	return !strstr(text, "=?");
}

/* RFC 2047, which forbids splitting a character between two words. */
static void put_encoded_words(Buffer *mail, const char *text) {
	size_t length = 0;

	buffer_puts(mail, "=?UTF-8?Q?");
	for (const char *letter = text; *letter; letter++) {
		size_t before = mail->size;

		if (*letter == ' ')
			buffer_puts(mail, "_");
		else if (strchr(ALPHANUMERICS, *letter))
			buffer_append(mail, letter, 1);
		else
			buffer_printf(mail, "=%02X", (unsigned char)*letter);
		length += mail->size - before;
		if (length >= WORD_LENGTH_ENOUGH && letter[1] && (letter[1] & 0xc0) != 0x80) {
			buffer_puts(mail, "?=\r\n =?UTF-8?Q?");
			length = 0;
		}
	}
	buffer_puts(mail, "?=");
}

static void put_mailbox(Buffer *mail, const Mailbox *mailbox) {
	if (!mailbox->name) {
		buffer_puts(mail, mailbox->address);
	} else if (is_plain(mailbox->name) && !strpbrk(mailbox->name, "\"\\")) {
		buffer_printf(mail, "\"%s\" <%s>", mailbox->name, mailbox->address);
	} else {
		put_encoded_words(mail, mailbox->name);
		buffer_printf(mail, "\r\n <%s>", mailbox->address);
	}
}

static void put_quoted_printable(Buffer *mail, const char *text) {
	size_t column = 0;

	for (const char *letter = text; *letter; letter++) {
		bool ends_line = !letter[1] || letter[1] == '\n';
		bool is_literal =
			*letter == ' ' ? !ends_line : *letter > ' ' && *letter <= '~' && *letter != '=';
		size_t width = is_literal ? 1 : strlen("=XX");

		if (*letter == '\n') {
			buffer_puts(mail, "\r\n");
			column = 0;
			continue;
		}
		if (column + width >= BODY_LINE_MAX) {
			buffer_puts(mail, "=\r\n");
			column = 0;
		}
		if (is_literal)
			buffer_append(mail, letter, 1);
		else
			buffer_printf(mail, "=%02X", (unsigned char)*letter);
		column += width;
	}
	buffer_puts(mail, "\r\n");
}

char *mail_format(const Mail *mail) {
	time_t seconds = mail->time / SECOND;
	struct tm parts = {};
	Buffer text = {};
	char date[64];

	/* sermod sets no locale, so the names are English. */
	gmtime_r(&seconds, &parts);
	strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S +0000", &parts);
	buffer_printf(&text, "Date: %s\r\n", date);
	buffer_printf(&text, "Message-ID: <%" PRIi64 ".%016" PRIx64 ".sermo%s>\r\n", mail->time, mail->id,
		      strchr(mail->from.address, '@'));

	buffer_puts(&text, "From: ");
	put_mailbox(&text, &mail->from);
	FOR_EACH (mailbox, mail->to) {
		buffer_puts(&text, mailbox == mail->to.items ? "\r\nTo: " : ",\r\n ");
		put_mailbox(&text, mailbox);
	}
	buffer_puts(&text, "\r\nSubject: ");
	if (is_plain(mail->message->subject))
		buffer_puts(&text, mail->message->subject);
	else
		put_encoded_words(&text, mail->message->subject);

	buffer_puts(&text, "\r\nAuto-Submitted: auto-generated\r\n"
			   "MIME-Version: 1.0\r\n"
			   "Content-Type: text/plain; charset=UTF-8\r\n"
			   "Content-Transfer-Encoding: quoted-printable\r\n\r\n");
	put_quoted_printable(&text, mail->message->body);
	return buffer_take(&text);
}
