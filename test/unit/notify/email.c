#include "fixture.h"
#include "notify/smtp.h"

Test(email, the_port_follows_from_scheme_and_credentials) {
	static const Pair rows[] = {
		{ "smtp://h", "smtp://h:25" },
		{ "smtp://[::1]/", "smtp://[::1]:25" },
		{ "smtp://h:80", "smtp://h:80" },
		{ "smtps://h", "smtps://h:465" },
		{ "smtp://a%40b:p%3A%2F@h", "smtp://h:587" },
	};
	SmtpServer server = {};

	for (size_t i = 0; i < COUNT(rows); i++) {
		cr_assert_eq(smtp_parse_dsn(test_arena(), rows[i].name, &server, NULL), 0);
		cr_expect_str_eq(server.url, rows[i].value);
	}
	cr_expect_str_eq(server.user, "a@b");
	cr_expect_str_eq(server.password, "p:/");
}

static const char *mail_of(Notices notices) {
	AUTO(message_clear) Message message = message_compose(&notices, &(Template){}, &(Form){ 16384 });
	Mailbox mailbox;

	cr_assert_eq(mailbox_parse(test_arena(), "Zoë <z@example.org>", &mailbox), 0);
	AUTO_FREE char *text = mail_format(&(Mail){ mailbox, { &mailbox, 1 }, NOTICE_TIME, 1, &message });
	return FORMAT("%s", text);
}

Test(email, output_adds_no_header_and_every_line_is_short_and_seven_bit) {
	const char *mail = mail_of(make_notices(1, FORMAT(HOSTILE "%s", repeat("😀é", 200))));
	const char *head = arena_strndup(test_arena(), mail, strstr(mail, "\r\n\r\n") - mail);

	expect_contains(head, "Date: Tue, 14 Nov 2023 22:13:20 +0000\r\nMessage-ID: <");
	expect_contains(head, "From: =?UTF-8?Q?Zo=C3=AB?=\r\n <z@example.org>\r\n");
	expect_lacks(head, "\nBcc");
	expect_lacks(head, "?Q?=9F");
	for (const char *line = mail; *line; line += strcspn(line, "\r") + 2) {
		size_t length = strcspn(line, "\r");

		cr_assert(length <= 76 && line[length + 1] == '\n', "%s", line);
		for (size_t i = 0; i < length; i++)
			cr_assert(line[i] >= ' ' && line[i] <= '~', "%s", line);
	}
}

Test(email, only_a_permanent_reply_is_final) {
	static const struct {
		const char *reply;
		DeliveryEnd end;
	} rows[] = { { "450 try later\r\n", DELIVERY_RETRY }, { "550 no such user\r\n", DELIVERY_REFUSED } };

	for (size_t i = 0; i < COUNT(rows); i++) {
		const char *greeting = UNASKED "220 h\r\n";
		const char *replies[] = { greeting, "250 h\r\n", "250 ok\r\n", rows[i].reply, NULL };
		int port = server_port(server_start(SERVER_DIALOGUE, replies));
		const char *definition =
			FORMAT("{type: email, dsn: 'smtp://127.0.0.1:%d', from: a@b, to: c@d}", port);
		Attempt attempt = deliver(load_notifier(definition), make_notices(1, repeat("é", 40000)));

		cr_expect_eq(attempt.end, rows[i].end, "%s", attempt.why.message);
		expect_contains(attempt.why.message, FORMAT("refused the mail: %.8s", rows[i].reply));
	}
}
