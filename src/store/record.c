#include "store/record.h"

const char *const change_source_names[] = { "",       "config",          "cli",
					    "daemon", "cli-manual-stop", "external-stop",
					    "web",    "web-manual-stop", NULL };

void intent_clear(Intent *intent) {
	strings_clear(&intent->dependents);
	*intent = (Intent){};
}

void rule_records_clear(RuleRecords *rules) {
	FOR_EACH (rule, *rules) {
		free(rule->name);
		progress_clear(&rule->progress);
	}
	free(rules->items);
	*rules = (RuleRecords){};
}

void service_record_clear(ServiceRecord *record) {
	free(record->name);
	policy_state_clear(&record->policy);
	rule_records_clear(&record->rules);
	free(record->residuals.items);
	intent_clear(&record->intent);
	free(record->awaited_unit);
	*record = (ServiceRecord){};
}

ServiceRecord service_record_copy(const ServiceRecord *record) {
	ServiceRecord copy = {
		.name = xstrdup(record->name),
		.pause = record->pause,
		.stopped_by = record->stopped_by,
		.policy = policy_state_copy(&record->policy),
		.intent = record->intent,
		.stop_unproven = record->stop_unproven,
		.accounted_until = record->accounted_until,
		.awaited_unit = xstrdup(record->awaited_unit),
	};

	copy.intent.dependents = strings_copy(&record->intent.dependents);
	FOR_EACH (rule, record->rules)
		*PUSH(copy.rules) = (RuleRecord){ xstrdup(rule->name), progress_copy(&rule->progress) };
	FOR_EACH (handle, record->residuals)
		*PUSH(copy.residuals) = *handle;
	return copy;
}

void snapshot_clear(Snapshot *snapshot) {
	FOR_EACH (record, snapshot->services)
		service_record_clear(record);
	free(snapshot->services.items);
	FOR_EACH (beat, snapshot->heartbeats)
		free(beat->name);
	free(snapshot->heartbeats.items);
	free(snapshot->damage);
	*snapshot = (Snapshot){};
}
