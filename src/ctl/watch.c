/* The verbs for watches and heartbeats. */

#include "base/text.h"
#include "ctl/failure.h"
#include "ctl/render.h"
#include "ctl/verbs.h"
#include "ctl/watch-view.h"

/* Time for a large filesystem to grow. */
#define CONTROL_TIMEOUT (30 * MINUTE)

/* The operand itself, or else each watch that its `metrics` stand for. */
static int find_members(Client *client, Strings *names) {
	const char *name = client->invocation->operand;
	AUTO_FREE char *prefix = xformat("%s:", name);
	AUTO_JSON json_t *reply = NULL;

	int r = client_turn_to_watch(client, name);
	if (r >= 0)
		strings_add(names, name);
	if (r != -ENOENT)
		return r;

	r = client_call(client, &(Call){ "ListWatches" }, &reply, "");
	const json_t *watches = json_array_get(reply, 0);
	for (size_t i = 0; r >= 0 && i < json_array_size(watches); i++) {
		const char *candidate = get_text_at(json_array_get(watches, i), 0);

		if (!after_prefix(candidate, prefix))
			continue;
		r = client_turn_to_watch(client, candidate);
		if (r >= 0 && streq(get_text(client->service, "Group"), name))
			strings_add(names, candidate);
	}
	return r >= 0 && names->count == 0 ? -ENOENT : r;
}

static int open_members(Client *client, const Invocation *invocation, Strings *names) {
	int r = client_open(client, invocation);
	return r < 0 ? r : find_members(client, names);
}

static int open_one(Client *client, const Invocation *invocation) {
	int r = client_open(client, invocation);
	return r < 0 ? r : client_turn_to_watch(client, invocation->operand);
}

static int show_all(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *document = json_pack("{s[]}", "watches");
	AUTO_JSON json_t *managed = NULL;

	int r = objects_fetch(&client, invocation, &managed);
	if (r < 0)
		return report_failure(&client, r);

	AUTO(objects_clear) Objects watches = objects_among(managed, WATCH_INTERFACE);
	FOR_EACH (watch, watches)
		json_array_append_new(json_object_get(document, "watches"), watch_document(*watch));
	if (invocation->json)
		print_json(document);
	else if (watches.count > 0)
		print_watches(&watches);
	else
		print(STYLE_PLAIN, "no watches are configured\n");
	return EXIT_OK;
}

/* A group is as bad as the worst of its metrics. */
static json_t *group_document(const char *name, json_t *members) {
	static const char *const by_gravity[] = { "disabled", "ok",     "starting", "stale",
						  "warning",  "failed", NULL };
	int worst = 0;

	for (size_t i = 0; i < json_array_size(members); i++)
		worst = MAX(worst, table_index(by_gravity, get_text(json_array_get(members, i), "state")));
	return json_pack("{ss ss sO}", "watch", name, "state", by_gravity[worst], "metrics", members);
}

int run_watch_status(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO(strings_clear) Strings names = {};
	AUTO_JSON json_t *documents = json_array();

	if (!invocation->operand)
		return show_all(invocation);
	int r = open_members(&client, invocation, &names);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		r = client_turn_to_watch(&client, names.items[i]);
		json_array_append_new(documents, watch_document(client.service));
		if (r < 0 || invocation->json)
			continue;
		if (i > 0)
			print(STYLE_PLAIN, "\n");
		print_watch(&client);
	}
	if (r < 0)
		return report_failure(&client, r);

	AUTO_JSON json_t *group = group_document(invocation->operand, documents);
	if (invocation->json)
		print_json(strings_contains(&names, invocation->operand) ? json_array_get(documents, 0)
									 : group);
	return EXIT_OK;
}

static int set_monitored(const Invocation *invocation, bool monitored) {
	const Call call = { "SetMonitored", WATCH_INTERFACE, .may_prompt = true };
	AUTO(client_clear) Client client = {};
	AUTO(strings_clear) Strings names = {};
	bool changed = false;

	int r = open_members(&client, invocation, &names);
	for (size_t i = 0; r >= 0 && i < names.count; i++) {
		AUTO_JSON json_t *reply = NULL;

		r = client_turn_to_watch(&client, names.items[i]);
		if (r >= 0)
			r = client_call(&client, &call, &reply, "b", monitored);
		changed |= json_is_true(json_array_get(reply, 0));
	}
	if (r < 0)
		return report_failure(&client, r);

	AUTO_JSON json_t *document = json_pack("{ss}", "watch", invocation->operand);
	report_monitoring(invocation, document, monitored, changed);
	return EXIT_OK;
}

int run_watch_monitor(const Invocation *invocation) {
	return set_monitored(invocation, true);
}

int run_watch_unmonitor(const Invocation *invocation) {
	return set_monitored(invocation, false);
}

static json_t *outcome_document(const Client *client, const json_t *reply) {
	return json_pack("{ss sb ss}", "watch", client_service_name(client), "ok",
			 json_is_true(json_array_get(reply, 0)), "message", get_text_at(reply, 1));
}

static void print_outcome(const json_t *document, const char *word) {
	print(STYLE_BOLD, "%s ", get_text(document, "watch"));
	print(style_of(word), "%s", word);
	print(STYLE_PLAIN, ": %s\n", get_text(document, "message"));
}

int run_watch_probe(const Invocation *invocation) {
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int r = open_one(&client, invocation);
	/* A self-test is started first, with the same timeout. */
	usec_t timeout = invocation->timeout ?: 2 * get_int(client.service, "TimeoutUSec") + PROMPT_TIMEOUT;
	if (r >= 0)
		r = client_call(&client, &(Call){ "Probe", WATCH_INTERFACE, timeout, .may_prompt = true },
				&reply, "");
	if (r < 0)
		return report_failure(&client, r);

	AUTO_JSON json_t *document = outcome_document(&client, reply);
	json_object_update(document, json_array_get(reply, 2));
	bool ok = get_bool(document, "ok");
	const char *trouble = streq(get_text(document, "severity"), "warning") ? "warning" : "failed";

	if (invocation->json) {
		print_json(document);
	} else if (!ok || !invocation->quiet) {
		print_outcome(document, ok                                  ? "ok"
					: get_bool(document, "unavailable") ? "unavailable"
									    : trouble);
		print_readings(json_object_get(document, "readings"));
		print_block(2, get_text(document, "output"));
	}
	return ok ? EXIT_OK : EXIT_NO;
}

static int control(const Invocation *invocation, const char *method) {
	const Call call = { method, WATCH_INTERFACE, invocation->timeout ?: CONTROL_TIMEOUT,
			    .may_prompt = true };
	AUTO(client_clear) Client client = {};
	AUTO_JSON json_t *reply = NULL;

	int r = open_one(&client, invocation);
	if (r >= 0)
		r = client_call(&client, &call, &reply, invocation->confirm ? "s" : "", invocation->confirm);
	if (r < 0)
		return report_failure(&client, r);

	AUTO_JSON json_t *document = outcome_document(&client, reply);
	bool ok = get_bool(document, "ok");
	if (invocation->json)
		print_json(document);
	else if (!ok || !invocation->quiet)
		print_outcome(document, ok ? "ok" : "failed");
	return ok ? EXIT_OK : EXIT_ERROR;
}

int run_watch_expand(const Invocation *invocation) {
	return control(invocation, "Expand");
}

int run_watch_pause(const Invocation *invocation) {
	return control(invocation, "PauseRebuild");
}

int run_watch_resume(const Invocation *invocation) {
	return control(invocation, "ResumeRebuild");
}

int run_watch_replicate(const Invocation *invocation) {
	return control(invocation, "StartReplication");
}

/* It prints nothing, because cron would mail that. */
int run_heartbeat(const Invocation *invocation) {
	const Call call = { "Heartbeat", .timeout = invocation->timeout ?: 4 * REPLY_MARGIN };
	AUTO(client_clear) Client client = {};

	int r = client_open(&client, invocation);
	if (r >= 0)
		r = client_call(&client, &call, NULL, "s", invocation->operand);
	if (r < 0)
		return report_failure(&client, r);

	AUTO_JSON json_t *document = json_pack("{ss ss}", "name", invocation->operand, "time",
					       format_timestamp(clock_wall()).text);
	if (invocation->json)
		print_json(document);
	return EXIT_OK;
}
