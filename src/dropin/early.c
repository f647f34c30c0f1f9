#include "dropin/early.h"

#include <unistd.h>

#include "base/io.h"
#include "base/text.h"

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

/* Leaves `*has_defaults` alone unless the file assigns DefaultDependencies=. */
static void read_setting(const char *path, bool *has_defaults) {
	static const char *const negatives[] = { "0", "no", "n", "false", "f", "off" };
	AUTO(buffer_clear) Buffer content = {};

	if (!path || read_file(path, UNIT_FILE_SIZE_MAX, &content) < 0)
		return;
	for (char *rest = content.data, *value; (value = strsep(&rest, "\n"));) {
		if (!streq(text_trim(strsep(&value, "=")), "DefaultDependencies") || !value)
			continue;
		*has_defaults = true;
		for (size_t i = 0; i < COUNT(negatives); i++)
			*has_defaults &= strcasecmp(text_trim(value), negatives[i]) != 0;
	}
}

static void read_dropins(const char *unit, bool *has_defaults) {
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
		read_setting(path, has_defaults);
	}
}

static char *find_unit_file(const char *unit) {
	const char *at = strchr(unit, '@');
	AUTO_FREE char *template = at ? xformat("%.*s@.service", (int)(at - unit), unit) : NULL;

	return find_file(unit) ?: template ? find_file(template) : NULL;
}

const char *unit_why_early(const char *unit) {
	static const char *const buses[] = { "dbus.service", "dbus-broker.service", NULL };
	AUTO_FREE char *path = find_unit_file(unit);
	const char *real_name = path ? strrchr(path, '/') + 1 : unit;
	bool has_defaults = true;

	if (table_index(buses, unit) >= 0 || table_index(buses, real_name) >= 0)
		return "the rest of the boot needs the system bus";

	read_setting(path, &has_defaults);
	if (!streq(real_name, unit))
		read_dropins(real_name, &has_defaults);
	read_dropins(unit, &has_defaults);
	return has_defaults ? NULL
			    : "it has DefaultDependencies=no, and so may have to start before sermod can";
}
