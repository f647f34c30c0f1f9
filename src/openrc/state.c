#include "openrc/state.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/text.h"
#include "openrc/layout.h"
#include "process/cgroup.h"

/* In case a lock's descriptor has leaked into a process that stays. */
#define LOCK_PATIENCE (10 * MINUTE)
#define MARK_PATIENCE (10 * SECOND)
/* A moment that coincides with nothing. */
#define LONG_AGO 1

typedef struct Marks {
	usec_t starting; /* when each was set, by the wall clock, or 0 */
	usec_t started;
	usec_t stopping;
	usec_t inactive;
	usec_t failed;
} Marks;

/* OpenRC sets the next mark before it removes the last, so in this order one of them is always seen. */
static Marks read_marks(const char *unit) {
	Marks marks = {};

	marks.starting = openrc_marked_at("starting", unit);
	marks.inactive = openrc_marked_at("inactive", unit);
	marks.started = openrc_marked_at("started", unit);
	marks.stopping = openrc_marked_at("stopping", unit);
	marks.failed = openrc_marked_at("failed", unit);
	return marks;
}

/* One that lies ahead, because the clock was set back, is of no use. */
static usec_t moment_of(usec_t wall) {
	usec_t age = clock_wall() - wall;
	return wall == 0 || age < 0 ? 0 : MAX(clock_now() - age, LONG_AGO);
}

/* OpenRC sets the mark anew when a stop fails, but records the pidfile only in a start. */
static usec_t start_of(const char *unit, const Marks *marks) {
	usec_t recorded_at = openrc_written_at(STATE_DIR "/options/%s/pidfile", unit);
	return moment_of(recorded_at ? MIN(marks->started, recorded_at) : marks->started);
}

static void set_status(UnitState *state, UnitStatus status) {
	state->status = status;
	text_copy(state->active_state, sizeof state->active_state, unit_status_names[status]);
}

static void set_failed(UnitState *state, const char *result) {
	set_status(state, UNIT_FAILED);
	text_copy(state->result, sizeof state->result, result);
}

static void set_in_transition(UnitState *state, bool upwards) {
	state->in_transition = true;
	text_copy(state->active_state, sizeof state->active_state, upwards ? "activating" : "deactivating");
}

static bool has_empty_cgroup(const UnitState *state) {
	Pids members = {};

	int r = state->cgroup ? cgroup_members(state->cgroup, &members) : -ENOMEDIUM;
	free(members.items);
	return r >= 0 && members.count == 0;
}

static Life life_by_verdict(Reading *reading) {
	const Run *run = &reading->run;

	reading->wants_verdict =
		!reading->unit.has_job && (run->verdict != VERDICT_RUNNING || !run->witness.pid);
	if (run->verdict == VERDICT_NONE)
		return LIFE_UNTOLD;
	return run->verdict == VERDICT_RUNNING ? LIFE_RUNNING : LIFE_GONE;
}

static Life find_life(Reading *reading) {
	const Daemon *daemon = &reading->run.daemon;

	if (daemon->life != LIFE_UNTOLD)
		return daemon->life;
	if (reading->script.has_status || daemon->openrc_can_check)
		return life_by_verdict(reading);
	return daemon->is_expected && has_empty_cgroup(&reading->unit) ? LIFE_GONE : LIFE_UNTOLD;
}

static bool is_young(const Reading *reading) {
	usec_t launched_at = MAX(reading->unit.started_at, reading->run.launched_at);
	return !reading->run.was_running && launched_at > 0 && clock_now() < launched_at + PIDFILE_GRACE;
}

static void judge_started(const Trail *trail, Reading *reading) {
	UnitState *state = &reading->unit;
	Life life = find_life(reading);
	bool is_after_stop = trail->stopping_at > trail->starting_at;

	reading->run.was_running |= life == LIFE_RUNNING;
	reading->awaits_daemon =
		life == LIFE_RESPAWNING || (life == LIFE_GONE && !is_after_stop && is_young(reading));
	if (reading->awaits_daemon)
		set_in_transition(state, true);
	else if (life != LIFE_GONE)
		set_status(state, UNIT_ACTIVE);
	else if (trail->act == ACT_START)
		set_failed(state, "start-failed");
	else if (reading->run.verdict == VERDICT_STOPPED)
		set_status(state, UNIT_INACTIVE);
	else
		set_failed(state, "crashed");
	state->keeps_process = life == LIFE_RUNNING;
}

/* The lock comes a moment before the first mark. One that nothing follows was left by a killed process. */
static bool is_about_to_be_marked(const Trail *trail) {
	return trail->has_lock_file && clock_now() < trail->commanded_at + MARK_PATIENCE;
}

static bool is_locked(const Trail *trail) {
	return is_about_to_be_marked(trail) ||
	       (trail->locked_at > 0 && clock_now() < trail->locked_at + LOCK_PATIENCE);
}

/* Whether it has been started behind OpenRC's back. What lingers after a stop is only a residual. */
static bool was_started_unmarked(const Trail *trail, Reading *reading) {
	bool was_stopped_last = trail->stopping_at > MAX(trail->touched_at, trail->starting_at);

	/* `rc-service --nodeps NAME restart` does that to a supervised service. */
	if (reading->run.daemon.supervisor.pid)
		return true;
	if (!reading->script.is_lsb || !reading->script.has_status || is_locked(trail) || was_stopped_last)
		return false;

	Life life = life_by_verdict(reading);
	return life == LIFE_RUNNING || reading->run.was_running || (life == LIFE_GONE && is_young(reading));
}

static bool is_in_runlevel(const char *unit) {
	AUTO_FREE char *runlevel = openrc_read_line(STATE_DIR "/softlevel");
	return !is_empty(runlevel) && openrc_written_at("/etc/runlevels/%s/%s", runlevel, unit) > 0;
}

static void judge_stopped(const Marks *marks, const Trail *trail, UnitState *state) {
	/* supervise-daemon clears the marks as soon as it ends, with the rest of the stop still to come. */
	if (is_locked(trail)) {
		state->has_job = true;
		set_in_transition(state, trail->act == ACT_START);
	} else if (marks->failed) {
		set_failed(state, "gave-up");
	} else if (trail->act == ACT_START) {
		set_failed(state, "start-failed");
	} else if (state->loaded) {
		set_status(state, UNIT_INACTIVE);
		/* Its turn in the boot is still to come. */
		state->has_job |= state->enabled && openrc_written_at(STATE_DIR "/rc.starting") > 0;
	} else {
		text_copy(state->active_state, sizeof state->active_state, "inactive");
	}
}

/* The mark is new for every start that OpenRC knows of, and the process for every respawn. */
static void name_invocation(const Marks *marks, const Trail *trail, ProcessHandle main, UnitState *state) {
	const uint64_t rest[] = { main.pid, main.start_ticks, trail->n_unmarked_starts };

	snprintf(state->invocation, sizeof state->invocation, "%016" PRIx64 "%016" PRIx64,
		 (uint64_t)marks->started, hash_bytes(rest, sizeof rest, 0));
}

/* A supervisor clears the marks, and then its record, before it ends. That is no unmarked start. */
static bool outlives_its_stop(const Marks *marks, const Trail *trail, const Reading *reading) {
	ProcessHandle supervisor = reading->run.daemon.supervisor;

	return !marks->started && supervisor.pid && handle_equals(supervisor, trail->stopped_supervisor);
}

static void judge(const Marks *marks, const Trail *trail, Reading *reading) {
	UnitState *state = &reading->unit;

	if (marks->starting || marks->stopping || marks->inactive)
		set_in_transition(state, !marks->stopping);
	else if (reading->run.runner.pid)
		set_in_transition(state, trail->act != ACT_STOP);
	else if (outlives_its_stop(marks, trail, reading))
		set_in_transition(state, false);
	else if (marks->started || was_started_unmarked(trail, reading))
		judge_started(trail, reading);
	else
		judge_stopped(marks, trail, state);

	if (state->status == UNIT_ACTIVE)
		name_invocation(marks, trail, reading->run.daemon.main, state);
	if (unit_is_down(state))
		state->stopping_at =
			MAX(state->stopping_at, trail->act == ACT_STOP ? trail->commanded_at : LONG_AGO);
}

static void forget_the_dead(Run *run, Act act) {
	if (run->runner.pid && !handle_is_live(run->runner))
		*run = (Run){ .launched_at = act == ACT_START ? clock_now() : 0 };
	if (run->witness.pid && !handle_is_live(run->witness)) {
		run->witness = (ProcessHandle){};
		run->verdict = run->verdict == VERDICT_RUNNING ? VERDICT_NONE : run->verdict;
	}
}

Reading state_read(const char *unit, const Trail *trail) {
	const Marks marks = read_marks(unit);
	Reading reading = { .script = script_read(unit, &trail->script),
			    .run = trail->run,
			    .is_marked = marks.started };
	UnitState *state = &reading.unit;
	Run *run = &reading.run;

	forget_the_dead(run, trail->act);
	*state = (UnitState){
		.answered = true,
		.loaded = reading.script.directory,
		.has_job = marks.starting || marks.stopping || is_about_to_be_marked(trail) ||
			   run->runner.pid || trail->n_own_jobs > 0,
		.can_reload = reading.script.can_reload,
		.enabled = is_in_runlevel(unit),
		.cgroup = cgroup_of_openrc_service(unit),
		.starting_at = trail->starting_at,
		.started_at = start_of(unit, &marks),
		.stopping_at = trail->stopping_at,
	};
	text_copy(state->load_state, sizeof state->load_state, state->loaded ? "loaded" : "not-found");

	run->daemon = daemon_find(unit, state->cgroup, &trail->run.daemon);
	state->main_pid = run->daemon.main.pid;
	if (run->daemon.supervisor.pid && run->daemon.main.pid)
		state->started_at = handle_started_at(run->daemon.main);
	judge(&marks, trail, &reading);
	return reading;
}

/* When any service was last stopped, by the wall clock, or 0 if none has been in this boot. */
static usec_t latest_stop(void) {
	AUTO_FREE char *path = openrc_path(STATE_DIR "/stopping");
	struct statx status;

	bool is_untouched = statx(AT_FDCWD, path, 0, STATX_BTIME | STATX_MTIME, &status) == 0 &&
			    (status.stx_mask & STATX_BTIME) &&
			    status.stx_btime.tv_sec == status.stx_mtime.tv_sec &&
			    status.stx_btime.tv_nsec == status.stx_mtime.tv_nsec;
	return is_untouched ? 0 : openrc_written_at(STATE_DIR "/stopping");
}

/*
 * OpenRC keeps no history. A crash leaves a mark, though, and a stop touches the directory `stopping`. So
 * a service without a mark is taken for the one that was stopped last, which errs towards leaving it be.
 * The stop of an LSB script may have left no trace at all, and so may have been a moment ago.
 */
int state_read_history(const char *unit, UnitHistory *ret) {
	const Marks marks = read_marks(unit);
	const Script script = script_read(unit, &(Script){});
	usec_t stop = marks.started || marks.failed ? 0 : latest_stop();
	usec_t stopped_at = stop ? moment_of(stop) ?: clock_now() : 0;

	if (script.is_lsb && script.has_status && !marks.failed)
		stopped_at = clock_now();
	*ret = (UnitHistory){ start_of(unit, &marks), stopped_at, stopped_at };
	return 0;
}

bool state_is_shutting_down(void) {
	/* Debian passes through "off" on its way down. */
	static const char *const final_runlevels[] = { "shutdown", "reboot", "off", "single", NULL };
	AUTO_FREE char *runlevel = openrc_read_line(STATE_DIR "/softlevel");

	return openrc_written_at(STATE_DIR "/rc.stopping") > 0 ||
	       table_index(final_runlevels, runlevel ?: "") >= 0;
}
