#pragma once

/* Imports the file `monitrc` of the test's directory. Results live until the test ends. */

#include "base/text.h"
#include "monit/translate.h"
#include "support.h"

/* The first two lines of an entry that Monit may restart. */
#define APP "check process app with pidfile /run/app.pid\n start program = \"/etc/init.d/app start\"\n"

/* NULL after an error, which import_error() then has. The mount table is the file `fstab`. */
const Translation *try_import(const char *text);
const char *import_error(void);
const Translation *import(const char *text);

/* All that would be printed: the documents, the list of statements and the secrets. */
const char *printed(const Translation *translation);
const char *untranslated(const Translation *translation);

/*
 * The value at a path such as "services/app/policy" or "global/notify", as JSON in which apostrophes stand
 * for quotes; or "absent".
 */
const char *value_at(const Translation *translation, const char *path);

#define expect_value(translation, path, wanted)                                                              \
	cr_expect_str_eq(value_at(translation, path), wanted, "%s is %s", path, value_at(translation, path))

#define expect_lacks(text, part) cr_expect_null(strstr(text, part), "'%s' is in: %s", part, text)
