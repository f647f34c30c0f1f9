#include "notify/hook.h"

#include "fixture.h"

#define SECRET "T0-hunter2-B0"
#define OK "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"

/* Each with the key of its URL last. */
#define SLACK "type: slack, webhook"
#define TEAMS "type: teams, webhook"
#define DISCORD "type: discord, webhook"
#define WEBHOOK "type: webhook, headers: {X-Key: k}, webhook"
#define NTFY "type: ntfy, token: tk_1, webhook"
#define GOTIFY "type: gotify, token: A1.b, webhook"
#define TELEGRAM "type: telegram, token: '1:" SECRET "', chat_id: -5, api_url"

typedef struct Exchange {
	Attempt attempt;
	const char *request;
	const char *payload;
	json_t *json;
} Exchange;

static void release(void *json) {
	json_decref(json);
}

static Exchange exchange(const char *keys, Notices notices, const char *reply) {
	Server *server = HTTP_SERVER(reply);
	const char *definition =
		FORMAT("{%s: 'http://127.0.0.1:%d/in/" SECRET "'}", keys, server_port(server));
	Exchange result = { deliver(load_notifier(definition), notices), server_request(server, 0) };

	result.payload = strstr(result.request, "\r\n\r\n");
	cr_assert(result.payload, "%s: %s", keys, result.attempt.why.message);
	result.json = json_loads(result.payload, 0, NULL);
	cr_assert(result.json, "%s", result.request);
	arena_adopt(test_arena(), result.json, release);
	return result;
}

static const char *text_of(const json_t *object, const char *key) {
	return json_string_value(json_object_get(object, key)) ?: "(absent)";
}

Test(hook, each_provider_gets_its_own_request) {
	static const struct {
		const char *keys;
		const char *parts[4];
	} rows[] = {
		{ SLACK,
		  { "POST /in/" SECRET " ",
		    "\"mrkdwn\":false,\"unfurl_links\":false,\"unfurl_media\":false" } },
		{ TEAMS,
		  { "\"type\":\"message\"", "application/vnd.microsoft.card.adaptive", "\"Attention\"" } },
		{ DISCORD, { SECRET "?wait=true ", "\"allowed_mentions\":{\"parse\":[]},\"flags\":4" } },
		{ WEBHOOK,
		  { "\r\nX-Key: k\r\n", "{\"id\":1,\"time\":\"2023-11-14T22:13:20Z\",\"kind\":\"firing\"",
		    "\"output\":\"x\"", "\"fields\":{\"SERMO_SERVICE\":\"service-0\"" } },
		{ NTFY,
		  { "POST /in/ ", "Authorization: Bearer tk_1\r\n", "\"topic\":\"" SECRET,
		    "\"priority\":4" } },
		{ "priority: 1, " NTFY, { "\"priority\":1" } },
		{ GOTIFY,
		  { SECRET "/message ", "X-Gotify-Key: A1.b\r\n", "\"text/plain\"", "\"priority\":8" } },
		{ "silent: true, message_thread_id: 7, " TELEGRAM,
		  { "/bot1:" SECRET "/sendMessage ", "\"chat_id\":\"-5\"", "\"message_thread_id\":7",
		    "\"disable_notification\":true,\"link_preview_options\":{\"is_disabled\":true}" } },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		Exchange result = exchange(rows[i].keys, make_notices(1, "x"), OK);

		cr_expect_eq(result.attempt.end, DELIVERY_DONE);
		expect_contains(result.request, "Content-Type: application/json");
		expect_contains(result.payload, "explain db@main");
		for (size_t n = 0; n < COUNT(rows[i].parts) && rows[i].parts[n]; n++)
			expect_contains(result.request, rows[i].parts[n]);
	}
}

Test(hook, output_stays_text) {
	static const struct {
		const char *keys;
		const char *forbidden[5];
	} rows[] = {
		{ SLACK, { "<", " @everyone" } },
		{ TEAMS, { "<at>", "{{", " @everyone", "\"TextBlock\"" } },
		{ DISCORD, { " ```", " @everyone" } },
		{ WEBHOOK },
		{ NTFY, { "markdown" } },
		{ GOTIFY, { "markdown" } },
		{ TELEGRAM, { " @everyone", "parse_mode" } },
		{ "parse_mode: HTML, " TELEGRAM, { " @everyone", "<", ";&amp; " } },
		{ "parse_mode: Markdown, " TELEGRAM, { " @everyone", "*", "_i_", "`", "[" } },
		{ "parse_mode: MarkdownV2, " TELEGRAM, { " @everyone", " *", " _", " `", "](" } },
	};

	for (size_t i = 0; i < COUNT(rows) * 2; i++) {
		Exchange result = exchange(rows[i / 2].keys, make_notices(1 + i % 2, HOSTILE), OK);

		expect_contains(result.payload, "everyone");
		expect_lacks(result.request, "\nBcc");
		expect_lacks(result.payload, "\\u001B");
		expect_lacks(result.payload, "\xc2\x9b");
		for (size_t n = 0; n < COUNT(rows->forbidden) && rows[i / 2].forbidden[n]; n++)
			expect_lacks(result.payload, rows[i / 2].forbidden[n]);
	}
}

Test(hook, the_largest_message_is_within_the_limits) {
	static const struct {
		const char *keys;
		const char *text_key;
		size_t text_max;
		size_t payload_max;
	} rows[] = {
		{ SLACK, "text", 4000, PREPARED_MAX },
		{ TEAMS, "type", 7, 14000 },
		{ DISCORD, "content", 2000, PREPARED_MAX },
		{ WEBHOOK, "body", 16384, PREPARED_MAX },
		{ NTFY, "message", 4096, 8192 },
		{ GOTIFY, "message", 8000, PREPARED_MAX },
		{ "parse_mode: MarkdownV2, " TELEGRAM, "text", 4096, PREPARED_MAX },
	};
	const char *const texts[] = { repeat("\"\n", 40000), repeat("<`@😀", 20000) };
	static const size_t counts[] = { 1, 2, 50 };

	for (size_t i = 0; i < COUNT(rows); i++) {
		for (size_t n = 0; n < COUNT(texts) * COUNT(counts); n++) {
			size_t count = counts[n / 2];
			Exchange result = exchange(rows[i].keys, make_notices(count, texts[n % 2]), OK);

			cr_expect_leq(strlen(text_of(result.json, rows[i].text_key)), rows[i].text_max);
			cr_expect_leq(strlen(result.payload), rows[i].payload_max, "%s", rows[i].keys);
			expect_contains(result.payload, FORMAT("-%zu", count - 1));
		}
	}
}

Test(hook, a_merged_webhook_is_its_first_event_with_a_list_of_all) {
	json_t *json = exchange(WEBHOOK, make_notices(3, "x"), OK).json;
	cr_expect_str_eq(text_of(json, "service"), "service-0");
	expect_contains(text_of(json, "subject"), "3 notices");
	expect_contains(text_of(json_array_get(json_object_get(json, "events"), 2), "subject"),
			"service-2: ");

	json = exchange(WEBHOOK, make_notices(2000, "x"), OK).json;
	cr_expect_eq(json_array_size(json_object_get(json, "events")) +
			     json_integer_value(json_object_get(json, "events_omitted")),
		     2000);
}

Test(hook, an_answer_says_whether_and_when_to_try_again) {
	static const struct {
		const char *keys;
		const char *head;
		const char *body;
		DeliveryEnd end;
		usec_t retry_after;
		const char *why;
	} rows[] = {
		{ TEAMS, "202 Accepted", "", DELIVERY_DONE, 0, "" },
		{ SLACK, "429 X\r\nRetry-After: 30", "rate_limited", DELIVERY_RETRY, 30 * SECOND,
		  "429: rate_limited" },
		{ SLACK, "410 X", "channel_is_archived", DELIVERY_REFUSED, 0, "410: channel_is_archived" },
		{ SLACK, "503 X", "<html>", DELIVERY_RETRY, 0, "status 503" },
		{ DISCORD, "429 X", "{\"retry_after\": 1.5}", DELIVERY_RETRY, 1500 * MSEC, "status 429" },
		{ DISCORD, "404 X", "{\"message\": \"Unknown Webhook\"}", DELIVERY_REFUSED, 0,
		  ": Unknown Webhook" },
		{ TELEGRAM, "429 X", "{\"parameters\": {\"retry_after\": 9}}", DELIVERY_RETRY, 9 * SECOND,
		  "429" },
		{ TELEGRAM, "400 X", "{\"description\": \"chat not found\"}", DELIVERY_REFUSED, 0,
		  "chat not found" },
		{ TEAMS, "401 X", "{\"error\": {\"message\": \"Expired\"}}", DELIVERY_REFUSED, 0,
		  "401: Expired" },
		{ TEAMS, "400 X", "{\"message\": \"No " SECRET " here\"}", DELIVERY_REFUSED, 0,
		  "status 400" },
		{ GOTIFY, "404 X", "404 page not found", DELIVERY_RETRY, 0, "status 404" },
		{ WEBHOOK, "500 X", "{\"message\": \"private\"}", DELIVERY_RETRY, 0, "status 500" },
		{ WEBHOOK, "307 X\r\nLocation: /" SECRET, "", DELIVERY_REFUSED, 0,
		  "redirects are not followed" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const char *reply = FORMAT("HTTP/1.1 %s\r\nContent-Length: %zu\r\n\r\n%s", rows[i].head,
					   strlen(rows[i].body), rows[i].body);
		Attempt attempt = exchange(rows[i].keys, make_notices(1, "x"), reply).attempt;

		cr_expect_eq(attempt.end, rows[i].end, "%s", reply);
		cr_expect_eq(attempt.retry_after, rows[i].retry_after, "%s", reply);
		cr_expect(ends_with(attempt.why.message, rows[i].why), "%s", attempt.why.message);
	}
}

Test(hook, a_server_that_is_down_is_tried_again) {
	int port = closed_port();
	const char *definition =
		FORMAT("{type: slack, webhook: 'http://u:hunter2@127.0.0.1:%d/hunter2'}", port);
	Attempt attempt = deliver(load_notifier(definition), make_notices(1, "x"));

	cr_expect_eq(attempt.end, DELIVERY_RETRY);
	cr_expect_str_eq(attempt.why.message,
			 FORMAT("cannot connect to 127.0.0.1:%d: Connection refused", port));
}
