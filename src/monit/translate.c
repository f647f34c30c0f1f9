#include "monit/translate.h"

#include <ctype.h>

#include "base/placeholders.h"
#include "base/text.h"
#include "monit/includes.h"
#include "monit/mail.h"
#include "monit/parser.h"
#include "monit/reaction.h"
#include "monit/schedule.h"
#include "monit/service.h"
#include "monit/settings.h"
#include "monit/trial.h"

/* Sermo's default, which then applies. */
#define CYCLE_DEFAULT (30 * SECOND)
/* Monit's. */
#define PROGRAM_TIMEOUT_DEFAULT (5 * MINUTE)

typedef struct Entries {
	Entry *items;
	size_t count;
	Hashmap by_name; /* Monit's, in lower case */
} Entries;

static const EntryType *const entry_types[] = { &monit_process, &monit_host,   &monit_filesystem, &monit_file,
						&monit_program, &monit_system, &monit_network };

static void entries_clear(Entries *entries) {
	hashmap_clear(&entries->by_name);
}
DEFINE_AUTO_CLEAR(Entries, entries_clear)

static const char *lower_case(Arena *arena, const char *text) {
	char *copy = arena_strdup(arena, text);

	for (char *letter = copy; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	return copy;
}

static Entry *find_entry(Arena *arena, const Entries *entries, const char *name) {
	return hashmap_get(&entries->by_name, lower_case(arena, name));
}

static Entry new_entry(Translation *translation, Statement *head) {
	Entry entry = { .head = head, .body.items = head + 1, .is_name_free = true };

	for (size_t i = 0; i < COUNT(entry_types); i++)
		if (token_is(head->words.items, entry_types[i]->keywords))
			entry.type = entry_types[i];
	/* The files serve any host. */
	entry.name = claim_name(translation, entry.type == &monit_system ? "system" : head->entry);
	return entry;
}

static void collect_entries(Translation *translation, Entries *entries) {
	Arena *arena = translation->arena;

	FOR_EACH (statement, translation->statements) {
		if (statement->kind == STATEMENT_CHECK)
			*ARENA_PUSH(arena, *entries) = new_entry(translation, statement);
		else if (statement->entry && entries->count > 0)
			entries->items[entries->count - 1].body.count++;
	}
	FOR_EACH (entry, *entries)
		if (!find_entry(arena, entries, entry->head->entry))
			hashmap_set(&entries->by_name, lower_case(arena, entry->head->entry), entry);
}

static void link_dependents(Arena *arena, const Entries *entries, Entry *entry) {
	FOR_EACH (statement, entry->body) {
		for (size_t i = 0; statement->kind == STATEMENT_DEPENDS && i < statement->words.count; i++) {
			Entry *needed = find_entry(arena, entries, statement->words.items[i].text);

			if (needed && (needed->dependents.count == 0 ||
				       needed->dependents.items[needed->dependents.count - 1] != entry))
				*ARENA_PUSH(arena, needed->dependents) = entry;
		}
	}
}

static void begin_entry(Translation *translation, Entry *entry) {
	entry->is_dropped = entry->head->is_garbled;
	if (!entry->is_dropped) {
		entry_read_attributes(translation, entry);
		entry->is_dropped = entry->type->begin && !entry->type->begin(translation, entry);
	}
	if (entry->is_dropped)
		return;
	entry->head->fate = FATE_TRANSLATED;
	if (entry->type != &monit_system && !streq(entry->name, entry->head->entry))
		remark(translation, entry->head, "it is called %s", entry->name);
}

static void translate_tests(Translation *translation, Entry *entry) {
	FOR_EACH (statement, entry->body)
		if (statement->kind == STATEMENT_TEST && !statement->is_garbled &&
		    !is_restart_limit(statement))
			translate_test(translation, entry, statement);
	if (entry->type->finish)
		entry->type->finish(translation, entry);
	if (entry->n_tests > 0 || entry->service)
		return;
	entry->is_dropped = true;
	if (entry->head->fate == FATE_TRANSLATED)
		give_up(translation, entry->head, "it has no test that is translated");
}

static void finish_statement(Translation *translation, const Entries *entries, const Entry *entry,
			     Statement *statement) {
	if (statement->kind == STATEMENT_METHOD)
		translate_method(translation, entry, statement);
	else if (is_restart_limit(statement))
		translate_restart_limit(translation, entry, statement);
	else if (statement->kind == STATEMENT_EVERY && entry->type == &monit_process)
		translate_pause(translation, entry->service, statement);
	for (size_t i = 0; statement->kind == STATEMENT_DEPENDS && i < statement->words.count; i++)
		translate_dependency(translation, entry, statement,
				     find_entry(translation->arena, entries, statement->words.items[i].text));
}

static void finish_entry(Translation *translation, const Entries *entries, const Entry *entry) {
	FOR_EACH (statement, entry->body) {
		if (statement->is_garbled)
			continue;
		if (!entry->is_dropped)
			finish_statement(translation, entries, entry, statement);
		else if (statement->kind != STATEMENT_TEST || statement->reasons.count == 0)
			give_up(translation, statement, "its entry is not translated");
	}
}

/* A test may act on the service of a later entry, so each stage is done for all before the next. */
static void translate_entries(Translation *translation) {
	AUTO(entries_clear) Entries entries = {};

	collect_entries(translation, &entries);
	FOR_EACH (entry, entries) {
		link_dependents(translation->arena, &entries, entry);
		begin_entry(translation, entry);
	}
	FOR_EACH (entry, entries)
		if (!entry->is_dropped)
			translate_tests(translation, entry);
	FOR_EACH (entry, entries)
		finish_entry(translation, &entries, entry);
}

static void account_for_all(Translation *translation, const Statements *includes) {
	const Statements parsed = MOVE(translation->statements);
	size_t next = 0;

	FOR_EACH (statement, parsed) {
		if (statement->is_garbled)
			give_up(translation, statement, "it has a NUL or bytes that are not UTF-8");
		else if (statement->fate == FATE_DROPPED && statement->reasons.count == 0)
			give_up(translation, statement, "Sermo has nothing like it");
		while (next < includes->count && includes->items[next].position <= statement->position)
			*ARENA_PUSH(translation->arena, translation->statements) = includes->items[next++];
		*ARENA_PUSH(translation->arena, translation->statements) = *statement;
	}
	while (next < includes->count)
		*ARENA_PUSH(translation->arena, translation->statements) = includes->items[next++];
}

static bool note_variable(const char *name, Buffer *output, void *userdata) {
	const char *variable = after_prefix(name, "env:") ?: "";

	json_object_setn_new(userdata, variable, strcspn(variable, ":"), json_true());
	return true;
}

/* Those of dropped statements are needed no more. */
static void keep_used_secrets(Translation *translation) {
	AUTO(json_decref)
	json_t *all = json_pack("[OOO]", translation->global, translation->services, translation->watches);
	AUTO_FREE char *text = json_dumps(all, 0);
	json_t *used = new_map(translation);
	size_t count = 0;

	free(placeholders_expand(text, note_variable, used));
	FOR_EACH (secret, translation->secrets)
		if (json_object_get(used, secret->variable))
			translation->secrets.items[count++] = *secret;
	translation->secrets.count = count;
}

static void release(void *object) {
	Translation *translation = object;

	hashmap_clear(&translation->names);
	hashmap_clear(&translation->by_unit);
	hashmap_clear(&translation->notifiers);
}

static Translation *new_translation(Arena *arena, const char *const *mount_tables) {
	Translation *translation = ARENA_NEW(arena, Translation);

	*translation = (Translation){ .arena = arena,
				      .mount_tables = mount_tables,
				      .cycle = CYCLE_DEFAULT,
				      .program_timeout = PROGRAM_TIMEOUT_DEFAULT };
	translation->global = new_map(translation);
	translation->mail = new_map(translation);
	translation->services = new_list(translation);
	translation->watches = new_list(translation);
	arena_adopt(arena, translation, release);
	return translation;
}

int monit_translate(Arena *arena, const char *path, const char *const *mount_tables, Translation **ret,
		    Error *error) {
	Translation *translation = new_translation(arena, mount_tables);
	Statements includes = {};
	Tokens tokens;

	int r = monit_read(arena, path, &tokens, &includes, error);
	if (r < 0 || (r = monit_parse(arena, &tokens, &translation->statements, error)) < 0)
		return r;

	translate_settings(translation);
	translate_entries(translation);
	finish_mail(translation);
	account_for_all(translation, &includes);
	keep_used_secrets(translation);

	const char *objection = try_all(translation);
	if (objection)
		return error_set(error, -ERANGE, "Sermo would refuse the translation of %s: %s", path,
				 objection);
	*ret = translation;
	return 0;
}
