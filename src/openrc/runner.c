#include "openrc/runner.h"

#include "base/text.h"
#include "openrc/daemon.h"

static const struct {
	const char *action;
	Errand errand;
} errands[] = {
	{ "stop", ERRAND_STOP },       { "force-stop", ERRAND_STOP },     { "start", ERRAND_START },
	{ "restart", ERRAND_RESTART }, { "try-restart", ERRAND_RESTART }, { "force-reload", ERRAND_RESTART },
};

static bool is_roots(pid_t pid) {
	AUTO_FREE char *status = NULL;
	uint64_t uid;

	return proc_read_text(pid, "status", 4096, &status) >= 0 &&
	       proc_find_number(status, "Uid:", &uid) >= 0 && uid == 0;
}

/* The arguments are the interpreter's: "/bin/sh /etc/init.d/nginx stop". */
static Errand errand_of(pid_t pid, const char *unit) {
	AUTO(strings_clear) Strings arguments = {};
	AUTO_FREE char *script = xformat("/%s", unit);

	proc_read_arguments(pid, &arguments);
	for (size_t i = 1; i + 1 < arguments.count; i++)
		for (size_t j = 0; ends_with(arguments.items[i], script) && j < COUNT(errands); j++)
			if (streq(arguments.items[i + 1], errands[j].action))
				return errands[j].errand;
	return ERRAND_NONE;
}

Errand runner_find(const char *unit, ProcessHandle *ret) {
	AUTO(strings_clear) Strings names = {};
	Errand found = ERRAND_NONE;

	proc_list_host(&names);
	FOR_EACH (name, names) {
		ProcessStat stat;
		int64_t pid;

		/* The daemon often bears the script's name, and reading its arguments blocks if it is stuck.
		 */
		if (parse_int(*name, &pid) < 0 || !pid_is_named_after((pid_t)pid, unit) ||
		    proc_read_stat((pid_t)pid, &stat) < 0 || stat.ppid == 1 || stat.state == 'D' ||
		    !is_roots((pid_t)pid))
			continue;
		/* A restart may run the script twice more, to stop and to start. */
		Errand errand = errand_of((pid_t)pid, unit);
		if (errand > found) {
			found = errand;
			*ret = stat.handle;
		}
	}
	return found;
}
