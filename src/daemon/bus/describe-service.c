/* A service's summary, which is a row of an overview. */

#include "daemon/bus/describe.h"
#include "daemon/history.h"
#include "daemon/notify/herald.h"
#include "daemon/publish.h"
#include "init/init.h"

const Consumption *consumption_of(const Service *service) {
	History *history = service->manager->history;

	return history ? meters_latest(history_meters(history), service) : NULL;
}

static void put_amount(Writer *writer, const char *key, double amount) {
	if (amount >= 0)
		put_number(writer, key, 't', (int64_t)amount);
}

void put_consumption(Writer *writer, const Consumption *consumption) {
	if (!consumption)
		return;
	if (consumption->cpu >= 0)
		put_real(writer, "cpu", consumption->cpu);
	put_amount(writer, "memory", consumption->memory);
	put_amount(writer, "io_read", consumption->io_read);
	put_amount(writer, "io_write", consumption->io_write);
	put_amount(writer, "fds", consumption->fds);
	put_amount(writer, "process_count", (double)consumption->n_processes);
	put_amount(writer, "strays", (double)consumption->n_strays);
}

static void put_identity(Writer *writer, const Service *service) {
	const ServiceSpec *spec = service->spec;

	put_text(writer, "name", spec->name);
	put_text(writer, "display_name", spec->display_name);
	put_text_if_any(writer, "description", spec->description);
	put_text(writer, "category", spec->category);
	put_text(writer, "backend", generation_backend_name(service->manager->generation, spec));
	put_text(writer, "unit", service->unit_name);
	put_boolean(writer, "enabled", spec->enabled);
	put_flag(writer, "dry_run", spec->dry_run);
	put_boolean(writer, "can_reload",
		    service->unit.can_reload || spec->reload.command || spec->reload.signal);
	if (spec->also_apply.count > 0)
		put_strings(writer, "also_apply", &spec->also_apply);
}

static void put_state(Writer *writer, const Service *service) {
	pid_t pid = principal_live_pid(&service->principal);
	usec_t failed_at;

	put_text(writer, "state", service_state_names[service->published.state]);
	put_number(writer, "state_changed_at", 't', service->published.state_changed_at);
	if (service->published.state == STATE_FAILED && herald_find_failure(service, &failed_at))
		put_number(writer, "failed_at", 't', clock_to_wall(failed_at));
	put_text_if_any(writer, "reason", service->published.reason);
	put_text(writer, "status", unit_status_names[service->unit.status]);
	if (pid > 0)
		put_number(writer, "pid", 'u', pid);
	if (service->unit.status == UNIT_ACTIVE && service->unit.started_at > 0)
		put_number(writer, "started_at", 't', clock_to_wall(service->unit.started_at));
	put_boolean(writer, "monitored", service_is_monitored(service));
	put_text(writer, "monitor_source", change_source_names[service->record.pause.source]);
}

static const char *sum_up_checks(const StateFacts *facts) {
	if (facts->disabled)
		return "disabled";
	if (facts->paused)
		return "paused";
	if (facts->required_fails)
		return "failing";
	if (facts->check_warns)
		return "warning";
	return !facts->observed || facts->checks_pending ? "unknown" : "ok";
}

static void put_health(Writer *writer, const Service *service) {
	const StateFacts facts = service_state_facts(service);
	AUTO(strings_clear) Strings missing = {};

	if (!facts.observed || facts.checks_pending)
		strings_add(&missing, "checks");
	if (facts.has_backend && facts.unit == UNIT_UNKNOWN)
		strings_add(&missing, "unit");
	if (facts.expects_process && !facts.process_found)
		strings_add(&missing, "processes");

	put_text(writer, "check_health", sum_up_checks(&facts));
	put_number(writer, "checks_failing", 'u', (int64_t)service_count_failing_checks(service));
	put_boolean(writer, "observability_ready", missing.count == 0);
	put_strings(writer, "observability_missing", &missing);
}

static void put_active_locks(Writer *writer, const Service *service) {
	AUTO(locks_clear) Locks locks = {};
	AUTO(strings_clear) Strings names = {};

	if (service->is_locked)
		locks_list_active(service->manager->site.runtime, service->record.name, &locks, NULL);
	FOR_EACH (lock, locks)
		strings_add(&names, lock->name ?: "");
	put_strings(writer, "active_locks", &names);
}

static const char *sum_up_remediation(const Service *service, PolicyLimit limit) {
	static const char *const limit_names[] = {
		[POLICY_ALLOWS] = "eligible",
		[POLICY_COOLDOWN] = "cooldown",
		[POLICY_BACKOFF] = "backoff",
		[POLICY_RATE_LIMIT] = "rate_limit",
	};
	bool has_remedy = false;
	bool would_act = false;

	FOR_EACH (rule, service->spec->rules) {
		has_remedy |= rule->type == RULE_REMEDIATION;
		would_act |= rule->type == RULE_REMEDIATION && !rule->dry_run;
	}
	if (!has_remedy)
		return "none";
	if (!service_is_monitored(service))
		return "paused";
	if (!would_act)
		return "dry_run";
	return service->manager->panic.on ? "panic" : limit_names[limit];
}

static void put_remediation_state(Writer *writer, const Service *service) {
	PolicyVerdict verdict = policy_judge(&service->spec->policy, &service->record.policy, clock_now());

	put_text(writer, "remediation_state", sum_up_remediation(service, verdict.limit));
	if (verdict.limit != POLICY_ALLOWS)
		put_number(writer, "next_eligible_at", 't', clock_to_wall(verdict.until));
}

static void put_operation(Writer *writer, const Timeline *timeline) {
	if (!timeline)
		return;
	put_dictionary_open(writer, "operation");
	put_number(writer, "id", 't', (int64_t)timeline->id);
	put_text(writer, "action", action_names[timeline->action]);
	put_number(writer, "started_at", 't', timeline->started_at);
	put_list_open(writer, "steps");
	FOR_EACH (step, timeline->steps) {
		write_open(writer, 'a', "{sv}");
		put_text(writer, "step", step->name);
		put_text(writer, "title", step->title);
		put_text(writer, "state", step_state_names[step->state]);
		put_text_if_any(writer, "message", step->message);
		write_close(writer);
	}
	put_nested_close(writer);
	if (timeline->finished_at > 0) {
		put_number(writer, "finished_at", 't', timeline->finished_at);
		put_text(writer, "status", status_names[timeline->status]);
		put_text(writer, "message", timeline->message);
	}
	put_nested_close(writer);
}

void put_service_summary(Writer *writer, const Service *service) {
	put_identity(writer, service);
	put_state(writer, service);
	put_health(writer, service);
	put_active_locks(writer, service);
	put_remediation_state(writer, service);
	put_boolean(writer, "operation_active", service->task);
	put_operation(writer, service->recap.running ?: service->recap.finished);
	put_recent_events(writer, &service->recap);
	put_consumption(writer, consumption_of(service));
}
