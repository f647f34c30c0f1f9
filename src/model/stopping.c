/* `stop_policy` and `reap`: what may be killed, and what may be deleted. */

#include "base/io.h"
#include "base/text.h"
#include "model/build.h"

/* A mistake in a pattern, or a link planted in a tree, can then cost no lasting data. */
static const char *const scratch_roots[] = { "/run",     "/tmp",       "/var/tmp",
					     "/dev/shm", "/var/cache", "/var/spool" };

DECLARE_FIELD_TYPE(force_kill, ForceKill);
DECLARE_FIELD_TYPE(sweep_paths, SweepPaths);

static void parse_force_kill(Parser *parser, const Node *node, const Field *field, void *target) {
	int truth = node_boolean(node);

	if (truth >= 0)
		*(ForceKill *)target = truth ? FORCE_KILL_ALWAYS : FORCE_KILL_NEVER;
	else if (streq(node->text, "auto"))
		*(ForceKill *)target = FORCE_KILL_AUTO;
	else
		parser_error(parser, node, "expected true, false or auto");
}

static bool lies_in_scratch_space(const char *path) {
	for (size_t i = 0; i < COUNT(scratch_roots); i++)
		if (path_is_within(path, scratch_roots[i]) && !streq(path, scratch_roots[i]))
			return true;
	return false;
}

/* Returns the path as it will be deleted. */
static const char *judge_deletion(Parser *parser, const Node *node, const char *written, bool recursive) {
	AUTO_FREE char *path = path_normalize(written);
	bool is_glob = strpbrk(written, "*?[");

	if (!path || streq(path, "/"))
		parser_error(parser, node, "a path to delete cannot be / or contain '..'");
	else if (recursive && is_glob)
		parser_error(parser, node, "a recursive path cannot be a glob");
	else if ((recursive || is_glob) && !lies_in_scratch_space(path))
		parser_error(parser, node,
			     "a glob or a tree is deleted only beneath /run, /tmp, /var/tmp, /dev/shm, "
			     "/var/cache or /var/spool");
	return arena_strdup(parser->arena, path ?: written);
}

static void parse_sweep_path(Parser *parser, const Node *node, SweepPaths *paths) {
	static const Field fields[] = {
		{ FIELD(SweepPath, path, path), .required = true,
		  .doc = "A file, an empty directory or a glob." },
		{ FIELD(SweepPath, recursive, boolean), .doc = "Delete the whole tree." },
		{},
	};
	SweepPath entry = {};

	if (node->kind == NODE_MAP)
		fields_parse(parser, node, fields, &entry);
	else
		field_type_path.parse(parser, node, fields, &entry.path);
	if (!entry.path)
		return;
	entry.path = judge_deletion(parser, node, entry.path, entry.recursive);
	*ARENA_PUSH(parser->arena, *paths) = entry;
}

static void parse_sweep_paths(Parser *parser, const Node *node, const Field *field, void *target) {
	if (node->kind != NODE_LIST) {
		parse_sweep_path(parser, node, target);
		return;
	}
	NODE_FOR_EACH (item, node)
		parse_sweep_path(parser, item, target);
}

const FieldType field_type_force_kill = { "true, false or auto", parse_force_kill };
const FieldType field_type_sweep_paths = { "list of paths", parse_sweep_paths };

const Field stop_policy_fields[] = {
	{ FIELD(StopPolicy, graceful_timeout, duration), .fallback = "30s",
	  .doc = "How long processes may outlive the init system's stop." },
	{ FIELD(StopPolicy, term_timeout, duration), .fallback = "15s",
	  .doc = "How long to wait after SIGTERM." },
	{ FIELD(StopPolicy, kill_timeout, duration), .fallback = "5s",
	  .doc = "How long to wait after SIGKILL." },
	{ FIELD(StopPolicy, force_kill, force_kill), .doc = "Whether Sermo may signal what a stop leaves." },
	{ FIELD_NESTED(StopPolicy, kill_only_if, kill_selector_fields),
	  .doc = "Which processes that covers." },
	{ FIELD(StopPolicy, pidfile_absent, boolean), .doc = "Warn of a pidfile that outlives a stop." },
	{ FIELD(StopPolicy, files_absent, strings), .doc = "Warn of these too; globs are allowed." },
	{ FIELD(StopPolicy, clean_after_stop, boolean), .doc = "Delete those leftovers, and clean_on_stop." },
	{ FIELD(StopPolicy, clean_on_stop, sweep_paths), .doc = "What else clean_after_stop deletes." },
	{},
};

const Field reap_fields[] = {
	{ FIELD_NAMED_NESTED("kill_only_if", KillAuthority, only_if, kill_selector_fields), .required = true,
	  .doc = "The strays that a reap may signal." },
	{},
};

void build_stop_policy(Build *build, const Node *node) {
	StopPolicy *policy = &build->spec->stop_policy;
	bool has_selector = node_get(node, "kill_only_if");

	if (policy->force_kill == FORCE_KILL_ALWAYS && !has_selector)
		parser_error(
			build->parser, node_get(node, "force_kill"),
			"true needs kill_only_if, with 'users' and 'exe_any': a name never justifies a kill");
	if (policy->force_kill != FORCE_KILL_NEVER)
		policy->authority =
			(KillAuthority){ .only_if = policy->kill_only_if,
					 .strict_selectors =
						 !has_selector && policy->force_kill == FORCE_KILL_AUTO };

	FOR_EACH (path, policy->files_absent) {
		if (**path != '/')
			parser_error(build->parser, node_get(node, "files_absent"),
				     "expected absolute paths");
		else if (policy->clean_after_stop)
			*path = (char *)judge_deletion(build->parser, node_get(node, "files_absent"), *path,
						       false);
	}
}
