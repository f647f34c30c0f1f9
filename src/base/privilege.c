#include "base/privilege.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Without CAP_SETPCAP it stays as it is, and no_new_privs alone keeps it out of reach. */
static void empty_bounding_set(void) {
	unsigned long capability = 0;

	while (prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0)
		capability++;
}

/* The ambient set empties with the others. */
static int seal(void) {
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	const struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {};

	if (syscall(SYS_capset, &header, none) < 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0)
		return -errno;
	/* Secrets pass through it, and others run as its user. A change of user would reset this. */
	return prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) < 0 ? -errno : 0;
}

int privileges_drop(const char *user) {
	AUTO(account_clear) Account account = {};

	if (geteuid() != 0)
		return seal();

	int r = account_lookup(user, &account);
	if (r == -ESRCH)
		r = account_lookup("nobody", &account);
	if (r < 0)
		return r;
	empty_bounding_set();
	return account_become(&account) ?: seal();
}
