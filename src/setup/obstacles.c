#include "setup/obstacles.h"

#include <fnmatch.h>

#include "base/text.h"
#include "process/cgroup.h"
#include "setup/literal.h"
#include "systemd/systemd.h"

#define LOGIN_PROMPT "it is a login prompt"
#define TRANSIENT "it is a transient unit, which a stop deletes"
#define ON_DEMAND "it is started on demand, and may end when idle"

/* A profile overrules these. */
static const struct {
	const char *pattern;
	const char *obstacle;
} by_name[] = {
	{ "user@*", "it is a user's own service manager" },
	{ "user-runtime-dir@*", "it belongs to a login session" },
	{ "*getty*", LOGIN_PROMPT },
	{ "debug-shell.service", LOGIN_PROMPT },
	{ "emergency.service", LOGIN_PROMPT },
	{ "rescue.service", LOGIN_PROMPT },
	{ "run-[pru][0-9a-f]*[0-9a-f].service", TRANSIENT },
	{ "run-u[0-9].service", TRANSIENT },
	{ "systemd-nspawn@*", "it is a container" },
	{ "systemd-*", "it is a part of systemd, which looks after it" },
	{ "fwupd.service", ON_DEMAND },
	{ "packagekit.service", ON_DEMAND },
};

static bool is_triggered_by(const UnitState *state, const char *suffix) {
	FOR_EACH (trigger, state->relations[RELATION_TRIGGERED_BY])
		if (ends_with(*trigger, suffix))
			return true;
	return false;
}

static const char *obstacle_to_unit(const Program *program, bool has_profile) {
	const UnitState *state = program->state;

	for (size_t i = 0; !has_profile && i < COUNT(by_name); i++)
		if (fnmatch(by_name[i].pattern, program->unit, 0) == 0)
			return by_name[i].obstacle;
	if (!literal_is_possible(program->unit))
		return "a service file cannot spell its name";
	if (unit_is_umbrella(state))
		return "it only groups other units";
	if (state->status != UNIT_ACTIVE)
		return state->keeps_process ? "it is starting or stopping"
					    : "it is a job that ends, or is still starting";
	if (is_triggered_by(state, ".timer") || (is_triggered_by(state, ".path") && !has_profile))
		return "it is a job that a timer or a file sets off";
	if (is_triggered_by(state, ".socket") && !has_profile && !state->enabled)
		return ON_DEMAND;
	return NULL;
}

/* It has left whatever started it, as a daemon does. */
static bool is_detached(const Program *program) {
	const Resident *top = program->launcher ?: program->head;

	return top->process.stat.ppid <= 1 && program->head->calling != CALLING_HELPER;
}

static const char *obstacle_to_loose(const Program *program, const BackendType *backend) {
	if (!program->head->exe)
		return "no unit runs it, and only root can see what it is";
	if (program->listeners.count == 0 && (backend || !is_detached(program)))
		return "no unit runs it, and it listens on no port";
	if (cgroup_is_foreign(program->head->cgroup, NULL, backend == &systemd_backend))
		return "it is in a scope or in another's control group, whose processes no service can claim";
	if (!literal_is_possible(program->head->exe) || !literal_is_possible(program->user))
		return "no unit runs it, and a service file cannot spell its path or user";
	return NULL;
}

const char *obstacle_to(const Program *program, bool has_profile, const BackendType *backend) {
	const Resident *head = program->head;

	/* Only a unit can be without a process. */
	if (!head)
		return obstacle_to_unit(program, has_profile);
	/* sshd may be our ancestor too, and is wanted. */
	if (head->is_our_ancestor && (program->unit ? !resident_works(head) : program->listeners.count == 0))
		return "it runs this command";
	switch (program->origin) {
	case ORIGIN_UNIT:
		return obstacle_to_unit(program, has_profile);
	case ORIGIN_LOOSE:
		return obstacle_to_loose(program, backend);
	case ORIGIN_CONTAINER:
		return "it runs in a container; see 'sermoctl wizard docker'";
	case ORIGIN_LOGIN:
		return "it belongs to a login session";
	}
	return NULL;
}
