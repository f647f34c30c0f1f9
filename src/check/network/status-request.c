#include "check/network/status-request.h"

#include <arpa/inet.h>
#include <ctype.h>

#include "base/text.h"
#include "check/network/connection.h"
#include "check/network/header.h"
#include "check/network/transfer.h"

#define PROTOCOL_PREFIX "HTTP/"
#define STATUS_DIGITS 3

static bool needs_no_escape(const char *target) {
	while (*target > ' ' && *target <= '~')
		target++;
	return !*target;
}

bool status_request_suffices(const Request *request) {
	const Url *url = &request->url;
	bool is_bare = (streq(request->method, "GET") || streq(request->method, "HEAD")) && !request->body &&
		       request->headers.count == 0 && !url->user;
	bool is_direct = !url_uses_tls(url) && !request->proxy && !request->socket && !request->http3;
	struct in_addr address;

	return request->ignores_body && is_bare && is_direct && needs_no_escape(url->target) &&
	       inet_pton(AF_INET, url->host, &address) == 1;
}

/* "1.1 200 OK". Returns 0 for anything else. */
static int parse_status(const char *line, const char **ret_protocol) {
	const char *digits = line + strspn(line, "0123456789.");
	size_t n_spaces = strspn(digits, " \t");

	if (!isdigit((unsigned char)*line) || n_spaces == 0)
		return 0;
	digits += n_spaces;
	if (*digits == '0' || strspn(digits, "0123456789") != STATUS_DIGITS)
		return 0;
	*ret_protocol = after_prefix(line, "1.0") ? "HTTP/1.0" : "HTTP/1.1";
	return (int)strtol(digits, NULL, 10);
}

static int read_status_line(Connection *connection, Response *response, CheckResult *result) {
	AUTO(buffer_clear) Buffer text = {};

	/* By itself, since another protocol may never end a line. */
	int r = connection_read(connection, strlen(PROTOCOL_PREFIX), &text, result);
	if (r < 0)
		return r;
	if (strcasecmp(buffer_text(&text), PROTOCOL_PREFIX) != 0)
		return transfer_conclude_invalid(&connection->peer, result);

	r = connection_read_line(connection, &text, result);
	if (r < 0)
		return r;
	response->status = parse_status(buffer_text(&text), &response->protocol);
	return response->status > 0 ? 0 : transfer_conclude_invalid(&connection->peer, result);
}

static int read_headers(Connection *connection, Strings *headers, CheckResult *result) {
	AUTO(buffer_clear) Buffer line = {};
	int r;

	strings_clear(headers);
	while ((r = connection_read_line(connection, &line, result)) >= 0 && line.size > 0) {
		bool is_continuation = isblank((unsigned char)line.data[0]);

		if (is_continuation ? headers->count == 0 : !strchr(line.data, ':'))
			return transfer_conclude_invalid(&connection->peer, result);
		strings_add(headers, text_trim(line.data));
	}
	return r;
}

int status_request_run(const Request *request, const CheckContext *context, Response *ret,
		       CheckResult *result) {
	const Url *url = &request->url;
	const Endpoint endpoint = { .host = url->host, .port = url->port, .device = request->device };
	AUTO(connection_close) Connection connection = CONNECTION_CLOSED;
	AUTO(response_clear) Response response = {};
	AUTO_FREE char *authority = url_authority(url);
	usec_t started = clock_now();

	int r = connection_open(&endpoint, context, &connection, result);
	if (r >= 0)
		r = connection_printf(&connection, result,
				      "%s %s HTTP/1.1\r\nHost: %s\r\nUser-Agent: %s\r\nAccept: */*\r\n\r\n",
				      request->method, url->target, authority, header_user_agent);
	while (r >= 0 && (response.status == 0 || status_is_interim(response.status)))
		r = read_status_line(&connection, &response, result)
			    ?: read_headers(&connection, &response.headers, result);
	if (r < 0)
		return r;

	response.peer = connection.peer;
	response.latency = clock_now() - started;
	*ret = MOVE(response);
	return 0;
}
