#include "setup/literal.h"

#include "base/buffer.h"
#include "base/text.h"
#include "config/field.h"

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
/* This leaves room for a prefix and a suffix. */
#define NAME_SIZE_MAX 80

bool literal_is_possible(const char *text) {
	/* YAML takes the first two for line breaks. */
	return !is_empty(text) && text_is_clean(text) && !strstr(text, "\u2028") && !strstr(text, "\u2029") &&
	       !strstr(text, "\ufeff") && !strstr(text, "${");
}

static bool is_plain(const char *text) {
	return strspn(text, ALPHANUMERIC "/") > 0 && !text[strspn(text, ALPHANUMERIC "/_.@%-")] &&
	       strcasecmp(text, "null") != 0 &&
	       node_boolean(&(Node){ .kind = NODE_SCALAR, .text = text }) < 0;
}

const char *literal(Arena *arena, const char *text) {
	AUTO(buffer_clear) Buffer escaped = {};

	assert(literal_is_possible(text));
	if (is_plain(text))
		return arena_strdup(arena, text);
	for (const char *letter = text; *letter; letter++)
		buffer_printf(&escaped, strchr("\"\\", *letter) ? "\\%c" : "%c", *letter);
	return arena_format(arena, "\"%s\"", escaped.data);
}

const char *literal_list(Arena *arena, const Strings *texts) {
	AUTO(buffer_clear) Buffer items = {};

	FOR_EACH (text, *texts) {
		buffer_separate(&items, ", ");
		buffer_puts(&items, literal(arena, *text));
	}
	return arena_format(arena, "[%s]", buffer_text(&items));
}

const char *literal_name(Arena *arena, const char *text) {
	AUTO(buffer_clear) Buffer name = {};

	while (*(text += strcspn(text, ALPHANUMERIC "_")) && name.size < NAME_SIZE_MAX) {
		/* The loader passes over a file with ".dpkg-" in its name. */
		bool keeps_dot = name.size > 0 && text[-1] == '.' && !after_prefix(text, "dpkg");
		size_t length = strspn(text, ALPHANUMERIC "_");

		buffer_separate(&name, keeps_dot ? "." : "-");
		buffer_append(&name, text, MIN(length, NAME_SIZE_MAX + 1 - name.size));
		text += length;
	}
	return arena_strdup(arena, buffer_text(&name));
}
