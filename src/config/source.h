#pragma once

/* Configuration as it lies on disk. A daemon that runs as root obeys only what root alone can write. */

#include "base/strings.h"
#include "config/issues.h"

typedef struct Source {
	Arena *arena; /* owns the trees and the file names */
	Issues *issues;
	bool root_only; /* refuse what someone other than root can write */
} Source;

/* The file's mapping, or NULL after reporting why not. */
Node *source_read(const Source *source, const char *path);
/* The same, but a missing file is an empty mapping. */
Node *source_read_optional(const Source *source, const char *path);

/* Appends a directory's YAML files in load order, to a list in the arena. A missing one is empty. */
void source_list(const Source *source, const char *directory, bool recursive, Strings *files);
