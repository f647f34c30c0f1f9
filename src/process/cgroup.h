#pragma once

/* Control groups, in the hierarchy by which the init system tracks its units. */

#include <sys/types.h>

#include "base/strings.h"

typedef struct Pids {
	pid_t *items;
	size_t count;
} Pids;

/* Reads another tree in place of the mounted hierarchy from now on. */
void cgroup_set_root(const char *root);

/* Appends the members of a group such as "/system.slice/a.service" and of all beneath it. */
int cgroup_members(const char *cgroup, Pids *members);
int cgroup_of_process(pid_t pid, char **ret);
/*
 * The outermost group of that process whose name contains `mark`, or NULL. systemd's "\x2d" in a name is read
 * as the dash that it stands for.
 */
char *cgroup_marked_with(pid_t pid, const char *mark);

/* "/openrc.NAME", "/NAME" under older versions, or "/openrc/NAME" in the legacy layout; NULL if none. */
char *cgroup_of_openrc_service(const char *service);
/* The files through which a child leaves our group, if that is an OpenRC service's. */
Strings cgroup_exits_from_openrc_service(void);
/* Looks for init scripts in another directory than /etc/init.d from now on. */
void cgroup_set_script_directory(const char *directory);

/*
 * Whether a process in `cgroup` belongs to someone other than the service whose group is `own` (NULL if
 * it has none): to another unit, a container or, under systemd, a scope or user session.
 */
bool cgroup_is_foreign(const char *cgroup, const char *own, bool under_systemd);
