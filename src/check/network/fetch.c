/*
 * Redirects are followed here, one transfer each, because libcurl would carry our headers along to
 * whatever server a redirect names.
 */

#include "check/network/fetch.h"

#include "base/text.h"
#include "check/network/header.h"
#include "check/network/status-request.h"
#include "check/network/transfer.h"

static void drop_body(Arena *arena, Request *request) {
	Pairs kept = {};

	FOR_EACH (header, request->headers)
		if (strncasecmp(header->name, "Content-", strlen("Content-")) != 0)
			*ARENA_PUSH(arena, kept) = *header;
	request->headers = kept;
	request->body = NULL;
	request->content_type = NULL;
	if (!streq(request->method, "HEAD"))
		request->method = "GET";
}

/* Turns `request` into the one that the redirect asks for. */
static int redirect(Arena *arena, const Response *response, Request *request, CheckResult *result) {
	Url next;

	int r = url_parse(arena, &request->url, response_header(response, "Location"), &next, NULL);
	if (r < 0) {
		check_conclude(result, CHECK_NOT_OK, "%s redirects to what is no http or https URL",
			       response->peer.name);
		return r;
	}

	/* Once dropped they stay so: a stranger must not choose where on our server they are used. */
	bool same_origin = url_same_origin(&request->url, &next);
	next.user = same_origin ? request->url.user : NULL;
	next.password = same_origin ? request->url.password : NULL;
	if (!same_origin) {
		request->headers = (Pairs){};
		request->tls = (Tls){ .mode = request->tls.mode, .ca_file = request->tls.ca_file };
	}
	request->url = next;

	if (response->status <= 303)
		drop_body(arena, request);
	return 0;
}

int fetch(const Request *request, const CheckContext *context, Response *ret, CheckResult *result) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(chain_free) Chain *first_chain = NULL;
	Request current = *request;
	usec_t latency = 0;

	for (unsigned n_redirects = 0; n_redirects <= FETCH_REDIRECTS_MAX; n_redirects++) {
		AUTO(response_clear) Response response = {};

		int r = status_request_suffices(&current)
				? status_request_run(&current, context, &response, result)
				: transfer_run(&current, context, &response, result);
		if (r < 0)
			return r;
		latency += response.latency;
		if (n_redirects == 0)
			first_chain = MOVE(response.chain);
		if (!transfer_is_redirected(&current, &response)) {
			chain_free(response.chain);
			response.chain = MOVE(first_chain);
			response.latency = latency;
			*ret = MOVE(response);
			return 0;
		}
		r = redirect(arena, &response, &current, result);
		if (r < 0)
			return r;
	}
	check_conclude(result, CHECK_NOT_OK, "more than %d redirects", FETCH_REDIRECTS_MAX);
	return -ELOOP;
}

static int locate(Arena *arena, const Endpoint *endpoint, const Query *query, Url *ret, Error *error) {
	const char *scheme = endpoint->tls.mode == TLS_OFF ? "http" : "https";
	/* Over a socket, the host is only the name that TLS verifies. */
	bool is_nameless = endpoint->socket && (endpoint->tls.mode == TLS_OFF || !endpoint->host);
	Peer peer = peer_make(endpoint->host ?: "", MAX(endpoint->port, 1), NULL);
	const char *text =
		arena_format(arena, "%s://%s%s", scheme, is_nameless ? "localhost" : peer.name, query->path);

	FOR_EACH (header, query->headers)
		if (!header_value_is_valid(header->value))
			return error_set(error, -EINVAL, "the header %s cannot hold control characters",
					 header->name);
	if (query->path[0] != '/')
		return error_set(error, -EINVAL, "the path must start with /");
	return url_parse(arena, NULL, text, ret, error);
}

int fetch_from(const Endpoint *endpoint, const Query *query, const CheckContext *context, Response *ret,
	       CheckResult *result) {
	AUTO(arena_free) Arena *arena = arena_new();
	Request request = {
		.method = query->method ?: "GET",
		.headers = query->headers,
		.body = query->body,
		.content_type = query->content_type,
		.tls = endpoint->tls,
		.socket = endpoint->socket,
		.device = endpoint->device,
	};
	Error error;

	int r = locate(arena, endpoint, query, &request.url, &error);
	if (r < 0) {
		check_conclude(result, CHECK_UNAVAILABLE, "cannot make the request: %s", error.message);
		return r;
	}
	if (!is_empty(query->user) || !is_empty(query->password)) {
		request.url.user = query->user ?: "";
		request.url.password = query->password ?: "";
	}
	return transfer_run(&request, context, ret, result);
}

void response_clear(Response *response) {
	buffer_clear(&response->body);
	strings_clear(&response->headers);
	chain_free(MOVE(response->chain));
}

const char *response_header(const Response *response, const char *name) {
	FOR_EACH (line, response->headers)
		if (header_value(*line, name))
			return header_value(*line, name);
	return NULL;
}

json_t *response_json(const Response *response) {
	const char *text = buffer_text(&response->body);
	size_t size = response->body.size;

	/* One whole number beyond 64 bits would otherwise spoil the document. */
	return json_loadb(text, size, JSON_DECODE_ANY, NULL)
		       ?: json_loadb(text, size, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
}
