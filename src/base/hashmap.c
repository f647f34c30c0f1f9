#include "base/hashmap.h"

#include "base/text.h"

typedef struct HashmapEntry {
	struct HashmapEntry *next;
	const char *key;
	void *value;
} Entry;

void hashmap_clear(Hashmap *map) {
	for (size_t i = 0; i < map->n_buckets; i++) {
		while (map->buckets[i]) {
			Entry *entry = map->buckets[i];
			map->buckets[i] = entry->next;
			free(entry);
		}
	}
	free(map->buckets);
	*map = (Hashmap){};
}

/* The link that points at the key's entry, or the empty one where it would go. */
static Entry **find_link(const Hashmap *map, const char *key) {
	Entry **link = &map->buckets[hash_text(key, 0) % map->n_buckets];

	while (*link && !streq((*link)->key, key))
		link = &(*link)->next;
	return link;
}

static void grow(Hashmap *map) {
	Hashmap old = *map;

	map->n_buckets = old.n_buckets * 2 + 15;
	map->buckets = xcalloc(map->n_buckets, sizeof(Entry *));
	for (size_t i = 0; i < old.n_buckets; i++) {
		while (old.buckets[i]) {
			Entry *entry = old.buckets[i];
			old.buckets[i] = MOVE(entry->next);
			*find_link(map, entry->key) = entry;
		}
	}
	free(old.buckets);
}

void *hashmap_get(const Hashmap *map, const char *key) {
	Entry *entry = map->count > 0 ? *find_link(map, key) : NULL;
	return entry ? entry->value : NULL;
}

void hashmap_set(Hashmap *map, const char *key, void *value) {
	if (map->count >= map->n_buckets)
		grow(map);

	Entry **link = find_link(map, key);
	if (!*link) {
		*link = NEW(Entry);
		map->count++;
	}
	(*link)->key = key;
	(*link)->value = value;
}

void hashmap_remove(Hashmap *map, const char *key) {
	if (map->count == 0)
		return;

	Entry **link = find_link(map, key);
	Entry *entry = *link;
	if (entry) {
		*link = entry->next;
		map->count--;
		free(entry);
	}
}
