#include "fixture.h"

#define BCRYPT "$2b$04$......................w74bL5gU7LSJClZClCa.Pkz14aTv/XO"

static const WebSettings *load_web(const char *keys) {
	write_global(FORMAT("web: {%s}", keys));
	const Generation *generation = load();

	cr_assert(generation, "%s", test_errors());
	return &generation->settings.web;
}

Test(web, is_off_and_on_loopback_by_default) {
	const WebSettings *web = &load()->settings.web;

	cr_expect(web->port == 0 && streq(web->address, "127.0.0.1") && !web->admits_anonymous &&
		  !web->empty_key);
}

Test(web, a_password_file_is_read_as_editors_save_it) {
	test_write("admins", "\xEF\xBB\xBF# ours\r\n\r\n  two words # and more \r\n" BCRYPT " # alice");
	const WebSettings *web = load_web("port: 1, password_file: admins, guest_password: ' a '");

	cr_assert_eq(web->admin.credentials.count, 2);
	cr_expect_str_eq(web->admin.credentials.items[0], "two words # and more");
	cr_expect_str_eq(web->admin.credentials.items[1], BCRYPT);
	cr_expect_str_eq(web->guest.credentials.items[0], " a ");
}

Test(web, an_empty_password_key_is_no_error_but_keeps_the_server_off) {
	static const char *const rows[][2] = {
		{ "password: ''", "password" },
		{ "password: ", "password" },
		{ "password: '${env:SERMO_TEST_UNSET}'", "password" },
		{ "password: a, guest_password_file: ''", "guest_password_file" },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect(streq(load_web(FORMAT("port: 1, %s", rows[i][0]))->empty_key, rows[i][1]), "%s",
			  rows[i][0]);
}

Test(web, mistakes_are_refused_by_file_and_line_without_the_password) {
	static const char *const rows[][2] = {
		{ "port: 0", "sermo.yml:1: web.port: " },
		{ "address: '127.0.0.1:80'", "web.address: expected an IP address" },
		{ "allowed_hosts: ['https://a.example']", "web.allowed_hosts: expected host names" },
		{ "trusted_proxies: proxy.example", "web.trusted_proxies: expected IP addresses" },
		{ "password: hunter2, password_file: many", "web.password_file: this excludes 'password'" },
		{ "password: $hunter2", "web.password: this is no usable password" },
		{ "password_file: absent", "absent: cannot be read" },
		{ "password_file: broken", "broken:2: this is no usable password" },
		{ "guest_password_file: blank", "blank: a password file needs a password" },
		{ "password_file: many", "many:65: a password file holds at most 64" },
	};

	test_write("broken", "fine\n$hunter2\n");
	test_write("blank", "# none\n");
	test_write("many", repeat("hunter2\n", 65));
	for (size_t i = 0; i < COUNT(rows); i++) {
		write_global(FORMAT("web: {%s}", rows[i][0]));
		cr_expect_null(load(), "%s", rows[i][0]);
		const char *errors = test_errors();
		expect_contains(errors, rows[i][1]);
		cr_expect_null(strstr(errors, "hunter2"), "%s", errors);
	}
}
