#pragma once

/* What the wizards `net` and `uplink` choose from. */

#include "base/arena.h"
#include "base/error.h"

typedef struct Interface {
	const char *name;
	const char *description;
	bool is_up;
	bool routes_ipv4; /* a default route leads through it */
	bool routes_ipv6;
} Interface;

typedef struct Interfaces {
	Interface *items;
	size_t count;
} Interfaces;

/* All but loopback. */
int interfaces_list(Arena *arena, Interfaces *ret, Error *error);
