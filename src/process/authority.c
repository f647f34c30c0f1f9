#include "process/authority.h"

#include "base/user.h"

const Field kill_selector_fields[] = {
	{ FIELD(KillSelector, users, strings), .required = true, .min = 1,
	  .doc = "Real users, by name or number." },
	{ FIELD(KillSelector, exe_any, paths), .required = true, .doc = "Exact executables." },
	{},
};

int warrant_init(Warrant *warrant, const KillAuthority *authority, Error *error) {
	*warrant = (Warrant){ .strict_selectors = authority->strict_selectors };

	FOR_EACH (user, authority->only_if.users) {
		uid_t uid;
		int r = user_resolve(*user, &uid);
		if (r >= 0)
			*PUSH(warrant->uids) = uid;
		else if (r != -ESRCH)
			return error_set_errno(error, r, "cannot look up user %s", *user);
	}
	FOR_EACH (program, authority->only_if.exe_any) {
		strings_take(&warrant->programs, executable_resolve(*program));
		/* What is a link here can be the file itself in a container. */
		strings_add(&warrant->programs, *program);
	}
	return 0;
}

void warrant_clear(Warrant *warrant) {
	free(warrant->uids.items);
	strings_clear(&warrant->programs);
	*warrant = (Warrant){};
}

bool warrant_covers(const Warrant *warrant, const Process *process, bool fits_strict_selector) {
	/* One whose executable is unreadable or was replaced cannot be proven to be anything. */
	if (!process->exe)
		return false;
	if (warrant->strict_selectors && fits_strict_selector)
		return true;
	FOR_EACH (uid, warrant->uids)
		if (*uid == process->uid)
			return strings_contains(&warrant->programs, process->exe);
	return false;
}
