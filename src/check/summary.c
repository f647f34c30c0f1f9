#include "check/summary.h"

#include "base/placeholders.h"
#include "base/text.h"
#include "check/measure.h"

typedef struct Sources {
	const Check *check;
	const Node *definition;
	const CheckResult *result;
} Sources;

static bool is_secret(const CheckType *type, const char *key) {
	for (const Field *field = type->fields; field->name; field++)
		if (streq(field->name, key))
			return field->secret;
	return false;
}

/* `path` is a key, or a dotted path such as "used_pct.value". */
static char *setting(const Sources *sources, const char *path) {
	AUTO_FREE char *copy = xstrdup(path);
	char *rest = copy;
	const char *key = strsep(&rest, ".");
	const Node *node = is_secret(sources->check->type, key) ? NULL : node_get(sources->definition, key);

	while (rest)
		node = node_get(node, strsep(&rest, "."));
	return node_is(node, NODE_SCALAR) ? xstrdup(node->text) : NULL;
}

static char *look_up(const Sources *sources, const char *name) {
	if (streq(name, "value"))
		return format_datum(sources->result, "value") ?: format_datum(sources->result, "result");
	if (after_prefix(name, "check."))
		return setting(sources, after_prefix(name, "check."));
	if (after_prefix(name, "result."))
		return format_datum(sources->result, after_prefix(name, "result."));
	return format_datum(sources->result, name) ?: setting(sources, name);
}

static bool expand(const char *name, Buffer *output, void *userdata) {
	AUTO_FREE char *value = look_up(userdata, name);

	if (value)
		buffer_puts(output, value);
	return value;
}

void summary_apply(const Check *check, CheckResult *result) {
	if (!check->summary || result->status == CHECK_UNAVAILABLE)
		return;

	AUTO(arena_free) Arena *arena = arena_new();
	Wire definition = { .data = check->definition, .size = check->definition_size };
	Sources sources = { check, node_decode(arena, &definition), result };
	replace_string(&result->message, placeholders_expand(check->summary, expand, &sources));
}
