#include "check/service/members.h"

/* So that the list is not cut off in the middle of a number. */
#define LISTED_MAX 32

void members_add_data(const Roster *roster, CheckResult *result) {
	AUTO(buffer_clear) Buffer pids = {};
	AUTO(strings_clear) Strings programs = {};

	for (size_t i = 0; i < MIN(roster->count, LISTED_MAX); i++) {
		const Process *process = &roster->items[i].process;
		const char *program = process->exe ?: process->exe_previous;

		buffer_separate(&pids, ",");
		buffer_printf(&pids, "%d", process->stat.handle.pid);
		if (program && !strings_contains(&programs, program))
			strings_add(&programs, program);
	}

	AUTO_FREE char *paths = strings_join(&programs, ",");
	if (roster->count > 0)
		check_add_text(result, "pids", buffer_text(&pids));
	if (programs.count > 0)
		check_add_text(result, "path", paths);
}
