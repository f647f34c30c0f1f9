#include "dropin/unit-file.h"

#include <unistd.h>

#include "base/io.h"
#include "base/text.h"
#include "build-info.h"

#define UNIT_FILE_SIZE_MAX ((size_t)1024 * 1024)

/* The first that has a file wins. */
static const char *const unit_directories[] = {
	"/etc/systemd/system", "/run/systemd/system",     "/usr/local/lib/systemd/system",
	"/lib/systemd/system", "/usr/lib/systemd/system",
};

static const char *files_root = "";

void unit_files_set_root(const char *root) {
	files_root = root;
}

/* The resolved path, so that an alias leads to the real name; or NULL. */
static char *find_file(const char *name) {
	for (size_t i = 0; i < COUNT(unit_directories); i++) {
		AUTO_FREE char *path = xformat("%s%s/%s", files_root, unit_directories[i], name);
		if (access(path, F_OK) == 0)
			return realpath(path, NULL);
	}
	return NULL;
}

/* Zero is what systemd assumes. */
typedef struct Traits {
	bool is_bus;
	bool lacks_default_dependencies;
	bool has_root_directory;
	bool has_root_image;
	bool hides_our_files;
} Traits;

static bool is_negative(const char *value) {
	static const char *const negatives[] = { "0", "no", "n", "false", "f", "off" };

	for (size_t i = 0; i < COUNT(negatives); i++)
		if (strcasecmp(value, negatives[i]) == 0)
			return true;
	return false;
}

/* `mounts` is the value of TemporaryFileSystem=, such as "/var:ro /run". */
static bool covers_our_files(char *mounts) {
	for (char *mount; (mount = strsep(&mounts, " \t"));) {
		const char *path = strsep(&mount, ":");
		if (*path && (path_is_within(SERMO_RUNTIME_DIR, path) || path_is_within(SERMO_HELPER, path)))
			return true;
	}
	return false;
}

static void note_setting(const char *key, char *value, Traits *traits) {
	if (streq(key, "DefaultDependencies"))
		traits->lacks_default_dependencies = is_negative(value);
	else if (streq(key, "RootDirectory"))
		traits->has_root_directory = *value;
	else if (streq(key, "RootImage"))
		traits->has_root_image = *value;
	else if (streq(key, "TemporaryFileSystem"))
		traits->hides_our_files = *value && (traits->hides_our_files || covers_our_files(value));
}

static void read_settings(const char *path, Traits *traits) {
	AUTO(buffer_clear) Buffer content = {};

	if (!path || read_file(path, UNIT_FILE_SIZE_MAX, &content) < 0)
		return;
	for (char *rest = content.data, *value; (value = strsep(&rest, "\n"));) {
		const char *key = text_trim(strsep(&value, "="));
		if (value)
			note_setting(key, text_trim(value), traits);
	}
}

static void read_dropins(const char *unit, Traits *traits) {
	AUTO(strings_clear) Strings names = {};

	for (size_t i = 0; i < COUNT(unit_directories); i++) {
		AUTO_FREE char *directory = xformat("%s%s/%s.d", files_root, unit_directories[i], unit);
		AUTO(strings_clear) Strings found = {};
		list_directory(directory, &found);
		FOR_EACH (name, found)
			if (ends_with(*name, ".conf"))
				strings_add(&names, *name);
	}
	strings_sort(&names);
	FOR_EACH (name, names) {
		AUTO_FREE char *relative = xformat("%s.d/%s", unit, *name);
		AUTO_FREE char *path = find_file(relative);
		read_settings(path, traits);
	}
}

static char *find_unit_file(const char *unit) {
	const char *at = strchr(unit, '@');
	AUTO_FREE char *template = at ? xformat("%.*s@.service", (int)(at - unit), unit) : NULL;

	return find_file(unit) ?: template ? find_file(template) : NULL;
}

static Traits read_traits(const char *unit) {
	static const char *const buses[] = { "dbus.service", "dbus-broker.service", NULL };
	AUTO_FREE char *path = find_unit_file(unit);
	const char *real_name = path ? strrchr(path, '/') + 1 : unit;
	Traits traits = { .is_bus = table_index(buses, unit) >= 0 || table_index(buses, real_name) >= 0 };

	read_settings(path, &traits);
	if (!streq(real_name, unit))
		read_dropins(real_name, &traits);
	read_dropins(unit, &traits);
	return traits;
}

const char *unit_why_early(const char *unit) {
	const Traits traits = read_traits(unit);

	if (traits.is_bus)
		return "the rest of the boot needs the system bus";
	if (traits.lacks_default_dependencies)
		return "it has DefaultDependencies=no, and so may have to start before sermod can";
	return NULL;
}

/* These apply even to a command with the prefix "+". */
const char *unit_why_enclosed(const char *unit) {
	const Traits traits = read_traits(unit);

	if (traits.has_root_directory || traits.has_root_image)
		return "it runs in a root directory of its own";
	return traits.hides_our_files ? "its TemporaryFileSystem= hides Sermo's files" : NULL;
}
