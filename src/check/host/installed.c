/* The probe behind the inventory. Unlike a check's, its data repeat a line that a command printed. */

#include "base/text.h"
#include "base/user.h"
#include "check/host/command.h"
#include "check/host/path.h"
#include "check/host/release.h"

typedef struct InstalledConfig {
	ReleaseSource source;
	const Check *health;
} InstalledConfig;

static const Field fields[] = {
	RELEASE_SOURCE_FIELDS(InstalledConfig),
	{ FIELD(InstalledConfig, health, check), .doc = "Decides the result; without it, `version` does." },
	{},
};

static void describe_file(const char *path, CheckResult *result) {
	struct stat status;

	if (!path || stat(path, &status) < 0)
		return;

	AUTO_FREE char *user = user_name_or_number(status.st_uid);
	AUTO_FREE char *group = group_name(status.st_gid) ?: xformat("%u", status.st_gid);
	check_add_printf(result, "permissions", "%04o", status.st_mode & ALLPERMS);
	check_add_text(result, "user", user);
	check_add_text(result, "group", group);
}

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const InstalledConfig *config = settings;
	AUTO(command_result_clear) CommandResult finished = {};
	Release release;

	Presence presence = release_read(&config->source, context, &release, result);
	if (presence == PRESENCE_ABSENT)
		check_add_flag(result, "installed", false);
	if (presence == PRESENCE_ABSENT || presence == PRESENCE_UNKNOWN)
		return;

	bool is_well = presence == PRESENCE_ANSWERS;
	if (config->health) {
		check_result_clear(result);
		is_well = command_check_ask(config->health, context, &finished, result);
	}
	if (is_well)
		check_conclude(result, CHECK_OK, "ok");
	check_add_flag(result, "installed", true);
	check_add_text(result, "version", release.line);
	check_add_text(result, "version_short", release.number);
	describe_file(config->source.binary, result);
}

const CheckType check_installed = {
	.name = "installed",
	.doc = "A program of the catalog is installed, and works.",
	.data = "installed version version_short permissions user group",
	.place = PLACE_SERVICE,
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(InstalledConfig),
	.fields = fields,
	.internal = true,
	.run = run,
};
