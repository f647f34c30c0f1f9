#include "check/action/control.h"

#include "base/text.h"

const char *const control_verb_names[] = { "look", "look-closely", "start", "stop",
					   "kill", "resume",       "list",  NULL };

void sight_report(const Sight *sight, CheckResult *result) {
	check_add_integer(result, "exists", sight->exists);
	check_add_text(result, "status", unit_status_names[sight->status]);
	check_add_text(result, "word", sight->word);
	check_add_text(result, "result", sight->result);
	check_add_text(result, "run", sight->run);
	check_add_integer(result, "pid", sight->pid);
	check_add_text(result, "mark", sight->mark);
	check_add_integer(result, "is_transient", sight->is_transient);
	check_add_integer(result, "is_being_stopped", sight->is_being_stopped);
	check_add_integer(result, "was_forced", sight->was_forced);
	check_add_integer(result, "stop_asked_at", sight->stop_asked_at);
	check_add_integer(result, "was_stopped", sight->was_stopped);
	check_add_integer(result, "started_at", sight->started_at);
	check_add_integer(result, "ended_at", sight->ended_at);
}

static const char *text_of(const CheckResult *result, const char *name) {
	const Datum *datum = check_find_datum(result, name);

	return datum && datum->kind == DATUM_TEXT ? datum->text : "";
}

static int64_t number_of(const CheckResult *result, const char *name) {
	const Datum *datum = check_find_datum(result, name);

	return datum && datum->kind == DATUM_INTEGER ? MAX(datum->integer, 0) : 0;
}

Sight sight_from(const CheckResult *result) {
	Sight sight = {
		.exists = number_of(result, "exists"),
		.status = MAX(table_index(unit_status_names, text_of(result, "status")), UNIT_UNKNOWN),
		.pid = (pid_t)MIN(number_of(result, "pid"), INT32_MAX),
		.is_transient = number_of(result, "is_transient"),
		.is_being_stopped = number_of(result, "is_being_stopped"),
		.was_forced = number_of(result, "was_forced"),
		.stop_asked_at = number_of(result, "stop_asked_at"),
		.was_stopped = number_of(result, "was_stopped"),
		.started_at = number_of(result, "started_at"),
		.ended_at = number_of(result, "ended_at"),
	};

	text_copy(sight.word, sizeof sight.word, text_of(result, "word"));
	text_copy(sight.result, sizeof sight.result, text_of(result, "result"));
	text_copy(sight.run, sizeof sight.run, text_of(result, "run"));
	text_copy(sight.mark, sizeof sight.mark, text_of(result, "mark"));
	return sight;
}

static const char *variable(const CheckContext *context, const char *name) {
	for (size_t i = 0; context->variables && i < context->variables->count; i++)
		if (streq(context->variables->items[i].name, name))
			return context->variables->items[i].value;
	return "";
}

ControlVerb control_verb(const CheckContext *context) {
	return MAX(table_index(control_verb_names, variable(context, CONTROL_VERB)), CONTROL_LOOK);
}

bool control_has_work(const CheckContext *context, const Sight *sight, CheckResult *result) {
	ControlVerb verb = control_verb(context);
	bool ends_it = verb == CONTROL_STOP || verb == CONTROL_KILL;
	bool is_down = sight->status == UNIT_INACTIVE || sight->status == UNIT_FAILED;

	if (ends_it ? is_down : sight->status == UNIT_ACTIVE)
		check_conclude(result, CHECK_OK, "it is %s already", sight->word);
	else if (!sight->exists)
		check_conclude(result, CHECK_NOT_OK, "it no longer exists");
	else if (ends_it && !streq(sight->run, variable(context, CONTROL_RUN)))
		check_conclude(result, CHECK_NOT_OK, "it was started anew meanwhile");
	else if (verb == CONTROL_STOP && sight->is_being_stopped)
		check_conclude(result, CHECK_OK, "it is being stopped already");
	else if (ends_it && sight->status != UNIT_ACTIVE && !sight->is_being_stopped)
		check_conclude(result, CHECK_NOT_OK, "it is %s", sight->word);
	else
		return true;
	return false;
}
