#pragma once

/* Configuration as it lies on disk. A daemon that runs as root obeys only what root alone can write. */

#include "base/strings.h"
#include "config/issues.h"
#include "config/platform.h"
#include "config/transcript.h"

typedef struct Environment Environment;

/* A document as it is about to be, which is read in place of what the disk has. */
typedef struct Proposal {
	const char *path;
	const char *text; /* NULL: the file is to be deleted */
} Proposal;

typedef struct Proposals {
	Proposal *items;
	size_t count;
} Proposals;

typedef struct Source {
	Arena *arena; /* owns the trees and the file names */
	Issues *issues;
	bool root_only;           /* refuse what someone other than root can write */
	Environment *environment; /* global_load() reads sermo.env into it; NULL leaves that file alone */
	const Platform *platform; /* NULL: this host's, found anew for each file */
	Buffer *transcript;       /* every document and listing is added to it; may be NULL */
	const Transcript *replay; /* they come from it, and not from the disk; may be NULL */
	Proposals proposals;      /* never together with those two */
} Source;

/* Appends the file and returns 1, or 0 if it is optional and missing. An error has been reported. */
int source_read_bytes(const Source *source, const char *path, bool optional, Buffer *content);

/* The file's mapping as it reads on the platform, or NULL after reporting why not. */
Node *source_read(const Source *source, const char *path);
/* The same, but a missing file is an empty mapping. */
Node *source_read_optional(const Source *source, const char *path);

/* Appends a directory's YAML files in load order, to a list in the arena. A missing one is empty. */
void source_list(const Source *source, const char *directory, bool recursive, Strings *files);
