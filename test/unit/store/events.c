#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "fixture.h"
#include "store/line-file.h"
#include "store/tidy.h"

TestSuite(events, .fini = close_store);

Test(events, are_filtered_and_ordered_by_id_whatever_the_wall_clock_did) {
	static const Event events[] = {
		{ 1, 300, EVENT_ERROR, "web", .message = "a" },
		{ 2, 200, .message = "b" },
		{ 3, 100, EVENT_ERROR, "web2", .message = "c" },
		{ 4, 0, .service = "web", .message = "d" },
	};
	static const struct {
		EventFilter filter;
		const char *want;
	} rows[] = {
		{ {}, "dcba" },
		{ { .limit = 3 }, "dcb" },
		{ { .service = "web", .limit = 2 }, "da" },
		{ { .service = "we%" }, "" },
		{ { .kind = "error" }, "ca" },
		{ { .service = "web", .kind = "error" }, "a" },
		{ { .only_errors = true }, "ca" },
		{ { .services = "/we//web/" }, "da" },
		{ { .services = "" }, "" },
		{ { .status = "ok" }, "" },
		{ { .since = 100, .until = 300 }, "cb" },
		{ { .before_id = 3, .limit = 1 }, "b" },
		{ { .after_id = 1, .oldest_first = true, .limit = 2 }, "bc" },
	};

	reopen();
	for (size_t i = 0; i < COUNT(events); i++)
		store_add_event(store, &events[i]);
	for (size_t i = 0; i < COUNT(rows); i++)
		cr_expect_str_eq(list(rows[i].filter), rows[i].want, "row %zu", i);
	reopen();
	cr_expect_eq(snapshot.last_event_id, 4);
}

static void on_full_events(const char *failure, const Events *events, void *userdata) {
	cr_assert_eq(events->count, 2);
	const Event *event = &events->items[1];

	cr_expect(event->time == 5 && event->kind == EVENT_DRY_RUN && event->has_caller &&
		  event->caller_uid == 0);
	cr_expect(!events->items[0].has_caller && !events->items[0].service);
	answer = FORMAT("%s%s%s%s%s%s%s%s", event->service, event->watch, event->rule, event->check,
			event->action, event->status, event->message, event->output);
}

Test(events, keep_every_field_and_root_is_a_caller) {
	reopen();
	store_add_event(store,
			&(Event){ 1, 5, EVENT_DRY_RUN, "a", "w", "b", "c", "d", "e", "f", "g", true, 0 });
	store_add_event(store, &(Event){ 2, .message = "" });
	store_list_events(store, &(EventFilter){ .limit = 10 }, on_full_events, NULL);
	cr_expect_str_eq(await_answer(), "awbcdefg");
}

static void on_tidied(const char *failure, int64_t amount, void *userdata) {
	answer = failure ? FORMAT("%s", failure) : FORMAT("%lld", (long long)amount);
}

static const char *prune(Pruning pruning) {
	store_prune_events(store, &pruning, on_tidied, NULL);
	return await_answer();
}

static off_t file_size(void) {
	struct stat status;

	cr_assert_eq(stat(database_path(), &status), 0);
	return status.st_size;
}

Test(events, go_by_age_and_by_number_and_their_ids_and_space_do_not_stay_behind) {
	reopen();
	for (int64_t id = 1; id <= 4000; id++)
		store_add_event(store, &(Event){ id, id * 10, .message = "x", .output = repeat("o", 500) });
	reopen();
	off_t full = file_size();

	cr_expect_str_eq(prune((Pruning){ .before = 12010, .last_id = 4000 }), "1200");
	cr_expect_str_eq(list((EventFilter){ .before_id = 1202 }), "x");
	cr_expect_str_eq(prune((Pruning){ .last_id = 4000, .kept = 2800 }), "0");
	cr_expect_str_eq(prune((Pruning){ .before = 12020, .last_id = 4000, .kept = 1000 }), "1800");
	cr_expect_str_eq(list((EventFilter){ .before_id = 3002 }), "x");
	cr_expect_str_eq(prune((Pruning){ .before = INT64_MAX, .last_id = 3999 }), "999");
	cr_expect_str_eq(prune((Pruning){ .before = INT64_MAX, .last_id = 4000 }), "1");

	store_vacuum(store, on_tidied, NULL);
	int64_t freed = 0;
	cr_assert_eq(parse_int(await_answer(), &freed), 0);
	cr_expect(freed > 2000000 && file_size() == full - freed);
	reopen();
	cr_expect_eq(snapshot.last_event_id, 4000);
}

static const char *content_of(const char *name) {
	AUTO(buffer_clear) Buffer content = {};

	read_file(test_path(name), 4096, &content);
	return FORMAT("%s", buffer_text(&content));
}

static void append_line(const char *name, const char *line) {
	LineFile *file = NULL;

	cr_assert_eq(line_file_new(test_path(name), on_done, NULL, &file, NULL), 0);
	line_file_append(file, line);
	line_file_free(file, 60);
}

Test(events, a_line_never_continues_one_that_was_cut_short) {
	test_write("log", "whole\nhal");
	append_line("log", "a");
	append_line("log", "b");
	cr_expect_str_eq(content_of("log"), "whole\nhal\na\nb\n");
}

Test(events, a_file_of_lines_is_no_link_and_no_pipe) {
	static const char *const rows[][2] = { { "link", "symbolic link" },
					       { "pipe", "not a regular file" } };

	cr_assert_eq(symlink(test_write("precious", ""), test_path("link")), 0);
	cr_assert_eq(mkfifo(test_path("pipe"), 0600), 0);
	for (size_t i = 0; i < COUNT(rows); i++) {
		LineFile *file = NULL;
		cr_assert_eq(line_file_new(test_path(rows[i][0]), on_done, NULL, &file, NULL), 0);
		line_file_append(file, "a");
		expect_contains(await_answer(), rows[i][1]);
		line_file_free(file, 60);
	}
	cr_expect_str_empty(content_of("precious"));
}
