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

static void disconnect(UnitFinder *finder) {
	if (finder->inspector)
		finder->backend->inspector_close(MOVE(finder->inspector));
}

void unit_finder_clear(UnitFinder *finder) {
	disconnect(finder);
	strings_clear(&finder->active);
}

const Strings *units_active(UnitFinder *finder) {
	const BackendType *backend = finder->backend;

	if (finder->has_listed || finder->unreachable || !backend || !backend->list_active)
		return &finder->active;
	finder->has_listed = true;
	finder->knows_active =
		(finder->inspector || backend->inspector_open(&finder->inspector, NULL) >= 0) &&
		backend->list_active(finder->inspector, &finder->active, NULL) >= 0;
	if (!finder->knows_active)
		disconnect(finder);
	strings_sort(&finder->active);
	return &finder->active;
}

static const Strings *list_active(void *finder) {
	return units_active(finder);
}

TemplateHost units_template_host(UnitFinder *finder) {
	return (TemplateHost){ finder->backend ? finder->backend->name : "none", list_active, finder };
}

void units_inspect(UnitFinder *finder, const char *unit, UnitState *state) {
	/* Twice, since a re-execution of the init system drops the connection. */
	for (int attempt = 0; attempt < 2 && !finder->unreachable; attempt++) {
		if (!finder->inspector && finder->backend->inspector_open(&finder->inspector, NULL) < 0)
			continue;
		if (finder->backend->inspect(finder->inspector, unit, state, NULL) >= 0)
			return;
		disconnect(finder);
	}
	finder->unreachable = true;
}

char *units_find_pidfile(UnitFinder *finder, const char *unit) {
	if (!finder->inspector && finder->backend->inspector_open(&finder->inspector, NULL) < 0)
		return NULL;
	return finder->backend->find_pidfile(finder->inspector, unit);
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
	units_inspect(finder, unit, &state);
	*ret = (UnitChoice){ written, arena_strdup(parser->arena, state.id ?: unit) };
	return rank_of(unit, &state);
}

/* One listing settles that for every service, which costs systemd far less than a look at each. */
static bool is_listed(UnitFinder *finder, Parser *parser, const char *written, UnitChoice *ret) {
	AUTO_FREE char *unit = finder->backend->unit_name(written);

	if (!unit || !strings_contains(units_active(finder), unit))
		return false;
	*ret = (UnitChoice){ written, arena_strdup(parser->arena, unit), .is_known = true };
	return true;
}

static UnitChoice choose_among(UnitFinder *finder, Parser *parser, const Node *service,
			       const Strings *names) {
	UnitChoice best = {};
	Rank best_rank = RANK_INVALID;

	if (names->count == 1 && is_listed(finder, parser, names->items[0], &best))
		return best;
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
	best.is_known = best_rank >= RANK_KNOWN;
	return best;
}

/* The names for the backend in use. Without one, any will do. */
static Strings parse_names(const UnitFinder *finder, Parser *parser, const Node *service) {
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

	if (!finder->backend)
		return candidates.systemd.count > 0 ? candidates.systemd : candidates.openrc;
	return streq(finder->backend->name, "openrc") ? candidates.openrc : candidates.systemd;
}

UnitChoice unit_choose(UnitFinder *finder, Parser *parser, const Node *service) {
	const Strings names = parse_names(finder, parser, service);

	if (finder->backend)
		return choose_among(finder, parser, service, &names);

	const char *first = names.count > 0 ? names.items[0] : parser->scope;
	return (UnitChoice){ first, arena_strdup(parser->arena, first) };
}

Strings units_list(UnitFinder *finder, Parser *parser, const Node *node) {
	const Strings names = parse_names(finder, parser, node);
	Strings units = {};

	FOR_EACH (name, names) {
		UnitChoice choice = { .unit = *name };
		if (!finder->backend || consider(finder, parser, node, *name, &choice) != RANK_INVALID)
			strings_add_in(parser->arena, &units, choice.unit);
	}
	return units;
}
