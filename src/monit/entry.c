#include "monit/entry.h"

#include "base/text.h"
#include "monit/command.h"
#include "monit/mail.h"
#include "monit/settings.h"

const char *entry_option(const Entry *entry, const char *keywords) {
	const Tokens *words = &entry->head->words;

	for (size_t i = 2; i + 1 < words->count; i += 2)
		if (token_is(&words->items[i], keywords))
			return words->items[i + 1].text;
	return NULL;
}

bool entry_allows(const Entry *entry, Deed deed) {
	return !entry->is_passive &&
	       (entry->has_method[deed] || (deed == DEED_RESTART && entry->has_method[DEED_START]));
}

static void read_method(Translation *translation, Entry *entry, const Statement *statement) {
	const Response *method = &statement->response;
	const UnitCommand job = command_as_unit_job(translation->arena, &method->argv);

	entry->has_method[method->deed] = true;
	if (job.unit && (!entry->unit || method->deed == DEED_START))
		entry->unit = job.unit;
}

static void read_group(Translation *translation, Entry *entry, Statement *statement, Words *words) {
	const char *group = words_take_value(words);

	if (entry->category || is_empty(group)) {
		give_up(translation, statement, "there is one category, which is the first group");
		return;
	}
	entry->category = group;
	statement->fate = FATE_TRANSLATED;
}

static void read_mode(Translation *translation, Entry *entry, Statement *statement, Words *words) {
	statement->fate = FATE_TRANSLATED;
	entry->is_passive = !words_take(words, "active|manual");
	if (is_one_of(statement->words.items->text, "manual"))
		entry->monitor = "previous";
	else if (entry->is_passive && !words_take(words, "passive"))
		remark(translation, statement, "this mode is unknown, and taken as passive");
}

static void read_every(Translation *translation, Entry *entry, Statement *statement, Words *words) {
	int64_t cycles = words_take_count(words);

	if (cycles > 0) {
		entry->every = cycles;
		statement->fate = FATE_TRANSLATED;
	} else if (entry->type == &monit_program) {
		/* It may be a nightly job rather than a probe. */
		entry->is_disabled = true;
		give_up(translation, statement,
			"Sermo has no schedules, so the watch has 'enabled: false'; give it an 'interval'");
	} else {
		give_up(translation, statement, "Sermo has no schedules, so this is checked at all times");
	}
}

static void read_alert(Translation *translation, Entry *entry, Statement *statement, Words *words) {
	const char *notifier = translate_alert(translation, statement, words, &entry->reminder);

	if (!notifier)
		return;
	if (!strings_contains(&entry->recipients, notifier))
		strings_add_in(translation->arena, &entry->recipients, notifier);
	statement->fate = FATE_TRANSLATED;
}

static void read_noalert(Translation *translation, Entry *entry, Statement *statement, Words *words) {
	const char *notifier = hashmap_get(&translation->notifiers, words_take_value(words) ?: "");
	const Strings before = MOVE(entry->recipients);

	FOR_EACH (recipient, before)
		if (!streq(*recipient, notifier))
			strings_add_in(translation->arena, &entry->recipients, *recipient);
	statement->fate = FATE_TRANSLATED;
}

static void read_attribute(Translation *translation, Entry *entry, Statement *statement) {
	Words words = words_of(&statement->words);

	if (statement->kind == STATEMENT_METHOD)
		read_method(translation, entry, statement);
	else if (statement->kind == STATEMENT_GROUP)
		read_group(translation, entry, statement, &words);
	else if (statement->kind == STATEMENT_MODE)
		read_mode(translation, entry, statement, &words);
	else if (statement->kind == STATEMENT_EVERY)
		read_every(translation, entry, statement, &words);
	else if (statement->kind == STATEMENT_ALERT)
		read_alert(translation, entry, statement, &words);
	else if (statement->kind == STATEMENT_NOALERT)
		read_noalert(translation, entry, statement, &words);
	else if (statement->kind == STATEMENT_ONREBOOT)
		entry->monitor = translate_onreboot(translation, statement, &words);
	else if (statement->kind == STATEMENT_IGNORE)
		give_up(translation, statement, "Sermo does not read the content of files");
}

void entry_read_attributes(Translation *translation, Entry *entry) {
	entry->every = 1;
	entry->monitor = translation->monitor;
	entry->reminder = translation->reminder;
	FOR_EACH (recipient, translation->recipients)
		strings_add_in(translation->arena, &entry->recipients, *recipient);
	FOR_EACH (statement, entry->body)
		if (!statement->is_garbled)
			read_attribute(translation, entry, statement);
}

json_t *entry_new_document(Translation *translation, const Entry *entry, const char *name) {
	json_t *document = new_map(translation);

	map_set_text(document, "name", name);
	if (entry->category)
		map_set_text(document, "category", entry->category);
	if (entry->monitor)
		map_set_text(document, "monitor", entry->monitor);
	if (entry->every > 1)
		map_set_duration(document, "interval", span_of_cycles(translation->cycle, entry->every));
	return document;
}

static bool has_global_recipients(const Translation *translation, const Entry *entry) {
	for (size_t i = 0; i < MIN(entry->recipients.count, translation->recipients.count); i++)
		if (!streq(entry->recipients.items[i], translation->recipients.items[i]))
			return false;
	return entry->recipients.count == translation->recipients.count;
}

void entry_put_recipients(const Translation *translation, const Entry *entry, json_t *map) {
	if (has_global_recipients(translation, entry))
		return;
	json_object_del(map, "notify");
	if (entry->recipients.count == 0)
		map_set_text(map, "notify", "none");
	FOR_EACH (recipient, entry->recipients)
		map_append(map, "notify", *recipient);
}
