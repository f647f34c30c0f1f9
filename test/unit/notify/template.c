#include "fixture.h"

static void put(const char *text, void *buffer) {
	buffer_puts(buffer, text);
}

Test(template, renders_every_action) {
	static const Pair rows[] = {
		{ "a } {{.Subject}} {{ .Body }} }}", "a } S {{ .Subject }} }}" },
		{ "{{ .Field \"B\" }}|{{ .Field \"absent\" }}|", "2||" },
		{ "{{ range .SortedFields }}{{ .Name }}={{ .Value }};{{ end }}", "A=;B=2;" },
		{ "{{ range .SortedFields }}{{ if .Value }}y{{ else }}n{{ end }}{{ end }}", "ny" },
		{ "{{ if .Field \"A\" }}a{{ end }}{{ if .SortedFields }}b{{ end }}", "b" },
		{ "a \n{{- .Subject -}}\t\n b {{ .Subject }} c", "aSb S c" },
	};
	Pair fields[] = { { "B", "2" }, { "A", "" } };

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO(buffer_clear) Buffer text = {};
		Pieces pieces;

		cr_assert_eq(template_parse(test_arena(), rows[i].name, &pieces, NULL), 0, "%s",
			     rows[i].name);
		template_render(&pieces,
				&(Rendering){ "S", "{{ .Subject }}", { fields, 2 }, put, put, &text });
		cr_expect_str_eq(buffer_text(&text), rows[i].value);
	}
}

Test(template, refuses_anything_else) {
	const Rejection rows[] = {
		{ "{{ .Subject | upper }}", "'.Subject | upper' is unknown" },
		{ "{{ with .Body }}{{ end }}", "is unknown" },
		{ "{{ .Field A }}", "is unknown" },
		{ "{{ .Field \" }}", "is unknown" },
		{ "{{-}}", "is unknown" },
		{ "{{ .Body", "never closed" },
		{ "{{ .Name }}", "belongs inside" },
		{ "{{ .SortedFields }}", "belongs after" },
		{ "{{ range .Body }}{{ end }}", "takes .SortedFields" },
		{ "{{ range .SortedFields }}{{ range .SortedFields }}{{ end }}{{ end }}", "does not nest" },
		{ "{{ if .Body }}", "'if' has no {{ end }}" },
		{ "{{ if .Body }}{{ else }}{{ else }}{{ end }}", "{{ else }} has no" },
		{ "{{ end }}", "{{ end }} has no" },
		{ repeat("{{ if .Body }}", 17), "16 deep" },
		{ repeat("a", 16385), "16 KiB" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		Error error = {};
		Pieces pieces;

		cr_expect_lt(template_parse(test_arena(), rows[i].keys, &pieces, &error), 0);
		expect_contains(error.message, rows[i].error);
	}
}

Test(template, a_local_file_comes_first_and_its_errors_name_it) {
	test_write("templates/t.yml", "subject: a\nbody: b");
	cr_expect_eq(load_notifier("{type: tty, template: t}")->template.body.count, 1);
	test_write("templates.local/t.yml", "subject: a");
	cr_expect_eq(load_notifier("{type: tty, template: t}")->template.body.count, 0);

	test_write("templates.local/t.yml", "subject: a\nbody: '{{ .Host }}'");
	load_notifiers("n: {type: tty, template: t}");
	expect_contains(test_errors(), "templates.local/t.yml:2: body: '.Host' is unknown");
}
