#include "operation/census.h"

#include "base/text.h"

#define CENSUS_TIMEOUT (10 * SECOND)
/* Keeps the request within a job's size. Those beyond it are still found through the unit's group. */
#define REMEMBERED_MAX 4096

typedef struct Census {
	Pending pending;
	Pending *job;
	CensusFn done;
	void *userdata;
} Census;

static void encode(const Discovery *discovery, Buffer *message) {
	size_t n_remembered = MIN(discovery->remembered.count, REMEMBERED_MAX);

	identity_encode(discovery->identity, message);
	wire_put_int(message, discovery->main_pid);
	wire_put_text(message, discovery->cgroup);
	wire_put_int(message, discovery->under_systemd);
	wire_put_int(message, discovery->with_details);
	wire_put_int(message, (int64_t)n_remembered);
	for (size_t i = 0; i < n_remembered; i++) {
		wire_put_int(message, discovery->remembered.items[i].pid);
		wire_put_int(message, (int64_t)discovery->remembered.items[i].start_ticks);
	}
}

static void run_job(Wire *request, Buffer *reply) {
	AUTO(arena_free) Arena *arena = arena_new();
	AUTO(roster_clear) Roster roster = {};
	Identity identity = {};
	Discovery discovery = { .identity = &identity };
	Error error;

	identity_decode(arena, request, &identity);
	discovery.main_pid = (pid_t)wire_get_int(request);
	discovery.cgroup = wire_get_text(request);
	discovery.under_systemd = wire_get_int(request);
	discovery.with_details = wire_get_int(request);
	for (size_t left = wire_get_count(request); left > 0; left--) {
		ProcessHandle *handle = ARENA_PUSH(arena, discovery.remembered);
		handle->pid = (pid_t)wire_get_int(request);
		handle->start_ticks = wire_get_int(request);
	}

	int r = request->broken ? error_set(&error, -EBADMSG, "the request was malformed")
				: discover(&discovery, &roster, &error);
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

Pending *census_start(Pool *pool, const char *service, const Discovery *discovery, CensusFn done,
		      void *userdata) {
	AUTO(buffer_clear) Buffer payload = {};
	Census *census = NEW(Census);

	encode(discovery, &payload);
	const JobRequest request = {
		.kind = &census_job,
		.privilege = PRIVILEGE_HOST,
		.payload = &payload,
		.timeout = CENSUS_TIMEOUT,
		.key = hash_text(service, hash_text(census_job.name, 0)),
		/* So that an operation gets a worker even when hung checks hold nearly all of them. */
		.pace = PACE_PROMPT,
	};
	*census = (Census){ .pending.cancel = cancel, .done = done, .userdata = userdata };
	census->job = pool_submit(pool, &request, on_job_done, census);
	return &census->pending;
}
