#include "monit/reaction.h"

#include "base/text.h"
#include "monit/command.h"
#include "monit/service.h"
#include "monit/trial.h"
#include "rule/window.h"

#define TESTS_PER_SERVICE_MAX 200

typedef struct Cycles {
	int64_t matches; /* 0 for none */
	int64_t cycles;
} Cycles;

typedef struct Reaction {
	Cycles window;
	Cycles clear;
	const char *action; /* on `unit`; NULL for none */
	const char *unit;
	json_t *hook;
	json_t *recover_hook;
} Reaction;

static const char *const actions[] = {
	[DEED_START] = "start", [DEED_STOP] = "stop", [DEED_RESTART] = "restart"
};

Test test_of(Translation *translation, Entry *entry, Statement *statement) {
	return (Test){ .translation = translation, .entry = entry, .statement = statement };
}

json_t *test_begin_check(Test *test, const char *name, const char *type) {
	test->name = name;
	test->check = new_map(test->translation);
	map_set_text(test->check, "type", type);
	return test->check;
}

bool test_give_up(Test *test, const char *reason) {
	return give_up(test->translation, test->statement, "%s", reason);
}

int test_take_existence(Test *test) {
	Words rest = test->words;
	bool is_negated = words_take(&rest, "not");

	if (!words_take(&rest, "exist|exists"))
		return -1;
	test->words = rest;
	test->entry->has_existence_test = true;
	return !is_negated;
}

static void note(const Test *test, const char *text) {
	remark(test->translation, test->statement, "%s", text);
}

static bool has_type(const Test *test, const char *types) {
	return is_one_of(json_string_value(json_object_get(test->check, "type")), types);
}

/* Returns whether the words were a window, or nothing. */
static bool read_window(Words words, Cycles *ret) {
	if (words.count == 0)
		return true;

	int64_t matches = words_take_count(&words);
	int64_t cycles = words_take_count(&words);
	if (cycles < 0)
		cycles = matches;
	if (matches < 1 || cycles < matches || !words_take(&words, "cycle|cycles") || words.count > 0)
		return false;
	*ret = (Cycles){ matches > 1 ? matches : 0, cycles };
	return true;
}

static void put_window(json_t *map, Cycles window) {
	if (window.matches == 0)
		return;
	map_set_integer(map_at(map, window.matches == window.cycles ? "for" : "within"), "cycles",
			window.cycles);
	if (window.matches < window.cycles)
		map_set_integer(map_at(map, "within"), "min_matches", window.matches);
}

static json_t *hook_for(Test *test, const Response *exec) {
	const char *objection = command_objection(&exec->argv);

	if (!objection && command_controls_units(&exec->argv))
		objection = "as a hook it would control units past Sermo's locks and policy";
	if (!objection && !is_one_of(exec->user ?: "root", "root|0"))
		objection = "a hook would run as root";
	if (objection) {
		remark(test->translation, test->statement, "its program is not run: %s", objection);
		return NULL;
	}

	json_t *hook = new_map(test->translation);
	map_set_command(test->translation, test->statement, hook, &exec->argv);
	map_set_duration(hook, "timeout", test->translation->program_timeout);
	note(test, "a hook gets SERMO_ variables in place of MONIT_ ones");
	if (exec->group)
		note(test, "it runs in root's group");
	return hook;
}

static void plan_exec(Test *test, const Response *exec, Reaction *reaction) {
	const UnitCommand job = command_as_unit_job(test->translation->arena, &exec->argv);

	if (job.unit) {
		reaction->action = job.verb;
		reaction->unit = job.unit;
		return;
	}
	reaction->hook = hook_for(test, exec);
	if (reaction->hook && !test->is_change && !has_type(test, "file") && !exec->repeats_every_cycle)
		note(test, "it runs in every cycle in which the test holds");
}

static void plan(Test *test, const Response *response, Reaction *reaction) {
	const Entry *entry = test->entry;

	if (response->deed == DEED_EXEC) {
		plan_exec(test, response, reaction);
	} else if (response->deed == DEED_UNMONITOR) {
		note(test, "Sermo alerts, and keeps monitoring");
	} else if (response->deed == DEED_ALERT || entry->is_passive) {
		return;
	} else if (!entry_allows(entry, response->deed)) {
		note(test, "it only alerts, since the entry has no program for that action");
	} else if (!entry->unit && entry->type != &monit_process) {
		note(test, "it only alerts, since the entry's programs name no unit");
	} else {
		reaction->action = actions[response->deed];
		reaction->unit = entry->unit ?: entry->name;
	}
}

static void plan_recovery(Test *test, Reaction *reaction) {
	const Response *recovery = &test->statement->recovery;
	bool has_episodes = !reaction->action && !test->is_change && !has_type(test, "file");

	if (recovery->deed == DEED_NONE)
		return;
	if (recovery->deed == DEED_EXEC && has_episodes && !has_type(test, "net|icmp|swap"))
		reaction->recover_hook = hook_for(test, recovery);
	else if (recovery->deed != DEED_ALERT)
		note(test, "what follows 'else' is left out");

	if (!read_window(words_of(&test->statement->recovery_words), &reaction->clear) ||
	    (reaction->clear.matches > 0 &&
	     (!has_episodes || reaction->clear.matches < reaction->clear.cycles))) {
		reaction->clear = (Cycles){};
		note(test, "the cycles after 'else' are left out");
	}
}

static void put_windows(json_t *map, const Reaction *reaction) {
	put_window(map, reaction->window);
	if (reaction->clear.matches > 0)
		map_set_integer(map_at(map, "clear"), "cycles", reaction->clear.cycles);
}

static bool has_hooks(const Reaction *reaction) {
	return reaction->hook || reaction->recover_hook;
}

static void put_hooks(json_t *then, const Reaction *reaction) {
	if (reaction->hook)
		json_object_set(then, "hook", reaction->hook);
	if (reaction->recover_hook)
		json_object_set(then, "recover_hook", reaction->recover_hook);
}

static const char *full_name(const Test *test) {
	return test->name ? arena_format(test->translation->arena, "%s-%s", test->entry->name, test->name)
			  : test->entry->name;
}

/* Rules and watches share their names. */
static const char *free_name(Arena *arena, json_t *service, const char *wish) {
	AUTO_FREE char *name = xstrdup(wish);

	for (unsigned number = 2; json_object_get(json_object_get(service, "watches"), name) ||
				  json_object_get(json_object_get(service, "rules"), name);
	     number++)
		replace_string(&name, xformat("%s-%u", wish, number));
	return arena_strdup(arena, name);
}

static json_t *new_service_watch(const Test *test, const Reaction *reaction) {
	json_t *watch = new_map(test->translation);

	json_object_set(watch, "check", test->check);
	put_windows(watch, reaction);

	json_t *then = map_at(watch, "then");
	put_hooks(then, reaction);
	if (!has_hooks(reaction))
		map_set_text(then, "action", reaction->action ?: "alert");
	if (!has_hooks(reaction) && !reaction->action)
		map_set_template(then, "message", test->message);
	return watch;
}

/* Another entry's test keeps its own pace, while the service's cycles are what its window counts. */
static void keep_pace(const Test *test, const json_t *service, json_t *watch, Cycles window) {
	usec_t own = span_of_cycles(test->translation->cycle, test->entry->every);
	usec_t interval = service_interval(test->translation, service);

	if (own == interval)
		return;
	if (own > interval)
		map_set_duration(watch, "interval", own);
	if (own < interval || window.matches > 0)
		remark(test->translation, test->statement, "cycles are those of the service %s",
		       json_string_value(json_object_get(service, "name")));
	if (own > interval && window.matches > 0 && window.cycles * (own / interval) <= WINDOW_MATCHES_MAX)
		put_window(watch,
			   (Cycles){ window.matches * (own / interval), window.cycles * (own / interval) });
}

static bool is_own_unit(const Entry *entry, const char *unit) {
	return entry->type == &monit_process && (!unit || streq(unit, entry->unit ?: entry->name));
}

static void add_rule(const Test *test, const Reaction *reaction, json_t *watch) {
	json_t *service = test->entry->service;
	json_t *rule =
		map_at(map_at(service, "rules"), free_name(test->translation->arena, service, test->name));

	map_set_text(rule, "type", reaction->action ? "remediation" : "alert");
	json_object_set(rule, "if", test->condition);
	json_object_del(watch, "check");
	json_object_update(rule, watch);
}

/* `service` may be NULL. */
static bool is_full(const json_t *service) {
	return json_object_size(json_object_get(service, "watches")) +
		       json_object_size(json_object_get(service, "rules")) >=
	       TESTS_PER_SERVICE_MAX;
}

/* Returns the loader's objection, if it has one. */
static const char *place_in_service(Test *test, const Reaction *reaction) {
	Translation *translation = test->translation;
	Entry *entry = test->entry;
	bool is_own = is_own_unit(entry, reaction->unit);
	json_t *watch = new_service_watch(test, reaction);
	const char *objection = try_in_service(translation, watch);

	if (objection)
		return objection;
	if (is_full(is_own ? entry->service : hashmap_get(&translation->by_unit, reaction->unit)))
		return "the service has too many tests";
	if (test->condition && !has_hooks(reaction)) {
		add_rule(test, reaction, watch);
		return NULL;
	}

	json_t *service = is_own ? entry->service : service_of_unit(translation, entry, reaction->unit);
	if (!is_own) {
		keep_pace(test, service, watch, reaction->window);
		if (entry->is_disabled)
			map_set_boolean(watch, "enabled", false);
		if (entry->monitor && !streq(entry->monitor, translation->monitor))
			map_set_text(watch, "monitor", entry->monitor);
		entry_put_recipients(translation, entry, map_at(watch, "then"));
		if (streq(reaction->unit, entry->unit))
			entry->service = service;
	} else if (!has_hooks(reaction)) {
		/* Monit does not test a process that is down. */
		map_set_text(watch, "requires", "service");
	}

	/* The service has checks of its own, which may be called like an entry. */
	const char *wish =
		is_own ? test->name
		       : arena_format(translation->arena, "%.80s-%s", entry->name, test->name ?: "test");
	json_object_set(map_at(service, "watches"), free_name(translation->arena, service, wish), watch);
	return NULL;
}

/* A watch of these types has its keys, and all that follows from them, under `metrics`. */
static json_t *move_to_metric(json_t *watch, json_t *check) {
	static const char *const keys[] = { "expect", "on", "used_pct" };
	json_t *metric =
		map_at(map_at(watch, "metrics"), json_string_value(json_object_get(check, "metric")));

	for (size_t i = 0; i < COUNT(keys); i++) {
		if (json_object_get(check, keys[i]))
			json_object_set(metric, keys[i], json_object_get(check, keys[i]));
		json_object_del(check, keys[i]);
	}
	json_object_del(check, "metric");
	return metric;
}

/* Tests of one file that only notify share a watch, unless they need the same key for different things. */
static bool join_file_watch(const Test *test) {
	json_t *check = json_object_get(test->entry->file_watch, "check");

	if (!check || json_object_get(check, "absent_ok") || json_object_get(test->check, "absent_ok"))
		return false;
	for (void *at = json_object_iter(test->check); at; at = json_object_iter_next(test->check, at)) {
		const json_t *present = json_object_get(check, json_object_iter_key(at));

		if (present && !json_equal(present, json_object_iter_value(at)))
			return false;
	}
	return json_object_update(check, test->check) == 0;
}

static const char *name_host_watch(const Test *test) {
	Entry *entry = test->entry;

	if (test->name || !MOVE(entry->is_name_free))
		return claim_name(test->translation, full_name(test));
	return entry->name;
}

static const char *place_on_host(Test *test, const Reaction *reaction) {
	Translation *translation = test->translation;
	Entry *entry = test->entry;
	json_t *watch = entry_new_document(translation, entry, entry->name);

	if (entry->is_disabled)
		map_set_boolean(watch, "enabled", false);
	if (has_hooks(reaction))
		map_set_boolean(watch, "dry_run", true);
	json_object_set(watch, "check", test->check);

	json_t *owner = has_type(test, "net|icmp|swap") ? move_to_metric(watch, test->check) : watch;
	put_windows(owner, reaction);

	json_t *then = map_at(owner, "then");
	put_hooks(then, reaction);
	map_set_text(then, "notify", "default");
	const char *objection = try_watch(translation, watch);
	if (objection)
		return objection;

	bool can_share = has_type(test, "file") && !has_hooks(reaction);
	if (can_share && join_file_watch(test))
		return NULL;
	if (can_share && !entry->file_watch)
		entry->file_watch = watch;
	entry_put_recipients(translation, entry, then);
	if (entry->reminder > 0 && entry->recipients.count > 0 && !has_type(test, "file"))
		map_set_duration(then, "notify_interval", entry->reminder);
	map_set_text(watch, "name", name_host_watch(test));
	json_array_append(translation->watches, watch);
	return NULL;
}

static void act_on_change(const Test *test, json_t *service, const char *action) {
	json_t *paths = map_at(service, streq(action, "reload") ? "reload_on_change" : "restart_on_change");

	map_append(paths, "paths", entry_option(test->entry, "path"));
	remark(test->translation, test->statement,
	       "it is the %s_on_change of %s, which looks every five minutes", action,
	       json_string_value(json_object_get(service, "name")));
}

/* Monit restarts what depends on a file when it restarts the file. Returns whether a service is told. */
static bool follow_change(const Test *test, const Response *response) {
	Entry *entry = test->entry;
	const UnitCommand job = command_as_unit_job(test->translation->arena, &response->argv);
	bool restarts = response->deed == DEED_RESTART && !entry->is_passive;
	bool is_followed = false;

	if (job.unit && is_one_of(job.verb, "restart|reload")) {
		act_on_change(test, service_of_unit(test->translation, entry, job.unit), job.verb);
		return true;
	}
	if (restarts && entry->unit && entry_allows(entry, DEED_RESTART)) {
		entry->service = service_of_unit(test->translation, entry, entry->unit);
		act_on_change(test, entry->service, "restart");
		is_followed = true;
	}
	FOR_EACH (dependent, entry->dependents) {
		if (restarts && (*dependent)->type == &monit_process && (*dependent)->service &&
		    entry_allows(*dependent, DEED_RESTART)) {
			act_on_change(test, (*dependent)->service, "restart");
			is_followed = true;
		}
	}
	return is_followed;
}

/* A service's own figures, and its being down, can only be measured in that service. */
static bool fits_another_service(const Test *test) {
	return !has_type(test, "metric|process_count|service|file");
}

static const char *place(Test *test, Reaction *reaction) {
	const Entry *entry = test->entry;

	if (reaction->action && !is_own_unit(entry, reaction->unit)) {
		if (fits_another_service(test) && !place_in_service(test, reaction))
			return NULL;
		remark(test->translation, test->statement, "it only alerts: this test cannot %s %s",
		       reaction->action, reaction->unit);
		reaction->action = reaction->unit = NULL;
	}
	return entry->type == &monit_process ? place_in_service(test, reaction)
					     : place_on_host(test, reaction);
}

static bool react(Test *test, const Response *response, Cycles window) {
	Reaction reaction = { .window = window };

	if (window.matches > 0 && (test->is_change || has_type(test, "file"))) {
		reaction.window = (Cycles){};
		note(test, "it fires at once, without a window");
	}
	if (!has_type(test, "config") || !follow_change(test, response)) {
		plan(test, response, &reaction);
		plan_recovery(test, &reaction);

		const char *objection = place(test, &reaction);
		if (objection)
			return give_up(test->translation, test->statement, "Sermo refuses it: %s", objection);
	} else if (test->statement->recovery.deed > DEED_ALERT) {
		note(test, "what follows 'else' is left out");
	}
	test->entry->n_tests++;
	return true;
}

void translate_test(Translation *translation, Entry *entry, Statement *statement) {
	Test test = test_of(translation, entry, statement);
	Cycles window = {};

	test.words = words_of(&statement->words);
	if (!entry->type->read_test(&test)) {
		if (statement->reasons.count == 0)
			test_give_up(&test, "Sermo has no such test for this kind of entry");
	} else if (!read_window(test.words, &window)) {
		test_give_up(&test, "a part of this test is unknown, or has no counterpart");
	} else if (react(&test, &statement->response, window)) {
		statement->fate = FATE_TRANSLATED;
	}
}

void add_implicit_test(Test *test, Deed deed) {
	react(test, &(Response){ .deed = deed }, (Cycles){});
}
