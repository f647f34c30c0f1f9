#include "fixture.h"

static Message compose(Notices notices, const char *subject, const char *body, Form form) {
	Template template = {};

	cr_assert_eq(template_parse(test_arena(), subject, &template.subject, NULL), 0);
	cr_assert_eq(template_parse(test_arena(), body, &template.body, NULL), 0);

	AUTO(message_clear) Message message = message_compose(&notices, &template, &form);
	cr_expect_leq(strlen(message.subject), SUBJECT_MAX);
	cr_expect_leq(strlen(message.body), form.body_max);
	return (Message){ FORMAT("%s", message.subject), FORMAT("%s", message.body), message.is_failure };
}

Test(message, several_notices_of_one_service_have_the_subject_of_the_latest) {
	Notices notices = make_notices(3, "x");

	FOR_EACH (notice, notices)
		notice->event.service = "db";
	notices.items[2].subject = "[sermo] box db: recovered";
	cr_expect_str_eq(compose(notices, "", "", (Form){ 1000 }).subject,
			 "[sermo] box db: recovered (after 2 more)");
}

Test(message, several_notices_keep_their_times_and_bodies) {
	Notices notices = make_notices(2, "x");

	notices.items[1].is_failure = false;
	Message message = compose(notices, "", "", (Form){ 1000 });
	cr_expect_str_eq(message.subject, "[sermo] box service-0, service-1: 2 notices, 1 of failure");
	cr_expect_str_eq(
		message.body,
		"2023-11-14T22:13:20Z service-0: failed x\nRun sermoctl explain db@main\nOutput:\nx\n\n"
		"2023-11-14T22:13:21Z service-1: failed x\nRun sermoctl explain db@main\nOutput:\nx");
	cr_expect(message.is_failure);
}

Test(message, detail_gives_way_before_any_name_does) {
	static const struct {
		size_t limit;
		const char *part;
	} rows[] = {
		{ 30000, "2023-11-14T22:14:09Z service-49: failed éé" },
		{ 4000, "\n22:14:09 service-49: failed éé" },
		{ 1600, "\n22:14:09 service-49: firing" },
		{ 900, "50 notices from 2023-11-14T22:13:20Z to 2023-11-14T22:14:09Z" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		Message message =
			compose(make_notices(50, repeat("é", 3000)), "", "", (Form){ rows[i].limit });

		expect_contains(message.subject, " more: 50 notices of failure");
		expect_contains(message.body, rows[i].part);
		for (size_t n = 0; n < 50; n++)
			expect_contains(message.body, FORMAT("service-%zu", n));
	}
}

Test(message, names_that_cannot_fit_are_counted) {
	Notices notices = make_notices(5000, "x");

	notices.items[4999].is_failure = false;
	const char *body = compose(notices, "", "", (Form){ 1600 }).body;
	expect_contains(body, "Ended in a failure: service-0, service-1, ");
	expect_contains(body, " more\nEnded well: service-4999");
}

Test(message, a_cut_leaves_escapes_and_markup_whole) {
	const Form form = { 1600, escape_as_html, .template_is_markup = true };
	Message message = compose(make_notices(1, repeat("<", 9000)), "<b>{{ .Subject }}</b>",
				  "<pre>{{ .Body }}</pre>\n", form);

	cr_expect(ends_with(message.subject, "&lt;…</b>"), "%s", message.subject);
	cr_expect(ends_with(message.body, "&lt;…</pre>"), "%s", message.body);
	cr_expect_gt(strlen(message.body), 1590);
}

Test(message, a_merged_subject_has_the_fields_that_all_share) {
	const char *subject = "{{ range .SortedFields }}{{ .Value }} {{ end }}\n{{ .Subject }}";
	Message message =
		compose(make_notices(2, "x"), subject, "{{ .Field \"SERMO_SERVICE\" }}!", (Form){ 900 });

	cr_expect_str_eq(message.subject, "box  [sermo] box service-0, service-1: 2 notices of failure");
	expect_contains(message.body, "failed x\nservice-1!");
}

Test(message, a_template_that_is_too_long_or_says_nothing_gives_way) {
	Message message =
		compose(make_notices(1, "x"), "{{ .Field \"absent\" }}", repeat("a", 901), (Form){ 900 });

	cr_expect_str_eq(message.subject, "[sermo] box service-0: failed x");
	cr_expect_str_eq(message.body, "2023-11-14T22:13:20Z\nRun sermoctl explain db@main\nOutput:\nx");
}
