/* A service's checks, and which of them require which. */

#include "base/io.h"
#include "base/text.h"
#include "model/build.h"

#define CHECKS_MAX 1000

typedef enum Visit {
	VISIT_NOT_YET,
	VISIT_UNDER_WAY,
	VISIT_DONE,
} Visit;

ssize_t build_find_check(const Build *build, const char *name, CheckSection section) {
	FOR_EACH (entry, build->spec->checks)
		if (entry->section == section && streq(entry->check.name, name))
			return entry - build->spec->checks.items;
	return -1;
}

static void refuse_idle_keys(Build *build, const Node *node, CheckSection section) {
	static const char *const idle[][7] = {
		[SECTION_PREFLIGHT] = { "verify", "severity", "reports", "bands" },
		[SECTION_INLINE] = { "verify", "severity", "optional", "requires", "skip_when_changed",
				     "bands" },
	};

	for (const char *const *key = idle[section]; *key; key++)
		build_refuse(build, node, *key, "this key has an effect only under 'checks'");
}

/* A lock file that is still there may well be stale or expired. */
static void refuse_lock_path(Build *build, const Node *path) {
	AUTO_FREE char *locks = xformat("%s/locks", build->settings->paths.runtime);
	AUTO_FREE char *normal = node_is(path, NODE_SCALAR) ? path_normalize(path->text) : NULL;

	if (normal && path_is_within(normal, locks))
		parser_error(build->parser, path,
			     "Sermo's own locks need no check: an active one blocks every operation");
}

void build_refuse_lock_directory(Build *build, const Node *node, const Check *check) {
	const char *type = check->type ? check->type->name : NULL;

	if (!streq(type, "file_exists") && !streq(type, "lockfile"))
		return;
	refuse_lock_path(build, node_get(node, "path"));
	NODE_FOR_EACH (candidate, node_get(node, "path"))
		refuse_lock_path(build, candidate);
}

size_t build_check(Build *build, const Node *node, const char *name, CheckSection section) {
	ServiceCheck *entry = ARENA_PUSH(build->parser->arena, build->spec->checks);

	*ARENA_PUSH(build->scratch, build->check_nodes) = node;
	if (build->spec->checks.count == CHECKS_MAX + 1)
		parser_error(build->parser, node, "a service has at most %d checks", CHECKS_MAX);
	if (section != SECTION_INLINE && parser_check_name(build->parser, node, name) && strchr(name, ':'))
		parser_error(build->parser, node, "a check's name cannot contain ':'");

	entry->section = section;
	check_parse(build->parser, node, name, &entry->check);
	entry->check.timeout = entry->check.timeout ?: build->settings->engine.default_timeout;
	if (entry->check.type && entry->check.type->internal && section != SECTION_INLINE)
		parser_error(build->parser, node_get(node, "type"),
			     "this is a condition for a rule, not a type of check");
	refuse_idle_keys(build, node, section);
	build_refuse(build, node, "sla", "a service records the availability of all its checks");
	build_refuse_lock_directory(build, node, &entry->check);
	return build->spec->checks.count - 1;
}

static bool same_probe(const Check *a, const Check *b) {
	return a->definition && a->definition_size == b->definition_size &&
	       memcmp(a->definition, b->definition, a->definition_size) == 0;
}

size_t build_inline_check(Build *build, const Node *node) {
	ServiceChecks *checks = &build->spec->checks;
	size_t position = build_check(build, node, node_get_text(node, "type"), SECTION_INLINE);

	for (size_t earlier = 0; earlier < position; earlier++) {
		if (same_probe(&checks->items[earlier].check, &checks->items[position].check)) {
			checks->count--;
			build->check_nodes.count--;
			return earlier;
		}
	}
	return position;
}

void build_section(Build *build, const Node *section, CheckSection kind) {
	if (!parser_expect_entries(build->parser, section))
		return;
	NODE_FOR_EACH (member, section)
		build_check(build, member, member->key, kind);
}

static void link_requirements(Build *build, size_t position) {
	ServiceCheck *entry = &build->spec->checks.items[position];

	FOR_EACH (name, entry->check.requires) {
		ssize_t required = build_find_check(build, *name, entry->section);
		if (required >= 0) {
			*ARENA_PUSH(build->parser->arena, entry->requires) = required;
			continue;
		}

		AUTO(strings_clear) Strings known = {};
		FOR_EACH (other, build->spec->checks)
			if (other != entry && other->section == entry->section)
				strings_add(&known, other->check.name);
		parser_unknown(build->parser, node_get(build->check_nodes.items[position], "requires"),
			       "check", *name, &known);
	}
}

static void add_change_gate(Build *build, size_t position, const Node *path) {
	/* This may move the list. */
	size_t probe = build_change_probe(build, path, false);
	ServiceCheck *checks = build->spec->checks.items;

	checks[probe].outlasts_reload = true;
	*ARENA_PUSH(build->parser->arena, checks[position].skipped_by) = probe;
}

static void link_change_gates(Build *build, size_t position) {
	const Node *paths = node_get(build->check_nodes.items[position], "skip_when_changed");

	if (node_is(paths, NODE_SCALAR))
		add_change_gate(build, position, paths);
	NODE_FOR_EACH (path, paths)
		add_change_gate(build, position, path);
}

static void find_cycles(Build *build, size_t position, Visit *visits) {
	const ServiceCheck *entry = &build->spec->checks.items[position];

	visits[position] = VISIT_UNDER_WAY;
	FOR_EACH (required, entry->requires) {
		if (visits[*required] == VISIT_UNDER_WAY)
			parser_error(build->parser, node_get(build->check_nodes.items[position], "requires"),
				     "a cycle: '%s' in turn requires '%s'",
				     build->spec->checks.items[*required].check.name, entry->check.name);
		else if (visits[*required] == VISIT_NOT_YET)
			find_cycles(build, *required, visits);
	}
	visits[position] = VISIT_DONE;
}

void build_link_requirements(Build *build) {
	size_t count = build->spec->checks.count;
	Visit *visits = arena_alloc(build->scratch, count, sizeof(Visit));

	if (count > CHECKS_MAX)
		return;
	/* Preflight checks all run, whatever they require. */
	for (size_t i = 0; i < count; i++)
		if (build->spec->checks.items[i].section == SECTION_CHECKS)
			link_requirements(build, i);
	for (size_t i = 0; i < count; i++)
		if (visits[i] == VISIT_NOT_YET)
			find_cycles(build, i, visits);
	for (size_t i = 0; i < count; i++)
		if (build->spec->checks.items[i].section == SECTION_CHECKS)
			link_change_gates(build, i);
}
