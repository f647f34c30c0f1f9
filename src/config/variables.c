#include "config/variables.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "base/io.h"
#include "base/placeholders.h"
#include "base/text.h"
#include "base/user.h"
#include "config/lookup.h"

#define EXPANDED_SIZE_MAX ((size_t)1024 * 1024)
#define SUBSTITUTED_SIZE_MAX ((size_t)8 * 1024 * 1024)
#define CREDENTIAL_SIZE_MAX ((size_t)64 * 1024)
#define VARIABLES_MAX 1000

/* These are left in place, for a rule to fill in when it fires. */
static const char *const run_time_names[] = {
	"date",
	"event",
	"action",
	"rule.duration",
	"rule.window",
	"check.name",
	"check.type",
	"check.metric",
	"check.scope",
	"check.op",
	"check.threshold",
	"check.value",
	"change.path",
	"change.app",
	"change.library",
	"change.level",
	"change.old_version",
	"change.new_version",
	"restart.service",
	"restart.unit",
	"restart.process",
	"restart.pid",
	"restart.uptime",
	"restart.uptime_seconds",
	"restart.started_at",
	"restart.threshold",
	NULL,
};

const char *const bin_directories[] = { "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin" };

typedef struct Substitution {
	const Variables *variables;
	Parser *parser;
	const Node *node;
	const char *bindir; /* inside a definition, where variables do not nest; else NULL */
	bool quotes_for_regex;
	bool hidden;
	bool unread;
	bool failed;
} Substitution;

static Variable *find(const Variables *variables, const char *name) {
	FOR_EACH (variable, *variables)
		if (streq(variable->name, name))
			return variable;
	return NULL;
}

static Variable *set(Variables *variables, const char *name, const char *value) {
	Variable *variable = find(variables, name) ?: ARENA_PUSH(variables->arena, *variables);

	*variable = (Variable){
		.name = arena_strdup(variables->arena, name),
		.value = arena_strdup(variables->arena, value),
	};
	return variable;
}

void variables_set(Variables *variables, const char *name, const char *value) {
	set(variables, name, value);
}

void variables_adopt(Variables *variables, const Variable *variable) {
	*set(variables, variable->name, "") = *variable;
}

void variables_set_default(Variables *variables, const char *name, const char *value, const Node *source) {
	if (find(variables, name))
		return;

	Variable *variable = set(variables, name, value);
	variable->hidden = source && source->hidden;
	variable->unread = source && source->unread;
}

static void expand_environment(Substitution *substitution, const char *reference, Buffer *output) {
	const char *fallback = strstr(reference, ":-");
	AUTO_FREE char *name =
		xstrndup(reference, fallback ? (size_t)(fallback - reference) : strlen(reference));
	const Environment *environment = substitution->variables->environment;
	const char *value = environment_get(environment, name);

	if (!value && environment && environment->denied_file) {
		issues_add(substitution->parser->issues, SEVERITY_WARNING, "global",
			   (Where){ .file = environment->denied_file },
			   "you may not read it, so the values that use ${env:…} were not judged");
		substitution->unread = true;
	} else if (fallback && is_empty(value)) {
		buffer_puts(output, fallback + 2);
	} else if (value) {
		buffer_puts(output, value);
		substitution->hidden = true;
	} else {
		parser_warning(substitution->parser, substitution->node,
			       "%s is set neither in sermo.env nor in the environment, so it counts as empty",
			       name);
	}
}

/* What systemd's LoadCredential= hands to the daemon. Nobody else has it. */
static void expand_credential(Substitution *substitution, const char *name, Buffer *output) {
	const Environment *environment = substitution->variables->environment;
	const char *directory = getenv("CREDENTIALS_DIRECTORY");
	AUTO_FREE char *path = directory ? xformat("%s/%s", directory, name) : NULL;
	AUTO(buffer_clear) Buffer content = {};

	if (!parser_check_name(substitution->parser, substitution->node, name)) {
		substitution->failed = true;
		return;
	}
	int r = path ? read_file(path, CREDENTIAL_SIZE_MAX, &content) : -ENOENT;
	if (r >= 0 && strlen(buffer_text(&content)) == content.size) {
		buffer_append(output, buffer_text(&content),
			      content.size - ends_with(buffer_text(&content), "\n"));
		substitution->hidden = true;
	} else if (r < 0 && (!environment || environment->may_be_denied)) {
		parser_warning(substitution->parser, substitution->node,
			       "only sermod has the credential '%s', so this value was not judged", name);
		substitution->unread = true;
	} else {
		parser_error(
			substitution->parser, substitution->node, "cannot use the credential '%s': %s", name,
			r >= 0         ? "it has a NUL byte"
			: r == -ENOENT ? "sermod was not given it; see LoadCredential= in systemd.exec(5)"
				       : errno_text(r));
		substitution->failed = true;
	}
}

static void put_value(const Substitution *substitution, const char *value, Buffer *output) {
	for (const char *letter = value; substitution->quotes_for_regex && *letter; letter++)
		buffer_printf(output, strchr("\\.+*?()|[]{}^$-", *letter) ? "\\%c" : "%c", *letter);
	if (!substitution->quotes_for_regex)
		buffer_puts(output, value);
}

static void report_unknown(Substitution *substitution, const char *name) {
	AUTO(strings_clear) Strings known = {};

	substitution->failed = true;
	if (substitution->bindir) {
		parser_error(substitution->parser, substitution->node,
			     "a variable cannot use the variable '%s'; variables do not nest", name);
	} else {
		FOR_EACH (variable, *substitution->variables)
			strings_add(&known, variable->name);
		parser_unknown(substitution->parser, substitution->node, "variable", name, &known);
	}
}

static bool expand_name(const char *name, Buffer *output, void *userdata) {
	Substitution *substitution = userdata;
	const char *reference = after_prefix(name, "env:");
	const Variable *variable = substitution->bindir ? NULL : find(substitution->variables, name);

	if (output->size > EXPANDED_SIZE_MAX) {
		parser_error(substitution->parser, substitution->node, "the value grows past 1 MiB");
		substitution->failed = true;
	} else if (reference) {
		expand_environment(substitution, reference, output);
	} else if (after_prefix(name, "credential:")) {
		expand_credential(substitution, after_prefix(name, "credential:"), output);
	} else if (variable) {
		put_value(substitution, variable->value, output);
		substitution->hidden |= variable->hidden;
		substitution->unread |= variable->unread;
	} else if (substitution->bindir && streq(name, "bindir")) {
		buffer_puts(output, substitution->bindir);
	} else if (!substitution->bindir &&
		   (table_index(run_time_names, name) >= 0 || streq(substitution->node->key, "summary"))) {
		return false;
	} else {
		report_unknown(substitution, name);
	}
	return true;
}

/* A long value that is used many times would otherwise let a small file fill the memory. */
static bool expand(const char *name, Buffer *output, void *userdata) {
	Substitution *substitution = userdata;
	Parser *parser = substitution->parser;
	size_t size_before = output->size;

	if (parser->n_substituted > SUBSTITUTED_SIZE_MAX) {
		substitution->failed = true;
		return true;
	}
	bool is_replaced = expand_name(name, output, substitution);
	parser->n_substituted += output->size - size_before;
	if (parser->n_substituted > SUBSTITUTED_SIZE_MAX) {
		parser_error(parser, substitution->node, "by here, variables have put in more than 8 MiB");
		substitution->failed = true;
	}
	return is_replaced;
}

static void substitute_scalar(Substitution *substitution, Node *node) {
	AUTO_FREE char *text = placeholders_expand(node->text, expand, substitution);

	node->written = node->text;
	node->text = arena_strdup(substitution->variables->arena, text);
	node->hidden |= substitution->hidden;
	node->unread |= substitution->unread;
	node->spoiled |= substitution->failed;
}

void variables_substitute_in_regex(const Variables *variables, Parser *parser, Node *node) {
	if (node_is(node, NODE_SCALAR))
		substitute_scalar(&(Substitution){ variables, parser, node, .quotes_for_regex = true }, node);
}

void variables_substitute(const Variables *variables, Parser *parser, Node *node) {
	NODE_FOR_EACH (child, node) {
		variables_substitute(variables, parser, child);
		/* A list is often judged as a whole. */
		node->unread |= node->kind == NODE_LIST && child->unread;
	}
	if (node_is(node, NODE_SCALAR) && strstr(node->text, "${"))
		substitute_scalar(&(Substitution){ variables, parser, node }, node);
}

/* Adds the scalar's text, or with ${bindir} in it one candidate for each directory. */
static void add_candidates(Substitution *substitution, const Node *scalar, Strings *candidates) {
	if (!parser_expect(substitution->parser, scalar, NODE_SCALAR))
		return;

	substitution->node = scalar;
	for (size_t i = 0; i < COUNT(bin_directories); i++) {
		substitution->bindir = bin_directories[i];
		AUTO_FREE char *text = placeholders_expand(scalar->text, expand, substitution);
		if (i > 0 && streq(text, candidates->items[candidates->count - 1]))
			return;
		strings_add(candidates, text);
	}
}

void variables_define(Variables *variables, Parser *parser, const Node *definition, PathNature nature) {
	Substitution substitution = { .variables = variables, .parser = parser };
	AUTO(strings_clear) Strings candidates = {};

	if (variables->count >= VARIABLES_MAX) {
		parser_error(parser, definition->parent, "more than %d variables", VARIABLES_MAX);
		return;
	}
	if (streq(definition->key, "arch") || streq(definition->key, "os"))
		parser_error(parser, definition, "this built-in variable cannot be redefined");
	else if (definition->kind == NODE_MAP)
		strings_take(&candidates,
			     lookup_evaluate(variables, parser, definition, &substitution.hidden));
	else if (definition->kind == NODE_LIST && definition->count == 0)
		parser_error(parser, definition, "the list of candidates is empty");
	else if (definition->kind == NODE_SCALAR)
		add_candidates(&substitution, definition, &candidates);
	if (definition->kind == NODE_LIST)
		NODE_FOR_EACH (item, definition)
			add_candidates(&substitution, item, &candidates);

	FOR_EACH (candidate, candidates)
		if (streq(definition->key, "binary") && **candidate != '/' && !substitution.unread)
			parser_error(parser, definition, "every candidate must be an absolute path");

	bool plain = definition->kind != NODE_LIST && candidates.count == 1;
	const char *value =
		plain ? candidates.items[0] : candidates_choose(variables->arena, &candidates, nature);
	Variable *variable = set(variables, definition->key, value);
	variable->at = definition->at;
	variable->hidden = substitution.hidden;
	variable->unread = substitution.unread;
}

void variables_define_all(Variables *variables, Parser *parser, const Node *definitions, NatureFn nature_of,
			  const void *userdata) {
	if (!parser_expect_entries(parser, definitions))
		return;
	/* A lookup may use the others. */
	for (int is_lookup = false; is_lookup <= true; is_lookup++)
		NODE_FOR_EACH (definition, definitions)
			if ((definition->kind == NODE_MAP) == is_lookup)
				variables_define(variables, parser, definition,
						 nature_of ? nature_of(definition->key, userdata)
							   : PATH_ANYTHING);
}

static const char *overridden(const char *name, const char *value) {
	const char *override = getenv(name);
	return is_empty(override) ? value : override;
}

void variables_add_host_facts(Variables *variables) {
	struct utsname system = {};
	uname(&system);

	const char *host = overridden("SERMO_HOST", system.nodename);
	AUTO_FREE char *first_label = xstrndup(host, strcspn(host, "."));
	AUTO_FREE char *user = user_name_or_number(geteuid());

	variables_set(variables, "host", host);
	variables_set(variables, "hostname", overridden("SERMO_HOSTNAME", first_label));
	variables_set(variables, "user", overridden("SERMO_USER", user));
}
