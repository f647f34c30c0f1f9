#include "monit/connection-options.h"

#include "base/text.h"
#include "monit/settings.h"

#define PORT_HTTP 80
#define PORT_HTTPS 443
#define APACHE_LIMITS                                                                                        \
	"loglimit|closelimit|dnslimit|keepalivelimit|replylimit|requestlimit|startlimit|waitlimit|"          \
	"gracefullimit|cleanuplimit"

static const char *take_text(Words *words) {
	words_take(words, "=");
	return words_take_value(words) ?: "";
}

static void note(Test *test, const char *text) {
	remark(test->translation, test->statement, "%s", text);
}

/* The older way to write an HTTP test. Its password is not kept. */
static void take_url(Test *test, ConnectionOptions *options) {
	Arena *arena = test->translation->arena;
	const char *url = take_text(&test->words);
	const char *rest = strstr(url, "://");

	options->protocol = arena_strndup(arena, url, rest ? rest - url : 0);
	rest = rest ? rest + strlen("://") : "";

	/* A password may hold a slash, so any @ counts unless a path comes before every colon. */
	const char *at_sign = strrchr(rest, '@');
	if (at_sign && rest[strcspn(rest, ":@/")] != '/') {
		options->user = arena_strndup(arena, rest, strcspn(rest, ":@"));
		options->has_password = true;
		rest = at_sign + 1;
	}

	bool has_brackets = rest[0] == '[';
	size_t length = strcspn(rest, has_brackets ? "]" : ":/?");
	options->host = arena_strndup(arena, rest + has_brackets, length - has_brackets);
	rest += length + (has_brackets && rest[length]);
	options->port = is_one_of(options->protocol, "https") ? PORT_HTTPS : PORT_HTTP;
	if (rest[0] == ':' &&
	    parse_int(arena_strndup(arena, rest + 1, strcspn(rest + 1, "/?")), &options->port) < 0)
		options->port = -1;
	options->request = rest + strcspn(rest, "/?");
}

static bool take_endpoint_option(Test *test, ConnectionOptions *options) {
	Words *words = &test->words;

	if (is_one_of(options->protocol ?: "", "websocket") && words_take(words, "host"))
		*ARENA_PUSH(test->translation->arena, options->headers) = (Pair){ "Host", take_text(words) };
	else if (words_take(words, "host"))
		options->host = take_text(words);
	else if (words_take(words, "port"))
		options->port = words_take_count(words);
	else if (words_take(words, "unix|unixsocket"))
		options->socket = take_text(words);
	else if (words_take(words, "url"))
		take_url(test, options);
	else if (words_take(words, "address"))
		options->source = take_text(words);
	else if (words_take(words, "proto|protocol"))
		options->protocol = take_text(words);
	else if (words_take(words, "udp"))
		options->is_udp = true;
	else if (words_take(words, "ipv4|ipv6"))
		note(test, "any address of the host will do");
	else
		return words_take(words, "type|tcp");
	return true;
}

static bool take_tls_option(Test *test, ConnectionOptions *options) {
	Words *words = &test->words;

	if (words_take(words, "ssl|tls|tcpssl|sslauto|sslv2|sslv3|tlsv1|tlsv11|tlsv12|tlsv13")) {
		take_tls_options(test->translation, test->statement, words, &options->trust);
	} else if (!words_take(words, "certificate")) {
		return false;
	} else if (words_take(words, "valid")) {
		words_take_operator(words);
		options->valid_days = words_take_count(words);
		words_take(words, "day|days");
	} else {
		take_certificate_checksum(test->translation, test->statement, words);
	}
	options->has_tls = true;
	return true;
}

static bool take_timing_option(Test *test, ConnectionOptions *options) {
	Words *words = &test->words;

	if (words_take(words, "timeout")) {
		options->timeout = words_take_duration(words);
	} else if (words_take(words, "responsetime")) {
		const char *op = words_take_operator(words);
		double limit = (double)words_take_duration(words) / MSEC;

		options->response_time = (Amount){ streq(op, "==") ? "<" : op, limit };
	} else if (words_take(words, "retry")) {
		words_take_count(words);
		note(test, "there is no retry within a cycle; give it a window of several");
	} else {
		return false;
	}
	return true;
}

static bool take_http_option(Test *test, ConnectionOptions *options) {
	Arena *arena = test->translation->arena;
	Words *words = &test->words;

	if (words_take(words, "request|path")) {
		options->request = take_text(words);
	} else if (words_take(words, "method")) {
		options->method = take_text(words);
	} else if (words_take(words, "origin")) {
		options->origin = take_text(words);
	} else if (words_take(words, "status")) {
		words_take_amount(words, &options->status);
	} else if (words_take(words, "content")) {
		options->lacks_content = streq(words_take_operator(words), "!=");
		options->content = take_text(words);
	} else if (words_take(words, "hostheader")) {
		*ARENA_PUSH(arena, options->headers) = (Pair){ "Host", take_text(words) };
	} else if (words_take(words, "header|headers")) {
		const Pairs headers = block_items(arena, words_take_kind(words, TOKEN_LIST) ?: "");

		FOR_EACH (header, headers)
			*ARENA_PUSH(arena, options->headers) = *header;
	} else {
		return words_take(words, "http");
	}
	return true;
}

static bool take_protocol_option(Test *test, ConnectionOptions *options) {
	Words *words = &test->words;
	Amount ignored;

	if (words_take(words, "username")) {
		options->user = take_text(words);
	} else if (words_take(words, "password|secret")) {
		options->has_password = words_take_kind(words, TOKEN_SECRET);
	} else if (words_take(words, "database")) {
		options->database = take_text(words);
	} else if (words_start_with(words, "send|expect")) {
		const char *step = is_one_of(words_take_value(words), "send") ? "send" : "expect";

		*ARENA_PUSH(test->translation->arena, options->dialogue) = (Pair){ step, take_text(words) };
	} else if (words_take(words, "checksum")) {
		words_take(words, "md5|sha1");
		take_text(words);
		note(test, "the checksum is not compared");
	} else if (words_take(words, "version|target|maxforward")) {
		take_text(words);
		note(test, "its version, target and maxforward are left out");
	} else if (words_take(words, APACHE_LIMITS)) {
		words_take_amount(words, &ignored);
	} else {
		return words_take(words, "rsakey");
	}
	return true;
}

ConnectionOptions take_connection_options(Test *test, const char *host) {
	ConnectionOptions options = { .host = host, .trust = test->translation->trust };

	options.must_fail = is_one_of(words_take_value(&test->words), "succeeded");
	while (take_endpoint_option(test, &options) || take_tls_option(test, &options) ||
	       take_timing_option(test, &options) || take_http_option(test, &options) ||
	       take_protocol_option(test, &options))
		continue;
	return options;
}
