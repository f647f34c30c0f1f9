#include "check/run.h"

#include <unistd.h>

#include "base/text.h"
#include "check/confine.h"
#include "check/summary.h"

/* The two clocks are not read in one instant, so they always seem to drift a little. */
#define SUSPEND_THRESHOLD (500 * MSEC)

typedef struct Submission {
	Pending pending;
	Pending *job;
	CheckDoneFn done;
	void *userdata;
} Submission;

bool check_find_processes(const CheckContext *context, Roster *ret, CheckResult *result) {
	Error error = { "the init system does not answer" };

	if (context->discovery && discover(context->discovery, ret, &error) >= 0)
		return true;
	check_conclude(result, CHECK_UNAVAILABLE, "its processes cannot be identified: %s", error.message);
	return false;
}

void check_remember(CheckResult *result, const void *memory, size_t size) {
	assert(size <= CHECK_MEMORY_MAX);
	buffer_clear(&result->memory);
	buffer_append(&result->memory, memory, size);
}

bool check_recall(const CheckContext *context, void *memory, size_t size) {
	if (!context->memory || context->memory->size != size)
		return false;
	memcpy(memory, context->memory->data, size);
	return true;
}

void check_execute(const Check *check, const CheckContext *context, CheckResult *result) {
	usec_t suspended = clock_suspended();
	usec_t started = clock_now();
	CheckContext own = *context;

	own.check = check->name;
	own.type = check->type;
	own.grants = &check->grants;
	own.wants_value = check->unit;
	own.timeout = check->timeout;
	own.deadline = started + check->timeout;
	check->type->run(check->config, &own, result);
	result->latency = clock_now() - started;
	grants_release(&check->grants);

	if (result->status != CHECK_OK && clock_suspended() - suspended > SUSPEND_THRESHOLD) {
		check_conclude(result, CHECK_UNAVAILABLE, "the host was suspended during the probe");
		result->is_advisory = false;
	}
	summary_apply(check, result);
	check_result_redact(result, &check->secrets);
}

static void execute_task(const void *check, const CheckContext *context, CheckResult *result) {
	check_execute(check, context, result);
}

/* Runs it in a child without root, which gets the check's grants from this process. */
static void check_execute_confined(const Check *check, const CheckContext *context, CheckResult *result) {
	CheckContext own = *context;

	own.grants = &check->grants;
	own.deadline = clock_now() + check->timeout;
	confine(execute_task, check, &own, result);
}

/* Being root is enough, so that no mistake in choosing the worker lets root hear a peer. */
static bool needs_confinement(const Check *check) {
	return check->privilege == PRIVILEGE_NETWORK && (check->grants.count > 0 || geteuid() == 0);
}

void check_answer(const Check *check, const Knowledge *known, CheckResult *result) {
	check->type->answer(check->config, known, result);
	summary_apply(check, result);
}

static void put_variables(Buffer *payload, const Pairs *variables) {
	wire_put_int(payload, (int64_t)variables->count);
	FOR_EACH (variable, *variables) {
		wire_put_text(payload, variable->name);
		wire_put_text(payload, variable->value);
	}
}

static const Pairs *get_variables(Arena *arena, Wire *request) {
	Pairs *variables = arena_alloc(arena, 1, sizeof *variables);

	for (size_t n_left = wire_get_count(request); n_left > 0; n_left--) {
		Pair *variable = ARENA_PUSH(arena, *variables);
		variable->name = wire_get_text(request);
		variable->value = wire_get_text(request);
	}
	return variables;
}

static void run_job(Wire *request, Buffer *reply) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(issues_clear) Issues issues = {};
	AUTO(check_result_clear) CheckResult result = {};
	Parser parser = { .arena = arena, .issues = &issues, .scope = "" };
	AUTO(buffer_clear) Buffer memory = {};
	CheckContext context = { .memory = &memory };
	Check check;

	context.service = wire_get_text(request);
	context.unit = wire_get_text(request);
	context.variables = get_variables(arena, request);
	context.asked_at = wire_get_int(request);
	context.main_pid = (pid_t)wire_get_int(request);
	context.run = wire_get_int(request);
	wire_get_bytes(request, &memory);
	if (wire_get_int(request))
		context.discovery = discovery_decode(arena, request);
	CheckPlace place = (CheckPlace)wire_get_int(request);
	const char *name = wire_get_text(request);
	usec_t timeout = wire_get_int(request);
	const Node *definition = node_decode(arena, request);

	if (!request->broken && check_parse_in(place, &parser, definition, name, &check)) {
		check.timeout = timeout;
		if (needs_confinement(&check))
			check_execute_confined(&check, &context, &result);
		else
			check_execute(&check, &context, &result);
	} else {
		check_conclude(&result, CHECK_UNAVAILABLE, "its worker could not read the definition");
	}
	check_result_encode(&result, reply);
}

const JobKind check_job = { .name = "check", .run = run_job };

static void on_job_done(JobResult *job, void *userdata) {
	AUTO_FREE Submission *submission = userdata;
	AUTO(check_result_clear) CheckResult result = {};

	if (job->failure || check_result_decode(&job->reply, &result) < 0) {
		check_conclude(&result, CHECK_UNAVAILABLE, "%s",
			       job->failure ?: "its worker sent a malformed reply");
		result.latency = job->duration;
	}
	submission->done(&result, job->pace, submission->userdata);
}

static void cancel(Pending *pending) {
	Submission *submission = CONTAINER_OF(pending, Submission, pending);

	pending_cancel(&submission->job);
	free(submission);
}

Pending *check_submit(Pool *pool, const Check *check, const CheckContext *context, Pace pace,
		      CheckDoneFn done, void *userdata) {
	AUTO(buffer_clear) Buffer payload = {};

	wire_put_text(&payload, context->service);
	wire_put_text(&payload, context->unit);
	put_variables(&payload, context->variables ?: &(Pairs){});
	wire_put_int(&payload, context->asked_at);
	wire_put_int(&payload, context->main_pid);
	wire_put_int(&payload, (int64_t)context->run);
	wire_put_bytes(&payload, context->memory ?: &(Buffer){});
	wire_put_int(&payload, context->discovery != NULL);
	if (context->discovery)
		discovery_encode(context->discovery, &payload);
	wire_put_int(&payload, check->type->place);
	wire_put_text(&payload, check->name);
	wire_put_int(&payload, check->timeout);
	buffer_append(&payload, check->definition, check->definition_size);

	const JobRequest request = {
		.kind = &check_job,
		.privilege = check->grants.count > 0 ? PRIVILEGE_HOST : check->privilege,
		.payload = &payload,
		.timeout = check->timeout,
		.key = hash_text(context->service ?: check->name, check->fingerprint),
		.pace = pace,
	};
	Submission *submission = NEW(Submission);
	*submission = (Submission){ .pending.cancel = cancel, .done = done, .userdata = userdata };
	submission->job = pool_submit(pool, &request, on_job_done, submission);
	return &submission->pending;
}
