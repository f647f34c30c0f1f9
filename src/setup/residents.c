#include "setup/residents.h"

#include <inttypes.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "base/hashmap.h"
#include "base/text.h"
#include "process/cgroup.h"
#include "setup/callings.h"

#define STATUS_SIZE_MAX 16384
/* The kernel's default for net.ipv4.ip_local_port_range. */
#define RANDOM_PORT_MIN 32768
#define RANDOM_PORT_MAX 60999

typedef struct Reading {
	Arena *arena;
	Residents all;
	Hashmap by_pid;
	Hashmap listeners; /* by inode */
	Transport transport;
	unsigned long random_min;
	unsigned long random_max;
} Reading;

static void reading_clear(Reading *reading) {
	hashmap_clear(&reading->by_pid);
	hashmap_clear(&reading->listeners);
}
DEFINE_AUTO_CLEAR(Reading, reading_clear)

bool listeners_contain(const Listeners *listeners, const Listener *listener) {
	FOR_EACH (held, *listeners)
		if (*held == listener)
			return true;
	return false;
}

bool resident_is_older(const Resident *a, const Resident *b) {
	const ProcessHandle one = a->process.stat.handle;
	const ProcessHandle other = b->process.stat.handle;

	return one.start_ticks != other.start_ticks ? one.start_ticks < other.start_ticks
						    : one.pid < other.pid;
}

static void *look_up(const Hashmap *map, uint64_t number) {
	AUTO_FREE char *key = xformat("%" PRIu64, number);

	return hashmap_get(map, key);
}

static void note_socket(const SocketRow *row, void *userdata) {
	Reading *reading = userdata;
	bool may_be_random = row->port >= reading->random_min && row->port <= reading->random_max;
	/* Every client of a UDP server is bound too, to a random port. */
	bool listens = reading->transport == TRANSPORT_TCP ? row->state == TCP_LISTEN
							   : row->state == TCP_CLOSE && !may_be_random;

	if (!listens || row->port == 0)
		return;
	Listener *listener = ARENA_NEW(reading->arena, Listener);
	*listener = (Listener){ reading->transport, *row, may_be_random };
	listener->socket.address = arena_strdup(reading->arena, row->address);
	hashmap_set(&reading->listeners, arena_format(reading->arena, "%" PRIu64, row->inode), listener);
}

static void read_listeners(Reading *reading) {
	AUTO_FREE char *range = NULL;
	char *rest;

	reading->random_min = RANDOM_PORT_MIN;
	reading->random_max = RANDOM_PORT_MAX;
	if (proc_read_host_text("sys/net/ipv4/ip_local_port_range", &range) >= 0) {
		/* A busy host may hand out nearly all ports, those of its servers among them. */
		reading->random_min = MAX(strtoul(range, &rest, 10), RANDOM_PORT_MIN);
		reading->random_max = strtoul(rest, NULL, 10);
	}
	for (reading->transport = TRANSPORT_TCP; reading->transport <= TRANSPORT_UDP; reading->transport++)
		sockets_visit(getpid(), reading->transport, note_socket, reading);
}

static void find_listeners(const Reading *reading, Resident *resident) {
	Inodes sockets = {};

	process_list_sockets(resident_pid(resident), &sockets);
	FOR_EACH (inode, sockets) {
		const Listener *listener = look_up(&reading->listeners, *inode);
		if (listener && !listeners_contain(&resident->listeners, listener))
			*ARENA_PUSH(reading->arena, resident->listeners) = listener;
	}
	free(sockets.items);
}

/* It then has a second PID. */
static bool has_pid_namespace(pid_t pid) {
	AUTO_FREE char *status = NULL;

	proc_read_text(pid, "status", STATUS_SIZE_MAX, &status);
	const char *line = status ? strstr(status, "\nNSpid:\t") : NULL;
	const char *numbers = line ? strchr(line, '\t') + 1 : "";
	return numbers[strcspn(numbers, "\t\n")] == '\t';
}

static void add_resident(Reading *reading, pid_t pid) {
	Arena *arena = reading->arena;
	AUTO(process_clear) Process process = {};
	AUTO_FREE char *name = NULL;
	AUTO_FREE char *cgroup = NULL;

	if (process_read(pid, &process) < 0 || process.stat.dead || process.stat.kernel_thread)
		return;
	proc_read_text(pid, "comm", 64, &name);
	cgroup_of_process(pid, &cgroup);

	Resident *resident = ARENA_NEW(arena, Resident);
	resident->process = process;
	resident->process.exe = arena_strdup(arena, process.exe);
	resident->process.exe_previous = arena_strdup(arena, process.exe_previous);
	resident->exe = resident->process.exe ?: resident->process.exe_previous;
	resident->name = arena_strdup(arena, name ? text_trim(name) : "");
	resident->cgroup = arena_strdup(arena, cgroup ?: "/");
	resident->calling = calling_of(resident);
	resident->is_in_container = has_pid_namespace(pid);
	find_listeners(reading, resident);
	hashmap_set(&reading->by_pid, arena_format(arena, "%d", pid), resident);
	*ARENA_PUSH(arena, reading->all) = resident;
}

static bool descends_from(const Resident *resident, const Resident *ancestor) {
	while (resident && resident != ancestor)
		resident = resident->parent;
	return resident;
}

static void link_to_parent(const Reading *reading, Resident *child) {
	Resident *parent = look_up(&reading->by_pid, child->process.stat.ppid);

	/* Either of the last two means that a PID was recycled while we read. */
	if (!parent || parent->process.stat.handle.start_ticks > child->process.stat.handle.start_ticks ||
	    descends_from(parent, child))
		return;
	child->parent = parent;
	*ARENA_PUSH(reading->arena, parent->children) = child;
}

static Residents order_by_descent(const Reading *reading) {
	Residents ordered = {};

	FOR_EACH (resident, reading->all)
		if (!(*resident)->parent)
			*ARENA_PUSH(reading->arena, ordered) = *resident;
	for (size_t i = 0; i < ordered.count; i++)
		FOR_EACH (child, ordered.items[i]->children)
			*ARENA_PUSH(reading->arena, ordered) = *child;
	return ordered;
}

/* A container may share our PIDs. If we are in one ourselves, its group says nothing. */
static bool is_in_group_of_container(const Resident *resident, const Resident *self) {
	static const char *const marks[] = { "/docker/", "/docker-",  "/libpod-", "/lxc.payload",
					     "/lxc/",    "/kubepods", "/crio-",   "/machine" };

	if (ends_with(resident->cgroup, ".service") || (self && streq(resident->cgroup, self->cgroup)))
		return false;
	for (size_t i = 0; i < COUNT(marks); i++)
		if (strstr(resident->cgroup, marks[i]))
			return true;
	return false;
}

static void relate(const Residents *ordered, Resident *self) {
	for (Resident *ancestor = self; ancestor; ancestor = ancestor->parent)
		ancestor->is_our_ancestor = true;
	if (self)
		self->calling = CALLING_SERMO;
	FOR_EACH (entry, *ordered) {
		Resident *resident = *entry;
		const Resident *parent = resident->parent;

		resident->is_in_container |= is_in_group_of_container(resident, self);
		if (parent && parent->calling == CALLING_SERMO && resident_pid(parent) != 1)
			resident->calling = CALLING_SERMO;
	}
	for (size_t i = ordered->count; i > 0; i--) {
		Resident *resident = ordered->items[i - 1];

		resident->tree_listens |= resident->listeners.count > 0;
		if (resident->parent)
			resident->parent->tree_listens |= resident->tree_listens;
	}
}

int residents_read(Arena *arena, Residents *ret, Error *error) {
	AUTO(reading_clear) Reading reading = { .arena = arena };
	AUTO(strings_clear) Strings names = {};

	int r = proc_list_host(&names);
	if (r < 0)
		return error_set_errno(error, r, "cannot read /proc");
	read_listeners(&reading);
	FOR_EACH (name, names) {
		int64_t pid;
		if (parse_int(*name, &pid) >= 0)
			add_resident(&reading, (pid_t)pid);
	}
	if (reading.all.count == 0)
		return error_set(error, -ENODEV, "/proc shows no process; is it mounted?");

	FOR_EACH (resident, reading.all)
		link_to_parent(&reading, *resident);
	*ret = order_by_descent(&reading);
	relate(ret, look_up(&reading.by_pid, getpid()));
	return 0;
}
