#include "base/text.h"
#include "daemon/web/throttle.h"
#include "daemon/web/tickets.h"
#include "support.h"

static WebSettings settings_with_proxies(void) {
	WebSettings settings = { .address = "bound.example" };

	strings_add_in(test_arena(), &settings.allowed_hosts, "sermo.example.org");
	strings_add_in(test_arena(), &settings.trusted_proxies, "127.0.0.1");
	strings_add_in(test_arena(), &settings.trusted_proxies, "2001:db8::7");
	return settings;
}

static ClientAddress client_at(const char *address) {
	return visitor_address(&(WebSettings){}, address, "");
}

Test(visitor, only_our_own_names_and_literals_pass_as_the_host) {
	static const char *const allowed[] = { "localhost",  "LOCALHOST:9797", "localhost.",
					       "192.0.2.1",  "192.0.2.1:80",   "[::1]",
					       "[::1]:9797", "bound.example",  "Sermo.Example.org:443" };
	static const char *const refused[] = { "",
					       ":80",
					       "evil.example",
					       "localhost.evil.example",
					       "127.0.0.1.evil.example",
					       "xsermo.example.org",
					       "localhost:80@evil.example",
					       "[::1",
					       "[evil.example]",
					       "[::1]x",
					       "::1",
					       "2130706433" };
	const WebSettings settings = settings_with_proxies();

	for (size_t i = 0; i < COUNT(allowed); i++)
		cr_expect(visitor_host_is_allowed(&settings, allowed[i]), "%s", allowed[i]);
	for (size_t i = 0; i < COUNT(refused); i++)
		cr_expect_not(visitor_host_is_allowed(&settings, refused[i]), "%s", refused[i]);
}

Test(visitor, only_a_trusted_proxy_may_name_the_client) {
	static const char *const rows[][3] = {
		{ "192.0.2.1", "198.51.100.1", "192.0.2.1" },
		{ "127.0.0.2", "198.51.100.1", "127.0.0.2" },
		{ "127.0.0.1", "", "127.0.0.1" },
		{ "127.0.0.1", "nonsense", "127.0.0.1" },
		{ "::ffff:127.0.0.1", "198.51.100.1", "198.51.100.1" },
		{ "127.0.0.1", "203.0.113.9, 198.51.100.1", "198.51.100.1" },
		{ "127.0.0.1", "203.0.113.9,198.51.100.1, 2001:db8::7", "198.51.100.1" },
		{ "127.0.0.1", "127.0.0.1", "127.0.0.1" },
	};
	const WebSettings settings = settings_with_proxies();

	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect(streq(visitor_address(&settings, rows[i][0], rows[i][1]).text, rows[i][2]),
			  "row %zu", i);
}

static usec_t wait_of(Throttle *throttle, const char *address, usec_t now) {
	const ClientAddress client = client_at(address);

	return throttle_wait(throttle, &client.network, now);
}

static void fail_logins(Throttle *throttle, const char *address, int count, usec_t now) {
	const ClientAddress client = client_at(address);

	for (int i = 0; i < count; i++)
		throttle_note_failure(throttle, &client.network, now);
}

Test(throttle, five_failures_within_a_minute_make_a_client_wait) {
	Throttle throttle = {};

	fail_logins(&throttle, "192.0.2.1", 1, 0);
	fail_logins(&throttle, "192.0.2.1", 3, 20 * SECOND);
	cr_expect_eq(wait_of(&throttle, "192.0.2.1", 20 * SECOND), 0);
	fail_logins(&throttle, "192.0.2.1", 1, 30 * SECOND);
	cr_expect_eq(wait_of(&throttle, "192.0.2.1", 30 * SECOND), 30 * SECOND);
	cr_expect_eq(wait_of(&throttle, "192.0.2.2", 30 * SECOND), 0);
	cr_expect_eq(wait_of(&throttle, "192.0.2.1", MINUTE - 1), 1);
	cr_expect_eq(wait_of(&throttle, "192.0.2.1", MINUTE), 0);
	fail_logins(&throttle, "192.0.2.1", 1, MINUTE);
	cr_expect_eq(wait_of(&throttle, "192.0.2.1", MINUTE), 20 * SECOND);
	throttle_clear(&throttle);
}

Test(throttle, another_address_of_the_same_client_does_not_help) {
	Throttle throttle = {};

	fail_logins(&throttle, "127.0.0.1", 5, 0);
	fail_logins(&throttle, "2001:db8:0:1::1", 5, 0);
	cr_expect(wait_of(&throttle, "127.9.9.9", 0) > 0 && wait_of(&throttle, "::1", 0) > 0);
	cr_expect(wait_of(&throttle, "2001:db8:0:1::2", 0) > 0 &&
		  wait_of(&throttle, "2001:db8:0:2::1", 0) == 0);
	throttle_clear(&throttle);
}

Test(throttle, a_crowd_is_bounded_and_frees_nobody) {
	Throttle throttle = {};

	fail_logins(&throttle, "192.0.2.1", 5, 0);
	for (int i = 0; i < 2 * THROTTLE_CLIENTS_MAX; i++)
		fail_logins(&throttle, FORMAT("10.0.%d.%d", i / 256, i % 256), 1, 0);
	cr_expect_eq(throttle.count, THROTTLE_CLIENTS_MAX);
	cr_expect(wait_of(&throttle, "192.0.2.1", 0) > 0 && wait_of(&throttle, "10.9.9.9", 0) > 0);
	cr_expect_eq(wait_of(&throttle, "10.9.9.9", MINUTE), 0);
	throttle_clear(&throttle);
}

Test(tickets, only_one_that_was_issued_lately_is_valid) {
	const ClientAddress first = client_at("192.0.2.1");
	const ClientAddress second = client_at("192.0.2.2");
	Tickets tickets = {};

	cr_expect(!tickets_find(&tickets, NULL, 0) && !tickets_find(&tickets, "", 0));
	const Ticket *ticket = tickets_issue(&tickets, &first, 0);
	char *forged = arena_strdup(test_arena(), ticket->text);
	forged[strlen(forged) - 1] ^= 1;

	cr_expect_eq(tickets_find(&tickets, ticket->text, 2 * MINUTE - 1), ticket);
	cr_expect(!tickets_find(&tickets, ticket->text, 2 * MINUTE) && !tickets_find(&tickets, forged, 0));
	cr_expect_eq(tickets_issue(&tickets, &first, SECOND), ticket);
	cr_expect_str_neq(tickets_issue(&tickets, &second, SECOND)->text, ticket->text);
	cr_expect_neq(tickets_issue(&tickets, &first, MINUTE), ticket);
}
