#pragma once

/* What the text of an init script shows. Asking OpenRC instead would run it. */

#include "base/clock.h"

#define SCRIPT_DIR "/etc/init.d"
#define SCRIPT_STATUS_TIMEOUT (5 * SECOND)

typedef struct Script {
	const char *directory; /* NULL if there is no such script */
	usec_t changed_at;
	int64_t size;
	bool is_lsb; /* a plain shell script, which Debian's OpenRC runs beside its own kind */
	bool can_reload;
	bool has_status; /* its own, which looks for the process; OpenRC's only repeats the mark */
} Script;

/* `known` is an earlier result, or zero. The file is opened only if it has changed since. */
Script script_read(const char *unit, const Script *known);

/* The answer of the script's `status`. */
typedef enum Verdict {
	VERDICT_NONE,
	VERDICT_RUNNING,
	VERDICT_DEAD,
	VERDICT_STOPPED, /* it has left no pidfile behind */
} Verdict;

/* Scripts refuse anyone but root, with the status that means "dead". */
bool script_may_be_asked(void);
Verdict script_verdict(const Script *script, int status);
