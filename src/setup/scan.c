#include "setup/scan.h"

#include "base/hashmap.h"
#include "base/io.h"
#include "base/text.h"
#include "base/user.h"
#include "process/usage.h"
#include "systemd/api.h"

/* A script's child that listens on nothing is its purpose only if it came this early, or has stayed this
 * long. */
#define LAUNCH_TIME (10 * SECOND)
#define LASTING_AGE (5 * MINUTE)
#define USER_SLICE "/user.slice/"

typedef struct Scanner {
	Arena *arena;
	UnitFinder *finder;
	Residents residents;
	Scan scan;
	Hashmap by_cgroup; /* these two give a unit's name */
	Hashmap by_main_pid;
	Strings without_cgroup;
} Scanner;

static void scanner_clear(Scanner *scanner) {
	hashmap_clear(&scanner->by_cgroup);
	hashmap_clear(&scanner->by_main_pid);
}
DEFINE_AUTO_CLEAR(Scanner, scanner_clear)

const char *unit_stem(Arena *arena, const char *unit) {
	return arena_strndup(arena, unit,
			     strlen(unit) - (ends_with(unit, ".service") ? strlen(".service") : 0));
}

static void release_state(void *state) {
	unit_state_clear(state);
}

const UnitState *scan_inspect(Arena *arena, UnitFinder *finder, const char *unit) {
	AUTO(unit_state_clear) UnitState state = {};

	units_inspect(finder, unit, &state);
	if (state.status != UNIT_ACTIVE && !state.in_transition)
		return NULL;

	UnitState *kept = ARENA_NEW(arena, UnitState);
	*kept = MOVE(state);
	arena_adopt(arena, kept, release_state);
	return kept;
}

static void add_unit(Scanner *scanner, const char *name) {
	Arena *arena = scanner->arena;
	const UnitState *state = scan_inspect(arena, scanner->finder, name);
	char *unit = arena_strdup(arena, name);

	if (!state)
		return;
	*ARENA_PUSH(arena, scanner->scan) = (Program){ ORIGIN_UNIT, unit, state };
	if (state->main_pid > 0)
		hashmap_set(&scanner->by_main_pid, arena_format(arena, "%d", state->main_pid), unit);
	if (!state->cgroup)
		strings_add_in(arena, &scanner->without_cgroup, unit);
	/* What a user's manager runs is that user's affair, and is listed apart. */
	else if (!after_prefix(state->cgroup, USER_SLICE))
		hashmap_set(&scanner->by_cgroup, state->cgroup, unit);
}

static void add_units(Scanner *scanner, const Strings *others) {
	UnitFinder *finder = scanner->finder;
	const Strings *active = units_active(finder);

	FOR_EACH (unit, *active)
		add_unit(scanner, *unit);
	FOR_EACH (unit, *others)
		add_unit(scanner, *unit);
	if (finder->backend && (finder->unreachable || !finder->knows_active))
		scanner->scan.unit_error =
			arena_format(scanner->arena, "%s does not answer", finder->backend->name);
}

static const char *unit_by_cgroup(const Scanner *scanner, const char *cgroup) {
	AUTO_FREE char *path = xstrdup(cgroup);

	for (char *slash; (slash = strrchr(path, '/')); *slash = '\0') {
		const char *unit = hashmap_get(&scanner->by_cgroup, path);
		if (unit)
			return unit;
	}
	return NULL;
}

/* Without control groups, only descent and the environment that OpenRC gave it say whose it is. */
static const char *unit_by_descent(const Scanner *scanner, const Resident *resident) {
	AUTO_FREE char *service = NULL;
	const char *unit = resident->parent ? resident->parent->unit : NULL;

	if (!unit && streq(scanner->finder->backend->name, "openrc"))
		proc_read_variable(resident_pid(resident), "RC_SVCNAME", &service);
	FOR_EACH (candidate, scanner->without_cgroup)
		if (streq(*candidate, unit ?: service))
			return *candidate;
	return NULL;
}

/* Without a login manager, a session stays in the unit of the server that admitted it. */
static bool is_typed(const Resident *resident) {
	for (; resident; resident = resident->parent)
		if (resident->calling == CALLING_PROMPT && resident->process.stat.terminal)
			return true;
	return false;
}

static const char *unit_of(const Scanner *scanner, const Resident *resident) {
	AUTO_FREE char *pid = xformat("%d", resident_pid(resident));
	const char *unit = hashmap_get(&scanner->by_main_pid, pid);

	if (unit || !scanner->finder->backend || is_typed(resident) || resident->calling == CALLING_INIT)
		return unit;
	return unit_by_cgroup(scanner, resident->cgroup) ?: unit_by_descent(scanner, resident);
}

static bool is_real_child(const Resident *child) {
	const Resident *launcher = child->parent;
	usec_t started_at = ticks_to_usec(child->process.stat.handle.start_ticks);
	usec_t launched_at = ticks_to_usec(launcher->process.stat.handle.start_ticks);

	if (!(resident_works(child) || child->calling == CALLING_LAUNCHER) ||
	    !streq(child->unit, launcher->unit))
		return false;
	return child->tree_listens || started_at - launched_at <= LAUNCH_TIME ||
	       clock_now() - started_at >= LASTING_AGE;
}

static bool outranks(const Resident *a, const Resident *b) {
	if (resident_works(a) != resident_works(b))
		return resident_works(a);
	return a->tree_listens != b->tree_listens ? a->tree_listens : resident_is_older(a, b);
}

static const Resident *follow_launcher(const Resident *resident);

/* The program that a launcher's child is or leads to, or NULL. */
static const Resident *launched_by(const Resident *child) {
	const Resident *head = is_real_child(child) ? follow_launcher(child) : NULL;

	return head && head->calling != CALLING_LAUNCHER ? head : NULL;
}

/* A script that starts nothing lasting is the program itself. */
static const Resident *follow_launcher(const Resident *resident) {
	const Resident *best = NULL;

	if (resident->calling != CALLING_LAUNCHER)
		return resident;
	FOR_EACH (child, resident->children) {
		const Resident *head = launched_by(*child);
		if (head && (!best || outranks(head, best)))
			best = head;
	}
	return best ?: resident;
}

static void find_head(Program *program) {
	const Resident *best = NULL;

	FOR_EACH (entry, program->members) {
		const Resident *member = *entry;
		bool is_main = resident_pid(member) == program->state->main_pid;
		bool is_topmost = !member->parent || !streq(member->parent->unit, member->unit);

		if (is_main ||
		    (is_topmost && (!best || outranks(follow_launcher(member), follow_launcher(best)))))
			best = member;
		if (is_main)
			break;
	}
	program->head = best ? follow_launcher(best) : NULL;
	program->launcher = best != program->head ? best : NULL;
}

static void fill_units(Scanner *scanner) {
	AUTO(hashmap_clear) Hashmap programs = {};

	FOR_EACH (program, scanner->scan)
		hashmap_set(&programs, program->unit, program);
	FOR_EACH (entry, scanner->residents) {
		Resident *resident = *entry;

		resident->unit = unit_of(scanner, resident);
		Program *program = resident->unit ? hashmap_get(&programs, resident->unit) : NULL;
		if (program)
			*ARENA_PUSH(scanner->arena, program->members) = resident;
	}
	FOR_EACH (program, scanner->scan)
		find_head(program);
}

static bool listens_on_its_own(const Resident *child) {
	FOR_EACH (listener, child->listeners)
		if (!listeners_contain(&child->parent->listeners, *listener))
			return true;
	return false;
}

static bool is_part_of_parent(const Resident *child) {
	const Resident *parent = child->parent;

	if (child->unit || child->calling == CALLING_PROMPT || child->calling == CALLING_SERMO ||
	    !streq(child->cgroup, parent->cgroup) ||
	    child->process.stat.terminal != parent->process.stat.terminal)
		return false;
	if (child->calling == CALLING_LAUNCHER)
		return !child->tree_listens && resident_pid(parent) != 1;
	/* One interpreter may start another that has nothing in common with it. */
	if (child->calling == CALLING_PROGRAM && child->exe && streq(child->exe, parent->exe))
		return true;
	return !listens_on_its_own(child) && (resident_pid(parent) != 1 || streq(child->exe, parent->exe));
}

static void add_loose(Scanner *scanner, Resident *resident, const Resident *launcher);

static void gather_members(Scanner *scanner, Resident *resident, Residents *members) {
	*ARENA_PUSH(scanner->arena, *members) = resident;
	FOR_EACH (child, resident->children)
		if (is_part_of_parent(*child))
			gather_members(scanner, *child, members);
		else
			add_loose(scanner, *child, NULL);
}

static Origin origin_of(const Resident *resident) {
	if (resident->is_in_container)
		return ORIGIN_CONTAINER;
	return resident->process.stat.terminal || after_prefix(resident->cgroup, USER_SLICE) ? ORIGIN_LOGIN
											     : ORIGIN_LOOSE;
}

static void add_loose(Scanner *scanner, Resident *resident, const Resident *launcher) {
	bool is_bystander = resident->calling == CALLING_PROMPT || resident->calling == CALLING_INIT ||
			    resident->calling == CALLING_SERMO ||
			    (resident->calling == CALLING_LAUNCHER && resident->is_our_ancestor);

	if (resident->unit)
		return;
	if (is_bystander) {
		FOR_EACH (child, resident->children)
			add_loose(scanner, *child, NULL);
	} else if (follow_launcher(resident) != resident) {
		FOR_EACH (child, resident->children)
			if ((*child)->calling == CALLING_PROMPT || launched_by(*child))
				add_loose(scanner, *child, launcher ?: resident);
	} else {
		Program program = { origin_of(resident), .head = resident, .launcher = launcher };
		gather_members(scanner, resident, &program.members);
		*ARENA_PUSH(scanner->arena, scanner->scan) = program;
	}
}

static int compare_listeners(const void *a, const void *b) {
	const Listener *one = *(const Listener *const *)a;
	const Listener *other = *(const Listener *const *)b;

	return (int)one->socket.port - (int)other->socket.port ?: (int)one->transport - (int)other->transport;
}

static void describe(Arena *arena, Program *program) {
	AUTO_FREE char *user = user_name(program->head->process.uid);
	AUTO_FREE char *cwd = NULL;
	Listeners *listeners = &program->listeners;

	proc_read_link(resident_pid(program->head), "cwd", &cwd);
	program->cwd = arena_strdup(arena, cwd);
	program->user =
		user ? arena_strdup(arena, user) : arena_format(arena, "%u", program->head->process.uid);
	FOR_EACH (member, program->members)
		FOR_EACH (listener, (*member)->listeners)
			if (!listeners_contain(listeners, *listener))
				*ARENA_PUSH(arena, *listeners) = *listener;
	if (listeners->count > 1)
		qsort(listeners->items, listeners->count, sizeof(Listener *), compare_listeners);
}

static bool is_sermo(const Program *program) {
	bool is_its_unit =
		program->unit && (streq(program->unit, "sermod") || streq(program->unit, "sermod.service") ||
				  systemd_unit_is_generated(program->unit));

	return is_its_unit || (program->head && program->head->calling == CALLING_SERMO);
}

static int compare_programs(const void *a, const void *b) {
	const Program *one = a;
	const Program *other = b;

	if (one->origin != other->origin)
		return (int)one->origin - (int)other->origin;
	return one->unit ? strcmp(one->unit, other->unit)
			 : resident_pid(one->head) - resident_pid(other->head);
}

int scan_host(Arena *arena, UnitFinder *finder, const Strings *others, Scan *ret, Error *error) {
	AUTO(scanner_clear) Scanner scanner = { arena, finder };

	add_units(&scanner, others);
	int r = residents_read(arena, &scanner.residents, error);
	if (r < 0)
		return r;
	fill_units(&scanner);
	FOR_EACH (resident, scanner.residents)
		if (!(*resident)->parent || (*resident)->parent->unit)
			add_loose(&scanner, *resident, NULL);

	Scan scan = { .unit_error = scanner.scan.unit_error };
	FOR_EACH (program, scanner.scan) {
		if (program->head)
			describe(arena, program);
		if (!is_sermo(program))
			*ARENA_PUSH(arena, scan) = *program;
	}
	if (scan.count > 1)
		qsort(scan.items, scan.count, sizeof(Program), compare_programs);
	*ret = scan;
	return 0;
}
