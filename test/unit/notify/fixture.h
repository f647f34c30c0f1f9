#pragma once

/* Loads notifiers from YAML, and delivers in the test's own process. What these return lives until it ends.
 */

#include "../check/fixture.h"
#include "notify/type.h"

/* 2023-11-14T22:13:20Z */
#define NOTICE_TIME (1700000000 * SECOND)

/* What a service might print to be taken for more than text. */
#define HOSTILE                                                                                              \
	"\r\nBcc: eve@example.org\r\n.\r\n\033[2J\033]0;x\a\xc2\x9b\xff @everyone <!channel> <@U1> "         \
	"<at>Al</at> "                                                                                       \
	"``` *b* _i_ [a](http://x.test) <b>&amp; {{DATE(0)}} =?UTF-8?Q?x?= \\"

/* The section's mapping, with notifiers/ and templates/ in the test's directory. */
Notifiers load_notifiers(const char *section);
/* The definition must be valid. */
const Notifier *load_notifier(const char *definition);

/* Failures of service-0, service-1 and so on, a second apart. `text` ends each subject and is the output. */
Notices make_notices(size_t count, const char *text);

Attempt deliver(const Notifier *notifier, Notices notices);

#define expect_lacks(text, part) cr_expect_null(strstr(text, part), "'%s' is in: %s", part, text)
