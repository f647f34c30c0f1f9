#pragma once

#include "config/issues.h"

#define YAML_SIZE_MAX ((size_t)4 * 1024 * 1024)
#define YAML_DEPTH_MAX 64
#define YAML_NODES_MAX 200000

/*
 * Reads one YAML mapping, with aliases expanded and `<<` merged; an empty text is an empty mapping.
 * Otherwise reports why not and returns NULL. `file` must outlive the tree.
 */
Node *yaml_parse(Arena *arena, const char *file, const char *text, size_t size, Issues *issues);
