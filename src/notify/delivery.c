#include "notify/delivery.h"

#include "base/text.h"
#include "notify/type.h"

#define RETRY_AFTER_MAX HOUR

typedef struct Submission {
	Pending pending;
	Pending *job;
	DeliveryFn done;
	void *userdata;
} Submission;

static void run_job(Wire *request, Buffer *reply) {
	AUTO(arena_free) Arena *arena = arena_new();
	Attempt attempt = { .deadline = clock_now() + DELIVERY_TIMEOUT };
	const NotifierType *type = notifier_type_find(wire_get_text(request));

	attempt.secrets = wire_get_strings_in(arena, request);
	if (type)
		type->send(request, &attempt);
	if (!type || request->broken)
		attempt_conclude(&attempt, DELIVERY_RETRY, "its worker could not read the request");
	wire_put_int(reply, attempt.end);
	wire_put_int(reply, attempt.retry_after);
	wire_put_text(reply, attempt.why.message);
}

const JobKind delivery_job = { .name = "delivery", .run = run_job };

static Delivery read_reply(Wire *reply) {
	int64_t end = wire_get_int(reply);
	usec_t retry_after = wire_get_int(reply);
	const char *why = wire_get_text(reply);

	if (reply->broken || end < DELIVERY_RETRY || end > DELIVERY_REFUSED)
		return (Delivery){ .why = "its worker sent a malformed reply" };
	return (Delivery){ (DeliveryEnd)end, MIN(MAX(retry_after, 0), RETRY_AFTER_MAX), why };
}

static void on_job_done(JobResult *job, void *userdata) {
	AUTO_FREE Submission *submission = userdata;
	Delivery delivery = job->failure ? (Delivery){ .why = job->failure } : read_reply(&job->reply);
	AUTO_FREE char *why = text_sanitize(delivery.why, TEXT_LINE, sizeof(Error));

	delivery.why = delivery.end == DELIVERY_DONE && !*why ? NULL : why;
	submission->done(&delivery, submission->userdata);
}

static void cancel(Pending *pending) {
	Submission *submission = CONTAINER_OF(pending, Submission, pending);

	pending_cancel(&submission->job);
	free(submission);
}

Pending *delivery_start(Pool *pool, const Notifier *notifier, const Notices *notices, DeliveryFn done,
			void *userdata) {
	AUTO(buffer_clear) Buffer payload = {};

	assert(notifier->is_active && notices->count > 0);
	wire_put_text(&payload, notifier->type->name);
	wire_put_strings(&payload, &notifier->secrets);
	notifier->type->prepare(notifier, notices, &payload);

	const JobRequest request = {
		.kind = &delivery_job,
		.privilege = notifier->type->privilege,
		.payload = &payload,
		.timeout = DELIVERY_TIMEOUT,
		.key = hash_text(notifier->name, hash_text(delivery_job.name, 0)),
		/* So no check is put in a batch behind it. */
		.pace = PACE_SLOW,
	};
	Submission *submission = NEW(Submission);
	*submission = (Submission){ .pending.cancel = cancel, .done = done, .userdata = userdata };
	submission->job = pool_submit(pool, &request, on_job_done, submission);
	return &submission->pending;
}
