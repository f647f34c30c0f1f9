#pragma once

/*
 * Turns notices into one subject and one body that a provider accepts. Text is cut before it is escaped
 * and before a template wraps it, so a cut never breaks an escape or leaves markup open.
 */

#include "notify/notice.h"
#include "notify/template.h"

#define SUBJECT_MAX 320

/* What a provider takes. */
typedef struct Form {
	size_t body_max; /* in bytes, once it is escaped */
	/* What to write instead of the ASCII character at `text`, or NULL. The function may be NULL too. */
	const char *(*escape)(const char *text);
	bool has_mentions;       /* "@name" would call somebody */
	bool template_is_markup; /* so its own text is not escaped */
	bool is_public;          /* anyone may be reading, so a command's output is left out */
} Form;

/* Valid UTF-8 without control characters, but for the body's line feeds and tabs. */
typedef struct Message {
	char *subject;
	char *body;
	bool is_failure; /* any of its notices is one */
} Message;

/* It is invisible, and keeps the characters around it from meaning something together. */
#define WORD_JOINER "\xe2\x81\xa0"

/* An @ inside a word, as in postgresql@15-main, calls nobody, and commands must survive being copied. */
bool is_mention(const char *start, const char *letter);

Message message_compose(const Notices *notices, const Template *template, const Form *form);
void message_clear(Message *message);
DEFINE_AUTO_CLEAR(Message, message_clear)

/* An `escape` for text in which &, < and > are markup. */
const char *escape_as_html(const char *text);
