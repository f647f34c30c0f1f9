#pragma once

/* Accounts. A lookup may ask a directory server, so none of this runs on the daemon's loop. */

#include <sys/types.h>

#include "base/alloc.h"
#include "base/user-lookup.h"

typedef struct Account {
	char *name;
	char *home;
	uid_t uid;
	gid_t gid;
	gid_t *groups;
	size_t n_groups;
} Account;

void account_clear(Account *account);
DEFINE_AUTO_CLEAR(Account, account_clear)

/* All of these take a name or a number, and give -ESRCH if there is no such account or group. */
int account_lookup(const char *user, Account *ret);
/* A number needs no account. */
int user_resolve(const char *user, uid_t *ret);
int group_resolve(const char *group, gid_t *ret);

/* NULL if the number has no name. */
char *user_name(uid_t uid);
char *user_name_or_number(uid_t uid);
char *group_name(gid_t gid);

/* Becomes that account for good. Safe between fork() and exec(). */
int account_become(const Account *account);
