#include "base/text.h"
#include "check/check.h"
#include "check/network/certificate.h"
#include "check/network/egress.h"
#include "check/network/header.h"
#include "check/network/status-test.h"
#include "check/network/transfer.h"

typedef struct HttpConfig {
	Url url;
	const char *method;
	Pairs headers;
	const char *body;
	const char *json;
	bool follow_redirects;
	StatusTest expect_status;
	Assertion expect_latency;
	Assertion expect_body;
	AssertionMap expect_json;
	Url proxy;
	bool http3;
	Egress egress;
	Tls tls;
	bool cert_verify;
	CertificateRules cert;
	bool judges_certificate;
} HttpConfig;

static void parse_method(Parser *parser, const Node *node, const Field *field, void *target) {
	static const char *const methods[] = { "GET",    "HEAD",    "POST",  "PUT",     "PATCH",
					       "DELETE", "OPTIONS", "TRACE", "CONNECT", NULL };
	const char *found = NULL;
	unsigned unused;

	for (const char *const *method = methods; node->text && *method; method++)
		if (strcasecmp(node->text, *method) == 0)
			found = *method;
	if (found)
		*(const char **)target = found;
	else /* for its error, which lists them */
		field_type_choice.parse(parser, node, &(Field){ .choices = methods }, &unused);
}

typedef const char *field_value_method;
static const FieldType field_type_method = { "HTTP method", parse_method };

static const Field fields[] = {
	{ FIELD(HttpConfig, url, url), .required = true,
	  .doc = "An http or https URL. A user part is a secret, and is sent as basic authentication." },
	{ FIELD(HttpConfig, method, method), .fallback = "GET", .doc = "The request's method." },
	{ FIELD(HttpConfig, headers, pairs), .secret = true,
	  .doc = "Sent to the URL's own origin only. The values are secrets." },
	{ FIELD(HttpConfig, body, text), .doc = "The request's body." },
	{ FIELD(HttpConfig, json, json), .doc = "In place of `body`: a value to send as JSON." },
	{ FIELD(HttpConfig, follow_redirects, boolean), .fallback = "true",
	  .doc = "Follow up to 10 redirects, and judge the last answer." },
	{ FIELD(HttpConfig, expect_status, status_test), .fallback = "200",
	  .doc = "A status, a class such as 3xx, a list of those, or a comparison." },
	{ FIELD(HttpConfig, expect_latency, assertion),
	  .doc = "A comparison with the milliseconds that the headers took to arrive." },
	{ FIELD(HttpConfig, expect_body, assertion), .doc = "A comparison with the body's first MiB." },
	{ FIELD(HttpConfig, expect_json, assertion_map),
	  .doc = "Comparisons with values in a JSON body, by paths such as `database.state`." },
	{ FIELD(HttpConfig, proxy, proxy_url),
	  .doc = "An http, https, socks5 or socks5h URL to go through. A user part is a secret." },
	{ FIELD(HttpConfig, http3, boolean), .doc = "Use only HTTP/3; libcurl must be built with it." },
	{ FIELD(HttpConfig, cert_verify, boolean), .fallback = "true",
	  .doc = "With `false`, accept a certificate from any authority and for any name." },
	CERTIFICATE_FIELDS("cert_", HttpConfig, cert),
	EGRESS_FIELDS(HttpConfig, egress),
	TLS_FILE_FIELDS(HttpConfig, tls),
	{},
};

static void validate_route(Parser *parser, const Node *node, HttpConfig *config) {
	const Node *http3 = node_get(node, "http3");

	if (config->http3 && (!url_uses_tls(&config->url) || config->proxy.text))
		parser_error(parser, http3, "HTTP/3 needs an https URL, and no proxy");
	else if (config->http3 && !transfer_has_http3())
		parser_error(parser, http3, "this host's libcurl is built without HTTP/3");
	if (config->egress.interfaces.count > 1) {
		parser_warning(parser, node_get(node, "interface"),
			       "an http check uses only the first interface");
		config->egress.interfaces.count = 1;
	}
}

static void validate_tls(Parser *parser, const Node *node, HttpConfig *config) {
	/* Unlike these, `ca_file` also serves a redirect and a proxy. */
	static const char *const needing_tls[] = { "client_cert", "client_key", "server_name", NULL };

	NODE_FOR_EACH (member, node) {
		bool is_rule = after_prefix(member->key, "cert_");

		config->judges_certificate |= is_rule;
		if (!url_uses_tls(&config->url) && (is_rule || table_index(needing_tls, member->key) >= 0))
			parser_error(parser, member, "this needs an https URL");
	}
	config->tls.mode = config->cert_verify ? TLS_VERIFY : TLS_SKIP_VERIFY;
	tls_validate(parser, node, &config->tls);
}

static void validate(Parser *parser, const Node *node, void *settings) {
	HttpConfig *config = settings;

	headers_validate(parser, node_get(node, "headers"));
	if (config->body && config->json)
		parser_error(parser, node, "'body' and 'json' exclude each other");
	if (streq(config->method, "HEAD") &&
	    (config->body || config->json || config->expect_body.value || config->expect_json.count > 0))
		parser_error(parser, node, "with the method HEAD there is no body to send or to expect");
	validate_route(parser, node, config);
	validate_tls(parser, node, config);

	/* Elsewhere YAML's null is the empty text, but here it means JSON's. */
	FOR_EACH (entry, config->expect_json) {
		const Node *written = node_get(node_get(node, "expect_json"), entry->name);
		if (node_is(node_get(written, "value") ?: written, NODE_NULL))
			entry->assertion.value = "null";
	}
}

static void prepare(Parser *parser, const Node *node, Check *check) {
	const HttpConfig *config = check->config;

	check->sla = true;
	check->keeps_baseline = certificate_needs_baseline(&config->cert);
	tls_ask_grants(parser, check, &config->tls);
}

static bool judges_body(const HttpConfig *config) {
	return config->expect_body.value || config->expect_json.count > 0;
}

static bool wants_body(int status, const void *userdata) {
	const HttpConfig *config = userdata;
	return judges_body(config) && status_test_passes(&config->expect_status, status);
}

static bool judge_status(const HttpConfig *config, const Response *response, CheckResult *result) {
	int status = response->status;

	if (status_test_passes(&config->expect_status, status))
		return true;

	AUTO_FREE char *expected = status_test_describe(&config->expect_status);
	if (config->proxy.text && status == STATUS_PROXY_LOGIN)
		transfer_conclude_proxy_login(&config->proxy, result);
	else if (response->sent_credentials && (status == STATUS_LOGIN || status == STATUS_PROXY_LOGIN))
		check_conclude(result, CHECK_UNAVAILABLE, "%s refused the credentials with status %d",
			       response->peer.name, status);
	else if (config->proxy.user && status == STATUS_LOGIN) /* as Tinyproxy does, in place of 407 */
		check_conclude(result, CHECK_UNAVAILABLE,
			       "status %d from %s, or from the proxy if it refused the credentials", status,
			       response->peer.name);
	else
		check_conclude(result, CHECK_NOT_OK, "status %d from %s, expected %s", status,
			       response->peer.name, expected);
	return false;
}

/* The message repeats nothing of the body, which may be private. */
static bool judge_json_value(const NamedAssertion *entry, const json_t *document, CheckResult *result) {
	const Assertion *assertion = &entry->assertion;
	const json_t *value = json_at(document, entry->name);

	if (!value) {
		check_conclude(result, CHECK_NOT_OK, "the body has no %s", entry->name);
		return false;
	}

	AUTO_FREE char *text = json_scalar_text(value) ?: json_dumps(value, JSON_COMPACT);
	int r;
	if (!text)
		out_of_memory();
	if (assertion->op == OPERATOR_EQUAL || assertion->op == OPERATOR_NOT_EQUAL)
		r = streq(text, assertion->value) == (assertion->op == OPERATOR_EQUAL);
	else
		r = assertion_test(assertion, text, strlen(text));

	if (r < 0)
		check_conclude(result, CHECK_UNAVAILABLE, "the regular expression takes too long on %s",
			       entry->name);
	else if (r == 0)
		check_conclude(result, CHECK_NOT_OK, "%s in the body is not as expected", entry->name);
	return r > 0;
}

static bool judge_json(const AssertionMap *map, const Response *response, CheckResult *result) {
	if (map->count == 0)
		return true;

	AUTO(json_decref) json_t *document = response_json(response);
	if (!document) {
		check_conclude(result, CHECK_NOT_OK, "the body is %s",
			       response->body.size == FETCH_BODY_MAX ? "too long to be read as JSON"
								     : "not valid JSON");
		return false;
	}
	FOR_EACH (entry, *map)
		if (!judge_json_value(entry, document, result))
			return false;
	return true;
}

static bool judge_certificate(const HttpConfig *config, const Response *response, const CheckContext *context,
			      CheckResult *result) {
	AUTO_FREE char *host = url_bare_host(&config->url);
	Peer peer = peer_make(host, config->url.port, context);

	if (!config->judges_certificate)
		return true;
	if (!response->chain) {
		check_conclude(result, CHECK_UNAVAILABLE,
			       "libcurl shows no certificate; it must be built on OpenSSL");
		return false;
	}
	check_add_text(result, "host", host);
	return certificate_judge(&config->cert, response->chain, peer.name, context, result);
}

static void attempt(const void *settings, const char *device, const CheckContext *context,
		    CheckResult *result) {
	const HttpConfig *config = settings;
	AUTO(response_clear) Response response = {};
	const char *text = config->json ?: config->body;
	const Buffer body = { .data = (char *)text, .size = strlen(text ?: "") };
	const Request request = {
		.url = config->url,
		.method = config->method,
		.headers = config->headers,
		.body = text ? &body : NULL,
		.content_type = config->json ? "application/json" : NULL,
		.follow_redirects = config->follow_redirects,
		.tls = config->tls,
		.device = device,
		.proxy = config->proxy.text ? &config->proxy : NULL,
		.http3 = config->http3,
		.wants_body = wants_body,
		.userdata = config,
		.ignores_body = !judges_body(config),
	};

	if (fetch(&request, context, &response, result) < 0)
		return;

	check_add_integer(result, "status", response.status);
	check_add_integer(result, "latency_ms", response.latency / MSEC);
	check_add_text(result, "protocol", response.protocol);
	if (judge_status(config, &response, result) &&
	    assertion_judge_latency(&config->expect_latency, response.latency, result) &&
	    assertion_judge_content(&config->expect_body, "the body", &response.body, result) &&
	    judge_json(&config->expect_json, &response, result) &&
	    judge_certificate(config, &response, context, result))
		check_conclude(result, CHECK_OK, "status %d from %s", response.status, response.peer.name);
}

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const HttpConfig *config = settings;

	egress_try(&config->egress, attempt, config, context, result);
}

const CheckType check_http = {
	.name = "http",
	.doc = "A web server gives the expected answer to a request.",
	.data = "status latency_ms protocol interfaces " CERTIFICATE_DATA,
	.privilege = PRIVILEGE_NETWORK,
	.config_size = sizeof(HttpConfig),
	.fields = fields,
	.validate = validate,
	.prepare = prepare,
	.run = run,
};
