/* `check filesystem`. Sermo knows one by its mount point, and its traffic by its device. */

#include "base/io.h"
#include "base/stream.h"
#include "base/text.h"
#include "monit/entries/file.h"
#include "monit/reaction.h"

static const char *resolve_device(Arena *arena, const char *device) {
	AUTO_FREE char *target = after_prefix(device, "/dev/") ? realpath(device, NULL) : NULL;

	return arena_strdup(arena, target ?: device);
}

static bool find_mount(Arena *arena, const char *table, const char *path, Entry *entry) {
	AUTO(endmntent) FILE *file = setmntent(table, "re");
	AUTO_FREE char *point = path[0] == '/' ? path_normalize(path) : NULL;
	const char *wanted = resolve_device(arena, path);

	for (const struct mntent *mount; file && (mount = getmntent(file));) {
		const char *device = resolve_device(arena, mount->mnt_fsname);

		if (!text_is_clean(mount->mnt_dir) || !text_is_clean(device) ||
		    (!streq(mount->mnt_dir, point) && !streq(device, wanted)))
			continue;
		entry->mount_point = arena_strdup(arena, mount->mnt_dir);
		entry->device = after_prefix(device, "/dev/");
		return true;
	}
	return false;
}

static bool begin(Translation *translation, Entry *entry) {
	const char *path = entry_option(entry, "path") ?: "";

	for (const char *const *table = translation->mount_tables; *table; table++)
		if (find_mount(translation->arena, *table, path, entry))
			return true;
	if (path[0] != '/' || after_prefix(path, "//") || after_prefix(path, "/dev/"))
		return give_up(translation, entry->head,
			       "it is neither mounted nor in /etc/fstab; give its mount point as the path");
	entry->mount_point = path;
	return true;
}

static json_t *begin_storage_check(Test *test, const char *name) {
	map_set_text(test_begin_check(test, name, "storage"), "path", test->entry->mount_point);
	return test->check;
}

static bool read_usage(Test *test, bool of_inodes) {
	static const char *const keys[2][2][AMOUNT_BYTES_PER_SECOND + 1] = {
		{ { [AMOUNT_PERCENT] = "used_pct", [AMOUNT_BYTES] = "used_bytes" },
		  { [AMOUNT_PERCENT] = "free_pct", [AMOUNT_BYTES] = "free_bytes" } },
		{ { [AMOUNT_PERCENT] = "inodes_used_pct" },
		  { [AMOUNT_PERCENT] = "inodes_free_pct", [AMOUNT_PLAIN] = "inodes_free" } },
	};
	bool is_free = words_take(&test->words, "free");
	Amount amount;

	if (!words_take_amount(&test->words, &amount) || !keys[of_inodes][is_free][amount.unit])
		return test_give_up(test, "Sermo does not measure it in that unit");

	json_t *check = begin_storage_check(test, of_inodes ? "inodes" : "space");
	map_set_comparison(map_at(check, keys[of_inodes][is_free][amount.unit]), &amount);
	return true;
}

static bool compare_traffic(Test *test, const char *name, const char *key, const Amount *amount) {
	if (!test->entry->device)
		return test_give_up(test, "Sermo measures traffic by block device, and none is known for it");

	json_t *check = test_begin_check(test, name, "diskio");
	map_set_text(check, "device", test->entry->device);
	map_set_comparison(map_at(check, key), amount);
	return true;
}

static bool read_rate(Test *test, const char *name, const char *key) {
	Amount amount;

	if (!words_take_amount(&test->words, &amount) || amount.unit != AMOUNT_BYTES_PER_SECOND)
		return test_give_up(test, "Sermo does not measure it in that unit");
	return compare_traffic(test, name, key, &amount);
}

static bool read_service_time(Test *test) {
	Amount amount = { .op = words_take_operator(&test->words) };

	amount.value = (double)words_take_duration(&test->words) / MSEC;
	return amount.value > 0 && compare_traffic(test, "service-time", "await_ms", &amount);
}

static bool read_test(Test *test) {
	Words *words = &test->words;
	int existence = test_take_existence(test);

	if (existence >= 0) {
		map_set_boolean(begin_storage_check(test, NULL), "mounted", !existence);
		return true;
	}
	if (words_take(words, "space"))
		return read_usage(test, false);
	if (words_take(words, "inode|inodes"))
		return read_usage(test, true);
	if (words_take(words, "read"))
		return read_rate(test, "read", "read_bytes");
	if (words_take(words, "write"))
		return read_rate(test, "write", "write_bytes");
	if (words_take(words, "service") && words_take(words, "time"))
		return read_service_time(test);
	if (!read_ownership_test(test, entry_option(test->entry, "path")))
		return false;
	test->name = "file";
	return true;
}

static void finish(Translation *translation, Entry *entry) {
	Test test = test_of(translation, entry, entry->head);

	if (entry->has_existence_test || (entry->n_tests > 0 && streq(entry->mount_point, "/")))
		return;
	map_set_boolean(begin_storage_check(&test, NULL), "mounted", true);
	add_implicit_test(&test, DEED_ALERT);
}

const EntryType monit_filesystem = { "filesystem|device", begin, read_test, finish };
