#pragma once

#include <sys/types.h>

/*
 * The PID on a pidfile's first line, where -N stands for the group leader N. -ENOENT if there is no
 * file, -ENODATA if it is empty, -EBADMSG if it holds anything else, and -EBADFD if it is no regular
 * file.
 */
int pidfile_read(const char *path, pid_t *ret);
