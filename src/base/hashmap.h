#pragma once

#include "base/alloc.h"

/* Maps strings to pointers. It owns neither: a key must outlive its entry. Zero is a valid empty map. */
typedef struct Hashmap {
	struct HashmapEntry **buckets;
	size_t n_buckets;
	size_t count;
} Hashmap;

void hashmap_clear(Hashmap *map);
DEFINE_AUTO_CLEAR(Hashmap, hashmap_clear)

void *hashmap_get(const Hashmap *map, const char *key);
/* Replaces the key and the value of an equal entry. */
void hashmap_set(Hashmap *map, const char *key, void *value);
void hashmap_remove(Hashmap *map, const char *key);
