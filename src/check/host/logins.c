#include "check/host/logins.h"

#include <string.h>
#include <utmpx.h>

#include "base/error.h"
#include "base/io.h"
#include "check/kernel.h"
#include "process/proc.h"

#define UTMP "/run/utmp"
#define ENTRIES_MAX 65536

void logins_clear(Logins *logins) {
	FOR_EACH (login, *logins) {
		free(login->user);
		free(login->terminal);
		free(login->origin);
	}
	free(logins->items);
	*logins = (Logins){};
}

/* getutxent() would not do: it gives no error, so a file that cannot be read would mean nobody. */
bool logins_read(Logins *ret, CheckResult *result) {
	AUTO_FREE char *path = kernel_path(UTMP);
	AUTO(buffer_clear) Buffer content = {};
	Logins logins = {};
	struct utmpx entry;

	int r = read_file(path, ENTRIES_MAX * sizeof entry, &content);
	if (r >= 0 && content.size % sizeof entry != 0)
		r = -EBADMSG;
	if (r < 0) {
		check_conclude(result, CHECK_UNAVAILABLE, "cannot read " UTMP ": %s", errno_text(r));
		return false;
	}
	for (size_t offset = 0; offset < content.size; offset += sizeof entry) {
		ProcessStat stat;

		memcpy(&entry, content.data + offset, sizeof entry);
		if (entry.ut_type != USER_PROCESS || !entry.ut_user[0] ||
		    (entry.ut_pid > 0 && proc_read_stat(entry.ut_pid, &stat) == -ESRCH))
			continue;
		*PUSH(logins) = (Login){
			.pid = entry.ut_pid,
			.user = xformat("%.*s", (int)sizeof entry.ut_user, entry.ut_user),
			.terminal = xformat("%.*s", (int)sizeof entry.ut_line, entry.ut_line),
			.origin = xformat("%.*s", (int)sizeof entry.ut_host, entry.ut_host),
		};
	}
	*ret = logins;
	return true;
}
