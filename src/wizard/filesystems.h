#pragma once

/* What the wizards `mount` and `volume` choose from. No remote filesystem is touched, since it could hang. */

#include "base/error.h"
#include "base/strings.h"

typedef struct Filesystem {
	const char *path;
	const char *type;
	const char *device;
	bool can_grow; /* `expand` is likely to work on it */
} Filesystem;

typedef struct Filesystems {
	Filesystem *items;
	size_t count;
} Filesystems;

/* The entries of fstab that have a mount point. A missing file has none. */
int filesystems_in_fstab(Arena *arena, Filesystems *ret, Error *error);
/* Those that can fill up, each once. `points` gets the mount points of all. */
int filesystems_mounted(Arena *arena, Filesystems *ret, Strings *points, Error *error);

/* "ext4 on /dev/sda1". */
const char *filesystem_describe(Arena *arena, const Filesystem *filesystem);
