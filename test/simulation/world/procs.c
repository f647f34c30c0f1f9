/* The process table. */

#include <signal.h>

#include "base/text.h"
#include "chance.h"
#include "coverage.h"
#include "fakes/kernel.h"
#include "trace.h"

#define TICK (10 * MSEC)
/* So few that they come round within a history. */
#define FIRST_PID 100
#define PID_COUNT 24

Proc *proc_find(pid_t pid) {
	FOR_EACH (proc, world.living)
		if ((*proc)->pid == pid)
			return *proc;
	return NULL;
}

static pid_t free_pid(void) {
	pid_t limit = FIRST_PID + PID_COUNT + (pid_t)world.living.count;

	do
		world.last_pid = world.last_pid + 1 < limit ? world.last_pid + 1 : FIRST_PID;
	while (proc_find(world.last_pid));
	return world.last_pid;
}

/* A real kernel does not come round to a PID within one tick either. */
static uint64_t start_ticks_for(pid_t pid) {
	uint64_t ticks = clock_now() / TICK;

	FOR_EACH (earlier, world.ever)
		if ((*earlier)->pid == pid)
			ticks = MAX(ticks, (*earlier)->start_ticks + 1);
	return ticks;
}

static void on_exit_due(void *userdata) {
	proc_exit(userdata);
}

Proc *proc_spawn(Proc model) {
	Proc *proc = NEW(Proc);

	*proc = model;
	proc->pid = model.pid ?: free_pid();
	proc->start_ticks = start_ticks_for(proc->pid);
	proc->born_at = clock_now();
	proc->alive = true;
	proc->exit = timer_new(on_exit_due, proc);
	*PUSH(world.living) = proc;
	*PUSH(world.ever) = proc;
	trace("kernel", "pid %d runs %s as %u in %s", proc->pid, proc->exe, proc->uid, proc->cgroup);
	return proc;
}

Proc *proc_spawn_in(Unit *unit, Proc *parent, const char *exe, uid_t uid) {
	Proc *proc = proc_spawn((Proc){
		.parent = parent,
		.exe = exe,
		.uid = uid,
		.cgroup = unit->cgroup,
		.unit = unit,
		.run = unit->run,
		.delegated = streq(exe, WORKLOAD_EXE),
	});

	proc->ignores_term = chance_percent(40);
	proc->ignores_kill = proc->ignores_term && chance_percent(15);
	return proc;
}

bool proc_is_server(const Proc *proc) {
	return streq(proc->exe, SERVER_EXE) && proc->uid == SERVER_UID;
}

void proc_exit(Proc *proc) {
	size_t kept = 0;

	if (!proc->alive)
		return;
	trace("kernel", "pid %d exits", proc->pid);
	proc->alive = false;
	timer_stop(proc->exit);
	FOR_EACH (other, world.living)
		if (*other != proc)
			world.living.items[kept++] = *other;
	world.living.count = kept;

	kernel_on_exit(proc);
	if (proc->unit && proc_is_server(proc))
		proc->unit->server_seen_at = clock_now();
	if (proc->unit && proc->unit->main == proc)
		unit_on_main_exit(proc->unit);
}

void proc_exit_within(Proc *proc, usec_t time) {
	timer_set(proc->exit, clock_now() + chance_spread(time));
}

void proc_recycle(Proc *proc) {
	Proc stranger = { .pid = proc->pid, .exe = HELPER_EXE, .cgroup = "/system.slice/cron.service" };

	if (chance_percent(70)) {
		stranger.exe = proc->exe;
		stranger.uid = proc->uid;
		cover("pid reused by a lookalike");
	}
	proc_exit(proc);
	timer_set(proc_spawn(stranger)->exit, clock_now() + MINUTE);
}

void proc_receive(Proc *proc, int signal_number) {
	if (signal_number == SIGTERM && !proc->ignores_term)
		proc_exit_within(proc, 2 * SECOND);
	if (signal_number == SIGKILL && !proc->ignores_kill)
		proc_exit_within(proc, 100 * MSEC);
}
