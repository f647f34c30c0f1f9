#include "config/telegram.h"

#include "base/text.h"
#include "support.h"

static BotSettings parse(const char *yaml) {
	BotSettings settings = {};

	field_type_telegram_bot.parse(test_parser(), test_yaml(yaml), NULL, &settings);
	return settings;
}

Test(telegram, has_defaults_and_keeps_the_interval_in_bounds) {
	BotSettings settings = parse("{token: '1:a', allowed_chats: [7, -1001234567890]}");

	cr_expect(bot_is_active(&settings));
	cr_expect_eq(settings.allowed_chats.items[1], -1001234567890);
	cr_expect_eq(settings.poll_interval, 30 * SECOND);
	cr_expect_str_eq(settings.api_url, "https://api.telegram.org");
	cr_expect_eq(parse("{token: '1:a', allowed_chats: 7, poll_interval: 10ms}").poll_interval, SECOND);
	cr_expect_eq(parse("{token: '1:a', allowed_chats: 7, poll_interval: 1h}").poll_interval, 10 * MINUTE);
	cr_expect_str_eq(parse("{token: '1:a', allowed_chats: 7, api_url: 'http://a:81/b/'}").api_url,
			 "http://a:81/b");
	cr_expect_str_eq(test_errors(), "");
}

Test(telegram, is_off_without_a_token_and_then_only_its_keys_are_judged) {
	static const char *const documents[] = { "{token: '', allowed_chats: ''}", "{token: , api_url: x}",
						 "{}", "{token: '1:a', allowed_chats: 7, enabled: false}" };

	for (size_t i = 0; i < COUNT(documents); i++) {
		const BotSettings settings = parse(documents[i]);
		cr_expect_not(bot_is_active(&settings), "%s", documents[i]);
		cr_expect_str_eq(test_errors(), "");
	}
	parse("{tokn: '1:a'}");
	expect_contains(test_errors(), "did you mean 'token'?");
}

Test(telegram, names_each_mistake_and_never_the_token) {
	static const struct {
		const char *yaml;
		const char *says;
	} rows[] = {
		{ "{token: '1:hush'}", "'allowed_chats' is required" },
		{ "{token: '1:hush', allowed_chats: []}", "would answer nobody" },
		{ "{token: '1:hush', allowed_chats: ['@ops']}", "expected a chat's number" },
		{ "{token: 'bot1:hush', allowed_chats: 7}", "expected a token" },
		{ "{token: '1:hush/x', allowed_chats: 7}", "expected a token" },
		{ "{token: ['1:hush'], allowed_chats: 7}", "token: expected" },
		{ "{token: '1:a', allowed_chats: 7, api_url: 'a/bot1:hush'}", "expected http[s]://HOST" },
		{ "{token: '1:a', allowed_chats: 7, api_url: 'http://u:hush@a'}", "expected http[s]://HOST" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		parse(rows[i].yaml);
		const char *errors = test_errors();
		expect_contains(errors, rows[i].says);
		cr_expect_null(strstr(errors, "hush"), "%s", errors);
	}
}
