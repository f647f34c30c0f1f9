#pragma once

/* Hands one mail to a server. A password is sent only over TLS. */

#include "notify/attempt.h"
#include "notify/mime.h"

typedef enum SmtpTls {
	SMTP_TLS_IF_OFFERED,
	SMTP_TLS_REQUIRED,
	SMTP_TLS_UNVERIFIED, /* required, but any certificate will do */
	SMTP_TLS_NEVER,
} SmtpTls;

typedef struct SmtpServer {
	const char *url;  /* "smtp://HOST:PORT", or the same with smtps */
	const char *user; /* may be NULL */
	const char *password;
	SmtpTls tls;
	const char *roots; /* PEM, or NULL for the system's */
} SmtpServer;

/* Fills the URL and the credentials, from the arena. No error repeats the text. */
int smtp_parse_dsn(Arena *arena, const char *text, SmtpServer *server, Error *error);

void smtp_prepare(const SmtpServer *server, const Mail *mail, Buffer *request);
void smtp_send(Wire *request, Attempt *attempt);
