#pragma once

/* Which services need which, from the cache that OpenRC builds of their depend() functions. */

#include "backend/unit.h"
#include "base/hashmap.h"

/* Zero is valid. It is read on first use, and again whenever OpenRC has rebuilt it. */
typedef struct Deptree {
	Arena *arena;
	Hashmap entries;
	usec_t written_at;
} Deptree;

void deptree_clear(Deptree *tree);
DEFINE_AUTO_CLEAR(Deptree, deptree_clear)

/* Adds what the unit needs and what needs it. A virtual name, such as "net", stands for its provider. */
void deptree_relate(Deptree *tree, const char *unit, UnitState *state);
