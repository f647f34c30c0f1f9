#include "setup/main-file.h"
#include "support.h"

Test(main_file, adds_the_folder_and_keeps_every_other_byte) {
	static const char *const rows[][2] = {
		{ "", "paths:\n  mounts: [mounts]\n" },
		{ "#paths:\n# end", "#paths:\n# end\n\npaths:\n  mounts: [mounts]\n" },
		{ "---\n# c\n", "---\n# c\n\npaths:\n  mounts: [mounts]\n" },
		{ "a: 1\r\n", "a: 1\r\n\r\npaths:\r\n  mounts: [mounts]\r\n" },
		{ " a: 1\n...\n", " a: 1\n\n paths:\n   mounts: [mounts]\n...\n" },
		{ "{}", "{paths: {mounts: [mounts]}}" },
		{ "\ufeff{\"é\": 1, \"paths\": {}}", "\ufeff{\"é\": 1, \"paths\": {mounts: [mounts]}}" },
		{ "{\n \"a\": 1\n}", "{paths: {mounts: [mounts]},\n \"a\": 1\n}" },
		{ "paths: # none\na: 1\n", "paths: {mounts: [mounts]} # none\na: 1\n" },
		{ "paths: ~\n", "paths: {mounts: [mounts]}\n" },
		{ "paths: # p\n    # s\n    state: /s\n",
		  "paths: # p\n    mounts: [mounts]\n    # s\n    state: /s\n" },
		{ "paths: {state: /s}\n", "paths: {mounts: [mounts], state: /s}\n" },
		{ "paths:\n  mounts:\n", "paths:\n  mounts: [mounts]\n" },
		{ "paths:\n  mounts: /m # c\n", "paths:\n  mounts: [mounts, /m] # c\n" },
		{ "paths:\n  mounts: ${env:M}/a,b\n", "paths:\n  mounts: [mounts, \"${env:M}/a,b\"]\n" },
		{ "paths:\n  mounts: {path: /m}\n", "paths:\n  mounts: [mounts, {path: /m}]\n" },
		{ "paths:\n  mounts: []\n", "paths:\n  mounts: [mounts]\n" },
		{ "paths:\n  mounts: ['a', b]\n", "paths:\n  mounts: [mounts, 'a', b]\n" },
		{ "paths:\n  mounts:\n  - a # c\n", "paths:\n  mounts:\n  - mounts\n  - a # c\n" },
		{ "paths:\n  mounts:\n    path: /m # c\n    recursive: true\nb: 1\n",
		  "paths:\n  mounts:\n    - mounts\n    - path: /m # c\n      recursive: true\nb: 1\n" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		AUTO_FREE char *edited = main_file_add_folder(rows[i][0], "mounts");
		cr_expect_str_eq(edited ?: "(refused)", rows[i][1], "row %zu: %s", i, edited);
	}
}

Test(main_file, refuses_an_edit_that_would_mean_something_else) {
	static const char *const texts[] = {
		"x-p: &p {state: /s}\npaths: *p\n",         "paths:\n  mounts: &m [a]\n  storages: *m\n",
		"x-p: &p {mounts: /m}\npaths:\n  <<: *p\n", "paths:\n  os: {debian: {mounts: /m}}\n",
		"os: {default: {paths: {mounts: /m}}}\n",   "a: [\n",
	};

	for (size_t i = 0; i < COUNT(texts); i++) {
		AUTO_FREE char *edited = main_file_add_folder(texts[i], "mounts");
		cr_expect_null(edited, "row %zu: %s", i, edited);
	}
}
