#include <openssl/evp.h>
#include <openssl/sha.h>
#include <sys/socket.h>

#include "check/network/transfer.h"
#include "fixture.h"

#define STATUS(code) "HTTP/1.1 " #code " X\r\nContent-Length: 0\r\n\r\n"
#define BODY(text) "HTTP/1.0 200 OK\r\n\r\n" text
#define UNFINISHED "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nab"
#define WANTS_OK "expect_body: {op: '==', value: ok}"

static const char *redirect(int status, const char *location) {
	return FORMAT("HTTP/1.1 %d X\r\nlocation: %s\r\nContent-Length: 0\r\n\r\n", status, location);
}

/* `start` is what comes before the port. */
static const CheckResult *get_at(const char *start, int port, const char *keys) {
	return run_check(FORMAT("{type: http, url: '%s:%d/a/b?key=private', %s}", start, port, keys));
}

static const CheckResult *get(const Server *server, const char *keys) {
	return get_at("http://127.0.0.1", server_port(server), keys);
}

static void expect_lacks(const char *text, const char *part) {
	cr_expect_not(strcasestr(text, part), "'%s' is in: %s", part, text);
}

Test(http, judges_the_answer) {
	const struct {
		const char *keys;
		const char *reply;
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ "", STATUS(200), CHECK_OK, "status 200 from 127.0.0.1:" },
		{ "", STATUS(204), CHECK_NOT_OK, ", expected 200" },
		{ "", "HTTP/1.1 103 Hints\r\n\r\n" STATUS(200), CHECK_OK, "status 200" },
		{ "", STATUS(302), CHECK_NOT_OK, "status 302" },
		{ "expect_status: [204, 3xx]", STATUS(304), CHECK_OK, "status 304" },
		{ "expect_status: [204, 3xx]", STATUS(200), CHECK_NOT_OK, "expected 204 or 3xx" },
		{ "expect_status: {op: '<', value: 500}", STATUS(499), CHECK_OK, "" },
		{ "expect_status: {op: '<', value: 500}", STATUS(500), CHECK_NOT_OK, "expected < 500" },
		{ "follow_redirects: no, expect_status: 301", redirect(301, "/x"), CHECK_OK, "" },
		{ "expect_latency: {op: '<', value: 60000}", STATUS(200), CHECK_OK, "" },
		{ "expect_latency: {op: '<', value: 0}, " WANTS_OK, BODY("no"), CHECK_NOT_OK, "answered in" },
		{ WANTS_OK, BODY(" ok\n"), CHECK_OK, "" },
		{ WANTS_OK,
		  "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\nA: b\r\n\r\n",
		  CHECK_OK, "" },
		{ WANTS_OK, BODY("private"), CHECK_NOT_OK, "the body fails the '==' comparison" },
		{ WANTS_OK, STATUS(500), CHECK_NOT_OK, "status 500" },
		{ WANTS_OK, UNFINISHED, CHECK_NOT_OK, "closed the connection early" },
		{ WANTS_OK, FORMAT(BODY("ok%sbeyond" HANG), repeat(" ", FETCH_BODY_MAX - 2)), CHECK_OK, "" },
		{ "", UNFINISHED HANG, CHECK_OK, "status 200" },
		{ "method: head", UNFINISHED HANG, CHECK_OK, "status 200" },
		{ "timeout: 400ms", HANG, CHECK_NOT_OK, "within 400ms" },
		{ "", "", CHECK_NOT_OK, "closed the connection early" },
		{ "", "HTTP/1.1 200 OK\r\nA: b\r\n", CHECK_NOT_OK, "closed the connection early" },
		{ "", "private garbage\r\n", CHECK_NOT_OK, "is not valid HTTP" },
		{ "", FORMAT("HTTP/1.1 200 OK\r\n%s", repeat(FORMAT("A: %s\r\n", repeat("b", 9000)), 200)),
		  CHECK_NOT_OK, "" },
		{ "", STATUS(401), CHECK_NOT_OK, "status 401" },
		{ "headers: {Accept: x}", STATUS(401), CHECK_NOT_OK, "status 401" },
		{ "headers: {Authorization: x}", STATUS(401), CHECK_UNAVAILABLE, "refused the credentials" },
		{ "headers: {X-Api-Key: x}", STATUS(407), CHECK_UNAVAILABLE, "refused the credentials" },
		{ "headers: {Authorization: x}", STATUS(403), CHECK_NOT_OK, "status 403" },
		{ "headers: {Authorization: x}, expect_status: 401", STATUS(401), CHECK_OK, "" },
		{ "", redirect(302, FORMAT("file://%s", test_write("private", ""))), CHECK_NOT_OK,
		  "no http or https URL" },
		{ "", redirect(302, FORMAT("ftp://127.0.0.1:%d/", closed_port())), CHECK_NOT_OK,
		  "no http or https URL" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const CheckResult *result = get(HTTP_SERVER(rows[i].reply), rows[i].keys);
		expect_result(FORMAT("row %zu", i), result, rows[i].status, rows[i].message);
		expect_lacks(result->message, "private");
	}
}

Test(http, tells_failure_from_not_knowing) {
	const struct {
		const char *start;
		const char *keys;
		int port;
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ "http://me:private@127.0.0.1", "", closed_port(), CHECK_NOT_OK, "refused" },
		{ "http://127.0.0.1", "timeout: 400ms", clogged_port(), CHECK_NOT_OK, "no answer from" },
		{ "http://127.0.0.1", "timeout: 400ms, " WANTS_OK, clogged_port(), CHECK_NOT_OK,
		  "no answer from" },
		{ "http://127.0.0.1", "", closed_port(), CHECK_NOT_OK, "refused" },
		{ "http://both.test", "", server_port(HTTP_SERVER(STATUS(200))), CHECK_OK, "" },
		{ "http://unknown.test", "", closed_port(), CHECK_UNAVAILABLE,
		  "cannot resolve unknown.test" },
		{ "http://slow.test", "timeout: 50ms", silent_port(), CHECK_UNAVAILABLE, "too slow" },
		{ "http://slow.test", "timeout: 500ms", silent_port(), CHECK_UNAVAILABLE, "too slow" },
		{ "http://me:private@127.0.0.1", "", server_port(HTTP_SERVER(STATUS(401))), CHECK_UNAVAILABLE,
		  "credentials" },
		{ "https://127.0.0.1", "", server_port(HTTP_SERVER(UNASKED STATUS(200) HANG)), CHECK_NOT_OK,
		  "TLS handshake" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const CheckResult *result = get_at(rows[i].start, rows[i].port, rows[i].keys);
		expect_result(FORMAT("row %zu", i), result, rows[i].status, rows[i].message);
		expect_lacks(result->message, "private");
		expect_lacks(result->message, "@");
	}
}

Test(http, sends_what_was_configured) {
	static const struct {
		const char *keys;
		const char *has;
		const char *lacks;
	} rows[] = {
		{ "", "GET /a/b?key=private HTTP/1.1\r\n", "Content-" },
		{ "method: delete", "DELETE /a/b", "Content-" },
		{ "method: Post", "Content-Length: 0\r\n", "Content-Type" },
		{ "method: PUT, body: a=b", "\r\n\r\na=b", "Content-Type" },
		{ "body: a", "GET /a/b", "POST" },
		{ "headers: {Host: site.test}", "\r\nHost: site.test\r\n", "127.0.0.1" },
		{ "headers: {X-Empty: ''}", "\r\nX-Empty:\r\n", ";" },
		{ "json: {}", "Content-Type: application/json\r\n", "urlencoded" },
		{ "json: 1, headers: {content-type: a/b}", "content-type: a/b\r\n", "application/json" },
		{ "json: {a: [0.1, '1', True, null, 007, no], \"\\\"\": \"\\n\"}",
		  "\r\n\r\n{\"a\":[0.1,\"1\",true,null,\"007\",\"no\"],\"\\\"\":\"\\n\"}", "Expect" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		Server *server = HTTP_SERVER(STATUS(200));
		expect_result(rows[i].keys, get(server, rows[i].keys), CHECK_OK, "");
		expect_contains(server_request(server, 0), rows[i].has);
		expect_lacks(server_request(server, 0), rows[i].lacks);
	}
}

Test(http, a_status_request_is_like_one_through_libcurl) {
	static const char *const answers[] = {
		STATUS(200),
		STATUS(204),
		STATUS(401),
		STATUS(407),
		STATUS(503),
		STATUS(999),
		STATUS(100) STATUS(200),
		STATUS(100),
		STATUS(099),
		STATUS(20),
		"HTTP/1.0 200\n\n",
		"HTTP/1.1  200 OK\r\n\r\n",
		"HTTP/1.1 200OK\r\n\r\n",
		"HTTP/1.1 200 OK\r\nA: b\r\n\tc\r\nEmpty:\r\n\r\n",
		"HTTP/1.1 200 OK\r\n folded: first\r\n\r\n",
		"HTTP/1.1 200 OK\r\nno colon\r\n\r\n",
		"HTTP/1.1 200 OK\r\nA: b\r\n",
		"HTTP/1.1 OK\r\n\r\n",
		"\r\n" STATUS(200),
		"SSH-2.0-OpenSSH\r\n",
		"",
	};

	for (size_t i = 0; i < COUNT(answers); i++) {
		Server *server = HTTP_SERVER(answers[i], answers[i]);
		const CheckResult *result = get(server, "expect_body: {op: '!=', value: never}");
		CheckStatus status = result->status;
		const char *message = FORMAT("%s", result->message);

		expect_result(answers[i], get(server, ""), status, message);
		cr_expect_str_eq(server_request(server, 1), server_request(server, 0));
	}
}

Test(http, ignores_proxy_variables_and_reports_data) {
	const char *proxy = FORMAT("http://127.0.0.1:%d", closed_port());

	unsetenv("no_proxy");
	unsetenv("NO_PROXY");
	setenv("http_proxy", proxy, 1);
	setenv("ALL_PROXY", proxy, 1);

	const CheckResult *result = get(HTTP_SERVER(BODY("")), "");
	expect_result("direct", result, CHECK_OK, "");
	expect_datum(result, "status", "200");
	expect_datum(result, "protocol", "HTTP/1.0");
	cr_expect(check_find_datum(result, "latency_ms"));
}

Test(http, secrets_follow_a_redirect_only_within_the_origin) {
	Server *other = HTTP_SERVER(redirect(302, "/again"), STATUS(401));
	Server *own = HTTP_SERVER(redirect(302, "c d"),
				  redirect(307, FORMAT("//x:y@127.0.0.1:%d/", server_port(other))));

	const CheckResult *result =
		get_at("http://me:p%40ss@127.0.0.1", server_port(own), "headers: {X-Token: abcd}");
	expect_result("no credentials were refused", result, CHECK_NOT_OK, "status 401");
	expect_contains(server_request(own, 1), "GET /a/c%20d ");
	for (size_t i = 0; i < 2; i++) {
		expect_contains(server_request(own, i), "X-Token: abcd\r\n");
		expect_contains(server_request(own, i), "Authorization: Basic bWU6cEBzcw==\r\n");
		expect_contains(server_request(other, i), "GET /");
		expect_lacks(server_request(other, i), "X-Token");
		expect_lacks(server_request(other, i), "Authorization");
	}
}

Test(url, an_origin_is_scheme_host_and_port) {
	static const struct {
		const char *location;
		bool same;
	} rows[] = {
		{ "/x", true },
		{ "HTTP://A.test:80/x", true },
		{ "http://a.test:81/", false },
		{ "https://a.test:80/", false },
		{ "//b.test/", false },
		{ "http://a.test@b.test/", false },
	};
	Url base;
	Url next;

	cr_assert_eq(url_parse(test_arena(), NULL, "http://a.test/", &base, NULL), 0);
	for (size_t i = 0; i < COUNT(rows); i++) {
		cr_assert_eq(url_parse(test_arena(), &base, rows[i].location, &next, NULL), 0);
		cr_expect_eq(url_same_origin(&base, &next), rows[i].same, "%s", rows[i].location);
	}
}

Test(http, only_307_and_308_repeat_the_body) {
	static const int statuses[] = { 301, 302, 303, 307, 308 };

	for (size_t i = 0; i < COUNT(statuses); i++) {
		Server *server = HTTP_SERVER(redirect(statuses[i], "/next"), STATUS(200));
		bool repeats = statuses[i] >= 307;

		expect_result("redirected", get(server, "method: POST, json: [1]"), CHECK_OK, "");
		const char *request = server_request(server, 1);
		expect_contains(request, repeats ? "POST /next " : "GET /next ");
		cr_expect_eq(ends_with(request, "[1]"), repeats);
		cr_expect_eq(strstr(request, "Content-Type") != NULL, repeats);
	}
}

Test(http, follows_ten_redirects) {
	const char *replies[FETCH_REDIRECTS_MAX + 3] = {};

	for (size_t i = 0; i <= FETCH_REDIRECTS_MAX; i++)
		replies[i] = redirect(302, "/");
	replies[FETCH_REDIRECTS_MAX + 1] = STATUS(200);
	expect_result("10", get(server_start(SERVER_HTTP, replies + 1), ""), CHECK_OK, "");
	expect_result("11", get(server_start(SERVER_HTTP, replies), ""), CHECK_NOT_OK,
		      "more than 10 redirects");
}

Test(http, rejects_bad_keys) {
	static const Rejection rows[] = {
		{ "method: FETCH", "expected one of GET, HEAD" },
		{ "method: [GET]", "found a list" },
		{ "headers: {A: \"b\\r\\nC: d\"}", "line breaks" },
		{ "headers: {'A: b': c}", "no valid name" },
		{ "body: a, json: b", "exclude each other" },
		{ "method: HEAD, " WANTS_OK, "no body" },
		{ "expect_status: 99", "a status such as" },
		{ "expect_status: [200, 6xx]", "a status such as" },
		{ "expect_status: []", "the list is empty" },
		{ "expect_body: ok", "expected a comparison" },
		{ "proxy: 'ftp://a.test'", "socks5:// or socks5h://" },
		{ "method: HEAD, expect_json: {a: b}", "no body" },
		{ "cert_verify: false", "needs an https URL" },
		{ "server_name: b.test", "needs an https URL" },
		{ "http3: true", "needs an https URL, and no proxy" },
		{ "tls: true", "unknown key" },
	};

	expect_rejections("type: http, url: 'http://a.test/'", rows, COUNT(rows));
}

Test(http, rejects_a_bad_url_without_repeating_it) {
	static const char *const urls[] = {
		"private.test/",
		"ftp://me:private@a.test/",
		"file:///private",
		"http://me:private@a.test:99999/",
		"http://me:private%0a@a.test/",
		"http://a.test:0/private",
		"http://a.test/private\\r\\nA: b",
		"http://",
	};

	for (size_t i = 0; i < COUNT(urls); i++) {
		const Node *node = test_yaml(FORMAT("{type: http, url: \"%s\"}", urls[i]));
		Check check;

		cr_expect_not(check_parse(test_parser(), node, "probe", &check), "%s", urls[i]);
		expect_lacks(test_errors(), "private");
	}
}

Test(fetch, reaches_every_kind_of_endpoint) {
	static const ServerTransport transports[] = { SERVER_TCP, SERVER_UNIX, SERVER_TLS, SERVER_UNIX_TLS };
	const char *replies[] = {
		"HTTP/1.1 302 Found\r\nLocation: /b\r\nserver:  x\r\n\r\n{\"a\": {\"b\": 0.10}}", NULL
	};

	for (size_t i = 0; i < COUNT(transports); i++) {
		Server *server = server_start_on(transports[i], SERVER_HTTP, replies);
		Endpoint endpoint = { "127.0.0.1", server_port(server), server_path(server) };
		const Query query = { .method = "POST", .path = "/a?b=c", .user = "me" };
		AUTO(check_result_clear) CheckResult result = {};
		AUTO(response_clear) Response response = {};
		Check check = {};
		const CheckContext context = { .deadline = clock_now() + 20 * SECOND,
					       .grants = &check.grants };

		if (transports[i] == SERVER_TLS || transports[i] == SERVER_UNIX_TLS)
			endpoint.tls = (Tls){ TLS_VERIFY, .ca_file = test_authority()->certificate_file };
		endpoint_ask_grants(test_parser(), &check, &endpoint);
		cr_assert_eq(fetch_from(&endpoint, &query, &context, &response, &result), 0, "%s",
			     result.message);

		AUTO(json_decref) json_t *document = response_json(&response);
		AUTO_FREE char *text = json_scalar_text(json_at(document, "a.b"));
		cr_expect_str_eq(text, "0.1");
		cr_expect_eq(response.status, 302);
		cr_expect_str_eq(response_header(&response, "Server"), "x");
		expect_contains(server_request(server, 0), "POST /a?b=c HTTP/1.1\r\n");
		expect_contains(server_request(server, 0), "Authorization: Basic bWU6\r\n");
	}
}

Test(http, compares_json_as_text) {
	static const char reply[] = BODY("{\"a\": {\"up\": true, \"n\": 2.50, \"none\": null, \"id\": "
					 "\"007\"}, \"list\": [\"private\"], \"big\": 1e3}");
	static const struct {
		const char *expected;
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ "a.up: true, a.n: 2.5, a.none: null, a.id: '007', big: 1000", CHECK_OK, "" },
		{ "a.n: {op: '<', value: 3}, list: {op: contains, value: priv}", CHECK_OK, "" },
		{ "a.id: {op: '!=', value: 7}, a.up: {op: '!=', value: null}", CHECK_OK, "" },
		{ "a.id: 7", CHECK_NOT_OK, "a.id in the body is not as expected" },
		{ "list: x", CHECK_NOT_OK, "list in the body is not as expected" },
		{ "list.0: x", CHECK_NOT_OK, "the body has no list.0" },
		{ "a.down: {op: '!=', value: x}", CHECK_NOT_OK, "the body has no a.down" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const CheckResult *result =
			get(HTTP_SERVER(reply), FORMAT("expect_json: {%s}", rows[i].expected));
		expect_result(rows[i].expected, result, rows[i].status, rows[i].message);
		expect_lacks(result->message, "private");
	}
	expect_result("broken", get(HTTP_SERVER(BODY("{")), "expect_json: {a: b}"), CHECK_NOT_OK,
		      "not valid JSON");
}

static Server *https_server(ServerTransport transport, const char *reply) {
	return server_start_on(transport, SERVER_HTTP, (const char *[]){ reply, NULL });
}

static const char *trust(void) {
	return FORMAT("ca_file: %s", test_authority()->certificate_file);
}

static const char *client_keys(const Passport *passport) {
	return FORMAT("%s, client_cert: %s, client_key: %s", trust(), passport->certificate_file,
		      passport->key_file);
}

Test(http, sends_nothing_to_a_server_that_does_not_verify) {
	const Passport *client = test_passport(&(PassportOrder){ "client" });
	const Passport *expired = test_passport(&(PassportOrder){ .starts_in_days = -9, .ends_in_days = -2 });
	const struct {
		ServerTransport transport;
		const char *keys;
		bool is_asked;
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ SERVER_TLS, trust(), true, CHECK_OK, "status 200" },
		{ SERVER_TLS, "cert_verify: false", true, CHECK_OK, "status 200" },
		{ SERVER_TLS, FORMAT("%s, server_name: both.test", trust()), true, CHECK_OK,
		  "from 127.0.0.1:" },
		{ SERVER_TLS, FORMAT("%s, cert_expires_in_days: 91", trust()), true, CHECK_NOT_OK,
		  "expires in 90 days" },
		{ SERVER_TLS, "", false, CHECK_NOT_OK, "untrusted" },
		{ SERVER_TLS, FORMAT("%s, server_name: other.test", trust()), false, CHECK_NOT_OK,
		  "another name" },
		{ SERVER_TLS, "ca_file: /nonexistent", false, CHECK_UNAVAILABLE, "cannot read /nonexistent" },
		{ SERVER_MUTUAL_TLS, client_keys(client), true, CHECK_OK, "status 200" },
		{ SERVER_MUTUAL_TLS, client_keys(expired), false, CHECK_UNAVAILABLE,
		  "refused the client certificate" },
		{ SERVER_MUTUAL_TLS, trust(), false, CHECK_UNAVAILABLE, "demands a client certificate" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		Server *server = https_server(rows[i].transport, STATUS(200));
		const char *host = FORMAT("\r\nHost: 127.0.0.1:%d\r\n", server_port(server));

		expect_result(FORMAT("row %zu", i),
			      get_at("https://127.0.0.1", server_port(server), rows[i].keys), rows[i].status,
			      rows[i].message);
		cr_expect_eq(strstr(server_request(server, 0), host) != NULL, rows[i].is_asked, "row %zu", i);
	}
}

Test(http, judges_the_certificate_of_its_own_url) {
	const char *elsewhere = FORMAT("http://127.0.0.1:%d/", server_port(HTTP_SERVER(STATUS(200))));
	Server *server = https_server(SERVER_TLS, redirect(302, elsewhere));
	const CheckResult *result = get_at("https://both.test", server_port(server),
					   FORMAT("%s, cert_expires_in_days: 90", trust()));

	expect_result("redirected", result, CHECK_OK, "status 200");
	expect_datum(result, "days_left", "90");
	expect_datum(result, "issuer", "CN=Test Root");
	expect_datum(get_at("https://both.test", server_port(https_server(SERVER_TLS, STATUS(200))), trust()),
		     "days_left", "(absent)");
}

Test(http, shows_its_client_certificate_to_no_other_origin) {
	Server *other = https_server(SERVER_MUTUAL_TLS, STATUS(200));
	Server *own = https_server(SERVER_MUTUAL_TLS,
				   redirect(302, FORMAT("https://127.0.0.1:%d/", server_port(other))));

	expect_result(
		"redirected",
		get_at("https://127.0.0.1", server_port(own), client_keys(test_passport(&(PassportOrder){}))),
		CHECK_UNAVAILABLE, FORMAT("%d demands a client certificate", server_port(other)));
}

Test(http, goes_through_its_proxy) {
	static const struct {
		const char *start;
		const char *reply;
		const char *request;
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ "http://127.0.0.1", STATUS(200), "GET http://127.0.0.1:", CHECK_OK, "status 200" },
		{ "http://127.0.0.1", STATUS(407), "Proxy-Authorization: Basic bWU6cHJpdmF0ZQ==",
		  CHECK_UNAVAILABLE, "refused the credentials" },
		{ "https://127.0.0.1", STATUS(407), "CONNECT 127.0.0.1:", CHECK_UNAVAILABLE,
		  "refused the credentials" },
		{ "https://127.0.0.1", STATUS(502), "CONNECT 127.0.0.1:", CHECK_NOT_OK, "gives status 502" },
	};
	int down = closed_port();

	setenv("no_proxy", "*", 1);
	for (size_t i = 0; i < COUNT(rows); i++) {
		Server *proxy = HTTP_SERVER(rows[i].reply);
		const char *keys = FORMAT("proxy: 'http://me:private@127.0.0.1:%d'", server_port(proxy));

		expect_result(FORMAT("row %zu", i), get_at(rows[i].start, down, keys), rows[i].status,
			      rows[i].message);
		expect_contains(server_request(proxy, 0), rows[i].request);
	}
	expect_result("down", get(HTTP_SERVER(STATUS(200)), FORMAT("proxy: 'socks5://127.0.0.1:%d'", down)),
		      CHECK_NOT_OK, FORMAT("connection to 127.0.0.1:%d refused", down));
}

Test(http, takes_http3_only_if_libcurl_has_it) {
	const Node *node = test_yaml("{type: http, url: 'https://a.test/', http3: true}");
	Check check;

	cr_expect_eq(check_parse(test_parser(), node, "probe", &check), transfer_has_http3());
}

Test(http, leaves_through_its_first_interface) {
	expect_datum(get(HTTP_SERVER(STATUS(200)), "interface: lo"), "interfaces.lo", "ok");
	expect_result("missing", get(HTTP_SERVER(STATUS(200)), "interface: [missing0, lo]"),
		      CHECK_UNAVAILABLE, "there is no interface missing0");
}

static void accept_websocket(int fd, void *userdata) {
	char request[4096] = "";
	char challenge[128];
	unsigned char digest[SHA_DIGEST_LENGTH];
	unsigned char proof[64];

	recv(fd, request, sizeof request - 1, 0);
	const char *key = strstr(request, "Sec-WebSocket-Key: ");
	snprintf(challenge, sizeof challenge, "%.24s258EAFA5-E914-47DA-95CA-C5AB0DC85B11",
		 key ? strchr(key, ' ') + 1 : "");
	EVP_EncodeBlock(proof, SHA1((unsigned char *)challenge, strlen(challenge), digest), sizeof digest);
	dprintf(fd, "HTTP/1.1 101 OK\r\nsec-websocket-accept: %s \r\nSec-WebSocket-Protocol: chat\r\n\r\n",
		proof);
}

static const CheckResult *upgrade(const char *start, const Server *server, const char *keys) {
	return run_check(FORMAT("{type: websocket, url: '%s127.0.0.1:%d/a?b=c', %s}", start,
				server_port(server), keys));
}

Test(websocket, needs_the_switch_and_its_proof) {
	Server *plain = server_script(SERVER_TCP, accept_websocket, NULL);
	Server *secure = server_script(SERVER_TLS, accept_websocket, NULL);
	const struct {
		const char *start;
		Server *server;
		const char *keys;
		CheckStatus status;
		const char *message;
	} rows[] = {
		{ "ws://", plain, "", CHECK_OK, "opens a WebSocket" },
		{ "wss://", secure, trust(), CHECK_OK, "opens a WebSocket" },
		{ "https://", secure, "tls: skip-verify", CHECK_OK, "opens a WebSocket" },
		{ "wss://", secure, "", CHECK_NOT_OK, "is not trusted" },
		{ "ws://", HTTP_SERVER(STATUS(200)), "", CHECK_NOT_OK, "expected 101" },
		{ "ws://", HTTP_SERVER(STATUS(401)), "", CHECK_NOT_OK, "status 401" },
		{ "ws://me:x@", HTTP_SERVER(STATUS(401)), "", CHECK_UNAVAILABLE, "refused the credentials" },
		{ "ws://", HTTP_SERVER("HTTP/1.1 101 OK\r\nSec-WebSocket-Accept: x\r\n\r\n"), "",
		  CHECK_NOT_OK, "right accept key" },
		{ "ws://", HTTP_SERVER("220 101 mail\r\n"), "", CHECK_NOT_OK, "does not answer like HTTP" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect_result(FORMAT("row %zu", i), upgrade(rows[i].start, rows[i].server, rows[i].keys),
			      rows[i].status, rows[i].message);
	expect_datum(upgrade("ws://", plain, ""), "subprotocol", "chat");
}

Test(websocket, sends_what_was_configured) {
	Server *server = HTTP_SERVER(STATUS(404));

	expect_datum(upgrade("ws://me:x@", server,
			     "origin: 'https://a.test', subprotocol: chat, headers: {host: b.test}"),
		     "status", "404");
	const char *request = server_request(server, 0);
	expect_contains(request, "GET /a?b=c HTTP/1.1\r\n");
	expect_contains(request, "\r\nOrigin: https://a.test\r\n");
	expect_contains(request, "\r\nSec-WebSocket-Protocol: chat\r\n");
	expect_contains(request, "\r\nAuthorization: Basic bWU6eA==\r\n");
	expect_contains(request, "\r\nhost: b.test\r\n");
	expect_lacks(request, "127.0.0.1");
}

Test(websocket, rejects_bad_keys) {
	static const Rejection rows[] = {
		{ "url: 'ftp://a.test'", "must start with ws://" },
		{ "url: 'ws://a.test', tls: skip-verify", "contradicts the URL" },
		{ "url: 'wss://a.test', tls: false", "contradicts the URL" },
		{ "url: 'ws://a.test', origin: \"a\\r\\nB: c\"", "line breaks" },
		{ "url: 'ws://a.test', headers: {upgrade: x}", "sets Upgrade itself" },
	};

	expect_rejections("type: websocket", rows, COUNT(rows));
}
