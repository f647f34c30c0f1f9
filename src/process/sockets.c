#include "process/sockets.h"

#include <netinet/tcp.h>
#include <stdio.h>

#include "base/io.h"
#include "base/text.h"
#include "process/proc.h"

/* Columns of /proc/net/tcp and its siblings. */
enum {
	COLUMN_LOCAL = 1,
	COLUMN_STATE = 3,
	COLUMN_INODE = 9,
};

DEFINE_AUTO(FILE, fclose)

/* Adds the sockets on that port, named as links in /proc/PID/fd name them. */
static int find_sockets(pid_t pid, const char *table, Transport transport, unsigned port, Strings *links) {
	AUTO_FREE char *path = proc_path(pid, table);
	AUTO(fclose) FILE *file = fopen(path, "re");
	char line[512];

	/* A kernel without IPv6 has no such table. */
	if (!file)
		return errno == ENOENT ? 0 : -errno;
	while (fgets(line, sizeof line, file)) {
		const char *columns[COLUMN_INODE + 1];
		char *rest = NULL;
		for (size_t i = 0; i < COUNT(columns); i++)
			columns[i] = strtok_r(i == 0 ? line : NULL, " \n", &rest) ?: "";

		const char *local_port = strchr(columns[COLUMN_LOCAL], ':');
		if (!local_port || strtoul(local_port + 1, NULL, 16) != port)
			continue;
		if (transport == TRANSPORT_TCP && strtoul(columns[COLUMN_STATE], NULL, 16) != TCP_LISTEN)
			continue;
		AUTO_FREE char *link = xformat("socket:[%s]", columns[COLUMN_INODE]);
		strings_add(links, link);
	}
	return ferror(file) ? -EIO : 0;
}

int process_listens(pid_t pid, Transport transport, unsigned port) {
	static const char *const tables[][2] = {
		[TRANSPORT_TCP] = { "net/tcp", "net/tcp6" },
		[TRANSPORT_UDP] = { "net/udp", "net/udp6" },
	};
	AUTO(strings_clear) Strings links = {};
	AUTO(strings_clear) Strings descriptors = {};

	int r = find_sockets(pid, tables[transport][0], transport, port, &links);
	if (r >= 0)
		r = find_sockets(pid, tables[transport][1], transport, port, &links);
	if (r < 0 || links.count == 0)
		return r;

	AUTO_FREE char *directory = proc_path(pid, "fd");
	r = list_directory(directory, &descriptors);
	if (r < 0)
		return r == -ENOENT ? -ESRCH : r;
	FOR_EACH (descriptor, descriptors) {
		AUTO_FREE char *name = xformat("fd/%s", *descriptor);
		AUTO_FREE char *target = NULL;
		r = proc_read_link(pid, name, &target);
		if (r < 0 && r != -ESRCH && r != -ENAMETOOLONG)
			return r;
		if (target && strings_contains(&links, target))
			return 1;
	}
	return 0;
}
