#include "dropin/cycles.h"

#include "base/buffer.h"

/* A service on the path that is being walked, and which of those that it waits for comes next. */
typedef struct Visit {
	Wiring *wiring;
	size_t next;
} Visit;

typedef enum Mark {
	MARK_UNSEEN,
	MARK_ON_PATH,
	MARK_DONE,
} Mark;

typedef struct Walk {
	Wirings *wirings;
	const Documents *services;
	Issues *issues;
	Mark *marks; /* by position in `wirings` */
	Visit *path;
	size_t depth;
} Walk;

static Mark *mark_of(const Walk *walk, const Wiring *wiring) {
	return &walk->marks[wiring - walk->wirings->items];
}

static void break_cycle(Walk *walk, const Wiring *first) {
	const Node *tree = documents_find(walk->services, first->service)->tree;
	Parser parser = { .issues = walk->issues, .scope = first->service };
	AUTO(buffer_clear) Buffer names = {};

	for (size_t i = 0; i < walk->depth; i++) {
		Wiring *member = walk->path[i].wiring;
		if (member != first && names.size == 0)
			continue;
		buffer_printf(&names, "%s -> ", member->service);
		member->wait_for.count = 0;
	}
	parser_error(&parser, node_get(node_get(tree, "systemd"), "wait_for"),
		     "these wait for each other in a cycle, so none could start: %s%s", names.data,
		     first->service);
}

static void enter(Walk *walk, Wiring *wiring) {
	*mark_of(walk, wiring) = MARK_ON_PATH;
	walk->path[walk->depth++] = (Visit){ wiring };
}

static void take_step(Walk *walk) {
	Visit *visit = &walk->path[walk->depth - 1];

	if (visit->next >= visit->wiring->wait_for.count) {
		*mark_of(walk, visit->wiring) = MARK_DONE;
		walk->depth--;
		return;
	}
	Wiring *awaited = wirings_find(walk->wirings, visit->wiring->wait_for.items[visit->next++].service);
	if (awaited && *mark_of(walk, awaited) == MARK_ON_PATH)
		break_cycle(walk, awaited);
	else if (awaited && *mark_of(walk, awaited) == MARK_UNSEEN)
		enter(walk, awaited);
}

void wirings_break_cycles(Wirings *wirings, const Documents *services, Issues *issues) {
	AUTO_FREE Mark *marks = xcalloc(wirings->count, sizeof *marks);
	AUTO_FREE Visit *path = xcalloc(wirings->count, sizeof *path);
	Walk walk = { wirings, services, issues, marks, path };

	FOR_EACH (wiring, *wirings) {
		if (*mark_of(&walk, wiring) == MARK_UNSEEN)
			enter(&walk, wiring);
		while (walk.depth > 0)
			take_step(&walk);
	}
}
