#include "ctl/complete.h"

#include <stdio.h>

#include "base/io.h"
#include "base/text.h"
#include "config/documents.h"
#include "ctl/client.h"
#include "ctl/verbs.h"
#include "init/init.h"

#define DAEMON_PATIENCE (1 * SECOND)
#define MACHINES_DIRECTORY "/run/systemd/machines"

/* What stands before the cursor. */
typedef struct Line {
	Invocation invocation; /* as far as its flags are valid */
	Strings words;         /* those that belong to no flag */
	size_t dashes;         /* the position of "--", from 1; 0 without one */
	const Flag *open_flag; /* the one whose value is at the cursor */
	const char *partial;
	int kept; /* the length of the "--flag=" that `partial` starts with */
} Line;

static void line_clear(Line *line) {
	strings_clear(&line->words);
}
DEFINE_AUTO_CLEAR(Line, line_clear)

/* The flag that `word` names, and the value that follows its "=", or NULL. */
static const Flag *read_flag(const char *word, const char **value) {
	const char *equals = strchrnul(word, '=');
	AUTO_FREE char *name = xstrndup(word, (size_t)(equals - word));
	const Flag *flag = flag_find(name);

	*value = *equals ? equals + 1 : NULL;
	return flag && flag->value ? flag : NULL;
}

static void read_word(Line *line, const char *word, size_t position) {
	const Flag *flag = MOVE(line->open_flag);
	const char *value = word;

	if (!flag && (line->dashes || *word != '-'))
		strings_add(&line->words, word);
	else if (!flag && streq(word, "--"))
		line->dashes = position;
	else if (!flag)
		flag = read_flag(word, &value);

	if (flag && value)
		flag->parse(value, (char *)&line->invocation + flag->offset, NULL);
	else
		line->open_flag = flag;
}

static void read_line(char **words, Line *line) {
	size_t i = 0;

	for (; words[i] && words[i + 1]; i++)
		read_word(line, words[i], i + 1);
	line->partial = words[i] ?: "";

	const char *value;
	const Flag *flag = read_flag(line->partial, &value);
	if (flag && value && !line->open_flag && !line->dashes) {
		line->open_flag = flag;
		line->kept = (int)(value - line->partial);
	}
}

/* Not through print(), which would turn the tab into a blank. */
static void offer(const Line *line, const char *word, const char *description) {
	if (!after_prefix(word, line->partial + line->kept) || !text_is_clean(word))
		return;
	printf("%.*s%s%s%s\n", line->kept, line->partial, word, description ? "\t" : "", description ?: "");
}

static void offer_backends(const Line *line) {
	const BackendType *type;

	for (const char *const *name = init_choice_names; *name; name++)
		if (init_select(*name, INIT_AUTO, &type, NULL) >= 0)
			offer(line, *name, NULL);
	offer(line, "none", NULL);
}

static void offer_machines(const Line *line) {
	AUTO(strings_clear) Strings names = {};

	list_directory(MACHINES_DIRECTORY, &names);
	FOR_EACH (name, names)
		if (!after_prefix(*name, "unit:"))
			offer(line, *name, NULL);
}

static void offer_hashes(const Line *line) {
	offer(line, "bcrypt", NULL);
	offer(line, "sha256", NULL);
}

static void complete_value(const Line *line) {
	FlagValue kind = line->open_flag->kind;

	puts(kind == VALUE_FILE ? "files" : kind == VALUE_HOST ? "hosts" : "words");
	if (kind == VALUE_BACKEND)
		offer_backends(line);
	else if (kind == VALUE_MACHINE)
		offer_machines(line);
	else if (kind == VALUE_HASH)
		offer_hashes(line);
}

static void offer_flags(const Line *line, const Verb *verb) {
	unsigned applicable = verb ? verb->flags | verb->required_flags : 0;

	for (const Flag *flag = flags; flag->name; flag++)
		if (!flag->bit || (flag->bit & applicable))
			offer(line, flag->name, flag->doc);
}

/* The first words of all verbs, or the second words of those that start with `first`. */
static void offer_verbs(const Line *line, const char *first) {
	AUTO(strings_clear) Strings offered = {};

	for (const Verb *verb = verbs; verb->name; verb++) {
		const char *blank = strchrnul(verb->name, ' ');
		AUTO_FREE char *head = xstrndup(verb->name, (size_t)(blank - verb->name));

		if (first && *blank && streq(head, first))
			offer(line, blank + 1, verb->summary);
		if (!first && !strings_contains(&offered, head))
			offer(line, head, verb->summary);
		strings_add(&offered, head);
	}
}

static int add_supervised(const Invocation *invocation, Strings *names) {
	const Call list = { invocation->verb->names_watch ? "ListWatches" : "ListServices",
			    .timeout = DAEMON_PATIENCE };
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int r = client_open_if_running(&client, invocation);
	if (r >= 0)
		r = client_call(&client, &list, &reply, "");
	if (r < 0)
		return r;

	const json_t *services = json_array_get(reply, 0);
	for (size_t i = 0; i < json_array_size(services); i++)
		strings_add(names, get_text_at(json_array_get(services, i), 0));
	return 0;
}

static void add_configured(const Invocation *invocation, Strings *names) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(issues_clear) Issues ignored = {};
	const Source source = { .arena = arena, .issues = &ignored };
	Parser parser = { .arena = arena, .issues = &ignored, .scope = "global" };
	Settings settings = {};

	const Node *global = global_load(&source, &parser, invocation->config, &settings);
	const Documents documents = invocation->verb->names_watch
					    ? documents_read_watches(&source, &settings.paths, global)
					    : documents_read_services(&source, &settings.paths);
	FOR_EACH (document, documents)
		strings_add(names, document->name);
}

static void offer_services(const Line *line, const Verb *verb) {
	AUTO(strings_clear) Strings names = {};
	Invocation invocation = line->invocation;

	/* Local names would be wrong, and a key press is no reason to log in elsewhere. */
	if (invocation_remote(&invocation))
		return;
	invocation.verb = verb;
	if (add_supervised(&invocation, &names) < 0)
		add_configured(&invocation, &names);
	FOR_EACH (name, names)
		if (**name != '-' || line->dashes)
			offer(line, *name, NULL);
}

static void offer_operands(const Line *line, const Verb *verb) {
	if (!verb->choices)
		offer_services(line, verb);
	for (const char *const *choice = verb->choices; choice && *choice; choice++)
		offer(line, *choice, NULL);
}

/* `verb` is NULL unless the line's first `used` words name one. */
static void offer_words(const Line *line, const Verb *verb, size_t used) {
	const Strings *words = &line->words;
	size_t first = verb && verb->run == run_help;

	if (words->count <= first + 1 && !line->dashes)
		offer_verbs(line, words->count > first ? words->items[first] : NULL);
	if (verb && verb->operand != OPERAND_NONE && words->count == used)
		offer_operands(line, verb);
}

void complete(char **words) {
	AUTO(line_clear) Line line = {};
	const Verb *verb = NULL;
	int used = 0;

	read_line(words, &line);
	if (line.words.count > 0)
		used = verb_find(line.words.items[0], line.words.items[1], &verb, NULL);

	if (line.open_flag) {
		complete_value(&line);
	} else if (line.dashes && verb && verb->runs_command) {
		printf("command %zu\n", line.dashes);
	} else if (verb && verb->names_file && line.words.count == (size_t)used && *line.partial != '-') {
		puts("files");
	} else {
		puts("words");
		if (*line.partial == '-' && !line.dashes)
			offer_flags(&line, verb);
		else
			offer_words(&line, verb, (size_t)MAX(used, 0));
	}
}
