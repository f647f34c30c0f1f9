#pragma once

/* One whole, valid configuration. It never changes; a reload makes another. */

#include "backend/backend.h"
#include "config/variables.h"
#include "dropin/wiring.h"
#include "model/notifying.h"
#include "model/watch-spec.h"
#include "notify/notifier.h"

typedef struct Generation {
	unsigned n_references;
	Arena *arena;
	Settings settings;
	Notifiers notifiers;
	const BackendType *backend; /* NULL for none */
	struct {
		ServiceSpec *items;
		size_t count;
	} services;         /* in name order */
	WatchSpecs watches; /* likewise */
	Wirings wirings;    /* none unless the backend is systemd */
	Notifying notifying;
	bool is_configured; /* there is a watch, or a service file, if only for another init system */
} Generation;

/* A service or a host watch with all that it inherits, which may yet prove faulty. */
typedef struct Resolved {
	const char *name;
	const ServiceSpec *service; /* NULL for a watch */
	const Node *tree;
	const Variables *variables;
} Resolved;

typedef struct LoadOptions {
	const char *path;    /* of the global file; NULL for the built-in one */
	const char *backend; /* from --backend; may be NULL */
	bool root_only;      /* refuse files that someone other than root can write */
	bool only_judges;    /* nothing will run, so secrets that we may not read can be done without */
	/* May be NULL. What it is given lasts only for the call. */
	void (*observe)(const Resolved *resolved, void *userdata);
	void *userdata;
	Buffer *transcript;       /* an empty one, to get what was read; may be NULL */
	const Transcript *replay; /* read in place of the files; may be NULL */
	Proposals proposals;      /* to judge files before they are written */
} LoadOptions;

/*
 * Reads and judges everything, and adds all that is wrong to `issues`, sorted. Returns NULL if any of
 * that is an error, even an excused one. It blocks, but touches no shared state, so any thread may call it.
 */
Generation *generation_load(const LoadOptions *options, Issues *issues);

/* Not thread-safe. */
Generation *generation_ref(Generation *generation);
void generation_unref(Generation *generation);
DEFINE_AUTO(Generation, generation_unref)

/* What runs the service: the init system, "docker" or "libvirt". */
const char *generation_backend_name(const Generation *generation, const ServiceSpec *spec);
const ServiceSpec *generation_find(const Generation *generation, const char *name);
const ServiceSpec *generation_find_by_alias(const Generation *generation, const char *alias);
/* Also one that stands for a rule, which is not among `watches`. */
const WatchSpec *generation_find_watch(const Generation *generation, const char *name);
/* "2 services", or "1 service and 3 watches". */
char *generation_describe(const Generation *generation);
