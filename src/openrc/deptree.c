#include "openrc/deptree.h"

#include "base/io.h"
#include "base/text.h"
#include "openrc/layout.h"

#define DEPTREE_PATH STATE_DIR "/deptree"
#define DEPTREE_SIZE_MAX ((size_t)16 * 1024 * 1024)

typedef enum Tie {
	TIE_NEEDS,
	TIE_NEEDED_BY,
	TIE_PROVIDES,
	TIE_PROVIDED_BY,
	N_TIES,
} Tie;

static const char *const tie_names[] = { "ineed", "needsme", "iprovide", "providedby", NULL };

typedef struct Entry {
	Strings ties[N_TIES];
} Entry;

void deptree_clear(Deptree *tree) {
	hashmap_clear(&tree->entries);
	if (tree->arena)
		arena_free(tree->arena);
	*tree = (Deptree){};
}

/* depinfo_7_service='db' opens an entry, and depinfo_7_needsme_0='web' adds to it. */
static void parse(Deptree *tree, char *text) {
	Entry *entry = NULL;

	for (char *line; (line = strsep(&text, "\n"));) {
		char *key = strsep(&line, "'");
		const char *name = strsep(&line, "'");

		strsep(&key, "_");
		strsep(&key, "_");
		const char *kind = strsep(&key, "_=") ?: "";
		int tie = table_index(tie_names, kind);
		if (name && streq(kind, "service")) {
			entry = ARENA_NEW(tree->arena, Entry);
			hashmap_set(&tree->entries, arena_strdup(tree->arena, name), entry);
		} else if (name && entry && tie >= 0) {
			strings_add_in(tree->arena, &entry->ties[tie], arena_strdup(tree->arena, name));
		}
	}
}

static void refresh(Deptree *tree) {
	usec_t written_at = openrc_written_at(DEPTREE_PATH);
	AUTO(buffer_clear) Buffer text = {};

	if (written_at == tree->written_at)
		return;

	AUTO_FREE char *path = openrc_path(DEPTREE_PATH);
	deptree_clear(tree);
	if (read_file(path, DEPTREE_SIZE_MAX, &text) < 0)
		return;
	tree->arena = arena_new();
	tree->written_at = written_at;
	parse(tree, text.data);
}

static Strings ties_of(const Deptree *tree, const char *name, Tie tie) {
	const Entry *entry = hashmap_get(&tree->entries, name);
	return entry ? entry->ties[tie] : (Strings){};
}

void deptree_relate(Deptree *tree, const char *unit, UnitState *state) {
	refresh(tree);

	const Strings needs = ties_of(tree, unit, TIE_NEEDS);
	FOR_EACH (name, needs) {
		const Strings providers = ties_of(tree, *name, TIE_PROVIDED_BY);
		strings_merge(&state->relations[RELATION_REQUIRES],
			      providers.count > 0 ? &providers : &(Strings){ name, 1 });
	}

	const Strings dependents = ties_of(tree, unit, TIE_NEEDED_BY);
	const Strings provided = ties_of(tree, unit, TIE_PROVIDES);
	strings_merge(&state->relations[RELATION_REQUIRED_BY], &dependents);
	FOR_EACH (name, provided) {
		const Strings of_virtual = ties_of(tree, *name, TIE_NEEDED_BY);
		strings_merge(&state->relations[RELATION_REQUIRED_BY], &of_virtual);
	}
}
