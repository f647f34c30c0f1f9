#pragma once

/* What the unit tests share. Criterion runs each test in a process of its own. */

#include <criterion/criterion.h>

#include "config/field.h"

/* Lives until the test ends. */
Arena *test_arena(void);
/* A parser on that arena, whose issues test_errors() shows. */
Parser *test_parser(void);
/* Every error so far as "test.yml:LINE: MESSAGE" lines, which it then forgets. */
const char *test_errors(void);
/* The text must be valid YAML. */
Node *test_yaml(const char *text);

/* In the test's arena. */
#define FORMAT(...) arena_format(test_arena(), __VA_ARGS__)
const char *repeat(const char *text, size_t times);

/* A path in a directory that is removed when the test ends. */
const char *test_path(const char *name);
/* Writes that file, creating its parents, and returns its path. */
const char *test_write(const char *name, const char *content);

/* Runs the event loop until the condition holds. Criterion's timeout ends a wait that is in vain. */
#define RUN_LOOP_UNTIL(condition)                                                                            \
	while (!(condition))                                                                                 \
	test_run_loop_once()
void test_run_loop_once(void);

#define expect_contains(text, part)                                                                          \
	do {                                                                                                 \
		const char *text_ = (text) ?: "(null)";                                                      \
		cr_expect(strstr(text_, part), "'%s' is missing from: %s", part, text_);                     \
	} while (0)
