#include "setup/batch.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fixture.h"
#include "setup/transaction.h"

#define WATCH "check: {type: storage, path: /, mounted: true}\n"

static Batch judged_watches(const Existing *existing) {
	Batch batch = batch_begin(existing, "mounts");
	Error error;

	batch_add(&batch, "a", WATCH);
	batch_add(&batch, "b", WATCH);
	cr_assert_eq(batch_judge(&batch, &error), 0, "%s", error.message);
	return batch;
}

Test(batch, a_new_folder_joins_paths_and_the_old_main_file_is_kept) {
	const Existing *existing = fixture_load("", "");
	const char *before = fixture_read("etc/sermo.yml");
	struct stat status;

	test_write("etc/sermo.yml.bak", "earlier");
	cr_assert_eq(chmod(existing->main_file, 0640), 0);
	Batch batch = judged_watches(existing);
	cr_expect_str_eq(fixture_list("etc"), "sermo.yml sermo.yml.bak");
	cr_assert_eq(batch_write(&batch, NULL), 0);

	cr_expect_str_eq(fixture_list("etc/mounts"), "a.yml b.yml");
	cr_expect_str_eq(fixture_read("etc/sermo.yml.bak"), "earlier");
	cr_expect_str_eq(fixture_read("etc/sermo.yml.2.bak"), before);
	expect_contains(fixture_read("etc/sermo.yml"), "# Mine.\n\npaths:\n  mounts: [mounts]\n");
	cr_expect(stat(existing->main_file, &status) == 0 && (status.st_mode & 0777) == 0640);
	cr_expect(stat(batch.backup, &status) == 0 && (status.st_mode & 0777) == 0640);
}

Test(batch, a_folder_that_is_read_under_any_key_leaves_the_main_file_alone) {
	Batch batch = judged_watches(fixture_load("", "watches: [watches, ./mounts/]"));

	cr_assert_eq(batch_write(&batch, NULL), 0);
	cr_expect_str_eq(fixture_list("etc"), "mounts sermo.yml");
}

Test(batch, services_in_place_follow_paths) {
	const Existing *existing = fixture_load("", "services: [mine, more]");

	cr_expect_str_eq(batch_begin_in_place(existing).directory, test_path("etc/mine"));
	cr_expect(batch_begin(existing, "services").extends_paths);
}

Test(batch, a_missing_main_file_is_created) {
	AUTO(existing_free)
	Existing *existing = existing_load(&(LoadOptions){ test_path("new/sermo.yml"), "none" });
	Batch batch = judged_watches(existing);

	cr_assert_eq(batch_write(&batch, NULL), 0);
	cr_expect_str_eq(fixture_list("new"), "mounts sermo.yml");
	cr_expect_str_eq(fixture_read("new/sermo.yml"), "paths:\n  mounts: [mounts]\n");
}

Test(batch, names_avoid_services_aliases_watches_and_files) {
	test_write("etc/services/a.yml", "{name: other, aliases: [b]}");
	Batch batch = batch_begin(fixture_load("watches: {c: {" WATCH "}}", ""), "services");

	cr_expect_str_eq(batch_reserve_name(&batch, "a"), "a-2");
	cr_expect_str_eq(batch_reserve_name(&batch, "a"), "a-3");
	cr_expect_str_eq(batch_reserve_name(&batch, "other"), "other-2");
	cr_expect_str_eq(batch_reserve_name(&batch, "b"), "b-2");
	cr_expect_str_eq(batch_reserve_name(&batch, "c"), "c-2");
}

Test(batch, an_invalid_draft_is_left_out) {
	Batch batch = batch_begin(fixture_load("", ""), "services");
	const Draft *bad = batch_add(&batch, "bad", "uses: nothing\n");

	batch_add(&batch, "good", "interval: 5s\n");
	cr_assert_eq(batch_judge(&batch, NULL), 0);
	expect_contains(bad->fault, "bad.yml:1: uses");
	cr_assert_eq(batch_write(&batch, NULL), 0);
	cr_expect_str_eq(fixture_list("etc/services"), "good.yml");
}

Test(batch, what_a_new_folder_holds_already_is_judged_too) {
	Batch batch = batch_begin(fixture_load("", ""), "mounts");
	Error error;

	test_write("etc/mounts/old.yml", "nonsense: true");
	batch_add(&batch, "a", WATCH);
	cr_expect_eq(batch_judge(&batch, &error), -EINVAL);
	expect_contains(error.message, "old.yml:1");
}

Test(batch, a_file_that_appears_meanwhile_stays_and_the_rest_is_undone) {
	Batch batch = judged_watches(fixture_load("", ""));

	test_write("etc/mounts/b.yml", "theirs");
	cr_expect_eq(batch_write(&batch, NULL), -EEXIST);
	cr_expect_str_eq(fixture_list("etc/mounts"), "b.yml");
	cr_expect_str_eq(fixture_read("etc/mounts/b.yml"), "theirs");
	cr_expect_str_eq(fixture_list("etc"), "mounts sermo.yml");
}

Test(batch, an_edit_of_the_main_file_meanwhile_is_not_lost) {
	Batch batch = judged_watches(fixture_load("", ""));

	test_write("etc/sermo.yml", "# Newer.\n");
	cr_expect_eq(batch_write(&batch, NULL), -ESTALE);
	cr_expect_str_eq(fixture_list("etc"), "sermo.yml");
	cr_expect_str_eq(fixture_read("etc/sermo.yml"), "# Newer.\n");
}

Test(batch, a_write_that_is_cut_short_leaves_nothing) {
	const Existing *existing = fixture_load("", "");
	const char *before = fixture_read("etc/sermo.yml");
	Batch batch = judged_watches(existing);
	struct rlimit usual;

	signal(SIGXFSZ, SIG_IGN);
	getrlimit(RLIMIT_FSIZE, &usual);
	/* Enough for all but the new main file. */
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ strlen(before) + 1, usual.rlim_max });
	int r = batch_write(&batch, NULL);
	setrlimit(RLIMIT_FSIZE, &usual);

	cr_expect_eq(r, -EFBIG);
	cr_expect_str_eq(fixture_list("etc"), "sermo.yml");
	cr_expect_str_eq(fixture_read("etc/sermo.yml"), before);
}

static volatile sig_atomic_t n_signals;

static void count_signal(int number) {
	n_signals++;
}

Test(batch, signals_wait_for_the_end_of_the_writing) {
	static const int signals[] = { SIGHUP, SIGINT, SIGTERM };
	Transaction *transaction = transaction_begin();

	for (size_t i = 0; i < COUNT(signals); i++) {
		signal(signals[i], count_signal);
		raise(signals[i]);
	}
	cr_expect_eq(n_signals, 0);
	transaction_end(transaction);
	cr_expect_eq(n_signals, COUNT(signals));
}
