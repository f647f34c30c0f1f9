#pragma once

/* Turns a service's own document into the whole of it: merged with what it inherits, and substituted. */

#include "config/catalog.h"
#include "config/variables.h"

typedef struct ArtifactCache ArtifactCache;

typedef struct Resolver {
	const Node *defaults; /* from resolver_check_defaults(); may be NULL */
	const Catalog *catalog;
	const Documents *services;
	const Variables *built_in;
	/*
	 * Picks the unit from the document's `service`, which is substituted. Returns the
	 * name as it was written there, or NULL if there is none to pick.
	 */
	const char *(*choose_unit)(const Node *document, void *userdata);
	void *userdata;
	ArtifactCache *artifacts; /* from artifact_cache_new() */
	Variables *used;          /* if not NULL, gets those of the service or watch that was resolved last */
	bool *has_dropped;        /* set when `enable_if` drops an entry; may be NULL */
	/*
	 * Such entries stay, to be judged. Their values with a placeholder are not, since on this host
	 * those may be empty or unknown.
	 */
	bool keeps_dropped;
} Resolver;

extern const Field defaults_fields[];

/* Reports what may not stand in the global `defaults`, and returns the rest, in the parser's arena. */
const Node *resolver_check_defaults(Parser *parser, const Node *defaults);

/*
 * The result lives in `scratch`. Deleted and disabled entries are gone from it, as are the keys that
 * only served to build it. NULL if what it inherits from is unknown.
 */
Node *resolve_service(const Resolver *resolver, Arena *scratch, Parser *parser, const Document *document);

/* The same for a host watch, which inherits only `dry_run` and `clear_window`. NULL if `enable_if` drops it.
 */
Node *resolve_watch(const Resolver *resolver, Arena *scratch, Parser *parser, const Document *document);

/*
 * The same for an app or a lib, in the arena of `variables`, which it fills; see artifact_resolve().
 * `own_names` gets the names of those that the document itself sets.
 */
Node *resolve_alone(const Resolver *resolver, Parser *parser, const Document *document, Variables *variables,
		    Strings *own_names);
