#pragma once

/* Which of the init system's units a service means. This asks the init system, and so blocks. */

#include "backend/backend.h"
#include "config/template.h"

typedef struct UnitFinder {
	const BackendType *backend; /* NULL for none */
	Inspector *inspector;       /* opened at the first question */
	bool unreachable;
	bool has_listed;
	bool knows_active;
	Strings active;
} UnitFinder;

void unit_finder_clear(UnitFinder *finder);
DEFINE_AUTO_CLEAR(UnitFinder, unit_finder_clear)

/* Sorted; none if the init system does not answer. */
const Strings *units_active(UnitFinder *finder);
/* It needs a backend. Without an answer it leaves `state` alone, and the finder is `unreachable`. */
void units_inspect(UnitFinder *finder, const char *unit, UnitState *state);
/* The one that the unit's definition names, or NULL. */
char *units_find_pidfile(UnitFinder *finder, const char *unit);

/* It asks for the active units at most once. The finder must outlive the catalog. */
TemplateHost units_template_host(UnitFinder *finder);

/* Both live in the parser's arena, and are NULL if the service names no unit for this backend. */
typedef struct UnitChoice {
	const char *written;
	const char *unit; /* the init system's own name, never an alias */
	bool is_known;    /* the init system has it */
} UnitChoice;

/* `service` is the key of that name: a unit, or candidates for each init system. */
UnitChoice unit_choose(UnitFinder *finder, Parser *parser, const Node *service);
/* The same form, where every name is meant: `also_service`. */
Strings units_list(UnitFinder *finder, Parser *parser, const Node *node);
