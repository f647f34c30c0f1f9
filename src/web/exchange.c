#include "web/exchange.h"

#include <inttypes.h>

#include "base/text.h"

#define MESSAGE_MAX 16384
#define REAL_DIGITS 12

const char *exchange_header(const Exchange *exchange, const char *name) {
	return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const char *exchange_query(const Exchange *exchange, const char *name) {
	const char *value = NULL;

	if (!MHD_lookup_connection_value_n(exchange->connection, MHD_GET_ARGUMENT_KIND, name, strlen(name),
					   &value, NULL))
		return NULL;
	return value ?: "";
}

int exchange_socket(const Exchange *exchange) {
	return MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

bool exchange_reads(const Exchange *exchange) {
	return streq(exchange->method, MHD_HTTP_METHOD_GET) || streq(exchange->method, MHD_HTTP_METHOD_HEAD);
}

void exchange_suspend(Exchange *exchange) {
	exchange->is_suspended = true;
	MHD_suspend_connection(exchange->connection);
}

void exchange_resume(Exchange *exchange) {
	if (!MOVE(exchange->is_suspended))
		return;
	MHD_resume_connection(exchange->connection);
	timer_set(exchange->site->turn, 0);
}

void set_header(Exchange *exchange, const char *name, const char *format, ...) {
	AUTO_FREE char *old = xstrdup(MHD_get_response_header(exchange->response, name));
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *value = xvformat(format, arguments);
	va_end(arguments);
	if (old)
		MHD_del_response_header(exchange->response, name, old);
	MHD_add_response_header(exchange->response, name, value);
}

void set_content_policy(Exchange *exchange, const char *nonce) {
	AUTO_FREE char *scripts = nonce ? xformat("'nonce-%s'", nonce) : xstrdup("'none'");

	set_header(exchange, "Content-Security-Policy",
		   "default-src 'none'; script-src %s; style-src 'self'; img-src 'self' data:; connect-src "
		   "'self'; "
		   "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
		   scripts);
}

void respond(Exchange *exchange, unsigned status, const char *type, struct MHD_Response *response) {
	if (!response)
		out_of_memory();
	exchange->status = status;
	exchange->response = response;
	set_header(exchange, "Content-Type", "%s", type);
	set_header(exchange, "Cache-Control", "no-store");
	set_header(exchange, "X-Content-Type-Options", "nosniff");
	set_header(exchange, "X-Frame-Options", "DENY");
	set_header(exchange, "Referrer-Policy", "no-referrer");
	set_header(exchange, "Cross-Origin-Resource-Policy", "same-origin");
	set_content_policy(exchange, NULL);
	if (exchange->role != ROLE_NONE)
		set_header(exchange, GENERATION_HEADER, "%" PRIi64, exchange->generation);
	exchange_resume(exchange);
}

void respond_text(Exchange *exchange, unsigned status, const char *type, char *text) {
	respond(exchange, status, type,
		MHD_create_response_from_buffer_with_free_callback(strlen(text), text, free));
}

void respond_json(Exchange *exchange, unsigned status, json_t *document) {
	char *text = json_dumps(document, JSON_COMPACT | JSON_REAL_PRECISION(REAL_DIGITS));

	json_decref(document);
	respond_text(exchange, status, "application/json", text ?: xstrdup("null"));
}

void respond_error(Exchange *exchange, unsigned status, const char *format, ...) {
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *raw = xvformat(format, arguments);
	va_end(arguments);
	AUTO_FREE char *message = text_sanitize(raw, TEXT_LINES, MESSAGE_MAX);

	respond_json(exchange, status, json_pack("{sb ss}", "ok", false, "message", message));
}
