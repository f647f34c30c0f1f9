#include "operation/census.h"

#include "base/text.h"

#define CENSUS_TIMEOUT (10 * SECOND)

typedef struct Census {
	Pending pending;
	Pending *job;
	CensusFn done;
	void *userdata;
} Census;

static void run_job(Wire *request, Buffer *reply) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(roster_clear) Roster roster = {};
	const Discovery *discovery = discovery_decode(arena, request);
	Error error;

	int r = request->broken ? error_set(&error, -EBADMSG, "the request was malformed")
				: discover(discovery, &roster, &error);
	wire_put_text(reply, r < 0 ? error.message : NULL);
	roster_encode(&roster, reply);
}

const JobKind census_job = { .name = "census", .run = run_job };

static void on_job_done(JobResult *job, void *userdata) {
	AUTO_FREE Census *census = userdata;
	AUTO(roster_clear) Roster roster = {};
	const char *failure = job->failure ?: wire_get_text(&job->reply);

	if (!failure && roster_decode(&job->reply, &roster) < 0)
		failure = "its worker sent a malformed reply";
	census->done(failure ? NULL : &roster, failure, census->userdata);
}

static void cancel(Pending *pending) {
	Census *census = CONTAINER_OF(pending, Census, pending);

	pending_cancel(&census->job);
	free(census);
}

Pending *census_start(Pool *pool, const char *service, const Discovery *discovery, bool in_passing,
		      CensusFn done, void *userdata) {
	AUTO(buffer_clear) Buffer payload = {};
	Census *census = NEW(Census);

	discovery_encode(discovery, &payload);
	JobRequest request = job_request_for_daemon(&census_job, &payload, CENSUS_TIMEOUT, service);
	if (in_passing) {
		request.key = hash_text("in passing", request.key);
		request.pace = PACE_UNKNOWN;
	}
	*census = (Census){ .pending.cancel = cancel, .done = done, .userdata = userdata };
	census->job = pool_submit(pool, &request, on_job_done, census);
	return &census->pending;
}
