#include "daemon/bus/caller.h"

#include <pwd.h>
#include <stdio.h>
#include <systemd/sd-login.h>

#include "base/io.h"
#include "base/stream.h"
#include "base/text.h"

#define NO_USER ((uid_t)-1)
#define USER_NAME_MAX 48
#define PASSWD_LINE_MAX 4096

/* The name service may ask a directory server, which the loop cannot wait for. */
static char *name_of_local_user(uid_t uid) {
	AUTO(fclose) FILE *file = uid == 0 ? NULL : fopen("/etc/passwd", "re");
	char line[PASSWD_LINE_MAX];
	struct passwd entry;
	struct passwd *found;

	while (file && fgetpwent_r(file, &entry, line, sizeof line, &found) == 0)
		if (entry.pw_uid == uid)
			return text_sanitize(entry.pw_name, TEXT_LINE, USER_NAME_MAX);
	return uid == 0 ? xstrdup("root") : xformat("user %u", uid);
}

/* Whose login the process descends from. Neither sudo nor pkexec changes that. */
static uid_t find_login(pid_t pid) {
	AUTO_FREE char *path = xformat("/proc/%d/loginuid", pid);
	AUTO(buffer_clear) Buffer text = {};
	int64_t audited;
	uid_t owner;

	if (read_file(path, sizeof "4294967295", &text) >= 0 &&
	    parse_int(buffer_text(&text), &audited) >= 0 && audited != NO_USER)
		return (uid_t)audited;
	return sd_pid_get_owner_uid(pid, &owner) >= 0 ? owner : NO_USER;
}

void caller_find_name(Caller *caller, pid_t pid) {
	uid_t login = caller->uid == 0 && pid > 0 ? find_login(pid) : NO_USER;
	bool has_become_root = login != NO_USER && login != 0;
	AUTO_FREE char *user = name_of_local_user(has_become_root ? login : caller->uid);
	AUTO_FREE char *name = xformat("%s%s", user, has_become_root ? " (as root)" : "");

	text_copy(caller->name, sizeof caller->name, name);
}
