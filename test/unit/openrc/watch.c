/* The test plays openrc-run, with the steps and in the order that it takes them. */

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/io.h"
#include "fixture.h"

static Backend *backend;
static Pending *watch;
static UnitState told;
static unsigned n_stops;
static unsigned n_found_down;
static int lock = -1;

static void on_changed(const UnitState *state, void *userdata) {
	unit_state_assign(&told, state);
	n_stops += state->news == NEWS_STOPPED;
	n_found_down += state->news == NEWS_FOUND_DOWN;
}

static void await(const char *active_state) {
	RUN_LOOP_UNTIL(streq(told.active_state, active_state));
}

static void open_backend(void) {
	backend = openrc_backend.open();
	watch = openrc_backend.watch(backend, "web", on_changed, NULL);
}

static void watch_a_running_service(void) {
	mark("started", 0);
	open_backend();
	await("active");
}

static void clear(void) {
	pending_cancel(&watch);
	openrc_backend.close(backend);
	unit_state_clear(&told);
}

TestSuite(watch, .init = boot, .fini = clear);

static void take_lock(void) {
	lock = open(test_path("run/openrc/exclusive/web"), O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
	cr_assert_geq(lock, 0);
}

/* It leaves the lock open. */
static void stop(void) {
	take_lock();
	RUN_LOOP_UNTIL(told.has_job);
	mark("stopping", 0);
	unmark("started");
	unmark("stopping");
	unmark("exclusive");
	await("deactivating");
}

Test(watch, a_stop_is_news_once_its_process_has_let_go_of_the_lock) {
	watch_a_running_service();
	stop();
	cr_expect(told.has_job && n_stops == 0);
	fd_close(&lock);
	await("inactive");
	cr_expect(n_stops == 1 && n_found_down == 0);
}

Test(watch, a_restart_is_no_stop) {
	watch_a_running_service();
	const char *before = FORMAT("%s", told.invocation);
	stop();
	mark("starting", 0);
	mark("started", 0);
	unmark("starting");
	fd_close(&lock);
	await("active");
	cr_expect_eq(n_stops, 0);
	cr_expect_str_neq(told.invocation, before);
}

Test(watch, a_restart_that_fails_is_no_stop) {
	watch_a_running_service();
	stop();
	mark("starting", 0);
	unmark("starting");
	fd_close(&lock);
	await("failed");
	cr_expect_eq(n_stops, 0);
}

Test(watch, a_supervisor_that_gives_up_is_no_stop_but_a_stop_after_that_is) {
	watch_a_running_service();
	unmark("started");
	mark("failed", 0);
	await("failed");
	cr_expect_eq(n_stops + n_found_down, 0);

	take_lock();
	unmark("exclusive");
	fd_close(&lock);
	RUN_LOOP_UNTIL(n_stops == 1);
}

Test(watch, it_waits_for_the_state_directory) {
	cr_assert_eq(rename(test_path("run/openrc"), test_path("run/later")), 0);
	told.answered = true;
	open_backend();
	RUN_LOOP_UNTIL(!told.answered);
	cr_assert_eq(rename(test_path("run/later"), test_path("run/openrc")), 0);
	await("inactive");
	cr_expect_eq(n_found_down, 1);
}

Test(watch, a_stop_that_the_queue_has_lost_is_found_by_reading) {
	AUTO(buffer_clear) Buffer text = {};
	int64_t capacity;

	cr_assert_eq(read_file("/proc/sys/fs/inotify/max_queued_events", 64, &text), 0);
	cr_assert_eq(parse_int(text_trim(text.data), &capacity), 0);
	watch_a_running_service();
	const char *script = test_path("etc/init.d/web");
	for (int64_t i = 0; i < capacity; i += 2)
		close(open(script, O_RDONLY | O_CLOEXEC));
	mark("stopping", 0);
	unmark("started");
	unmark("stopping");
	await("inactive");
	cr_expect(n_found_down == 1 && n_stops == 0);
}
