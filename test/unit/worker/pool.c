#include "worker/pool.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/io.h"
#include "process/proc.h"
#include "support.h"

typedef struct Call {
	Pending *pending; /* NULL once it has ended */
	JobResult result;
} Call;

typedef struct Worker {
	pid_t pid;
	pid_t fork_server;
	uid_t uid;
} Worker;

static const PoolLimits roomy = { .max_parallel = 8, .max_workers = 256, .idle_timeout = HOUR };
static Pool *pool;
static struct {
	Call **items;
	size_t count;
} calls;

static void open_pool(void) {
	pool = pool_new(FORK_SERVER, roomy);
}

static void close_pool(void) {
	FOR_EACH (call, calls)
		pending_cancel(&(*call)->pending);
	pool_free(MOVE(pool));
}

TestSuite(pool, .init = open_pool, .fini = close_pool);

static void on_done(JobResult *result, void *userdata) {
	Call *call = userdata;

	cr_assert(MOVE(call->pending), "called back twice, too early, or after cancelling");
	call->result = *result;
	call->result.failure = arena_strdup(test_arena(), result->failure);
	if (result->reply.size > 0)
		call->result.reply.data = arena_copy(test_arena(), result->reply.data, result->reply.size);
}

static Call *submit_with(const char *kind, int64_t argument, JobRequest request) {
	AUTO(buffer_clear) Buffer payload = {};
	const JobKind named = { kind };
	Call *call = ARENA_NEW(test_arena(), Call);

	wire_put_int(&payload, argument);
	request.kind = &named;
	request.payload = request.payload ?: &payload;
	request.timeout = request.timeout ?: HOUR;
	call->pending = pool_submit(pool, &request, on_done, call);
	*ARENA_PUSH(test_arena(), calls) = call;
	return call;
}

static Call *submit(const char *kind, Pace pace) {
	return submit_with(kind, 0, (JobRequest){ .privilege = PRIVILEGE_HOST, .pace = pace });
}

static JobResult *await(Call *call) {
	RUN_LOOP_UNTIL(!call->pending);
	return &call->result;
}

static Worker await_worker(Call *call) {
	JobResult *result = await(call);
	Worker worker;

	cr_assert_null(result->failure, "%s", result->failure);
	worker.pid = (pid_t)wire_get_int(&result->reply);
	worker.fork_server = (pid_t)wire_get_int(&result->reply);
	worker.uid = (uid_t)wire_get_int(&result->reply);
	cr_assert(!result->reply.broken && worker.pid > 1);
	return worker;
}

static Worker identify(void) {
	return await_worker(submit("identify", PACE_UNKNOWN));
}

/* Without running the loop, so the pool has not noticed yet. */
static void await_exit(pid_t pid) {
	AUTO_CLOSE int pidfd = pidfd_acquire(pid);

	if (pidfd >= 0)
		poll(&(struct pollfd){ .fd = pidfd, .events = POLLIN }, 1, -1);
}

static size_t count_descriptors(void) {
	AUTO(strings_clear) Strings names = {};

	cr_assert_eq(list_directory("/proc/self/fd", &names), 0);
	return names.count;
}

Test(pool, a_worker_is_started_on_demand_and_used_again) {
	cr_expect_eq(pool_count_workers(pool), 0);
	Worker first = identify();
	for (int i = 0; i < 50; i++)
		identify();

	cr_expect(first.pid != getpid() && first.fork_server != getpid() && first.uid == geteuid());
	/* One more may start while another has replied but not yet said that it is idle. */
	cr_expect_lt(pool_count_workers(pool), 10);
}

Test(pool, network_jobs_have_workers_of_their_own_and_never_root) {
	Worker host = identify();
	Worker network =
		await_worker(submit_with("identify", 0, (JobRequest){ .privilege = PRIVILEGE_NETWORK }));

	cr_expect(network.pid != host.pid && network.uid != 0);
}

Test(pool, a_reply_arrives_whole_up_to_its_limit) {
	static const size_t sizes[] = { 0, 1, 32767, 32768, 32769, 3000000, JOB_REPLY_MAX };

	for (size_t i = 0; i < COUNT(sizes); i++) {
		const JobResult *result = await(submit_with("fill", (int64_t)sizes[i], (JobRequest){}));
		size_t intact = 0;
		while (intact < result->reply.size && result->reply.data[intact] == (char)(intact % 251))
			intact++;
		cr_expect(!result->failure && result->reply.size == sizes[i] && intact == sizes[i], "%zu",
			  sizes[i]);
	}
	expect_contains(await(submit_with("fill", JOB_REPLY_MAX + 1, (JobRequest){}))->failure, "oversized");
}

Test(pool, a_request_has_a_limit_too) {
	AUTO(buffer_clear) Buffer payload = {};

	buffer_puts(&payload, repeat("x", JOB_REQUEST_MAX));
	await_worker(submit_with("identify", 0, (JobRequest){ .payload = &payload }));
	buffer_puts(&payload, repeat("x", 1000));
	expect_contains(await(submit_with("identify", 0, (JobRequest){ .payload = &payload }))->failure,
			"too large");
}

Test(pool, a_crash_fails_only_the_job_that_caused_it) {
	Call *before = submit("identify", PACE_PROMPT);
	Call *crash = submit("crash", PACE_PROMPT);
	Call *after = submit("identify", PACE_PROMPT);

	await_worker(before);
	expect_contains(await(crash)->failure, "worker died");
	await_worker(after);
}

Test(pool, a_job_past_its_timeout_costs_its_worker_its_life) {
	const JobRequest brief = { .timeout = 50 * MSEC, .key = 7 };
	const JobResult *result = await(submit_with("hang", 0, brief));

	expect_contains(result->failure, "did not return within 50ms");
	cr_expect(result->pace == PACE_HUNG && result->duration >= brief.timeout);
	RUN_LOOP_UNTIL(pool_count_workers(pool) == 0);
	await_worker(submit_with("identify", 0, (JobRequest){ .key = brief.key }));
}

Test(pool, quick_jobs_pass_twenty_hung_ones) {
	for (int i = 0; i < 20; i++)
		submit("hang", PACE_UNKNOWN);
	identify();
	await_worker(submit("identify", PACE_PROMPT));

	for (size_t i = 0; i < 20; i++)
		cr_expect(calls.items[i]->pending);
}

Test(pool, jobs_behind_a_hung_one_in_a_batch_move_on) {
	Call *hung = submit("hang", PACE_PROMPT);

	for (int i = 0; i < 100; i++)
		submit(i == 10 ? "hang" : "identify", PACE_PROMPT);
	for (int i = 0; i < 100; i++)
		if (i != 10)
			await_worker(calls.items[1 + i]);
	cr_expect(hung->pending);
}

Test(pool, a_crowd_of_prompt_jobs_starts_with_one_worker_and_spreads_when_they_hang) {
	for (int i = 0; i < 200; i++)
		submit(i < 24 ? "hang" : "identify", PACE_PROMPT);
	RUN_LOOP_UNTIL(pool_count_workers(pool) > 0);
	cr_expect_eq(pool_count_workers(pool), 1);

	for (size_t i = 24; i < calls.count; i++)
		await_worker(calls.items[i]);
}

Test(pool, a_cancelled_job_is_never_heard_of_and_still_times_out) {
	pending_cancel(&submit("identify", PACE_UNKNOWN)->pending);
	test_run_loop_once();
	cr_expect_eq(pool_count_workers(pool), 0);

	Call *running = submit_with("hang", 0, (JobRequest){ .timeout = MSEC });
	RUN_LOOP_UNTIL(pool_count_workers(pool) == 1);
	pending_cancel(&running->pending);
	RUN_LOOP_UNTIL(pool_count_workers(pool) == 0);
}

Test(pool, a_worker_killed_while_idle_fails_no_job) {
	pool_set_limits(pool, (PoolLimits){ 1, 1, HOUR });
	for (int i = 0; i < 10; i++) {
		Worker worker = identify();
		cr_assert_eq(kill(worker.pid, SIGKILL), 0);
		await_exit(worker.pid);
		if (i % 2)
			RUN_LOOP_UNTIL(pool_count_workers(pool) == 0);
	}
}

Test(pool, a_killed_fork_server_is_replaced) {
	Worker first = identify();

	cr_assert_eq(kill(first.fork_server, SIGKILL), 0);
	await_exit(first.fork_server);
	/* The other privilege, so that it takes a new worker. */
	Worker second =
		await_worker(submit_with("identify", 0, (JobRequest){ .privilege = PRIVILEGE_NETWORK }));
	cr_expect_neq(second.fork_server, first.fork_server);
	identify();
}

Test(pool, a_fork_server_that_cannot_start_fails_the_job) {
	close_pool();
	pool = pool_new(test_path("missing"), roomy);
	expect_contains(await(submit("identify", PACE_UNKNOWN))->failure, "cannot run");
	cr_expect_eq(pool_count_workers(pool), 0);
}

Test(pool, max_workers_holds_and_the_last_are_kept_for_prompt_jobs) {
	pool_set_limits(pool, (PoolLimits){ 8, 4, HOUR });
	for (int i = 0; i < 6; i++)
		submit("hang", PACE_HUNG);
	Call *unproven = submit("identify", PACE_UNKNOWN);
	await_worker(submit("identify", PACE_PROMPT));
	cr_expect(unproven->pending && pool_count_workers(pool) == 3);

	for (int i = 0; i < 6; i++)
		submit("hang", PACE_PROMPT);
	RUN_LOOP_UNTIL(pool_count_workers(pool) >= 4);
	Call *waiting = submit("identify", PACE_PROMPT);
	for (int i = 0; i < 30; i++)
		test_run_loop_once();
	cr_expect(waiting->pending && pool_count_workers(pool) == 4);

	pool_set_limits(pool, roomy);
	await_worker(waiting);
	await_worker(unproven);
}

Test(pool, shrinks_to_nothing_when_idle_and_leaks_no_descriptor) {
	pool_set_limits(pool, (PoolLimits){ 8, 256, 20 * MSEC });
	Worker worker = identify();
	RUN_LOOP_UNTIL(pool_count_workers(pool) == 0);
	await_exit(worker.pid);
	size_t before = count_descriptors();

	submit_with("hang", 0, (JobRequest){ .timeout = MSEC });
	for (int i = 0; i < 300; i++)
		submit(i % 10 == 0 ? "crash" : "identify", i % 3 == 0 ? PACE_UNKNOWN : PACE_PROMPT);
	FOR_EACH (call, calls)
		await(*call);
	RUN_LOOP_UNTIL(pool_count_workers(pool) == 0);
	cr_expect_eq(count_descriptors(), before);
}
