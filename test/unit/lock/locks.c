#include "lock/locks.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "support.h"

/* The PIDs of a simulated /proc, in which every process started at tick 100. */
enum {
	LIVE = 10,
	GONE,
	ZOMBIE,
	UNREADABLE,
};

static const char *runtime;
static Error error;

static void add_process(pid_t pid, char state) {
	test_write(FORMAT("proc/%d/stat", pid),
		   FORMAT("%d (a) %c 1 1 1 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 100 0\n", pid, state));
}

static void set_up(void) {
	runtime = test_path("run");
	cr_assert_eq(mkdir(runtime, 0755), 0);
	proc_set_root(test_path("proc"));
	add_process(getpid(), 'R');
	add_process(LIVE, 'S');
	add_process(ZOMBIE, 'Z');
	test_write(FORMAT("proc/%d/stat", UNREADABLE), "garbage");
}

TestSuite(locks, .init = set_up);

static int take(const char *service, const char *name, pid_t owner) {
	const LockRequest request = { service, name, "nightly\ndump", HOUR, { owner, 100 } };
	AUTO_FREE char *path = NULL;

	return named_lock_take(runtime, &request, &path, &error);
}

static size_t count(int (*list)(const char *, const char *, Locks *, Error *), const char *service) {
	AUTO(locks_clear) Locks locks = {};

	cr_assert_eq(list(runtime, service, &locks, NULL), 0);
	return locks.count;
}

static const char *lock_text(ProcessHandle owner, ProcessHandle child, const char *boot_id, usec_t left) {
	return FORMAT("{\"service\": \"db\", \"owner_pid\": %d, \"owner_start_ticks\": %" PRIu64
		      ", \"child_pid\": %d, "
		      "\"child_start_ticks\": %" PRIu64
		      ", \"boot_id\": \"%s\", \"expires_boottime\": %" PRIi64 "}",
		      owner.pid, owner.start_ticks, child.pid, child.start_ticks, boot_id ?: clock_boot_id(),
		      (clock_now() + left) / SECOND);
}

Test(locks, the_state_is_the_first_that_fits) {
	static const struct {
		const char *want;
		ProcessHandle owner;
		ProcessHandle child;
		const char *boot_id;
		usec_t left;
	} rows[] = {
		{ "active", {}, .left = HOUR },
		{ "active", { LIVE, 100 }, .left = HOUR },
		{ "active", { LIVE, 100 }, { GONE, 100 }, .left = HOUR },
		{ "active", { GONE, 100 }, { LIVE, 100 }, .left = HOUR },
		{ "active", { UNREADABLE, 100 }, .left = HOUR },
		{ "active", { GONE, 100 }, { UNREADABLE, 100 }, .left = HOUR },
		{ "dead owner", { GONE, 100 }, .left = HOUR },
		{ "dead owner", { ZOMBIE, 100 }, .left = HOUR },
		{ "dead owner", { GONE, 100 }, { LIVE, 99 }, .left = HOUR },
		{ "pid reuse", { LIVE, 99 }, .left = HOUR },
		{ "expired", { LIVE, 100 }, .left = 0 },
		{ "expired", { GONE, 100 }, .left = 0 },
		{ "expired", { LIVE, 100 }, .boot_id = "earlier", .left = HOUR },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		const char *text = lock_text(rows[i].owner, rows[i].child, rows[i].boot_id, rows[i].left);
		AUTO(lock_clear) Lock lock = { .path = xstrdup(test_write("run/locks/db.lock", text)) };
		bool active = streq(rows[i].want, "active");

		cr_assert(lock_read(&lock));
		cr_expect(streq(lock.state == LOCK_STALE ? lock.stale_reason : lock_state_names[lock.state],
				rows[i].want),
			  "row %zu", i);
		cr_expect_eq(count(locks_list_active, "db"), active, "row %zu", i);
		cr_expect_eq(take("db", NULL, 0), active ? -EEXIST : 0, "row %zu", i);

		test_write("run/locks/db.lock", text);
		locks_reclaim(runtime, "db");
		cr_expect_eq(count(locks_list, "db"), active, "row %zu", i);
	}
}

Test(locks, a_malformed_file_blocks_until_it_is_released) {
	const char *const rows[] = {
		"",
		"{",
		"[]",
		"{}",
		repeat(" ", 100000),
		"{\"owner_pid\": \"11\", \"owner_start_ticks\": 1, \"boot_id\": \"earlier\"}",
		"{\"owner_pid\": 11, \"owner_pid\": 11, \"owner_start_ticks\": 1, \"boot_id\": \"earlier\"}",
		lock_text((ProcessHandle){ -1 }, (ProcessHandle){}, "earlier", HOUR),
		lock_text((ProcessHandle){ GONE }, (ProcessHandle){}, "", HOUR),
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		test_write("run/locks/db\\x.lock", rows[i]);
		locks_reclaim(runtime, "db");
		cr_expect_eq(take("db", "x", 0), -EEXIST, "row %zu", i);
		expect_contains(error.message, "until it is released");
		cr_expect_eq(named_lock_release(runtime, "db", "x", NULL, NULL), true);
	}
	cr_assert_eq(mkfifo(test_path("run/locks/db.lock"), 0600), 0);
	cr_expect_eq(count(locks_list_active, "db"), 1);
}

Test(locks, a_taken_lock_reads_back_and_anyone_may_read_it) {
	AUTO(locks_clear) Locks locks = {};
	usec_t began = clock_now();
	struct stat status;

	umask(077);
	cr_assert_eq(take("db", "backup", LIVE), 0, "%s", error.message);
	cr_assert_eq(stat(test_path("run/locks/db\\backup.lock"), &status), 0);
	cr_expect(status.st_nlink == 1 && (status.st_mode & 0777) == 0644);
	cr_assert(locks_list_active(runtime, "db", &locks, NULL) == 0 && locks.count == 1);
	cr_expect_geq(locks.items[0].expires_boottime * SECOND, began + HOUR);
	cr_expect_leq(locks.items[0].expires_boottime * SECOND, clock_now() + HOUR + SECOND);

	cr_expect_eq(take("db", "backup", 0), -EEXIST);
	expect_contains(error.message, "lock db.backup is held by pid 10");
	expect_contains(error.message, "(nightly dump)");
}

Test(locks, similar_names_do_not_collide) {
	static const char *const rows[][2] = {
		{ "db", NULL }, { "db", "x" }, { "db", "x.lock" }, { "db.x", NULL }, { "db2", "x" }
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect_eq(take(rows[i][0], rows[i][1], 0), 0, "row %zu", i);
	cr_expect(count(locks_list, "db") == 3 && count(locks_list, "db.x") == 1 &&
		  count(locks_list, "d") == 0);
}

Test(locks, an_owner_releases_only_its_own) {
	cr_assert_eq(take("db", NULL, LIVE), 0);
	cr_expect_eq(named_lock_release(runtime, "db", NULL, &(ProcessHandle){ GONE, 100 }, NULL), false);
	cr_expect_eq(named_lock_release(runtime, "db", NULL, &(ProcessHandle){ LIVE, 99 }, NULL), false);
	cr_expect_eq(named_lock_release(runtime, "db", NULL, &(ProcessHandle){ LIVE, 100 }, NULL), true);
	cr_expect_eq(named_lock_release(runtime, "db", NULL, NULL, NULL), false);
}

Test(locks, reclaiming_spares_an_active_one) {
	cr_assert(take("db", "live", LIVE) == 0 && take("db", "stale", GONE) == 0);
	cr_expect_eq(named_lock_reclaim(runtime, "db", "live", NULL), -EEXIST);
	cr_expect_eq(named_lock_reclaim(runtime, "db", "stale", NULL), true);
	cr_expect_eq(named_lock_reclaim(runtime, "db", "stale", NULL), false);
	cr_expect_eq(count(locks_list, "db"), 1);
}

Test(locks, nothing_is_granted_during_an_operation) {
	cr_assert_eq(operation_lock_take(runtime, "db", NULL), 0);
	cr_expect_eq(operation_lock_take(runtime, "db", NULL), -EEXIST);
	cr_expect_eq(take("db", "backup", 0), -EBUSY);
	cr_expect_eq(take("web", "backup", 0), 0);

	cr_expect_eq(count(locks_list, "db"), 0);
	cr_expect_eq(named_lock_release(runtime, "db", NULL, NULL, NULL), false);
	cr_expect(operation_lock_is_held(runtime, "db"));

	operation_lock_release(runtime, "db");
	cr_expect_eq(take("db", "backup", 0), 0);
}

Test(locks, the_operation_lock_of_a_dead_daemon_holds_nothing) {
	test_write("run/ops/db.lock", lock_text((ProcessHandle){ GONE, 100 }, (ProcessHandle){}, NULL, HOUR));
	cr_expect_eq(take("db", NULL, 0), 0);
	cr_expect_eq(operation_lock_take(runtime, "db", NULL), 0);
}

Test(locks, no_change_waits_for_the_mutex) {
	AUTO_CLOSE int mutex = open(test_write("run/locks.mutex", ""), O_RDONLY);

	cr_assert_eq(flock(mutex, LOCK_EX), 0);
	cr_expect_eq(take("db", NULL, 0), -EAGAIN);
	cr_expect_eq(operation_lock_take(runtime, "db", NULL), -EAGAIN);
	cr_expect_eq(named_lock_release(runtime, "db", NULL, NULL, NULL), -EAGAIN);
}

Test(locks, a_directory_that_cannot_be_listed_is_not_an_empty_one) {
	Locks locks;

	test_write("run/locks", "");
	cr_expect_eq(locks_list_active(runtime, "db", &locks, NULL), -ENOTDIR);
}

Test(locks, a_fence_has_no_ttl_and_goes_only_for_the_run_that_took_it) {
	AUTO(locks_clear) Locks locks = {};

	cr_assert_eq(fence_take(runtime, "db", "backup.service", "first", &error), 0);
	cr_assert_eq(fence_take(runtime, "db", "backup.service", "second", &error), 0);
	cr_assert(locks_list_active(runtime, "db", &locks, NULL) == 0 && locks.count == 1);
	cr_expect_str_eq(locks.items->name, "backup.service");
	cr_expect_str_eq(locks.items->unit, "backup.service");
	cr_expect_eq(locks.items->expires_boottime, 0);

	cr_expect_eq(fence_release(runtime, "db", "backup.service", "first", &error), false);
	cr_expect_eq(count(locks_list_active, "db"), 1);
	cr_expect_eq(fence_release(runtime, "db", "backup.service", "second", &error), true);
	cr_expect_eq(count(locks_list, "db"), 0);
}

Test(locks, a_fence_yields_to_an_operation_and_to_a_persons_lock_of_its_name) {
	cr_assert_eq(operation_lock_take(runtime, "db", &error), 0);
	cr_expect_eq(fence_take(runtime, "db", "backup.service", "run", &error), -EBUSY);
	operation_lock_release(runtime, "db");

	cr_assert_eq(take("db", "backup.service", LIVE), 0);
	cr_expect_eq(fence_take(runtime, "db", "backup.service", "run", &error), -EEXIST);
	cr_expect_eq(fence_release(runtime, "db", "backup.service", "run", &error), false);
	cr_expect_eq(count(locks_list_active, "db"), 1);
}
