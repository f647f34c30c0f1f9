#include "setup/candidates.h"

#include "base/text.h"
#include "init/init.h"
#include "setup/literal.h"
#include "setup/obstacles.h"

static Candidate *find_by_unit(const Candidates *candidates, const char *unit) {
	FOR_EACH (candidate, *candidates)
		if (streq(candidate->program.unit, unit))
			return candidate;
	return NULL;
}

/* Debian's OpenRC may run an LSB script without taking note, so only the profile tells whose process this is.
 */
static void find_unmarked_unit(Arena *arena, UnitFinder *finder, Profiles *profiles, const Candidates *all,
			       Candidate *loose) {
	const char *unit = loose->fitting.trial.unit;
	Candidate *twin = unit ? find_by_unit(all, unit) : NULL;
	const Node *pidfile = node_get(loose->fitting.trial.tree, "pidfile");

	if (!unit || (twin && twin->program.head) ||
	    (pidfile && !pidfiles_name(pidfile, &loose->program.members)))
		return;
	const UnitState *state = twin ? twin->program.state : scan_inspect(arena, finder, unit);
	if (!state)
		return;

	loose->program.origin = ORIGIN_UNIT;
	loose->program.unit = unit;
	loose->program.state = state;
	loose->fitting = fitting_find(arena, profiles, &loose->program);
	if (twin)
		*twin = (Candidate){};
}

static bool supervises(const Existing *existing, const Candidates *all, const Configured *service,
		       const Program *program) {
	if (program->unit)
		return streq(service->unit, program->unit) ||
		       strings_contains(&service->companions, program->unit);

	/* The selectors of a service whose unit runs may well fit a stranger too. */
	if (!service->unit || program->origin != ORIGIN_LOOSE || find_by_unit(all, service->unit))
		return false;
	const Residents head = { (Resident **)&program->head, 1 };
	return pidfiles_name(node_get(service->tree, "pidfile"), &head) ||
	       selectors_recognise(existing->arena, service->tree, &head) == RECOGNITION_YES;
}

static void judge(const Existing *existing, const Candidates *all, Candidate *candidate) {
	FOR_EACH (service, existing->configured)
		if (!candidate->service && supervises(existing, all, service, &candidate->program))
			candidate->service = service->name;
	candidate->obstacle = obstacle_to(&candidate->program, candidate->fitting.profile, existing->backend);
}

int candidates_find(const Existing *existing, UnitFinder *finder, Candidates *ret, Error *error) {
	Arena *arena = existing->arena;
	Profiles *profiles = profiles_load(existing, finder);
	const Strings others = profiles_other_units(profiles);
	Candidates all = {};
	Scan scan;

	int r = scan_host(arena, finder, &others, &scan, error);
	if (r < 0)
		return r;
	FOR_EACH (program, scan) {
		Candidate *candidate = ARENA_PUSH(arena, all);

		candidate->program = *program;
		/* A container's paths are its own. */
		if (program->origin != ORIGIN_CONTAINER &&
		    !(program->state && unit_is_umbrella(program->state)))
			candidate->fitting = fitting_find(arena, profiles, program);
		if (program->origin == ORIGIN_LOOSE && streq(init_name(existing->backend), "openrc"))
			find_unmarked_unit(arena, finder, profiles, &all, candidate);
	}

	*ret = (Candidates){ .unit_error = scan.unit_error };
	FOR_EACH (candidate, all) {
		if (!candidate->program.unit && !candidate->program.head)
			continue;
		judge(existing, &all, candidate);
		*ARENA_PUSH(arena, *ret) = *candidate;
	}
	return 0;
}

bool unit_is_known(const Existing *existing, UnitFinder *finder, const char *name) {
	Parser parser = existing->parser;

	return unit_choose(finder, &parser, &(Node){ .kind = NODE_SCALAR, .text = name }).is_known;
}

/* Of what runs on an interpreter, the directory says more than the executable. */
static const char *name_of_loose(const Program *program) {
	const Resident *head = program->head;
	const char *executable = head->exe ? strrchr(head->exe, '/') : NULL;
	const char *directory = program->cwd ? strrchr(program->cwd, '/') : NULL;

	if (head->calling == CALLING_PROGRAM && executable)
		return executable;
	return directory && directory[1] ? directory : executable ?: head->name;
}

const char *candidate_name(const Existing *existing, UnitFinder *finder, const Candidate *candidate) {
	Arena *arena = existing->arena;
	const Program *program = &candidate->program;
	const Fitting *fitting = &candidate->fitting;
	const char *name = fitting->profile;

	if (name && fitting->lead.variable.name)
		name = arena_format(arena, "%s-%s", name, fitting->lead.variable.value);
	else if (program->unit && !streq(program->unit, fitting->trial.unit))
		name = unit_stem(arena, program->unit);
	name = literal_name(arena, name ?: name_of_loose(program));
	if (!*name)
		name = "program";

	/* Its name would mean that unit, or be the one that the profile's unit is to get. */
	if (!program->unit && existing->backend &&
	    (fitting->profile || unit_is_known(existing, finder, name)))
		return arena_format(arena, "%s-standalone", name);
	return name;
}
