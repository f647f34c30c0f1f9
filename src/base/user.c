#include "base/user.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "base/text.h"

/* Group entries list their members, so they can be large. */
#define ENTRY_SIZE ((size_t)256 * 1024)
#define GROUPS_MAX 1024

void account_clear(Account *account) {
	free(account->name);
	free(account->home);
	free(account->groups);
	*account = (Account){};
}

static bool parse_id(const char *text, uint32_t *ret) {
	int64_t id;

	if (parse_int(text, &id) < 0 || id < 0 || id >= UINT32_MAX)
		return false;
	*ret = (uint32_t)id;
	return true;
}

static int lookup_result(int code, const void *found) {
	if (found)
		return 0;
	return code == 0 || code == ENOENT ? -ESRCH : -code;
}

static int find_user(const char *user, struct passwd *entry, char *space) {
	struct passwd *found = NULL;
	uint32_t id;

	int code = parse_id(user, &id) ? getpwuid_r(id, entry, space, ENTRY_SIZE, &found)
				       : getpwnam_r(user, entry, space, ENTRY_SIZE, &found);
	return lookup_result(code, found);
}

int account_lookup(const char *user, Account *ret) {
	AUTO_FREE char *space = xrealloc(NULL, ENTRY_SIZE, 1);
	struct passwd entry;

	int r = find_user(user, &entry, space);
	if (r < 0)
		return r;

	AUTO_FREE gid_t *groups = xcalloc(GROUPS_MAX, sizeof(gid_t));
	int n_groups = GROUPS_MAX;
	if (getgrouplist(entry.pw_name, entry.pw_gid, groups, &n_groups) < 0)
		return -E2BIG;

	*ret = (Account){
		.name = xstrdup(entry.pw_name),
		.home = xstrdup(entry.pw_dir),
		.uid = entry.pw_uid,
		.gid = entry.pw_gid,
		.groups = MOVE(groups),
		.n_groups = n_groups,
	};
	return 0;
}

int user_resolve(const char *user, uid_t *ret) {
	if (parse_id(user, ret))
		return 0;

	AUTO_FREE char *space = xrealloc(NULL, ENTRY_SIZE, 1);
	struct passwd entry;
	int r = find_user(user, &entry, space);
	if (r >= 0)
		*ret = entry.pw_uid;
	return r;
}

int group_resolve(const char *group, gid_t *ret) {
	if (parse_id(group, ret))
		return 0;

	AUTO_FREE char *space = xrealloc(NULL, ENTRY_SIZE, 1);
	struct group entry;
	struct group *found = NULL;
	int code = getgrnam_r(group, &entry, space, ENTRY_SIZE, &found);
	if (found)
		*ret = entry.gr_gid;
	return lookup_result(code, found);
}

char *user_name(uid_t uid) {
	AUTO_FREE char *space = xrealloc(NULL, ENTRY_SIZE, 1);
	struct passwd entry;
	struct passwd *found = NULL;

	getpwuid_r(uid, &entry, space, ENTRY_SIZE, &found);
	return found ? xstrdup(entry.pw_name) : NULL;
}

char *group_name(gid_t gid) {
	AUTO_FREE char *space = xrealloc(NULL, ENTRY_SIZE, 1);
	struct group entry;
	struct group *found = NULL;

	getgrgid_r(gid, &entry, space, ENTRY_SIZE, &found);
	return found ? xstrdup(entry.gr_name) : NULL;
}

int account_become(const Account *account) {
	if (geteuid() != 0 && geteuid() == account->uid)
		return 0;
	if (setgroups(account->n_groups, account->groups) < 0 ||
	    setresgid(account->gid, account->gid, account->gid) < 0 ||
	    setresuid(account->uid, account->uid, account->uid) < 0)
		return -errno;
	return 0;
}
