#include "model/units.h"

#include "base/text.h"

typedef struct Candidates {
	Strings systemd;
	Strings openrc;
} Candidates;

static const Field candidate_fields[] = {
	{ FIELD(Candidates, systemd, strings), .doc = "Names under systemd." },
	{ FIELD(Candidates, openrc, strings), .doc = "Names under OpenRC." },
	{},
};

/* A better candidate has a higher rank. */
typedef enum Rank {
	RANK_INVALID,
	RANK_UNKNOWN,
	RANK_KNOWN,
	RANK_RUNNING,
} Rank;

void unit_finder_clear(UnitFinder *finder) {
	if (finder->inspector)
		finder->backend->inspector_close(MOVE(finder->inspector));
}

static void inspect(UnitFinder *finder, const char *unit, UnitState *state) {
	/* Twice, since a re-execution of the init system drops the connection. */
	for (int attempt = 0; attempt < 2 && !finder->unreachable; attempt++) {
		if (!finder->inspector && finder->backend->inspector_open(&finder->inspector, NULL) < 0)
			continue;
		if (finder->backend->inspect(finder->inspector, unit, state, NULL) >= 0)
			return;
		unit_finder_clear(finder);
	}
	finder->unreachable = true;
}

static Rank rank_of(const char *unit, const UnitState *state) {
	if (state->status == UNIT_ACTIVE && state->main_pid > 0)
		return RANK_RUNNING;
	/* Any instance of a template loads, whether or not anyone meant it to exist. */
	if (strchr(unit, '@') && state->status == UNIT_INACTIVE && !state->enabled)
		return RANK_UNKNOWN;
	return state->loaded ? RANK_KNOWN : RANK_UNKNOWN;
}

static Rank consider(UnitFinder *finder, Parser *parser, const Node *service, const char *written,
		     UnitChoice *ret) {
	AUTO(unit_state_clear) UnitState state = {};
	AUTO_FREE char *unit = finder->backend->unit_name(written);

	if (!unit) {
		parser_error(parser, service, "'%s' cannot be the name of a %s unit%s", written,
			     finder->backend->name,
			     service->key ? "" : "; name the unit with the key 'service'");
		return RANK_INVALID;
	}
	inspect(finder, unit, &state);
	*ret = (UnitChoice){ written, arena_strdup(parser->arena, state.id ?: unit) };
	return rank_of(unit, &state);
}

static UnitChoice choose_among(UnitFinder *finder, Parser *parser, const Node *service,
			       const Strings *names) {
	UnitChoice best = {};
	Rank best_rank = RANK_INVALID;

	FOR_EACH (name, *names) {
		UnitChoice choice = {};
		Rank rank = consider(finder, parser, service, *name, &choice);
		if (rank > best_rank) {
			best = choice;
			best_rank = rank;
		}
	}
	if (best_rank == RANK_UNKNOWN && service->kind != NODE_MAP && !finder->unreachable &&
	    !strchr(best.unit, '@'))
		parser_warning(parser, service, "%s has no unit %s", finder->backend->name, best.unit);
	else if (best_rank == RANK_UNKNOWN && service->kind == NODE_MAP)
		parser_warning(parser, service, "%s %s; using %s", finder->backend->name,
			       finder->unreachable ? "cannot be asked which of these units it has"
						   : "has none of these units",
			       best.unit);
	return best;
}

UnitChoice unit_choose(UnitFinder *finder, Parser *parser, const Node *service) {
	Candidates candidates = {};

	if (service->kind == NODE_MAP) {
		fields_parse(parser, service, candidate_fields, &candidates);
	} else {
		const char *name = NULL;
		field_type_string.parse(parser, service, &(Field){}, &name);
		if (name)
			strings_add_in(parser->arena, &candidates.systemd, name);
		candidates.openrc = candidates.systemd;
	}

	if (!finder->backend) {
		const Strings *names =
			candidates.systemd.count > 0 ? &candidates.systemd : &candidates.openrc;
		const char *first = names->count > 0 ? names->items[0] : parser->scope;
		return (UnitChoice){ first, arena_strdup(parser->arena, first) };
	}
	return choose_among(finder, parser, service,
			    streq(finder->backend->name, "openrc") ? &candidates.openrc
								   : &candidates.systemd);
}
