#include "config/platform.h"

#include <ctype.h>
#include <sys/utsname.h>

#include "base/io.h"
#include "base/placeholders.h"
#include "base/text.h"

static char *read_os_id(void) {
	AUTO(buffer_clear) Buffer release = {};

	if (read_file("/etc/os-release", 65536, &release) < 0)
		read_file("/usr/lib/os-release", 65536, &release);

	char *rest = release.data;
	for (const char *line; (line = strsep(&rest, "\n"));) {
		const char *value = after_prefix(line, "ID=");
		if (!value)
			continue;
		value += strspn(value, "\"'");
		char *id = xstrndup(value, strcspn(value, "\"' \r"));
		for (char *letter = id; *letter; letter++)
			*letter = (char)tolower((unsigned char)*letter);
		return id;
	}
	return xstrdup("linux");
}

Platform platform_detect(void) {
	AUTO_FREE char *os = read_os_id();
	struct utsname system = {};
	Platform platform;

	uname(&system);
	text_copy(platform.os, sizeof platform.os, is_empty(getenv("SERMO_OS")) ? os : getenv("SERMO_OS"));
	text_copy(platform.arch, sizeof platform.arch,
		  is_empty(getenv("SERMO_ARCH")) ? system.machine : getenv("SERMO_ARCH"));
	return platform;
}

static bool expand(const char *name, Buffer *output, void *userdata) {
	const Platform *platform = userdata;
	const char *value = streq(name, "os") ? platform->os : streq(name, "arch") ? platform->arch : NULL;

	if (value)
		buffer_puts(output, value);
	return value;
}

/* A server can report a field called `os`, which an assertion then names. */
static bool is_selector(const Node *map, const Node *os) {
	bool holds_assertions = streq(map->key, "expect") || streq(map->key, "expect_json");

	return node_is(os, NODE_MAP) && !(holds_assertions && node_get(os, "value"));
}

/* Puts another value in the node's place. */
static void become(Node *node, Node *value) {
	const Node place = *node;

	*node = *value;
	node->key = place.key;
	node->parent = place.parent;
	node->next = place.next;
	if (!place.parent)
		node->at = place.at;
	NODE_FOR_EACH (child, node)
		child->parent = node;
}

static void collapse(const Platform *platform, Arena *arena, Node *map) {
	/* A branch may bring a selector of its own. */
	while (is_selector(map, node_get(map, "os"))) {
		const Node *selector = node_remove(map, "os");
		const Node *branch = node_get(selector, platform->os) ?: node_get(selector, "default");

		if (node_is(branch, NODE_MAP) || (branch && branch->kind != NODE_NULL && map->count == 0))
			become(map, node_merge(arena, map, branch));
	}
}

static void apply(const Platform *platform, Arena *arena, Node *tree, bool is_data) {
	if (!is_data)
		collapse(platform, arena, tree);

	if (tree->kind == NODE_SCALAR && strstr(tree->text, "${")) {
		AUTO_FREE char *text = placeholders_expand(tree->text, expand, (void *)platform);
		tree->text = arena_strdup(arena, text);
	}
	NODE_FOR_EACH (child, tree)
		apply(platform, arena, child,
		      is_data || (streq(child->key, "json") && node_get(tree, "url")));
}

void platform_apply(const Platform *platform, Arena *arena, Node *tree) {
	apply(platform, arena, tree, false);
}
