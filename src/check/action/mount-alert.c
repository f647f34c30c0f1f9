#include "check/action/mount-alert.h"

#include <unistd.h>

#include "base/text.h"
#include "process/proc.h"
#include "process/tty.h"

#define PATH_SHOWN_MAX 256

/* In a container, the same number stands for another terminal. */
static bool shares_our_devices(pid_t pid) {
	return proc_shares_link(pid, "ns/mnt");
}

static char *find_terminal(const Incident *blocker) {
	const ProcessHandle handle = { (pid_t)data_find(&blocker->data, "pid")->integer,
				       data_find(&blocker->data, "start_ticks")->integer };
	ProcessStat stat;

	if (proc_read_stat(handle.pid, &stat) < 0 || !handle_equals(stat.handle, handle) ||
	    !shares_our_devices(handle.pid))
		return NULL;
	return tty_name(stat.terminal);
}

static bool alert(const char *terminal, const char *path) {
	AUTO_FREE char *shown = text_sanitize(path, TEXT_LINE, PATH_SHOWN_MAX);
	/* An editor leaves its terminal raw, where a line feed does not return the cursor. */
	AUTO_FREE char *text = xformat("\r\n[sermo] An administrator wants to unmount %s.\r\n"
				       "A program on this terminal uses it. Please close your files there, "
				       "and leave that directory.\r\n",
				       shown);

	return tty_write(terminal, text);
}

void mount_alert_blockers(const char *path, CheckResult *result) {
	AUTO(strings_clear) Strings tried = {};
	AUTO(strings_clear) Strings reached = {};
	size_t n_missed = 0;

	FOR_EACH (blocker, result->incidents) {
		AUTO_FREE char *terminal = find_terminal(blocker);

		if (terminal && !strings_contains(&tried, terminal)) {
			strings_add(&tried, terminal);
			if (alert(terminal, path))
				strings_add(&reached, terminal);
		}
		n_missed += !terminal || !strings_contains(&reached, terminal);
	}

	AUTO_FREE char *names = strings_join(&reached, ", ");
	if (result->incidents.count == 0)
		check_conclude(result, CHECK_OK, "no process uses %s, so nobody was alerted", path);
	else if (reached.count == 0)
		check_conclude(result, CHECK_NOT_OK, "no process that uses %s has a terminal to write to",
			       path);
	else if (n_missed > 0)
		check_conclude(result, CHECK_OK, "alerted %s, but not %zu of the %zu blockers", names,
			       n_missed, result->incidents.count);
	else
		check_conclude(result, CHECK_OK, "alerted %s", names);
}
