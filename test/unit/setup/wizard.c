#include "wizard/wizard.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/io.h"
#include "check/kernel.h"
#include "fixture.h"

#define ROOT "1 0 8:1 / / rw - ext4 /dev/sda1 rw\n"
#define DATA "2 1 253:0 / /srv/data rw - xfs /dev/mapper/vg-data rw\n"
#define NOTIFIERS                                                                                            \
	"notifiers:\n  ops: {type: tty}\n  dev: {type: wall}\n  old: {type: tty, enabled: false}\nnotify: "  \
	"ops"

static LoadOptions options;

static void set_up(void) {
	kernel_set_root(test_path("root"));
	test_write("root/proc/self/mountinfo", ROOT);
	options = fixture_configure("", "");
}

TestSuite(wizard, .init = set_up);

/* Returns all that it printed. `answers` has a "|" for each line's end. */
static const char *converse(const char *type, const char *answers, int status) {
	char *lines = FORMAT("%s", answers);
	AUTO_CLOSE int output = open(test_write("output", ""), O_WRONLY | O_CLOEXEC);

	for (char *bar; (bar = strchr(lines, '|'));)
		*bar = '\n';
	cr_assert(freopen(test_write("input", lines), "r", stdin));

	AUTO_CLOSE int old_output = dup(STDOUT_FILENO);
	AUTO_CLOSE int old_errors = dup(STDERR_FILENO);
	dup2(output, STDOUT_FILENO);
	dup2(output, STDERR_FILENO);
	int actual = wizard_main(&options, type, false);
	dup2(old_output, STDOUT_FILENO);
	dup2(old_errors, STDERR_FILENO);

	cr_assert_eq(actual, status, "exit %d after:\n%s", actual, fixture_read("output"));
	cr_expect_eq(getchar(), EOF, "answers are left after:\n%s", fixture_read("output"));
	return fixture_read("output");
}

Test(wizard, volume_offers_what_can_fill_up_once) {
	test_write("root/proc/self/mountinfo",
		   ROOT DATA "3 1 0:3 / /proc rw - proc proc rw\n"
			     "4 1 0:4 / /run rw - tmpfs tmpfs rw\n"
			     "5 1 253:0 /sub /bound rw - xfs /dev/mapper/vg-data rw\n"
			     "6 1 7:0 / /snap/a ro - squashfs /dev/loop0 ro\n"
			     "7 1 0:7 / /srv-data rw - cifs //me:hunter2@nas/share rw\n"
			     "8 1 0:8 / /mnt/${x}\\033[2J rw - nfs4 nas:/ rw\n");
	const char *text = converse("volume", "none|", EXIT_OK);

	expect_contains(text, "cannot spell that.\n"
			      "  1  storage-root        /          ext4 on /dev/sda1\n"
			      "  2  storage-srv-data    /srv/data  xfs on /dev/mapper/vg-data\n"
			      "  3  storage-srv-data-2  /srv-data  cifs on nas/share\n"
			      "Which volumes");
	cr_expect_null(strchr(text, '\033'));
	cr_expect_str_eq(fixture_list("etc"), "sermo.yml");
}

Test(wizard, shared_answers_grow_only_what_is_on_lvm) {
	test_write("root/proc/self/mountinfo", ROOT DATA);
	options = fixture_configure(NOTIFIERS, "");
	converse(NULL, "volume|all|y|previous|2m|||||y|||all|y|y|", EXIT_OK);

	cr_expect_str_eq(
		fixture_read("etc/storages/storage-root.yml"),
		"# Written by sermoctl wizard volume.\ncheck:\n  type: storage\n  path: /\n"
		"  free_pct: {op: \"<\", value: 10%}\nfor: {cycles: 3}\nthen:\n  notify: [dev, ops]\n"
		"monitor: previous\ninterval: 2m\n");
	expect_contains(fixture_read("etc/storages/storage-srv-data.yml"),
			"  expand: {by: 5G}\npolicy: {cooldown: 30m}\nmonitor: previous\ninterval: "
			"2m\ndry_run: true\n");
}

Test(wizard, separate_answers_and_every_default_of_a_limit) {
	test_write("root/proc/self/mountinfo",
		   ROOT "2 1 8:2 / /a rw - ext4 /dev/a rw\n3 1 8:3 / /b rw - ext4 /dev/b rw\n");
	options = fixture_configure(NOTIFIERS, "");
	converse("volume",
		 "1, storage-a /b|n|"
		 "|||size||1000||"
		 "||used||||none|"
		 "||used|size|||ops wall ops|"
		 "y|",
		 EXIT_OK);

	expect_contains(
		fixture_read("etc/storages/storage-root.yml"),
		"free_bytes: {op: \"<\", value: 10G}\nfor: {cycles: 1000}\nthen:\n  notify: default\n");
	expect_contains(fixture_read("etc/storages/storage-a.yml"), "used_pct: {op: \">=\", value: 90%}");
	expect_contains(fixture_read("etc/storages/storage-b.yml"), "used_bytes: {op: \">=\", value: 100G}");
	expect_contains(fixture_read("etc/storages/storage-b.yml"), "notify: [ops, wall]");
}

Test(wizard, a_question_repeats_until_it_is_answered) {
	const char *text = converse(
		"volume", "|2|0|1|on||5||||101|1e1|7.5|0|x|2|all|ops|none ops|||maybe|YES|", EXIT_OK);

	expect_contains(text, "No notifier is defined yet");
	expect_contains(text, "has no 'notify' list, so the default is none");
	expect_contains(fixture_read("etc/storages/storage-root.yml"),
			"value: 7.5%}\nfor: {cycles: 2}\nthen:\n  notify: none\n");
	expect_contains(converse("volume", "", EXIT_OK),
			"Skipped /: it is configured as 'storage-root'.\nThere are no volumes");
}

Test(wizard, nothing_is_written_wherever_the_input_ends) {
	const char *answers = "volume|all|y|||||||y||||n|";

	test_write("root/proc/self/mountinfo", ROOT DATA);
	for (size_t length = 0; length <= strlen(answers); length++)
		if (length == 0 || answers[length - 1] == '|')
			expect_contains(converse(NULL, FORMAT("%.*s", (int)length, answers), EXIT_ERROR),
					"the input ended");
	expect_contains(converse(NULL, FORMAT("%sn|", answers), EXIT_NO), "Nothing was written");
	cr_expect_str_eq(fixture_list("etc"), "sermo.yml");
}

Test(wizard, mount_asks_for_no_schedule) {
	test_write(
		"root/etc/fstab",
		"/dev/a / ext4 defaults\n/dev/b none swap sw\n# c\n/dev/c /mnt/my\\040disk/ ext4 noauto\n");
	converse("mount", "all|n|none|y|", EXIT_OK);

	cr_expect_str_eq(fixture_list("etc/mounts"), "mount-mnt-my-disk.yml");
	cr_expect_str_eq(fixture_read("etc/mounts/mount-mnt-my-disk.yml"),
			 "# Written by sermoctl wizard mount.\ncheck: {type: storage, path: \"/mnt/my "
			 "disk\", mounted: true}\n"
			 "mount: {refcount: false}\nthen: {notify: none}\n");
}

static void write_volume(const char *name, const char *first_line) {
	test_write(FORMAT("etc/watches/%s.yml", name),
		   FORMAT("%s\ncheck: {type: storage, path: /%s, used_pct: {op: '>', value: 9}}\n",
			  first_line, name));
}

Test(wizard, only_its_own_files_are_offered_for_deletion_once_their_target_has_gone) {
	static const char *const generated[] = { "gone", "kept", "overridden", "unmounted" };

	for (size_t i = 0; i < COUNT(generated); i++)
		write_volume(generated[i], GENERATED_MARK "wizard volume.");
	write_volume("by-hand", "# Mine.");
	test_write("etc/watches.local/overridden.yml", "interval: 1m");
	test_write("root/etc/fstab", "/dev/a /unmounted ext4 defaults\n");

	test_write("root/proc/self/mountinfo", "");
	expect_contains(converse("volume", "", EXIT_ERROR), "cannot list the volumes");
	test_write("root/proc/self/mountinfo", ROOT);
	expect_contains(converse("volume", "none|y|n|", EXIT_OK),
			"overridden.yml the configuration would be invalid");
	cr_expect_str_eq(fixture_list("etc/watches"), "by-hand.yml kept.yml overridden.yml unmounted.yml");
}

Test(wizard, an_invalid_configuration_is_refused_before_any_question) {
	options = fixture_configure("engin: {}", "");
	expect_contains(converse("volume", "", EXIT_CONFIG), "sermo.yml:2: engin");
}
