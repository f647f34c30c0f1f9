#include "process/match.h"

#include "base/io.h"
#include "base/text.h"
#include "base/user.h"
#include "process/sockets.h"

int matcher_init(Matcher *matcher, const Selector *selector, Error *error) {
	*matcher = (Matcher){ .selector = selector };

	int r = selector->user ? user_resolve(selector->user, &matcher->uid) : 0;
	if (r >= 0 && selector->group)
		r = group_resolve(selector->group, &matcher->gid);
	if (r < 0 && r != -ESRCH)
		return error_set_errno(error, r, "cannot look up the account of selector %s", selector->role);

	matcher->impossible = r < 0;
	if (selector->exe)
		matcher->exe = executable_resolve(selector->exe);
	if (selector->cwd)
		matcher->cwd = realpath(selector->cwd, NULL) ?: xstrdup(selector->cwd);
	return 0;
}

void matcher_clear(Matcher *matcher) {
	free(matcher->exe);
	free(matcher->cwd);
	*matcher = (Matcher){};
}

static int arguments_match(const Regex *pattern, pid_t pid) {
	AUTO(strings_clear) Strings arguments = {};

	int r = proc_read_arguments(pid, &arguments);
	if (r < 0)
		return r;
	AUTO_FREE char *line = strings_join(&arguments, " ");
	return regex_match(pattern, line, strlen(line));
}

static int works_within(const char *directory, pid_t pid) {
	AUTO_FREE char *cwd = NULL;

	int r = proc_read_link(pid, "cwd", &cwd);
	return r < 0 ? r : path_is_within(cwd, directory);
}

/* The fields that cost a further read, and only ever narrow a match. */
static int narrow(const Matcher *matcher, pid_t pid) {
	const Selector *selector = matcher->selector;
	int r = 1;

	if (selector->cmd)
		r = arguments_match(selector->cmd, pid);
	if (r > 0 && matcher->cwd)
		r = works_within(matcher->cwd, pid);
	if (r > 0 && selector->port)
		r = process_listens(pid, TRANSPORT_TCP, (unsigned)selector->port);
	return r == -ESRCH ? 0 : r;
}

int matcher_test(const Matcher *matcher, const Process *process) {
	const Selector *selector = matcher->selector;
	Fit fit = FIT_EXACT;

	if (matcher->impossible || process->stat.dead || process->stat.kernel_thread)
		return FIT_NONE;
	if ((selector->user && process->uid != matcher->uid) ||
	    (selector->group && process->gid != matcher->gid))
		return FIT_NONE;
	/* The path as it is written can be a link here, and the file itself in a container. */
	if (matcher->exe && !streq(process->exe, matcher->exe) && !streq(process->exe, selector->exe)) {
		if (!streq(process->exe_previous, matcher->exe))
			return FIT_NONE;
		fit = FIT_REPLACED;
	}

	int r = narrow(matcher, process->stat.handle.pid);
	return r <= 0 ? r : (int)fit;
}
