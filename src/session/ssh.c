#include "session/ssh.h"

#include <netinet/tcp.h>
#include <sys/stat.h>

#include "base/text.h"
#include "base/user.h"
#include "check/host/logins.h"
#include "process/sockets.h"
#include "process/tty.h"

/* Between a terminal and the process that serves its connection stands at most the user's own sshd. */
#define ANCESTORS_MAX 2

typedef struct Search {
	const Process *listener;
	ProcessTable table;
	Logins logins;
	bool has_read_sockets;
	Inodes held; /* by the listener */
	Inodes listening;
	Inodes accepted;
	struct {
		SocketRow *items;
		size_t count;
	} addresses; /* the rows of `listening` */
	Arena *arena;
} Search;

static void search_clear(Search *search) {
	process_table_clear(&search->table);
	logins_clear(&search->logins);
	free(search->held.items);
	free(search->listening.items);
	free(search->accepted.items);
	arena_free(search->arena);
}
DEFINE_AUTO_CLEAR(Search, search_clear)

/* Since 9.8, a connection has a program of its own. */
static bool runs_openssh(const Process *process) {
	const char *exe = process ? process->exe ?: process->exe_previous : NULL;

	return exe && (ends_with(exe, "/sshd") || ends_with(exe, "/sshd-session"));
}

static bool has_inode(const Inodes *inodes, uint64_t wanted) {
	FOR_EACH (inode, *inodes)
		if (*inode == wanted)
			return true;
	return false;
}

static void note_listening(const SocketRow *row, void *userdata) {
	Search *search = userdata;

	if (row->state != TCP_LISTEN || !has_inode(&search->held, row->inode))
		return;
	*PUSH(search->listening) = row->inode;
	*ARENA_PUSH(search->arena, search->addresses) =
		(SocketRow){ .address = arena_strdup(search->arena, row->address), .port = row->port };
}

static void note_accepted(const SocketRow *row, void *userdata) {
	Search *search = userdata;

	FOR_EACH (bound, search->addresses) {
		if (row->state == TCP_LISTEN || row->port != bound->port)
			continue;
		AUTO_FREE char *address = socket_describe_address(row);
		if (socket_is_reached_at(bound, address))
			*PUSH(search->accepted) = row->inode;
	}
}

/* The kernel's tables are slow to read, so that waits until there is a terminal to account for. */
static int read_sockets(Search *search) {
	pid_t pid = search->listener->stat.handle.pid;

	if (search->has_read_sockets)
		return 0;
	search->has_read_sockets = true;

	int r = process_list_sockets(pid, &search->held);
	if (r >= 0)
		r = sockets_visit(pid, TRANSPORT_TCP, note_listening, search);
	return r < 0 ? r : sockets_visit(pid, TRANSPORT_TCP, note_accepted, search);
}

/* 1 or 0, or a negative errno. */
static int serves_connection(Search *search, const Process *process) {
	pid_t pid = process->stat.handle.pid;
	Inodes own = {};
	bool is_connected = false;
	bool listens = false;

	if (process->uid != search->listener->uid || pid == search->listener->stat.handle.pid)
		return false;
	int r = read_sockets(search);
	if (r >= 0)
		r = process_list_sockets(pid, &own);
	FOR_EACH (inode, own) {
		is_connected |= has_inode(&search->accepted, *inode);
		listens |= has_inode(&search->listening, *inode);
	}
	free(own.items);
	if (r < 0)
		return r == -ESRCH ? false : r;
	return is_connected && !listens;
}

/* A parent that is younger than its child is a recycled PID. */
static const Process *find_parent(const Search *search, const Process *child) {
	const Process *parent = process_table_find(&search->table, child->stat.ppid);

	return parent && parent->stat.handle.start_ticks <= child->stat.handle.start_ticks ? parent : NULL;
}

/* The terminal's owner is who logged in, even if the shell has become another user since. */
static void describe_terminal(const Search *search, const Process *shell, UserSession *session) {
	AUTO_FREE char *path = xformat("/dev/%s", session->terminal);
	uid_t owner = shell->uid;
	struct stat status;

	if (stat(path, &status) == 0 && status.st_rdev == shell->stat.terminal) {
		owner = status.st_uid;
		session->active_at = status.st_atime * SECOND;
	}
	AUTO_FREE char *user = user_name_or_number(owner);
	session_set_text(session->user, user);
	FOR_EACH (login, search->logins)
		if (streq(login->terminal, session->terminal))
			session_set_text(session->origin, login->origin);
}

static void add_session(const Search *search, const Process *server, const Process *shell,
			UserSessions *sessions) {
	AUTO_FREE char *terminal = tty_name(shell->stat.terminal);
	UserSession session = {
		.kind = SESSION_SSH,
		.listener = search->listener->stat.handle.pid,
		.handle = server->stat.handle,
		.uid = server->uid,
	};

	session_set_text(session.terminal, terminal);
	if (!terminal || sessions->count >= SESSIONS_MAX || sessions_find(sessions, &session))
		return;
	session_set_text(session.exe, server->exe);
	session_set_start(&session, shell->stat.handle);
	describe_terminal(search, shell, &session);
	*PUSH(*sessions) = session;
}

static int examine(Search *search, const Process *shell, UserSessions *sessions) {
	const Process *above = find_parent(search, shell);

	if (shell->stat.dead || !shell->stat.terminal || !above ||
	    above->stat.terminal == shell->stat.terminal)
		return 0;
	for (unsigned depth = 0; depth < ANCESTORS_MAX && runs_openssh(above); depth++) {
		int r = serves_connection(search, above);

		if (r > 0)
			add_session(search, above, shell, sessions);
		if (r != 0)
			return r;
		above = find_parent(search, above);
	}
	return 0;
}

int ssh_sessions_find(pid_t listener, UserSessions *sessions, Error *error) {
	AUTO(process_clear) Process process = {};
	AUTO(check_result_clear) CheckResult ignored = {};

	int r = process_read(listener, &process);
	if (r == -ESRCH || (r >= 0 && !runs_openssh(&process)))
		return 0;

	AUTO(search_clear) Search search = { .listener = &process, .arena = arena_new() };
	if (r >= 0)
		r = process_table_read(&search.table);
	/* It only tells where they are from, and not every host has one. */
	logins_read(&search.logins, &ignored);
	for (size_t i = 0; r >= 0 && i < search.table.count; i++)
		r = examine(&search, &search.table.items[i], sessions);
	return r < 0 ? error_set_errno(error, r, "cannot find the connections of pid %d", listener) : 0;
}
