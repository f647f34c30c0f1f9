/* A service's Describe: its summary, with its checks, locks, policy and rules. */

#include "daemon/bus/describe.h"
#include "daemon/holds.h"
#include "daemon/publish.h"

static void put_series(Writer *writer, const ServiceSpec *spec) {
	put_list_open(writer, "series");
	FOR_EACH (entry, spec->checks) {
		AUTO(strings_clear) Strings metrics = {};

		if (entry->section != SECTION_CHECKS)
			continue;
		if (!entry->check.type->answer)
			strings_add(&metrics, "latency");
		if (entry->check.unit)
			strings_add(&metrics, "value");
		write_open(writer, 'a', "{sv}");
		put_text(writer, "check", entry->check.name);
		put_strings(writer, "metrics", &metrics);
		put_bands(writer, &entry->check);
		write_close(writer);
	}
	put_nested_close(writer);
}

static void put_remediation(Writer *writer, const Service *service) {
	const Policy *policy = &service->spec->policy;
	const PolicyState *state = &service->record.policy;
	AUTO_FREE char *reason = policy_hold.reason(&(Situation){ service });

	put_dictionary_open(writer, "remediation");
	put_number(writer, "cooldown_usec", 't', policy->cooldown);
	put_number(writer, "max_actions", 'u', policy->max_actions);
	put_number(writer, "max_actions_window_usec", 't', policy->max_actions_window);
	put_number(writer, "recent_actions", 'u', policy_count_recent(policy, state, clock_now()));
	if (state->backoff > 0)
		put_number(writer, "backoff_usec", 't', state->backoff);
	if (state->actions.count > 0)
		put_time_if_any(writer, "last_action_at",
				clock_to_wall(state->actions.items[state->actions.count - 1]));
	put_text_if_any(writer, "reason", reason);
	put_nested_close(writer);
}

static bool is_leaf(const Condition *condition) {
	return condition->kind == CONDITION_ACTIVE || condition->kind == CONDITION_FAILED;
}

static void describe_leaf(Buffer *text, const Condition *leaf, const ServiceSpec *spec, bool is_negated) {
	const ServiceCheck *entry = &spec->checks.items[leaf->check];
	bool is_ok = (leaf->kind == CONDITION_ACTIVE) != is_negated;

	if (entry->section == SECTION_INLINE)
		buffer_printf(text, "a probe of type %s", entry->check.type->name);
	else
		buffer_printf(text, "check %s", entry->check.name);
	if (entry->check.type->style == STYLE_CONDITION || entry->check.reports == REPORTS_CONDITION)
		buffer_puts(text, is_ok ? " holds" : " does not hold");
	else
		buffer_puts(text, is_ok ? " passes" : " fails");
}

/* The loader limits the depth. No probe's settings are shown, since they may be secret. */
static void describe_condition(Buffer *text, const Condition *condition, const ServiceSpec *spec,
			       bool is_nested) {
	bool is_negation = condition->kind == CONDITION_NOT;
	const Condition *core = is_negation ? condition->parts.items : condition;
	bool needs_brackets = is_negation || (is_nested && condition->parts.count > 1);

	if (is_leaf(core)) {
		describe_leaf(text, core, spec, is_negation);
		return;
	}
	buffer_printf(text, "%s%s", is_negation ? "not " : "", needs_brackets ? "(" : "");
	FOR_EACH (part, condition->parts) {
		if (part != condition->parts.items)
			buffer_puts(text, condition->kind == CONDITION_AND ? " and " : " or ");
		describe_condition(text, part, spec, !is_negation);
	}
	buffer_puts(text, needs_brackets ? ")" : "");
}

static void write_rule(Writer *writer, const ServiceSpec *spec, const Rule *rule, const Progress *progress) {
	AUTO(buffer_clear) Buffer condition = {};
	AUTO(strings_clear) Strings blocks = {};

	describe_condition(&condition, &rule->condition, spec, false);
	for (Action action = ACTION_START; action_names[action]; action++)
		if (rule->blocks & ACTION_BIT(action))
			strings_add(&blocks, action_names[action]);

	write_open(writer, 'a', "{sv}");
	put_text(writer, "name", rule->name);
	put_text(writer, "type", rule_type_names[rule->type]);
	put_text_if_any(writer, "action", action_names[rule->action]);
	if (blocks.count > 0)
		put_strings(writer, "blocks", &blocks);
	put_text(writer, "condition", buffer_text(&condition));
	put_progress(writer, &rule->window, progress);
	put_flag(writer, "dry_run", rule->dry_run && rule->type != RULE_GUARD);
	write_close(writer);
}

static void put_rules(Writer *writer, const Service *service) {
	const ServiceSpec *spec = service->spec;

	put_list_open(writer, "rules");
	for (size_t i = 0; i < spec->rules.count; i++)
		write_rule(writer, spec, &spec->rules.items[i], &service->record.rules.items[i].progress);
	put_nested_close(writer);
}

static void put_buttons(Writer *writer, const ServiceSpec *spec, Audience audience) {
	put_list_open(writer, "buttons");
	FOR_EACH (button, spec->buttons) {
		write_open(writer, 'a', "{sv}");
		put_text(writer, "name", button->name);
		put_text(writer, "label", button->label);
		put_number(writer, "timeout_usec", 't', button->timeout);
		if (audience == FOR_AUTHORISED)
			put_strings(writer, "command", &button->command);
		write_close(writer);
	}
	put_nested_close(writer);
}

static void describe(Call *call) {
	const Service *service = call->service;
	AUTO(strings_clear) Strings reasons = service_reasons(service);
	AUTO(locks_clear) Locks locks = {};
	Error error;

	if (locks_list(service->manager->site.runtime, service->record.name, &locks, &error) < 0) {
		call_fail(call, SD_BUS_ERROR_FAILED, "%s", error.message);
		return;
	}
	Writer reply = call_writer(call);
	write_open(&reply, 'a', "{sv}");
	put_service_summary(&reply, service);
	put_number(&reply, "interval_usec", 't', service->spec->interval);
	put_strings(&reply, "reasons", &reasons);
	put_open(&reply, "checks", "aa{sv}");
	write_checks(&reply, service->spec, &service->findings, SECTION_BIT(SECTION_CHECKS), call->audience);
	put_close(&reply);
	put_series(&reply, service->spec);
	put_open(&reply, "locks", "aa{sv}");
	write_locks(&reply, &locks);
	put_close(&reply);
	put_remediation(&reply, service);
	put_rules(&reply, service);
	put_buttons(&reply, service->spec, call->audience);
	put_dictionary_open(&reply, "process_totals");
	put_consumption(&reply, consumption_of(service));
	put_nested_close(&reply);
	write_close(&reply);
	call_reply(call, &reply);
}

int method_describe_service(sd_bus_message *message, void *service, sd_bus_error *error) {
	return service_call_begin(message, service, access_inspection, describe, error);
}
