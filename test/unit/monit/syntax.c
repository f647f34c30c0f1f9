#include "fixture.h"

/* Every kind of statement and of token. */
static const char sample[] =
	"set daemon 60 with start delay 5 # comment\n"
	"set ssl { verify: enable }\n"
	"set mailserver localhost port 587 username \"u\" password \"p\" using tls, other\n"
	"set mail-format { from: A <a@$HOST> subject: x }\n"
	"set alert a@example.org not on { action } with reminder on 2 cycles\n"
	"set httpd port 2812 allow a:\"b\" read-only\n" APP " group g mode active onreboot laststate\n"
	" if failed port 80 protocol http http headers [Host: a] request \"/\" for 2 cycles then restart\n"
	" if failed url https://u:p@[::1]:81/a content = \"x\" then alert\n"
	" if failed port 7 send \"a\\0x41\\n\" expect \"b\" then stop\n"
	" if total memory > 1.5 GB then exec \"/bin/x 'a b'\" else if succeeded 2 cycles then alert\n"
	" if 2 restarts within 3 cycles then timeout\n"
	" depends on f, d not every \"* 1-2 * * 0\"\n"
	"check file f path /f if changed checksum then restart if size > 1 MB then alert\n"
	"check filesystem d path /d if space > 9% then alert\n"
	"check program p path \"/bin/p -a\" timeout 9 seconds if status != 0 then alert\n"
	"check host h address ::1 if failed ping count 2 then alert noalert a@example.org\n"
	"check network n interface lo if link down then alert\n"
	"check system $HOST if loadavg (1min) per core > 2 then alert\n";

static void expect_accounted_for(const char *text) {
	const Translation *translation = try_import(text);

	if (!translation) {
		cr_assert(after_prefix(import_error(), FORMAT("%s:", test_path("monitrc"))), "%s\nfrom: %s",
			  import_error(), text);
		return;
	}
	FOR_EACH (statement, translation->statements)
		cr_assert(statement->fate == FATE_TRANSLATED || statement->reasons.count > 0, "%s", text);

	const char *output = printed(translation);
	AUTO_FREE char *clean = text_sanitize(output, TEXT_LINES, SIZE_MAX);
	cr_assert_str_eq(output, clean);
}

/* It would be too slow to translate the whole sample for each of its bytes. */
static const char *line_in_context(const char *line) {
	return FORMAT("%s%.*s", line[0] == ' ' ? APP : "", (int)strcspn(line, "\n"), line);
}

Test(syntax, text_that_is_cut_off_anywhere_is_translated_or_refused_by_line) {
	cr_assert_gt(json_array_size(import(sample)->watches), 5);
	for (const char *line = sample; *line; line = strchr(line, '\n') + 1) {
		const char *text = line_in_context(line);

		for (int length = line[0] == ' ' ? strlen(APP) : 0; text[length]; length++)
			expect_accounted_for(FORMAT("%.*s", length, text));
	}
}

Test(syntax, so_is_garbled_text) {
	static const char junk[] = "\"'{}[]#$\\:,=%@/ \n09\x1b\x9b\xff";
	uint64_t chance = 1;

	for (const char *line = sample; *line; line = strchr(line, '\n') + 1) {
		for (int round = 0; round < 40; round++) {
			char *text = FORMAT("%s", line_in_context(line));
			size_t start = line[0] == ' ' ? strlen(APP) : 0;

			chance = hash_bytes(&round, sizeof round, chance);
			text[start + (chance >> 32) % (strlen(text) - start)] =
				junk[(chance >> 16) % strlen(junk)];
			expect_accounted_for(text);
		}
	}
}

Test(syntax, an_error_names_its_line_and_cause) {
	static const Pair rows[] = {
		{ "\nchek process a", ":2: expected 'set', 'check' or 'include'" },
		{ "set daemon 5\nchek process a", ":2: expected 'set', 'check' or 'include'" },
		{ "check proces a", ":1: expected process, file" },
		{ "check process a\n", ":1: expected pidfile, matching" },
		{ "group a", ":1: this statement belongs to a 'check'" },
		{ APP "strat program", ":3: expected a statement" },
		{ APP "if failed port 80\n\nif cpu > 1% then alert", ":3: this 'if' has no 'then'" },
		{ APP "if cpu > 1%\nthen reboot", ":4: expected alert, restart" },
		{ APP "if cpu > 1% then exec \" \"", ":3: expected a program" },
		{ APP "stop program = \"/a\n\n", ":3: a quote is not closed" },
		{ "set limits {\n# }\n", ":1: a brace or bracket is not closed" },
		{ "set ssl {\n}\ninclude", ":3: 'include' needs a path" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		cr_expect_null(try_import(rows[i].name), "%s", rows[i].name);
		expect_contains(import_error(), rows[i].value);
	}
}

Test(syntax, spelling_and_layout_change_nothing) {
	const char *wanted = value_at(import(APP "if failed port 80 for 2 cycles then restart"), "services");

	expect_value(import("\xef\xbb\xbf"
			    "CHECK PROCESS app PIDFILE \"/run/app.pid\" # it's \"here\r\n"
			    "Start='/etc/init.d/app start'; IF\tFAILED \\\r\n use port\xc2\xa0"
			    "80 and 2 times within 2 Cycles\r\nthen RESTART"),
		     "services", wanted);
	expect_value(import("# old\rcheck file f path /f\r"), "watches/f/check/path", "'/f'");
}

Test(syntax, a_name_may_be_any_word) {
	const Translation *translation = import("check file password path /a\ncheck file in path /b\n"
						"check file \"../a b\" path /c\ncheck file a-b path /d");

	expect_value(translation, "watches/password/check/path", "'/a'");
	expect_value(translation, "watches/in/check/path", "'/b'");
	expect_value(translation, "watches/a-b/check/path", "'/c'");
	expect_value(translation, "watches/a-b-2/check/path", "'/d'");
	expect_contains(untranslated(translation), "it is called a-b-2");
}

Test(syntax, what_is_unknown_or_invalid_is_listed_and_the_rest_goes_on) {
	const Translation *translation =
		import("set telepathy\n" APP "if aura > 3 then alert\nif failed port 80 quickly then alert\n"
		       "if failed port 99999 then alert\nif failed port 7 send \"\\0x00\" then alert\n"
		       "if failed port 81 then alert");
	const char *list = untranslated(translation);

	expect_contains(list, "monitrc:1: set telepathy\n    not translated: Sermo has nothing like it");
	expect_contains(list, "monitrc:4: app: if aura > 3 then alert\n    not translated");
	expect_contains(list, "80 quickly then alert\n    not translated: a part of this test is unknown");
	expect_contains(list, "99999 then alert\n    not translated: Sermo refuses it");
	expect_contains(list, "not translated: it has a NUL");
	cr_expect_eq(json_object_size(json_object_get(json_array_get(translation->services, 0), "watches")),
		     1);
}

Test(syntax, text_is_never_expanded_and_reaches_no_terminal_raw) {
	const Translation *translation =
		import("check process \"${a}\" matching \"${b}\" group \"${c}\\0x1b[2J\\0xc2\\0x9b\"\n"
		       " if failed port 80 protocol http request \"/${d}\" content = \"${e}\" then exec \"/x "
		       "${f}\"\n"
		       " if failed port 1 protocol mysql username \"${g}\" then alert\n"
		       " if failed port 2 send \"${h}\" then alert\n"
		       "check file f path \"/${env:HOME}\"");
	const char *output = printed(translation);

	for (const char *name = "bcdefgh"; *name; name++)
		expect_contains(output, FORMAT("${env:SERMO_DOLLAR:-$}{%c}", *name));
	expect_value(translation, "watches/f/check/path", "'/${env:SERMO_DOLLAR:-$}{env:HOME}'");
	expect_contains(output, "\\e[2J\\x9B");
	cr_expect_null(strpbrk(output, "\x1b\x9b"));
}

Test(syntax, sizes_are_bounded) {
	cr_expect_null(try_import(repeat("check system a\n", 2001)));
	expect_contains(import_error(), ":2001: there are more than 2,000 entries");
	cr_expect_null(try_import(FORMAT(APP "%s", repeat("group a\n", 20000))));
	expect_contains(import_error(), "more than 20,000 statements");
	cr_expect_null(try_import(FORMAT("set httpd %s", repeat("allow a ", 300))));
	expect_contains(import_error(), "more than 500 words");
	cr_expect_null(try_import(repeat("(", 500001)));
	expect_contains(import_error(), "more than 500,000 words");
	expect_contains(untranslated(import(FORMAT(APP "%s", repeat("if cpu > 1% then alert\n", 201)))),
			"the service has too many tests");
}
