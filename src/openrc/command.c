#include "openrc/command.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io.h"
#include "base/loop.h"
#include "base/spawn.h"
#include "base/text.h"
#include "openrc/script.h"
#include "process/cgroup.h"
#include "process/signal.h"

#define OUTPUT_SIZE_MAX 400
#define AS_TEXT(number) #number
#define TEXT_OF(macro) AS_TEXT(macro)
/* For the collector to finish, which it does not while a daemon holds the pipe. */
#define OUTPUT_PATIENCE (250 * MSEC)
#define POLL_INTERVAL (100 * MSEC)

typedef struct Child {
	pid_t pid; /* 0 once it is reaped */
	int pidfd;
	Reader *reader;
	int status;
} Child;

typedef struct Command {
	Link link;
	Child main;
	Child collector;
	int output_fd;
	Timer *timer;
	usec_t deadline; /* of the process, then of its output; or 0 */
	CommandFn done;
	void *userdata;
} Command;

static void child_clear(Child *child) {
	child->pid = 0;
	reader_free(MOVE(child->reader));
	fd_close(&child->pidfd);
}

static void command_free(Command *command) {
	list_remove(&command->link);
	child_clear(&command->main);
	child_clear(&command->collector);
	fd_close(&command->output_fd);
	timer_free(command->timer);
	free(command);
}

/* Returns whether it has just ended. */
static bool reap(Child *child) {
	int status = 0;

	pid_t reaped = child->pid ? waitpid(child->pid, &status, WNOHANG) : 0;
	if (reaped == 0)
		return false;
	child->status = reaped > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
	child_clear(child);
	return true;
}

static void kill_group(pid_t leader) {
	ProcessStat stat;

	if (proc_read_stat(leader, &stat) >= 0)
		process_signal(&(SignalTarget){ .handle = stat.handle, .pidfd = -1, .whole_group = true },
			       SIGKILL, NULL);
}

static void report(Command *command) {
	char output[OUTPUT_SIZE_MAX + 1] = "";

	if (command->output_fd >= 0 && pread(command->output_fd, output, OUTPUT_SIZE_MAX, 0) < 0)
		output[0] = '\0';
	fd_close(&command->output_fd);
	if (command->done)
		MOVE(command->done)(command->main.status, output, command->userdata);
}

static bool needs_polling(const Child *child) {
	return child->pid && !child->reader;
}

static void advance(void *userdata) {
	Command *command = userdata;

	reap(&command->collector);
	if (reap(&command->main))
		command->deadline = command->main.status == 0 ? 0 : clock_now() + OUTPUT_PATIENCE;
	if (command->deadline && clock_now() >= command->deadline) {
		command->deadline = 0;
		if (command->main.pid)
			kill_group(command->main.pid);
	}
	if (!command->main.pid && !(command->deadline && command->collector.pid))
		report(command);

	if (!command->main.pid && !command->collector.pid)
		command_free(command);
	else if (needs_polling(&command->main) || needs_polling(&command->collector))
		timer_set(command->timer, clock_now() + POLL_INTERVAL);
	else if (command->deadline)
		timer_set(command->timer, command->deadline);
}

static int start_child(Command *command, Child *child, const Strings *argv, const int fds[3], Error *error) {
	AUTO(strings_clear) Strings environment = {};
	AUTO(strings_clear) Strings exits = cgroup_exits_from_openrc_service();

	strings_add(&environment, "PATH=" SPAWN_PATH);
	strings_add(&environment, "EINFO_COLOR=no");
	const SpawnRequest request = {
		.program = argv->items[0],
		.argv = argv->items,
		.environment = &environment,
		.fds = { fds[0], fds[1], fds[2] },
		.detached = true,
		.cgroup_files = exits,
	};
	int r = spawn(&request, &child->pid, error);
	if (r < 0)
		return r;

	child->pidfd = pidfd_acquire(child->pid);
	if (child->pidfd >= 0)
		reader_new(child->pidfd, advance, command, &child->reader);
	return 0;
}

/*
 * A daemon may inherit the output and write to it for years. Were we the reader, our end would be its
 * SIGPIPE; a file would grow without limit. So `tail` reads it, for as long as anyone can write.
 * Returns the end to write to, or -1, and the output is then discarded.
 */
static int start_collector(Command *command) {
	AUTO(strings_clear) Strings argv = {};
	int ends[2];

	command->output_fd = memfd_create("openrc-run", MFD_CLOEXEC);
	if (command->output_fd < 0 || pipe2(ends, O_CLOEXEC) < 0)
		return -1;
	AUTO_CLOSE int reader = ends[0];
	AUTO_CLOSE int writer = ends[1];

	strings_add(&argv, "tail");
	strings_add(&argv, "-c");
	strings_add(&argv, TEXT_OF(OUTPUT_SIZE_MAX));
	if (start_child(command, &command->collector, &argv, (int[]){ reader, command->output_fd, -1 },
			NULL) < 0)
		return -1;
	return fd_move(&writer);
}

int command_launch(List *commands, const CommandRequest *request, Error *error) {
	AUTO(strings_clear) Strings argv = {};
	Command *command = NEW(Command);

	*command = (Command){
		.main.pidfd = -1,
		.collector.pidfd = -1,
		.output_fd = -1,
		.timer = timer_new(advance, command),
	};
	list_append(commands, &command->link);
	timer_set(command->timer, 0);

	strings_add(&argv, "openrc-run");
	strings_take(&argv, xformat("%s/%s", request->directory ?: SCRIPT_DIR, request->unit));
	if (request->ignores_dependencies)
		strings_add(&argv, "--nodeps");
	for (const char *const *action = request->actions; *action; action++)
		strings_add(&argv, *action);

	AUTO_CLOSE int output = request->keeps_output ? start_collector(command) : -1;
	int r = start_child(command, &command->main, &argv, (int[]){ -1, output, output }, error);
	if (r < 0)
		return r;
	command->deadline = request->timeout ? clock_now() + request->timeout : 0;
	command->done = request->done;
	command->userdata = request->userdata;
	return 0;
}

void commands_clear(List *commands) {
	LIST_FOR_EACH (Command, command, *commands) {
		command->main.status = -1;
		report(command);
		command_free(command);
	}
}
