#include "monit/connection.h"

#include <inttypes.h>

#include "base/text.h"
#include "monit/connection-options.h"
#include "monit/quoting.h"
#include "monit/reaction.h"

#define STATUS_OF_FAILURE 400
#define PUBLIC_HEADERS                                                                                       \
	"accept|accept-encoding|accept-language|cache-control|connection|content-type|host|origin|pragma|"   \
	"user-agent|x-forwarded-for|x-forwarded-host|x-forwarded-proto"

enum {
	OVER_TCP = 1 << 0,
	OVER_UDP = 1 << 1,
	OVER_SOCKET = 1 << 2,
	OVER_TLS = 1 << 3,
	OVER_STREAMS = OVER_TCP | OVER_SOCKET | OVER_TLS,
};

typedef struct Protocol {
	const char *names;
	const char *type;
	unsigned transports;
} Protocol;

static const Protocol protocols[] = {
	{ "http|https|apache-status", "http", OVER_TCP | OVER_TLS },
	{ "websocket", "websocket", OVER_TCP | OVER_TLS },
	{ "clamav", "clamd", OVER_STREAMS },
	{ "dns", "dns", OVER_UDP },
	{ "fail2ban", "fail2ban", OVER_SOCKET },
	{ "ftp", "ftp", OVER_STREAMS },
	{ "imap|imaps", "imap", OVER_STREAMS },
	{ "ldap2|ldap3", "ldap", OVER_TCP | OVER_TLS },
	{ "memcache", "memcached", OVER_STREAMS },
	{ "mongodb", "mongodb", OVER_TCP | OVER_TLS },
	{ "mqtt", "mqtt", OVER_STREAMS },
	{ "mysql|mysqls", "mysql", OVER_STREAMS },
	{ "nntp", "nntp", OVER_STREAMS },
	{ "ntp|ntp3", "ntp", OVER_UDP },
	{ "pgsql", "postgres", OVER_TCP | OVER_TLS },
	{ "pop|pops", "pop", OVER_STREAMS },
	{ "redis", "redis", OVER_STREAMS },
	{ "rsync", "rsync", OVER_TCP },
	{ "sieve", "sieve", OVER_STREAMS },
	{ "smtp|smtps", "smtp", OVER_STREAMS },
	{ "spamassassin", "spamd", OVER_STREAMS },
	{ "ssh", "ssh", OVER_TCP },
};

static void note(Test *test, const char *text) {
	remark(test->translation, test->statement, "%s", text);
}

bool is_connection_test(const Words *words) {
	return words_start_with(words, "failed|succeeded") && words->count > 1 &&
	       token_is(&words->items[1], "host|port|unix|unixsocket|url");
}

void map_set_pattern(Translation *translation, json_t *map, const char *pattern, bool must_match) {
	map_set_text(map, "op", "=~");
	map_set_text(map, "value",
		     must_match ? pattern : arena_format(translation->arena, "(?s)^(?!.*(?:%s))", pattern));
}

static unsigned transport_of(const ConnectionOptions *options) {
	if (options->socket)
		return options->is_udp ? OVER_SOCKET | OVER_UDP : OVER_SOCKET;
	return options->is_udp ? OVER_UDP : options->has_tls ? OVER_TLS : OVER_TCP;
}

static const char *find_type(const ConnectionOptions *options) {
	for (size_t i = 0; options->protocol && i < COUNT(protocols); i++)
		if (is_one_of(options->protocol, protocols[i].names) &&
		    (protocols[i].transports & transport_of(options)) == transport_of(options))
			return protocols[i].type;
	return NULL;
}

static json_t *begin_check(Test *test, const ConnectionOptions *options, const char *type) {
	Arena *arena = test->translation->arena;
	const char *name = options->socket ? arena_format(arena, "%s-unix", type)
					   : arena_format(arena, "%s-%" PRIi64, type, options->port);

	test->message = arena_format(arena, "the check %s fails", name);
	return test_begin_check(test, name, type);
}

static void put_endpoint(json_t *check, const ConnectionOptions *options) {
	if (options->socket) {
		map_set_text(check, "socket", options->socket);
		return;
	}
	map_set_text(check, "host", options->host);
	map_set_integer(check, "port", options->port);
}

static void put_trust(json_t *check, const ConnectionOptions *options, bool has_cert_verify) {
	bool verifies = trust_verifies(&options->trust);

	if (!options->has_tls)
		return;
	if (has_cert_verify)
		map_set_boolean(check, "cert_verify", verifies);
	else if (verifies)
		map_set_boolean(check, "tls", true);
	else
		map_set_text(check, "tls", "skip-verify");
	if (verifies && options->trust.ca_file)
		map_set_text(check, "ca_file", options->trust.ca_file);
}

static void put_url(Test *test, const ConnectionOptions *options, const char *scheme, const char *request) {
	Translation *translation = test->translation;
	const char *login = "";

	if (options->user || options->has_password)
		login = claim_login(translation, test->statement, "PASSWORD", options->user ?: "");
	request += request[0] == '/';
	request = text_holds_secret(request) ? claim_secret(translation, test->statement, "REQUEST",
							    "the request, without its first slash")
					     : unexpandable(translation, request);
	map_set_template(test->check, "url",
			 arena_format(translation->arena, "%s%s://%s%s:%" PRIi64 "/%s", scheme,
				      options->has_tls ? "s" : "", login,
				      host_in_url(translation, options->host), options->port, request));
}

static void put_headers(Test *test, const ConnectionOptions *options) {
	Translation *translation = test->translation;

	FOR_EACH (header, options->headers) {
		json_t *headers = map_at(test->check, "headers");

		if (!*header->value)
			note(test, "a header without a value is left out");
		else if (is_one_of(header->name, PUBLIC_HEADERS))
			map_set_text(headers, header->name, header->value);
		else
			map_set_template(headers, header->name,
					 claim_secret(translation, test->statement, header->name,
						      "the value of that header"));
	}
}

static void describe_http(Test *test, const ConnectionOptions *options) {
	bool is_status_page = is_one_of(options->protocol, "apache-status");
	json_t *check = begin_check(test, options, "http");

	put_url(test, options, "http", options->request ?: is_status_page ? "/server-status" : "/");
	if (is_one_of(options->method ?: "", "head"))
		map_set_text(check, "method", "HEAD");
	put_headers(test, options);
	map_set_boolean(check, "follow_redirects", false);
	if (streq(options->status.op, "=="))
		map_set_number(check, "expect_status", options->status.value);
	else
		map_set_comparison(map_at(check, "expect_status"),
				   options->status.op ? &options->status
						      : &(Amount){ "<", STATUS_OF_FAILURE });
	if (options->content)
		map_set_pattern(test->translation, map_at(check, "expect_body"), options->content,
				!options->lacks_content);
	put_trust(check, options, true);
	if (options->valid_days > 0)
		map_set_integer(check, "cert_expires_in_days", options->valid_days);
	if (is_status_page)
		note(test, "it asks for the status page, but does not read it");
}

static void describe_websocket(Test *test, const ConnectionOptions *options) {
	json_t *check = begin_check(test, options, "websocket");

	put_url(test, options, "ws", options->request ?: "/");
	if (options->origin)
		map_set_text(check, "origin", options->origin);
	put_headers(test, options);
	put_trust(check, options, false);
}

static void describe_protocol(Test *test, const ConnectionOptions *options, const char *type) {
	json_t *check = begin_check(test, options, type);
	bool is_postgres = streq(type, "postgres");

	put_endpoint(check, options);
	if (options->user || is_postgres)
		map_set_text(check, "user", options->user ?: "postgres");
	if (options->has_password)
		map_set_template(
			check, "password",
			claim_secret(test->translation, test->statement, "PASSWORD", "the password"));
	if (options->database || (is_postgres && options->user))
		map_set_text(check, "database", options->database ?: options->user);
	put_trust(check, options, false);
}

static void put_send(Test *test, json_t *step, const char *text) {
	size_t length = strlen(text);

	if (!text_holds_secret(text)) {
		map_set_text(step, "send", text);
		return;
	}
	while (length > 0 && strchr("\r\n", text[length - 1]))
		length--;

	const char *reference = claim_filled_secret(test->translation, test->statement, "SEND",
						    "the text to send, without its last line break");
	map_set_template(step, "send",
			 arena_format(test->translation->arena, "%s%s", reference, text + length));
}

static void describe_dialogue(Test *test, const ConnectionOptions *options) {
	json_t *check = begin_check(test, options, "send_expect");
	json_t *steps = new_list(test->translation);
	json_t *step = NULL;

	put_endpoint(check, options);
	if (options->is_udp)
		map_set_text(check, "transport", "udp");
	put_trust(check, options, false);
	FOR_EACH (line, options->dialogue) {
		bool is_send = streq(line->name, "send");

		if (!step || is_send || json_object_get(step, "expect"))
			json_array_append(steps, step = new_map(test->translation));
		if (is_send)
			put_send(test, step, line->value);
		else
			map_set_text(step, "expect", line->value);
	}
	json_object_set(check, "steps", steps);
}

static void describe_certificate(Test *test, const ConnectionOptions *options) {
	json_t *check = begin_check(test, options, "cert");

	put_endpoint(check, options);
	put_trust(check, options, true);
	map_set_integer(check, "expires_in_days", options->valid_days);
	if (options->protocol || options->dialogue.count > 0)
		note(test, "it judges only the certificate");
}

static bool describe_bare_connection(Test *test, const ConnectionOptions *options) {
	if (options->socket && !options->must_fail) {
		map_set_text(begin_check(test, options, "socket"), "path", options->socket);
		note(test, "the socket need only exist");
		return true;
	}
	if (options->socket || options->is_udp)
		return test_give_up(test,
				    "Sermo has no such test; over UDP it needs a protocol that it speaks");

	json_t *check = begin_check(test, options, options->must_fail ? "ports" : "tcp");
	if (options->must_fail) {
		map_set_text(check, "host", options->host);
		map_set_text(check, "ports",
			     arena_format(test->translation->arena, "%" PRIi64, options->port));
		map_set_text(check, "expect", "closed");
	} else {
		put_endpoint(check, options);
	}
	if (options->protocol || options->has_tls || options->dialogue.count > 0)
		note(test, "it only connects, and speaks neither the protocol nor TLS");
	return true;
}

/* On these ports Monit upgrades a plain connection, which Sermo does not. */
static void settle_tls(Test *test, ConnectionOptions *options) {
	const char *protocol = options->protocol ?: "";
	int64_t port = options->port;

	options->has_tls |= is_one_of(protocol, "https|imaps|pops|smtps|mysqls");
	if (options->has_tls && ((is_one_of(protocol, "smtp|smtps") && (port == 25 || port == 587)) ||
				 (is_one_of(protocol, "imap|imaps") && port == 143) ||
				 (is_one_of(protocol, "pop|pops") && port == 110))) {
		options->has_tls = options->has_password = false;
		options->user = NULL;
		options->valid_days = 0;
		note(test, "there is no STARTTLS, so it neither encrypts nor logs in");
	} else if (options->has_tls && is_one_of(protocol, "mysql|mysqls") &&
		   (!options->user || options->valid_days > 0)) {
		options->has_tls = options->user;
		options->valid_days = 0;
		note(test, options->user
				   ? "the certificate's expiry is not judged"
				   : "without a login, it reads only the greeting that comes before TLS");
	}
}

static bool describe(Test *test, const ConnectionOptions *options) {
	const char *type = find_type(options);

	if (options->must_fail)
		return describe_bare_connection(test, options);
	if (streq(type, "http"))
		describe_http(test, options);
	else if (options->valid_days > 0)
		describe_certificate(test, options);
	else if (streq(type, "websocket"))
		describe_websocket(test, options);
	else if (options->dialogue.count > 0)
		describe_dialogue(test, options);
	else if (type)
		describe_protocol(test, options, type);
	else
		return describe_bare_connection(test, options);
	return true;
}

bool read_connection_test(Test *test, const char *host) {
	ConnectionOptions options = take_connection_options(test, host);

	if (is_one_of(options.protocol ?: "", "default|generic"))
		options.protocol = NULL;
	if (strchr(options.host, '@') || text_holds_secret(options.host))
		return test_give_up(test, "expected the name or address of a host");
	settle_tls(test, &options);
	if (!describe(test, &options))
		return false;

	const char *type = json_string_value(json_object_get(test->check, "type"));
	if (options.timeout > 0)
		map_set_duration(test->check, "timeout", options.timeout);
	if (options.source)
		map_set_text(test->check, "interface", options.source);
	if (options.response_time.op && is_one_of(type, "tcp|ports|socket|cert|websocket|send_expect"))
		note(test, "its response time is not judged");
	else if (options.response_time.op)
		map_set_comparison(map_at(test->check, "expect_latency"), &options.response_time);
	return true;
}
