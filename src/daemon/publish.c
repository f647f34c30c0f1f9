#include "daemon/publish.h"

#include "base/text.h"
#include "daemon/notify/herald.h"
#include "daemon/sampling.h"

static Observation observe(const Check *check, const Finding *finding) {
	if (check_is_warming_up(check, &finding->result))
		return OBSERVED_NOTHING;
	return finding->known ? check_observe(check, &finding->result) : OBSERVED_NOTHING;
}

StateFacts summarise(const Site *site, const ServiceSpec *spec, const UnitState *unit,
		     const Findings *findings) {
	StateFacts facts = { .disabled = !spec->enabled,
			     .has_backend = site_has_backend(site, spec),
			     .unit = unit->status };
	bool function_passes = false;
	bool function_fails = false;

	for (size_t i = 0; i < spec->checks.count; i++) {
		const Check *check = &spec->checks.items[i].check;
		const Finding *finding = &findings->items[i];
		if (spec->checks.items[i].section != SECTION_CHECKS)
			continue;

		Observation seen = observe(check, finding);
		bool required = check_result_is_required(check, &finding->result) && check_has_verdict(check);
		bool is_amiss = seen == OBSERVED_FAILING || seen == OBSERVED_UNAVAILABLE;
		facts.checks_pending |= !finding->known;
		facts.required_fails |= required && seen == OBSERVED_FAILING;
		facts.required_unavailable |= required && seen == OBSERVED_UNAVAILABLE;
		facts.check_warns |= seen == OBSERVED_UNAVAILABLE || (!required && seen == OBSERVED_FAILING);
		if (!check->type->answer) {
			function_passes |= seen == OBSERVED_HEALTHY;
			function_fails |= required && is_amiss;
		}
	}
	facts.function_confirmed = function_passes && !function_fails;
	return facts;
}

StateFacts service_state_facts(const Service *service) {
	const Identity *identity = &service->spec->identity;
	StateFacts facts =
		summarise(&service->manager->site, service->spec, &service->unit, &service->findings);

	facts.paused = service->record.pause.on;
	facts.observed = service->observed;
	facts.expects_process = identity_names_processes(identity) || service->principal.pid != 0;
	facts.process_found = principal_live_pid(&service->principal) != 0 || service->process_found;
	facts.exact_process_found = service->exact_process_found;
	return facts;
}

size_t service_count_failing_checks(const Service *service) {
	size_t count = 0;

	for (size_t i = 0; i < service->spec->checks.count; i++) {
		const ServiceCheck *entry = &service->spec->checks.items[i];
		count += entry->section == SECTION_CHECKS &&
			 observe(&entry->check, &service->findings.items[i]) == OBSERVED_FAILING;
	}
	return count;
}

static const char *describe_pause(const Switch *pause) {
	switch (pause->source) {
	case CHANGED_BY_CONFIG:
		return "monitoring is paused by 'monitor: disabled'";
	case CHANGED_BY_CLI_STOP:
	case CHANGED_BY_WEB_STOP:
	case CHANGED_BY_EXTERNAL_STOP:
		return "it was stopped by hand; monitoring resumes when it is started";
	case CHANGED_BY_NOBODY:
	case CHANGED_BY_CLI:
	case CHANGED_BY_WEB:
	case CHANGED_BY_DAEMON:
		break;
	}
	return "monitoring is paused until 'sermoctl monitor'";
}

static void add_check_reasons(const Service *service, bool required_failures, Strings *reasons) {
	for (size_t i = 0; i < service->spec->checks.count; i++) {
		const ServiceCheck *entry = &service->spec->checks.items[i];
		Observation seen = observe(&entry->check, &service->findings.items[i]);
		bool fails = seen == OBSERVED_FAILING;
		if (entry->section != SECTION_CHECKS || !(fails || seen == OBSERVED_UNAVAILABLE))
			continue;
		/* The unit's state has its own line. */
		if (entry->check.type->answer && fails && service->unit.status != UNIT_ACTIVE)
			continue;
		bool is_required =
			check_result_is_required(&entry->check, &service->findings.items[i].result);
		if ((is_required && fails) == required_failures)
			strings_take(reasons, findings_describe(&service->findings, service->spec, i));
	}
}

Strings service_reasons(const Service *service) {
	const StateFacts facts = service_state_facts(service);
	Strings reasons = {};

	if (facts.disabled) {
		strings_add(&reasons, "it is disabled by 'enabled: false'");
		return reasons;
	}
	if (facts.paused)
		strings_add(&reasons, describe_pause(&service->record.pause));
	else if (!facts.observed)
		strings_add(&reasons, "its first checks have not finished yet");

	if (facts.has_backend && service->unit_heard && facts.unit != UNIT_ACTIVE) {
		AUTO_FREE char *state = unit_state_describe(&service->unit);
		strings_take(&reasons,
			     xformat("%s is %s%s", service->unit_name, state,
				     facts.exact_process_found ? ", though its process is running" : ""));
	}
	add_check_reasons(service, true, &reasons);
	add_check_reasons(service, false, &reasons);

	if (facts.observed && facts.unit == UNIT_ACTIVE && facts.expects_process && !facts.process_found)
		strings_add(&reasons, service->principal.exited ? "its main process has exited"
								: "none of its processes was found");
	if (facts.observed && facts.checks_pending && reasons.count == 0)
		strings_add(&reasons, "some of its checks have no result yet");
	return reasons;
}

static uint64_t digest_unit(const Service *service) {
	const int numbers[] = { principal_live_pid(&service->principal), service->unit.status };
	uint64_t digest = hash_text(service->unit.active_state, hash_bytes(numbers, sizeof numbers, 0));

	return hash_text(service->unit.cgroup ?: "", digest);
}

static uint64_t digest_checks(const Service *service) {
	uint64_t digest = 0;

	for (size_t i = 0; i < service->findings.count; i++) {
		const Finding *finding = &service->findings.items[i];
		int outcome = finding->known ? (int)finding->result.status : -1;
		if (service->spec->checks.items[i].section == SECTION_CHECKS)
			digest = hash_bytes(&outcome, sizeof outcome, digest);
	}
	return digest;
}

static unsigned if_changed(uint64_t *published, uint64_t digest, ServiceChange change) {
	bool same = *published == digest;

	*published = digest;
	return same ? 0 : change;
}

static void count_for_readiness(Service *service) {
	bool unobserved = service_is_monitored(service) && !service->observed;

	service->manager->n_unobserved += unobserved;
	service->manager->n_unobserved -= service->published.unobserved;
	service->published.unobserved = unobserved;
	manager_check_readiness(service->manager);
}

static unsigned update(Service *service) {
	Published *published = &service->published;
	const StateFacts facts = service_state_facts(service);
	ServiceState state = state_decide(&facts);
	bool healthy = facts.observed && state_is_healthy(&facts) && !service->principal.exited;
	unsigned changes = if_changed(&published->unit_digest, digest_unit(service), CHANGED_UNIT) |
			   if_changed(&published->checks_digest, digest_checks(service), CHANGED_CHECKS);

	if (state != published->state || published->state_changed_at == 0)
		published->state_changed_at = clock_wall();
	/* The reason may move with the unit or a check while the state stays. */
	if (changes || state != published->state || healthy != published->healthy)
		changes |= CHANGED_STATE;
	published->state = state;
	published->healthy = healthy;

	AUTO(strings_clear)
	Strings reasons = state == STATE_MONITORED ? (Strings){} : service_reasons(service);
	replace_string(&published->reason, reasons.count > 0 ? xstrdup(reasons.items[0]) : NULL);
	return changes;
}

static void announce(Service *service, unsigned changes) {
	recap_touch(&service->recap);
	NOTIFY_OBSERVER(service->manager, service_changed, service, changes);
}

void service_publish(Service *service, unsigned changes) {
	if (service->spec) {
		changes |= update(service);
		if (changes & (CHANGED_CONFIG | CHANGED_MONITORING))
			changes |= CHANGED_STATE;
		if (changes)
			announce(service, changes);
	}
	sampling_note_monitoring(service);
	count_for_readiness(service);
	herald_follow(service, changes & CHANGED_CONFIG);
}

void service_publish_locks(Service *service, const Locks *locks) {
	uint64_t digest = 0;

	FOR_EACH (lock, *locks)
		digest = hash_text(lock_state_names[lock->state],
				   hash_text(lock->path, digest + lock->expires_boottime));
	if (if_changed(&service->published.locks_digest, digest, CHANGED_LOCKS))
		announce(service, CHANGED_LOCKS);
}
