#include "base/user.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "base/getent.h"
#include "base/io.h"
#include "base/text.h"

/* Group entries list their members, so they can be large. */
#define ENTRY_SIZE ((size_t)256 * 1024)
#define GROUPS_MAX 1024
#define PASSWD_SIZE_MAX ((size_t)16 * 1024 * 1024)

const char *const lookup_method_names[] = { "auto", "native", "getent", "numeric", NULL };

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

/* A user or a group. The strings point into `text`. */
typedef struct Entry {
	char *text;
	const char *name;
	uint32_t id;
	gid_t gid; /* these two are a user's */
	const char *home;
} Entry;

static void entry_clear(Entry *entry) {
	free(entry->text);
	*entry = (Entry){};
}
DEFINE_AUTO_CLEAR(Entry, entry_clear)

typedef enum Database {
	USERS,
	GROUPS,
} Database;

static _Thread_local UserLookup lookup;

void user_lookup_set(UserLookup wanted) {
	lookup = wanted;
}

static int ask_library(Database database, const char *key, Entry *entry) {
	char *space = xrealloc(NULL, ENTRY_SIZE, 1);
	struct passwd user;
	struct passwd *found_user = NULL;
	struct group group;
	struct group *found_group = NULL;
	uint32_t id;
	int code;

	if (database == USERS)
		code = parse_id(key, &id) ? getpwuid_r(id, &user, space, ENTRY_SIZE, &found_user)
					  : getpwnam_r(key, &user, space, ENTRY_SIZE, &found_user);
	else
		code = parse_id(key, &id) ? getgrgid_r(id, &group, space, ENTRY_SIZE, &found_group)
					  : getgrnam_r(key, &group, space, ENTRY_SIZE, &found_group);

	if (found_user) {
		*entry = (Entry){ space, user.pw_name, user.pw_uid, user.pw_gid, user.pw_dir };
		return 0;
	}
	if (found_group) {
		*entry = (Entry){ space, group.gr_name, group.gr_gid };
		return 0;
	}
	free(space);
	return code == 0 || code == ENOENT ? -ESRCH : -code;
}

/* A line in the form of passwd(5) or group(5). */
static int parse_entry(Database database, const char *line, Entry *ret) {
	enum {
		NAME,
		PASSWORD,
		ID,
		GID,
		COMMENT,
		HOME,
		N_COLUMNS
	};
	AUTO(entry_clear) Entry entry = { xstrdup(line) };
	const char *columns[N_COLUMNS];
	char *rest = entry.text;

	for (size_t i = 0; i < N_COLUMNS; i++)
		columns[i] = strsep(&rest, ":") ?: "";
	if (!parse_id(columns[ID], &entry.id) || (database == USERS && !parse_id(columns[GID], &entry.gid)))
		return -EBADMSG;
	entry.name = columns[NAME];
	entry.home = columns[HOME];
	*ret = MOVE(entry);
	return 0;
}

static int ask_getent(Database database, const char *key, Entry *entry) {
	AUTO(buffer_clear) Buffer line = {};

	int r = getent(database == USERS ? "passwd" : "group", key, lookup.timeout, &line);
	return r < 0 ? r : parse_entry(database, buffer_text(&line), entry);
}

static int find(Database database, const char *key, Entry *entry) {
	if (lookup.method == LOOKUP_NUMERIC)
		return -ESRCH;
	if (lookup.method == LOOKUP_GETENT)
		return ask_getent(database, key, entry);

	int r = ask_library(database, key, entry);
	if (r >= 0 || r == -ESRCH || lookup.method == LOOKUP_NATIVE || lookup.timeout == 0)
		return r;
	/* getent calls a server that is down "not found" too, and that must not pass for an answer. */
	return ask_getent(database, key, entry) >= 0 ? 0 : r;
}

static int find_local_user(const char *key, Entry *entry) {
	AUTO(buffer_clear) Buffer content = {};
	uint32_t id;

	int r = parse_id(key, &id) ? read_file("/etc/passwd", PASSWD_SIZE_MAX, &content) : -ESRCH;
	char *rest = content.data;
	for (const char *line; r >= 0 && (line = strsep(&rest, "\n"));) {
		if (parse_entry(USERS, line, entry) >= 0 && entry->id == id)
			return 0;
		entry_clear(entry);
	}
	return r < 0 ? r : -ESRCH;
}

/* Returns how many there are. Where the others cannot be had, the primary one alone grants the least. */
static int list_groups(const Entry *user, gid_t *groups) {
	AUTO(buffer_clear) Buffer line = {};
	int count = GROUPS_MAX;

	if (lookup.method == LOOKUP_AUTO || lookup.method == LOOKUP_NATIVE)
		return getgrouplist(user->name, user->gid, groups, &count) < 0 ? -E2BIG : count;

	int r = lookup.method == LOOKUP_GETENT ? getent("initgroups", user->name, lookup.timeout, &line)
					       : -ESRCH;
	if (r == -ETIMEDOUT)
		return r;
	count = 0;
	groups[count++] = user->gid;
	char *rest = r >= 0 ? (char *)after_prefix(buffer_text(&line), user->name) : NULL;
	for (const char *word; count < GROUPS_MAX && (word = strsep(&rest, " "));)
		count += parse_id(word, &groups[count]);
	return count;
}

int account_lookup(const char *user, Account *ret) {
	AUTO(entry_clear) Entry entry = {};

	int r = lookup.method == LOOKUP_NUMERIC ? find_local_user(user, &entry) : find(USERS, user, &entry);
	if (r < 0)
		return r;

	AUTO_FREE gid_t *groups = xcalloc(GROUPS_MAX, sizeof(gid_t));
	int n_groups = list_groups(&entry, groups);
	if (n_groups < 0)
		return n_groups;

	*ret = (Account){
		.name = xstrdup(entry.name),
		.home = xstrdup(entry.home),
		.uid = entry.id,
		.gid = entry.gid,
		.groups = MOVE(groups),
		.n_groups = n_groups,
	};
	return 0;
}

static int resolve(Database database, const char *key, uint32_t *ret) {
	AUTO(entry_clear) Entry entry = {};

	if (parse_id(key, ret))
		return 0;
	int r = find(database, key, &entry);
	if (r >= 0)
		*ret = entry.id;
	return r;
}

int user_resolve(const char *user, uid_t *ret) {
	return resolve(USERS, user, ret);
}

int group_resolve(const char *group, gid_t *ret) {
	return resolve(GROUPS, group, ret);
}

static char *name_of(Database database, uint32_t id) {
	/* A service's processes mostly have one owner, and a getent for each would take too long. */
	static _Thread_local struct {
		uint32_t id;
		char name[256];
		usec_t until;
	} latest[GROUPS + 1];
	const bool remembers = lookup.method == LOOKUP_GETENT;
	AUTO(entry_clear) Entry entry = {};
	AUTO_FREE char *key = xformat("%u", id);

	if (remembers && latest[database].id == id && clock_now() < latest[database].until)
		return *latest[database].name ? xstrdup(latest[database].name) : NULL;
	find(database, key, &entry);
	if (remembers) {
		latest[database].id = id;
		latest[database].until = clock_now() + SECOND;
		text_copy(latest[database].name, sizeof latest[database].name, entry.name ?: "");
	}
	return xstrdup(entry.name);
}

char *user_name(uid_t uid) {
	return name_of(USERS, uid);
}

char *group_name(gid_t gid) {
	return name_of(GROUPS, gid);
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

char *user_name_or_number(uid_t uid) {
	return user_name(uid) ?: xformat("%u", uid);
}
