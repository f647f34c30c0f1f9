#include "notify/smtp.h"

#include <inttypes.h>

#include "base/text.h"
#include "check/network/url.h"
#include "notify/transfer.h"

#define PORT_RELAY 25
#define PORT_SUBMISSION 587
#define PORT_SMTPS 465

typedef struct Session {
	SmtpServer server;
	const char *unsent;  /* of the mail */
	char complaint[256]; /* the server's last reply that was an error */
	bool may_pass;       /* one of those was a temporary one */
} Session;

/* Apart from its scheme and its default port, it is written like the URL of a web server. */
int smtp_parse_dsn(Arena *arena, const char *text, SmtpServer *server, Error *error) {
	const char *secure = after_prefix(text, "smtps://");
	const char *rest = secure ?: after_prefix(text, "smtp://");
	Url url;

	if (!rest)
		return error_set(error, -EINVAL, "it must start with smtp:// or smtps://");
	const char *path = rest + strcspn(rest, "/?#");
	if ((*path && !streq(path, "/")) ||
	    url_parse(arena, NULL, arena_format(arena, "http://%s", rest), &url, NULL) < 0)
		return error_set(
			error, -EINVAL,
			"expected smtp[s]://[USER:PASSWORD@]HOST[:PORT], with any @ / ? # %% or space in "
			"USER and PASSWORD percent-encoded");

	const char *host = strrchr(rest, '@') ?: rest;
	if (!strchr(strrchr(host, ']') ?: host, ':'))
		url.port = secure ? PORT_SMTPS : url.user ? PORT_SUBMISSION : PORT_RELAY;
	server->url = arena_format(arena, "%s://%s:%" PRIi64, secure ? "smtps" : "smtp", url.host, url.port);
	server->user = url.user;
	server->password = url.password;
	return 0;
}

void smtp_prepare(const SmtpServer *server, const Mail *mail, Buffer *request) {
	AUTO_FREE char *text = mail_format(mail);

	wire_put_text(request, server->url);
	wire_put_text(request, server->user);
	wire_put_text(request, server->password);
	wire_put_int(request, server->tls);
	wire_put_text(request, server->roots);
	wire_put_text(request, text);
	wire_put_text(request, mail->from.address);
	wire_put_int(request, (int64_t)mail->to.count);
	FOR_EACH (mailbox, mail->to)
		wire_put_text(request, mailbox->address);
}

static size_t on_read(char *data, size_t one, size_t size, void *userdata) {
	Session *session = userdata;
	size_t length = strnlen(session->unsent, size);

	memcpy(data, session->unsent, length);
	session->unsent += length;
	return length;
}

static size_t on_reply(char *data, size_t one, size_t size, void *userdata) {
	Session *session = userdata;
	AUTO_FREE char *line = xstrndup(data, size);

	if (line[0] == '4' || line[0] == '5')
		text_copy(session->complaint, sizeof session->complaint, text_trim(line));
	session->may_pass |= line[0] == '4';
	return size;
}

/* Those that the mail must not go without. */
static CURLcode set_security(CURL *curl, const SmtpServer *server) {
	struct curl_blob roots = { (char *)server->roots, strlen(server->roots ?: ""), CURL_BLOB_COPY };
	bool verifies = server->tls != SMTP_TLS_UNVERIFIED;
	long use = CURLUSESSL_ALL;

	if (!server->user && server->tls == SMTP_TLS_IF_OFFERED)
		use = CURLUSESSL_TRY;
	if (!server->user && server->tls == SMTP_TLS_NEVER)
		use = CURLUSESSL_NONE;

	CURLcode code = curl_easy_setopt(curl, CURLOPT_USE_SSL, use)
		?: curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, verifies ? 1L : 0L)
		?: curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, verifies ? 2L : 0L);
	if (code != CURLE_OK || !server->roots)
		return code;
	return curl_easy_setopt(curl, CURLOPT_CAINFO_BLOB, &roots)
		       ?: curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
}

static void set_session(CURL *curl, Session *session) {
	curl_easy_setopt(curl, CURLOPT_URL, session->server.url);
	curl_easy_setopt(curl, CURLOPT_USERNAME, session->server.user);
	curl_easy_setopt(curl, CURLOPT_PASSWORD, session->server.password);
	/* One colleague who has left must not cost the others their alert. */
	curl_easy_setopt(curl, CURLOPT_MAIL_RCPT_ALLLOWFAILS, 1L);
	curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
	curl_easy_setopt(curl, CURLOPT_READFUNCTION, on_read);
	curl_easy_setopt(curl, CURLOPT_READDATA, session);
	curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_reply);
	curl_easy_setopt(curl, CURLOPT_HEADERDATA, session);
}

/* Only the server's own 5xx is final. A certificate or an offer of TLS can be put right meanwhile. */
static void conclude(const Session *session, CURL *curl, CURLcode code, Attempt *attempt) {
	const char *peer = strrchr(session->server.url, '/') + 1;
	DeliveryEnd end = *session->complaint && !session->may_pass ? DELIVERY_REFUSED : DELIVERY_RETRY;
	Error error;

	if (code == CURLE_OK && !*session->complaint) {
		attempt->end = DELIVERY_DONE;
	} else if (code == CURLE_OK) {
		attempt_conclude(attempt, DELIVERY_DONE, "%s took the mail, but also refused something",
				 peer);
		attempt_quote(attempt, session->complaint);
	} else if (code == CURLE_LOGIN_DENIED) {
		/* Its words could hold the password in Base64. */
		attempt_conclude(attempt, end, "%s refused the user name or password", peer);
	} else if (code == CURLE_USE_SSL_FAILED) {
		attempt_conclude(attempt, DELIVERY_RETRY, "%s does not offer STARTTLS, which %s needs", peer,
				 session->server.user ? "a password" : "'tls'");
	} else if (*session->complaint && (code == CURLE_SEND_ERROR || code == CURLE_WEIRD_SERVER_REPLY)) {
		attempt_conclude(attempt, end, "%s refused the mail", peer);
		attempt_quote(attempt, session->complaint);
	} else {
		int r = transfer_failure(curl, code, peer, &error);
		attempt_conclude(attempt, DELIVERY_RETRY, "%s%s", error.message,
				 r == -EKEYREJECTED ? "; see the keys 'ca_file' and 'tls'" : "");
	}
}

void smtp_send(Wire *request, Attempt *attempt) {
	AUTO(curl_slist_free_all) struct curl_slist *recipients = NULL;
	/* libcurl's cleanup says QUIT, and passes the reply to on_reply(). So this must outlive it. */
	Session session = {};
	AUTO(curl_easy_cleanup) CURL *curl = transfer_new("smtp,smtps", attempt->deadline);

	session.server.url = wire_get_text(request);
	session.server.user = wire_get_text(request);
	session.server.password = wire_get_text(request);
	session.server.tls = (SmtpTls)wire_get_int(request);
	session.server.roots = wire_get_text(request);
	session.unsent = wire_get_text(request);
	const char *sender = wire_get_text(request);
	for (size_t left = wire_get_count(request); left > 0; left--)
		curl_list_add(&recipients, wire_get_text(request) ?: "");
	if (request->broken)
		return;

	if (!curl || set_security(curl, &session.server) != CURLE_OK) {
		attempt_conclude(attempt, DELIVERY_RETRY, "cannot set up libcurl for SMTP");
		return;
	}
	set_session(curl, &session);
	curl_easy_setopt(curl, CURLOPT_MAIL_FROM, sender);
	curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, recipients);
	conclude(&session, curl, curl_easy_perform(curl), attempt);
}
