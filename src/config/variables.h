#pragma once

/* `${NAME}` in string values. Text is substituted once, and what was put in is not scanned again. */

#include "config/candidates.h"
#include "config/environment.h"
#include "config/field.h"

typedef struct Variable {
	const char *name;
	const char *value;
	Where at;    /* of its definition; none for a built-in */
	bool hidden; /* it came from the environment */
	bool unread; /* it would have, from a file that we may not read */
} Variable;

/* Everything in it lives in the arena. Zero but for `arena` is a valid empty set. */
typedef struct Variables {
	Arena *arena;
	const Environment *environment; /* may be NULL */
	Variable *items;
	size_t count;
} Variables;

/* What ${bindir} stands for. */
#define N_BIN_DIRECTORIES 4
extern const char *const bin_directories[N_BIN_DIRECTORIES];

/* Replaces an earlier definition. */
void variables_set(Variables *variables, const char *name, const char *value);
/* The same for one from another set. */
void variables_adopt(Variables *variables, const Variable *variable);
/* Leaves an earlier definition alone. The value is hidden if `source`, which may be NULL, is. */
void variables_set_default(Variables *variables, const char *name, const char *value, const Node *source);
/* Evaluates one member of a `variables` mapping: a scalar, a list of path candidates, or a lookup. */
void variables_define(Variables *variables, Parser *parser, const Node *definition, PathNature nature);
typedef PathNature (*NatureFn)(const char *name, const void *userdata);
/* Evaluates a whole `variables` mapping, which may be NULL, as may `nature_of`. */
void variables_define_all(Variables *variables, Parser *parser, const Node *definitions, NatureFn nature_of,
			  const void *userdata);
/* `host`, `hostname` and `user`, each of which its SERMO_* environment variable overrides. */
void variables_add_host_facts(Variables *variables);

/* Substitutes in every scalar beneath `node`. With `variables->count` 0 only secrets are known. */
void variables_substitute(const Variables *variables, Parser *parser, Node *node);
/* The same for one scalar, in which what is put in must match only itself. */
void variables_substitute_in_regex(const Variables *variables, Parser *parser, Node *node);
