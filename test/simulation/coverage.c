#include "coverage.h"

#include <stdio.h>

#include "base/text.h"

static const char *const situations[] = {
	"result ok",
	"result blocked",
	"result failed",
	"result preflight_failed",
	"result postflight_failed",
	"result orphan_processes",
	"manual action",
	"automatic action",
	"manual action without a store",
	"operations overlap",
	"operation under a named lock",
	"lock waited for an operation",
	"lock owner's pid reused",
	"operation under a guard",
	"restart of an unrecognised process",
	"start asked beside a residual",
	"automatic action refused at the last moment",
	"rule held by panic",
	"rule held by the cooldown",
	"rule held by the rate limit",
	"rule held by a transition",
	"rule held by a package manager",
	"rule held by maintenance",
	"rule held by start_grace",
	"rule held by a dependency",
	"action held by a shutdown",
	"stopped by an administrator",
	"stopped by an administrator while no daemon ran",
	"cascade",
	"residual terminated",
	"process killed",
	"stray reaped",
	"reload signal",
	"signal skipped: pid recycled",
	"budget carried over a crash",
	"reload during an operation",
	"shutdown during an operation",
	"crash before the intent was stored",
	"crash between stop and start",
	"crash after the result, before it was stored",
	"interruption reported",
	"interrupted restart finished",
	"reply lost",
	"socket activation",
	"pid reused by a lookalike",
	NULL,
};

static unsigned long counts[COUNT(situations)];

void cover(const char *situation) {
	int position = table_index(situations, situation);

	assert(position >= 0);
	counts[position]++;
}

bool coverage_report(void) {
	bool complete = true;

	for (size_t i = 0; situations[i]; i++) {
		printf("%9lu  %s%s\n", counts[i], situations[i], counts[i] == 0 ? "  <- NEVER REACHED" : "");
		complete &= counts[i] > 0;
	}
	return complete;
}
