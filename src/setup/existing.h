#pragma once

/* The configuration as it is before anything is added to it. */

#include "model/generation.h"

/* The first line of a generated file is this, the command and a full stop. */
#define GENERATED_MARK "# Written by sermoctl "

/* A service or a host watch. */
typedef struct Configured {
	const char *name;
	const char *file;
	const char *author; /* the command that wrote that file, such as "wizard net", or NULL */
	const Node *tree;   /* with all that it inherits */
	bool is_service;
	const char *unit; /* NULL unless the init system runs it */
	Strings companions;
} Configured;

typedef struct Existing {
	Arena *arena; /* whatever is derived from this may live there too */
	LoadOptions load;
	const char *main_file;
	bool lacks_main_file;
	const char *errors; /* NULL if it is valid. Otherwise the rest is what could be read */

	const BackendType *backend; /* NULL for none */
	Settings settings;
	const Node *global;
	Notifiers notifiers;
	Strings defined_notifiers; /* the active ones, less the built-in */
	bool notifies_by_default;
	Strings names; /* of services and host watches, aliases included */
	struct {
		Configured *items;
		size_t count;
	} configured;

	/* Reads further files as the loader would, and keeps quiet about their faults. */
	Source source;
	Parser parser;
	Issues ignored;
	Environment environment;
	Platform platform;
} Existing;

/* A missing main file counts as an empty one. Never NULL. */
Existing *existing_load(const LoadOptions *options);
void existing_free(Existing *existing);
DEFINE_AUTO(Existing, existing_free)

/* Runs the loader over what would be there after these changes. Returns whether that is valid. */
bool existing_judge(const Existing *existing, const Proposals *proposals, Issues *issues);
/* Reports that nothing can be added to an invalid configuration, and returns the exit status. */
int existing_refuse(const Existing *existing);
