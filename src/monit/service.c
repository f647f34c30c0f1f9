#include "monit/service.h"

#include <inttypes.h>

#include "base/quantity.h"
#include "base/text.h"
#include "monit/command.h"
#include "rule/policy.h"

/* On Debian these units run nothing, and only group those of the real servers. */
static void name_unit(Translation *translation, const Entry *entry, json_t *service, const char *unit) {
	const char *pidfile = strrchr(entry_option(entry, "pidfile|path") ?: "", '/') ?: "/";
	const char *instance = streq(unit, "postfix") ? "postfix@-" : NULL;

	if (streq(unit, "postgresql") && ends_with(pidfile, ".pid") && strspn(pidfile + 1, "0123456789") > 0)
		instance = arena_format(translation->arena, "postgresql@%.*s",
					(int)(strlen(pidfile + 1) - strlen(".pid")), pidfile + 1);
	else if (streq(unit, "postgresql"))
		remark(translation, entry->head,
		       "on Debian, set 'service' to a unit such as postgresql@15-main");

	if (!instance || !is_unit_name(instance)) {
		map_set_text(service, "service", unit);
		return;
	}
	map_append(map_at(service, "service"), "systemd", instance);
	map_append(map_at(service, "service"), "systemd", unit);
	map_append(map_at(service, "service"), "openrc", unit);
}

json_t *service_draft(Translation *translation, const Entry *entry, const char *name, const char *unit) {
	json_t *service = entry_new_document(translation, entry, name);

	name_unit(translation, entry, service, unit);
	map_set_boolean(service, "dry_run", true);
	entry_put_recipients(translation, entry, service);
	if (entry->reminder > 0 && entry->reminder != translation->reminder)
		map_set_duration(service, "notify_interval", entry->reminder);

	json_t *check = map_at(map_at(service, "checks"), "service");
	map_set_text(check, "type", "service");
	map_set_text(check, "expect", "active");
	return service;
}

void service_add(Translation *translation, json_t *service, const char *unit) {
	json_array_append(translation->services, service);
	if (!hashmap_get(&translation->by_unit, unit))
		hashmap_set(&translation->by_unit, unit, service);
}

json_t *service_of_unit(Translation *translation, Entry *entry, const char *unit) {
	json_t *service = hashmap_get(&translation->by_unit, unit);

	if (service)
		return service;

	bool is_namesake = !entry->service && streq(entry->name, unit) && MOVE(entry->is_name_free);
	service = service_draft(translation, entry, is_namesake ? unit : claim_name(translation, unit), unit);
	service_add(translation, service, unit);
	return service;
}

usec_t service_interval(const Translation *translation, const json_t *service) {
	const char *text = json_string_value(json_object_get(service, "interval"));
	usec_t interval;

	return text && parse_duration(text, &interval, NULL) >= 0 ? interval : translation->cycle;
}

static bool does_as_it_says(const Response *method, const UnitCommand *job) {
	if (method->deed == DEED_STOP)
		return streq(job->verb, "stop");
	return streq(job->verb, "restart") || (method->deed == DEED_START && streq(job->verb, "start"));
}

void translate_method(Translation *translation, const Entry *entry, Statement *statement) {
	const Response *method = &statement->response;
	const UnitCommand job = command_as_unit_job(translation->arena, &method->argv);

	if (!entry->service) {
		give_up(translation, statement, "a watch starts and stops nothing");
	} else if (!job.unit || !streq(job.unit, entry->unit) || !does_as_it_says(method, &job)) {
		give_up(translation, statement,
			"Sermo acts only through the init system, so the unit %s must do this",
			entry->unit ?: entry->name);
	} else {
		statement->fate = FATE_TRANSLATED;
		if (method->user || method->group || method->has_timeout)
			remark(translation, statement, "the unit decides on user, group and timeout");
	}
}

bool is_restart_limit(const Statement *statement) {
	return statement->kind == STATEMENT_TEST && statement->words.count > 1 &&
	       token_is(&statement->words.items[1], "restart|restarts");
}

void translate_restart_limit(Translation *translation, const Entry *entry, Statement *statement) {
	Words words = words_of(&statement->words);
	int64_t restarts = words_take_count(&words);
	int64_t cycles = words_take(&words, "restart|restarts") ? words_take_count(&words) : -1;
	usec_t interval = span_of_cycles(translation->cycle, entry->every);

	if (restarts < 1 || restarts > POLICY_ACTIONS_MAX || cycles < 1 ||
	    !words_take(&words, "cycle|cycles") || words.count > 0) {
		give_up(translation, statement, "expected from 1 to %d restarts within a number of cycles",
			POLICY_ACTIONS_MAX);
		return;
	}
	if (!entry->service || json_object_get(entry->service, "policy")) {
		give_up(translation, statement,
			entry->service ? "the service has a limit already" : "a watch restarts nothing");
		return;
	}

	json_t *policy = map_at(entry->service, "policy");
	usec_t window = span_of_cycles(interval, cycles);
	map_set_duration(policy, "cooldown", interval);
	map_set_integer(policy, "max_actions", restarts);
	map_set_duration(policy, "max_actions_window", window);
	statement->fate = FATE_TRANSLATED;
	remark(translation, statement,
	       "after %" PRIi64
	       " in %s Sermo notifies and waits%s; it keeps monitoring, and tries again later",
	       restarts, format_duration(window).text,
	       statement->response.deed == DEED_UNMONITOR || statement->response.deed == DEED_ALERT
		       ? ""
		       : ", in place of this action");
}

static void require_mount(Translation *translation, json_t *service, const Entry *filesystem) {
	json_t *guard = map_at(map_at(service, "rules"),
			       arena_format(translation->arena, "needs-%s", filesystem->name));
	map_set_text(guard, "type", "guard");

	json_t *check = map_at(map_at(map_at(guard, "if"), "active"), "storage");
	map_set_text(check, "path", filesystem->mount_point);
	map_set_boolean(check, "mounted", true);
	map_append(guard, "blocks", "start");
	map_append(guard, "blocks", "restart");
	map_set_text(map_at(guard, "then"), "action", "block");
	map_set_text(map_at(guard, "then"), "message",
		     arena_format(translation->arena, "%s is not mounted", filesystem->name));
}

void translate_dependency(Translation *translation, const Entry *entry, Statement *statement,
			  const Entry *needed) {
	if (!needed || needed->is_dropped) {
		remark(translation, statement, "it names an entry that is missing, or not translated");
	} else if (entry->type == &monit_process && needed->mount_point) {
		require_mount(translation, entry->service, needed);
		statement->fate = FATE_TRANSLATED;
		remark(translation, statement,
		       "a start is blocked unless %s is mounted; Sermo does not mount it", needed->name);
	} else if (entry->type == &monit_process && needed->type == &monit_process && needed != entry &&
		   entry_allows(entry, DEED_RESTART)) {
		map_append(needed->service, "also_apply", entry->name);
		statement->fate = FATE_TRANSLATED;
		remark(translation, statement,
		       "it starts, stops and restarts with %s; to have its own start wait, add "
		       "systemd.wait_for",
		       needed->name);
	} else {
		remark(translation, statement, "%s is watched by itself, and its failure holds nothing back",
		       needed->name);
	}
}
