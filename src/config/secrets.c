#include "config/secrets.h"

#include <ctype.h>

#include "base/placeholders.h"
#include "base/text.h"

/* A shorter password turns up in other text by chance, and masking it there would give it away. */
#define RECOGNISABLE_LENGTH 6
#define WORD_LENGTH_MAX 64
#define PROGRAM_POSITION_MAX 32

/* What a value's place says about it. */
typedef enum Secrecy {
	SECRECY_NONE,
	SECRECY_BY_PLACE, /* in `env` or `headers` */
	SECRECY_BY_NAME,
} Secrecy;

typedef struct Masker {
	Arena *arena;
	Hashmap variables; /* the names of the secret ones */
	Strings passwords; /* which may be written out again, or repeated by a YAML alias */
	bool found;
} Masker;

/* `env: {PGPORT: "${port}"}` does not make the port a secret. */
static const char *const public_variables[] = { "name", "display_name", "service", "pidfile", "port",
						"host", "hostname",     "user",    "init",    NULL };
static const char *const secret_sections[] = { "env", "headers", NULL };
static const char *const data_sections[] = { "env", "headers", "json", "expect", "expect_json", NULL };

bool names_a_secret(const char *name) {
	static const char *const parts[] = { "passw",   "passphrase", "secret", "token",         "credential",
					     "api_key", "api-key",    "apikey", "authorization", "community",
					     "webhook", "_pwd",       NULL };
	static const char *const places[] = { "file", "path", "dir", NULL };

	for (const char *const *place = places; *place; place++)
		if (ends_with(name, *place))
			return false;
	for (const char *const *part = parts; *part; part++)
		if (strcasestr(name, *part))
			return true;
	return streq(name, "pass") || ends_with(name, "_pass");
}

/* A short option that takes a password, for the programs that have `program` in their path. */
typedef struct PasswordOption {
	const char *program;
	const char *option;
	bool is_always_joined; /* what follows a bare "-p" is the database */
} PasswordOption;

static const PasswordOption password_options[] = {
	{ "mysql", "-p", .is_always_joined = true },
	{ "maria", "-p", .is_always_joined = true },
	{ "mongo", "-p" },
	{ "sshpass", "-p" },
	{ "redis-cli", "-a" },
	{ "valkey-cli", "-a" },
	{ "ldap", "-w" },
	{ "mosquitto_", "-P" },
	{ "ipmitool", "-P" },
};

/* It may stand behind `sudo`, `timeout` or the like. */
static bool follows_program(const Strings *argv, size_t position, const char *program) {
	for (size_t i = 0; i < MIN(position, PROGRAM_POSITION_MAX); i++)
		if (strstr(argv->items[i], program))
			return true;
	return false;
}

/* As curl's "-u USER:PASSWORD". */
static bool is_login(const char *before, const char *argument) {
	bool names_user = streq(before, "-u") || streq(before, "--user") || after_prefix(argument, "-u") ||
			  after_prefix(argument, "--user=");

	return names_user && strchr(argument, ':');
}

bool argument_is_password(const Strings *argv, size_t position) {
	const char *argument = argv->items[position];
	const char *before = position > 0 ? argv->items[position - 1] : "";

	if (before[0] == '-' && !strchr(before, '=') && names_a_secret(before) && argument[0] != '-')
		return true;
	if (is_login(before, argument))
		return true;
	for (const PasswordOption *known = password_options;
	     known < password_options + COUNT(password_options); known++) {
		bool is_joined = !is_empty(after_prefix(argument, known->option));
		bool is_apart = !known->is_always_joined && streq(before, known->option);

		if ((is_joined || is_apart) && follows_program(argv, position, known->program))
			return true;
	}
	return false;
}

static Secrecy secrecy_of(const Node *scalar) {
	const Node *owner = scalar->key ? scalar : scalar->parent;

	if (owner->key && names_a_secret(owner->key))
		return SECRECY_BY_NAME;
	return scalar->parent->key && table_index(secret_sections, scalar->parent->key) >= 0
		       ? SECRECY_BY_PLACE
		       : SECRECY_NONE;
}

/* The length of the secret that starts at `at`, as in "://USER:PASSWORD@" or "--password=SECRET"; or 0. */
static size_t inner_secret(const char *text, const char *at) {
	if (at - text >= 3 && after_prefix(at - 3, "://")) {
		const char *end = memrchr(at, '@', strcspn(at, "/ "));
		return end ? end - at : 0;
	}
	if (at == text || at[-1] != '=')
		return 0;

	const char *word = at - 1;
	while (word > text && at - word < WORD_LENGTH_MAX &&
	       (isalnum((unsigned char)word[-1]) || strchr("_-", word[-1])))
		word--;
	AUTO_FREE char *name = xstrndup(word, at - 1 - word);
	if (!names_a_secret(name))
		return 0;
	return word > text && strchr("?&", word[-1]) ? strcspn(at, "&") : strlen(at);
}

static bool note_variable(const char *name, Buffer *output, void *userdata) {
	Masker *masker = userdata;

	if (table_index(public_variables, name) < 0)
		hashmap_set(&masker->variables, arena_strdup(masker->arena, name), masker);
	return true;
}

static void note_variables(Masker *masker, const char *written, size_t length) {
	AUTO_FREE char *part = xstrndup(written, length);

	free(placeholders_expand(part, note_variable, masker));
}

/* Any list may be a command. */
static void hide_password_arguments(Masker *masker, Node *list) {
	AUTO(strings_clear) Strings argv = {};

	NODE_FOR_EACH (item, list) {
		strings_add(&argv, item->kind == NODE_SCALAR ? item->text : "");
		if (!argument_is_password(&argv, argv.count - 1))
			continue;
		item->hidden = true;
		if (item->written)
			note_variables(masker, item->written, strlen(item->written));
	}
}

static void collect(Masker *masker, Node *node) {
	if (node->kind == NODE_LIST)
		hide_password_arguments(masker, node);
	NODE_FOR_EACH (child, node)
		collect(masker, child);
	if (node->kind != NODE_SCALAR)
		return;

	Secrecy secrecy = secrecy_of(node);
	if (secrecy == SECRECY_BY_NAME && strlen(node->text) >= RECOGNISABLE_LENGTH)
		strings_add_in(masker->arena, &masker->passwords, node->text);
	if (node->written && secrecy != SECRECY_NONE)
		note_variables(masker, node->written, strlen(node->written));
	for (const char *at = node->written; at && *at;) {
		size_t length = inner_secret(node->written, at);
		if (length > 0)
			note_variables(masker, at, length);
		at += MAX(length, 1);
	}
}

static bool find_variable(const char *name, Buffer *output, void *userdata) {
	Masker *masker = userdata;

	masker->found |= hashmap_get(&masker->variables, name) || names_a_secret(name);
	return true;
}

static bool is_secret(Masker *masker, const Node *scalar) {
	masker->found = false;
	if (scalar->written)
		free(placeholders_expand(scalar->written, find_variable, masker));
	return masker->found || scalar->hidden || secrecy_of(scalar) != SECRECY_NONE;
}

static size_t password_at(const Masker *masker, const char *at) {
	size_t length = 0;

	FOR_EACH (password, masker->passwords)
		if (after_prefix(at, *password))
			length = MAX(length, strlen(*password));
	return length;
}

static const char *mask_parts(const Masker *masker, const char *text) {
	AUTO(buffer_clear) Buffer masked = {};

	for (const char *at = text; *at;) {
		size_t length = inner_secret(text, at) ?: password_at(masker, at);

		if (length > 0)
			buffer_puts(&masked, SECRET_MASK);
		else
			buffer_append(&masked, at, 1);
		at += MAX(length, 1);
	}
	return arena_strdup(masker->arena, buffer_text(&masked));
}

static void mask(Masker *masker, Node *node) {
	if (!node->key || table_index(data_sections, node->key) < 0)
		node_remove_if(node, node_is_extension);
	NODE_FOR_EACH (child, node)
		mask(masker, child);
	if (node->kind != NODE_SCALAR)
		return;
	if (node->unread || (*node->text && is_secret(masker, node)))
		node->text = SECRET_MASK;
	else if (!streq(node->key, "type"))
		node->text = mask_parts(masker, node->text);
}

static Node *list_variables(Arena *arena, const Variables *variables) {
	Node *section = node_new(arena, NODE_MAP, (Where){});

	FOR_EACH (variable, *variables) {
		if (!variable->at.file)
			continue;

		Node *value = node_new_scalar(arena, variable->value, variable->at);
		value->written = arena_format(arena, "${%s}", variable->name);
		value->hidden = variable->hidden;
		value->unread = variable->unread;
		node_append(section, variable->name, value);
	}
	return section;
}

Node *secrets_mask(Arena *arena, const Node *document, const Variables *variables) {
	Masker masker = { .arena = arena };
	Node *copy = node_new(arena, NODE_MAP, document->at);
	Node *section = list_variables(arena, variables);

	if (section->count > 0)
		node_append(copy, "variables", section);
	NODE_FOR_EACH (member, document)
		node_append(copy, member->key, node_copy(arena, member));
	collect(&masker, copy);
	mask(&masker, copy);
	hashmap_clear(&masker.variables);
	return copy;
}
