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

/* Anyone may ask; only those with the right have root's commands run for them, and see what they print. */
static const Access inspection = { MANAGE_SERVICES, "inspect", .optional = true };

typedef struct OperationOptions {
	bool wait;
} OperationOptions;

static int read_operation_options(sd_bus_message *message, OperationOptions *options, sd_bus_error *error) {
	static const Option table[] = { { "wait", 'b', offsetof(OperationOptions, wait) }, {} };

	*options = (OperationOptions){ .wait = true };
	return options_read(message, table, options, error);
}

/* Each operation's method is named after its action. */
static Action action_of(sd_bus_message *message) {
	Action action = ACTION_START;

	while (strcasecmp(action_names[action], sd_bus_message_get_member(message)) != 0)
		action++;
	return action;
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
	if (outcome->residuals->count > 0) {
		put_open(reply, "processes", "aa{sv}");
		write_processes(reply, outcome->residuals, audience);
		put_close(reply);
	}
}

/* `outcome` is NULL for one that has only just started. */
static void reply_with_outcome(const Outcome *outcome, void *userdata) {
	Call *call = userdata;
	Writer reply = call_writer(call);

	write_text(&reply, outcome ? status_names[outcome->status] : "started");
	write_text(&reply, outcome ? outcome->message : "");
	write_open(&reply, 'a', "{sv}");
	put_text(&reply, "backend", init_name(call->server->manager->generation->backend));
	if (outcome)
		put_details(&reply, outcome, call->audience);
	write_close(&reply);
	call_reply(call, &reply);
}

static void operate(Call *call) {
	OperationOptions options;

	read_operation_options(call->message, &options, NULL);
	call->work = task_start(call->service, action_of(call->message), &call->caller,
				options.wait ? reply_with_outcome : NULL, call);
	if (!options.wait)
		reply_with_outcome(NULL, call);
}

int method_operate(sd_bus_message *message, void *service, sd_bus_error *error) {
	const Access access = { MANAGE_SERVICES, action_names[action_of(message)] };
	OperationOptions options;

	int r = read_operation_options(message, &options, error);
	return r < 0 ? r : service_call_begin(message, service, access, operate, error);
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
	return service_call_begin(message, service, inspection, explain, error);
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
	return service_call_begin(message, service, inspection, probe, error);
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
	call->work = inquiry_start(call->service, INQUIRE_PROCESSES, on_processes, call);
}

int method_get_processes(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, inspection, get_processes, error);
}

static const char *monitoring_verb(sd_bus_message *message) {
	int monitored = true;

	sd_bus_message_rewind(message, true);
	sd_bus_message_read(message, "b", &monitored);
	return monitored ? "monitor" : "unmonitor";
}

static void set_monitored(Call *call) {
	Service *service = call->service;
	const Event event = { .kind = EVENT_ACTION,
			      .service = service->record.name,
			      .action = call->access.verb,
			      .status = "ok" };
	bool pause = streq(call->access.verb, "unmonitor");

	if (!service->spec->enabled) {
		call_fail(call, SD_BUS_ERROR_FAILED, "%s is disabled by 'enabled: false'",
			  service->record.name);
		return;
	}
	bool changed = service_set_paused(service, pause, CHANGED_BY_CLI);
	if (changed)
		event_log(service->manager, event_by(event, &call->caller), "monitoring %s",
			  pause ? "is paused" : "resumes");

	Writer reply = call_writer(call);
	write_boolean(&reply, changed);
	call_reply(call, &reply);
}

int method_set_monitored(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, (Access){ MANAGE_SERVICES, monitoring_verb(message) },
				  set_monitored, error);
}
