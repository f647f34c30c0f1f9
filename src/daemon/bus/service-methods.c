/* A service's operations, and the questions about it. */

#include "base/text.h"
#include "daemon/bus/call.h"
#include "daemon/bus/options.h"
#include "daemon/event-log.h"
#include "daemon/explain.h"
#include "daemon/inquiry.h"
#include "daemon/publish.h"
#include "daemon/task.h"
#include "init/init.h"

/* Each operation's method is named after its action. */
static Action action_of(sd_bus_message *message) {
	Action action = ACTION_START;

	while (strcasecmp(action_names[action], sd_bus_message_get_member(message)) != 0)
		action++;
	return action;
}

typedef struct OperationOptions {
	bool wait;
	bool cascade;
	bool apply;
} OperationOptions;

static int read_operation_options(sd_bus_message *message, OperationOptions *options, sd_bus_error *error) {
	const Option wait = { "wait", 'b', offsetof(OperationOptions, wait) };
	const Option cascade = { "cascade", 'b', offsetof(OperationOptions, cascade) };
	const Option apply = { "apply", 'b', offsetof(OperationOptions, apply) };
	Option table[] = { wait, {}, {} };
	Action action = action_of(message);

	if (action == ACTION_START || action == ACTION_STOP || action == ACTION_RESTART)
		table[1] = cascade;
	else if (action == ACTION_REAP)
		table[1] = apply;
	*options = (OperationOptions){ .wait = true, .cascade = true, .apply = action != ACTION_REAP };
	return options_read(message, table, options, error);
}

static void put_cascade(Writer *reply, const CascadeResults *cascade) {
	put_open(reply, "cascade", "aa{sv}");
	write_open(reply, 'a', "a{sv}");
	FOR_EACH (result, *cascade) {
		write_open(reply, 'a', "{sv}");
		put_text(reply, "service", result->service);
		put_text(reply, "status", status_names[result->status]);
		put_text(reply, "message", result->message);
		write_close(reply);
	}
	write_close(reply);
	put_close(reply);
}

static void put_processes(Writer *reply, const Roster *roster, Audience audience) {
	if (roster->count == 0)
		return;
	put_open(reply, "processes", "aa{sv}");
	write_processes(reply, roster, audience);
	put_close(reply);
}

static void put_details(Writer *reply, const Outcome *outcome, Audience audience) {
	if (outcome->checks->count > 0) {
		put_open(reply, "checks", "aa{sv}");
		write_checks(reply, outcome->spec, outcome->checks, ~0U, audience);
		put_close(reply);
	}
	if (outcome->locks->count > 0) {
		put_open(reply, "locks", "aa{sv}");
		write_locks(reply, outcome->locks);
		put_close(reply);
	}
	if (outcome->warnings->count > 0)
		put_strings(reply, "warnings", outcome->warnings);
	put_processes(reply, outcome->residuals, audience);
	if (outcome->action == ACTION_BUTTON && audience == FOR_AUTHORISED)
		put_lines_if_any(reply, "output", outcome->output);
}

/* Leaves the details open, for finish_result(). */
static Writer begin_result(Call *call, const char *status, const char *message) {
	Writer reply = call_writer(call);

	call_log(call, status, message);
	write_text(&reply, status);
	write_text(&reply, message);
	write_open(&reply, 'a', "{sv}");
	put_text(&reply, "backend",
		 generation_backend_name(call->server->manager->generation, call->service->spec));
	return reply;
}

static void finish_result(Call *call, Writer *reply) {
	write_close(reply);
	call_reply(call, reply);
}

static void on_outcome(const Outcome *outcome, const CascadeResults *cascade, void *userdata) {
	Call *call = userdata;
	Writer reply = begin_result(call, status_names[outcome->status], outcome->message);

	put_details(&reply, outcome, call->audience);
	if (cascade->count > 0)
		put_cascade(&reply, cascade);
	write_close(&reply);
	call_reply_when_stored(call, &reply);
}

static void operate(Call *call) {
	OperationOptions options;

	read_operation_options(call->message, &options, NULL);
	call->work = task_start(call->service, action_of(call->message), &call->caller, options.cascade,
				options.wait ? on_outcome : NULL, call);
	if (options.wait)
		return;
	Writer reply = begin_result(call, "started", "");
	finish_result(call, &reply);
}

void call_operate(Call *call, Action action, const Particulars *particulars) {
	call->work = task_start_with(call->service, action, particulars, &call->caller, on_outcome, call);
}

static void run_button(Call *call) {
	const char *name = "";

	sd_bus_message_rewind(call->message, true);
	sd_bus_message_read(call->message, "s", &name);
	FOR_EACH (button, call->service->spec->buttons) {
		if (streq(button->name, name)) {
			call_operate(call, ACTION_BUTTON, &(Particulars){ .button = button });
			return;
		}
	}
	call_fail(call, ERROR_NO_SUCH_BUTTON, "%s has no button called '%s'", call->service->record.name,
		  name);
}

int method_run_button(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, (Access){ MANAGE_SERVICES, action_names[ACTION_BUTTON] },
				  run_button, error);
}

static void on_strays(const ServiceSpec *spec, const Facts *facts, void *userdata) {
	Call *call = userdata;
	/* It borrows the members. */
	Roster strays = {};
	size_t n_killable = 0;

	FOR_EACH (member, facts->roster) {
		if (member->stray)
			*PUSH(strays) = *member;
		n_killable += member->stray && member->killable;
	}
	AUTO_FREE char *summary = xformat("preview: %zu stray, of which reap.kill_only_if authorises %zu",
					  strays.count, n_killable);
	Writer reply = begin_result(call, status_names[facts->roster_failure ? STATUS_FAILED : STATUS_OK],
				    facts->roster_failure ?: summary);
	put_processes(&reply, &strays, call->audience);
	free(strays.items);
	finish_result(call, &reply);
}

static void preview_reap(Call *call) {
	call->work = inquiry_start(call->service, INQUIRE_STRAYS, on_strays, call);
}

int method_operate(sd_bus_message *message, void *service, sd_bus_error *error) {
	const Access access = { MANAGE_SERVICES, action_names[action_of(message)] };
	OperationOptions options;

	int r = read_operation_options(message, &options, error);
	if (r < 0)
		return r;
	if (!options.apply)
		return service_call_begin(message, service, access_inspection, preview_reap, error);
	return service_call_begin(message, service, access, operate, error);
}

static void on_preflight(const ServiceSpec *spec, const Facts *facts, void *userdata) {
	Call *call = userdata;
	Writer reply = call_writer(call);

	write_boolean(&reply, findings_first_blocker(&facts->findings, spec, SECTION_PREFLIGHT) < 0);
	write_open(&reply, 'a', "{sv}");
	put_open(&reply, "checks", "aa{sv}");
	write_checks(&reply, spec, &facts->findings, SECTION_BIT(SECTION_PREFLIGHT), call->audience);
	put_close(&reply);
	if (facts->unit.loaded && *facts->unit.kill_mode) {
		put_text(&reply, "kill_mode", facts->unit.kill_mode);
		put_boolean(&reply, "send_sigkill", facts->unit.send_sigkill);
	}
	write_close(&reply);
	call_reply(call, &reply);
}

static void preflight(Call *call) {
	call->work = inquiry_start(call->service, INQUIRE_PREFLIGHT, on_preflight, call);
}

int method_preflight(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, (Access){ MANAGE_SERVICES, "preflight" }, preflight,
				  error);
}

static void on_explained(const Explanation *explanation, void *userdata) {
	Call *call = userdata;

	if (!explanation) {
		call_fail(call, ERROR_NO_SUCH_SERVICE, "The service %s is no longer configured",
			  call->service->record.name);
		return;
	}
	Writer reply = call_writer(call);
	write_text(&reply, service_state_names[explanation->state]);
	write_strings(&reply, &explanation->reasons);
	write_open(&reply, 'a', "a{sv}");
	FOR_EACH (gate, explanation->gates) {
		write_open(&reply, 'a', "{sv}");
		put_text(&reply, "gate", gate->name);
		put_boolean(&reply, "ok", gate->verdict == STEP_OK);
		put_text_if_any(&reply, "reason", gate->reason);
		put_flag(&reply, "automatic", gate->automatic);
		put_flag(&reply, "unknown", gate->verdict == STEP_UNKNOWN);
		write_close(&reply);
	}
	write_close(&reply);
	call_reply(call, &reply);
}

static void explain(Call *call) {
	call->work = explain_start(call->service, call->audience == FOR_AUTHORISED, on_explained, call);
}

int method_explain(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, access_inspection, explain, error);
}

static void reply_with_health(Call *call, bool healthy, const ServiceSpec *spec, const Findings *findings) {
	Writer reply = call_writer(call);

	write_boolean(&reply, healthy);
	write_checks(&reply, spec, findings, SECTION_BIT(SECTION_CHECKS), call->audience);
	call_reply(call, &reply);
}

static void on_probed(const ServiceSpec *spec, const Facts *facts, void *userdata) {
	Call *call = userdata;
	const StateFacts summary =
		summarise(&call->server->manager->site, spec, &facts->unit, &facts->findings);

	reply_with_health(call, state_is_healthy(&summary), spec, &facts->findings);
}

static void probe(Call *call) {
	Service *service = call->service;

	if (call->audience == FOR_AUTHORISED && service->spec->enabled)
		call->work = inquiry_start(service, INQUIRE_HEALTH, on_probed, call);
	else
		reply_with_health(call, service->published.healthy, service->spec, &service->findings);
}

int method_probe(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, access_inspection, probe, error);
}

static void on_unit(const ServiceSpec *spec, const Facts *facts, void *userdata) {
	Call *call = userdata;

	if (!facts->unit.answered) {
		call_fail(call, SD_BUS_ERROR_FAILED, "%s cannot be looked at: %s", spec->unit,
			  unit_trouble(&facts->unit));
		return;
	}
	Writer reply = call_writer(call);
	write_text(&reply, unit_status_names[facts->unit.status]);
	call_reply(call, &reply);
}

static void query_unit(Call *call) {
	call->work = inquiry_start(call->service, INQUIRE_UNIT, on_unit, call);
}

int method_query_unit(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, (Access){}, query_unit, error);
}

static void on_processes(const ServiceSpec *spec, const Facts *facts, void *userdata) {
	Call *call = userdata;

	if (facts->roster_failure) {
		call_fail(call, SD_BUS_ERROR_FAILED, "The processes of %s cannot be identified: %s",
			  spec->name, facts->roster_failure);
		return;
	}
	Writer reply = call_writer(call);
	write_processes(&reply, &facts->roster, call->audience);
	call_reply(call, &reply);
}

static void get_processes(Call *call) {
	InquiryKind kind =
		call->audience == FOR_AUTHORISED ? INQUIRE_PROCESSES : INQUIRE_PROCESSES_IN_PASSING;

	call->work = inquiry_start(call->service, kind, on_processes, call);
}

int method_get_processes(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, access_inspection, get_processes, error);
}

const char *monitoring_verb(sd_bus_message *message) {
	int monitored = true;

	sd_bus_message_rewind(message, true);
	sd_bus_message_read(message, "b", &monitored);
	return monitored ? "monitor" : "unmonitor";
}

void call_set_monitored(Call *call) {
	Service *service = call->service;
	Watch *watch = call->watch;
	const Event event = { .kind = EVENT_ACTION,
			      .service = service ? service->record.name : NULL,
			      .watch = service ? NULL : watch->name,
			      .action = call->access.verb,
			      .status = "ok" };
	bool pause = streq(call->access.verb, "unmonitor");
	ChangeSource source = caller_source(&call->caller);

	if (service ? !service->spec->enabled : !watch->spec->enabled) {
		call_fail(call, SD_BUS_ERROR_FAILED, "%s is disabled by 'enabled: false'",
			  event.service ?: event.watch);
		return;
	}
	bool changed =
		service ? service_set_paused(service, pause, source) : watch_set_paused(watch, pause, source);
	if (changed)
		event_log(call->server->manager, event_by(event, &call->caller), "monitoring %s",
			  pause ? "is paused" : "resumes");

	Writer reply = call_writer(call);
	write_boolean(&reply, changed);
	call_reply_when_stored(call, &reply);
}

int method_set_monitored(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, (Access){ MANAGE_SERVICES, monitoring_verb(message) },
				  call_set_monitored, error);
}
