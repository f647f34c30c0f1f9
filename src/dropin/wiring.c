#include "dropin/wiring.h"

#include "base/text.h"
#include "dropin/cycles.h"
#include "dropin/render.h"
#include "dropin/unit-file.h"
#include "systemd/api.h"

#define WAIT_TIMEOUT_DEFAULT (5 * MINUTE)
/* Leaves room for what the generator puts around a name. */
#define UNIT_LENGTH_MAX 200

typedef struct Section {
	Strings wait_for;
	usec_t wait_timeout;
	Strings fenced_by;
	bool gate;
	bool no_sigkill;
} Section;

const Field wiring_fields[] = {
	{ FIELD(Section, wait_for, strings), .doc = "Services that must be healthy before the unit starts." },
	{ FIELD(Section, wait_timeout, duration),
	  .doc = "How long the start waits for them; by default 5m." },
	{ FIELD(Section, fenced_by, strings),
	  .doc = "Units that hold a lock on the service while they run." },
	{ FIELD(Section, gate, boolean), .doc = "Nobody can start the unit while a lock is held." },
	{ FIELD(Section, no_sigkill, boolean), .doc = "systemd never sends the unit SIGKILL." },
	{},
};

void wiring_check_form(Parser *parser, const Node *section) {
	fields_parse(parser, section, wiring_fields, &(Section){});
}

static const char *unit_problem(const char *written, const char *unit) {
	if (strstr(written, "${"))
		return "the generator substitutes no variables";
	if (!unit)
		return "it cannot be the name of a unit";
	if (strlen(unit) > UNIT_LENGTH_MAX)
		return "it is longer than 200 bytes";
	if (!ends_with(unit, ".service"))
		return "it is not a .service unit";
	/* systemd applies a-.service.d to every unit whose name begins with "a-". */
	if (ends_with(unit, "-.service") && !strchr(unit, '@'))
		return "a name that ends in '-' stands for many units";
	if (streq(unit, "sermod.service") || systemd_unit_is_generated(unit))
		return "it is one of Sermo's own units";
	return NULL;
}

/* NULL after reporting, at `at`, why it cannot be used. */
static const char *usable_unit(Parser *parser, const Node *at, const char *written) {
	AUTO_FREE char *unit = systemd_unit_name(written);
	const char *problem = unit_problem(written, unit);

	if (problem)
		parser_error(parser, at, "'%s' cannot be used here: %s", written, problem);
	return problem ? NULL : arena_strdup(parser->arena, unit);
}

/* The one name that the file itself gives, or NULL. */
static const char *written_unit(const Document *document) {
	const Node *service = node_get(document->tree, "service");

	if (!service)
		return node_get(document->tree, "uses") || node_get(document->tree, "clone") ? NULL
											     : document->name;
	if (service->kind == NODE_MAP)
		service = node_get(service, "systemd");
	if (node_is(service, NODE_LIST) && service->count == 1)
		service = service->first;
	return node_is(service, NODE_SCALAR) ? service->text : NULL;
}

static const char *unit_of(Parser *parser, const Node *at, const Document *document) {
	const char *written = written_unit(document);

	if (!written)
		parser_error(
			parser, at,
			"the generator reads no profile and chooses among no candidates, so %s must name "
			"one unit with 'service: UNIT'",
			document->tree->at.file);
	return written ? usable_unit(parser, at, written) : NULL;
}

static void add_awaited(Parser *parser, const Node *at, const Document *document, Wiring *wiring) {
	if (node_get(document->tree, "control")) {
		parser_error(parser, at, "%s has 'control', and so no unit to wait for", document->name);
		return;
	}
	const char *unit = unit_of(parser, at, document);
	if (!unit)
		return;
	if (streq(unit, wiring->unit))
		parser_error(parser, at, "%s would wait for itself", unit);
	else if (!render_can_await(document->name))
		parser_error(parser, at, "the name '%s' is too long to be part of a unit's name",
			     document->name);
	else
		*ARENA_PUSH(parser->arena, wiring->wait_for) =
			(Awaited){ arena_strdup(parser->arena, document->name), unit };
}

static void read_wait_for(Parser *parser, const Node *at, const Strings *names, const Documents *services,
			  Wiring *wiring) {
	const char *why_early = names->count > 0 ? unit_why_early(wiring->unit) : NULL;

	if (why_early) {
		parser_error(parser, at, "%s cannot wait, because %s", wiring->unit, why_early);
		return;
	}
	FOR_EACH (name, *names) {
		const Document *document = documents_find(services, *name);
		if (document)
			add_awaited(parser, at, document, wiring);
		else
			documents_report_unknown(services, parser, at, "service", *name);
	}
}

static void read_fenced_by(Parser *parser, const Node *at, const Strings *names, Wiring *wiring) {
	FOR_EACH (name, *names) {
		const char *unit = usable_unit(parser, at, *name);
		if (!unit || strings_contains(&wiring->fenced_by, unit))
			continue;
		if (streq(unit, wiring->unit))
			parser_error(parser, at, "%s is the service's own unit", unit);
		else if (name_problem(unit))
			parser_error(parser, at, "the lock would be called '%s', but %s", unit,
				     name_problem(unit));
		else
			strings_add_in(parser->arena, &wiring->fenced_by, unit);
	}
}

static void judge_gate(Parser *parser, const Node *at, Wiring *wiring) {
	const char *why_enclosed = wiring->gate ? unit_why_enclosed(wiring->unit) : NULL;

	if (!why_enclosed)
		return;
	parser_error(parser, at, "%s could not read the locks, because %s", wiring->unit, why_enclosed);
	wiring->gate = false;
}

/* Returns whether it asks for anything. */
static bool read_wiring(Parser *parser, const Document *document, const Documents *services, Wiring *wiring) {
	const Node *node = node_get(document->tree, "systemd");
	Section section = { .wait_timeout = WAIT_TIMEOUT_DEFAULT };

	fields_parse(parser, node, wiring_fields, &section);
	if (section.wait_for.count == 0 && node_get(node, "wait_timeout") && !node_get(node, "wait_for"))
		parser_error(parser, node_get(node, "wait_timeout"), "needs wait_for beside it");
	if (section.wait_for.count == 0 && section.fenced_by.count == 0 && !section.gate &&
	    !section.no_sigkill)
		return false;

	*wiring = (Wiring){
		.service = arena_strdup(parser->arena, document->name),
		.unit = unit_of(parser, node, document),
		.wait_timeout = section.wait_timeout,
		.gate = section.gate,
		.no_sigkill = section.no_sigkill,
	};
	if (!wiring->unit)
		return false;
	judge_gate(parser, node_get(node, "gate"), wiring);
	read_wait_for(parser, node_get(node, "wait_for"), &section.wait_for, services, wiring);
	read_fenced_by(parser, node_get(node, "fenced_by"), &section.fenced_by, wiring);
	return true;
}

Wirings wirings_read(Arena *arena, Issues *issues, const Documents *services) {
	Wirings wirings = {};

	FOR_EACH (document, *services) {
		Parser parser = { .arena = arena, .issues = issues, .scope = document->name };
		Wiring wiring = {};
		if (read_wiring(&parser, document, services, &wiring))
			*ARENA_PUSH(arena, wirings) = wiring;
	}
	wirings_break_cycles(&wirings, services, issues);
	return wirings;
}

static int compare_name(const void *name, const void *wiring) {
	return strcmp(name, ((const Wiring *)wiring)->service);
}

Wiring *wirings_find(const Wirings *wirings, const char *service) {
	if (wirings->count == 0)
		return NULL;
	return bsearch(service, wirings->items, wirings->count, sizeof(Wiring), compare_name);
}
