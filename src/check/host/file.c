#include "base/quantity.h"
#include "base/user.h"
#include "check/host/path.h"
#include "check/type.h"

typedef struct FileConfig {
	const char *path;
	bool non_empty;
} FileConfig;

static const Field fields[] = {
	{ FIELD(FileConfig, path, path), .required = true, .doc = "What must be a regular file." },
	{ FIELD(FileConfig, non_empty, boolean), .doc = "An empty file fails too." },
	{},
};

static void add_data(CheckResult *result, const struct stat *status) {
	AUTO_FREE char *mode = xformat("%04o", status->st_mode & ALLPERMS);
	AUTO_FREE char *owner = user_name_or_number(status->st_uid);
	usec_t modified;

	check_add_text(result, "kind", path_kind_name(status->st_mode));
	check_add_integer(result, "size", status->st_size);
	check_add_text(result, "mode", mode);
	check_add_text(result, "owner", owner);
	/* A file's owner can set any time at all. */
	if (!__builtin_mul_overflow(status->st_mtime, SECOND, &modified))
		check_add_text(result, "modified_at", format_timestamp(modified).text);
}

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const FileConfig *config = settings;
	struct stat status;

	check_add_text(result, "path", config->path);
	if (!path_examine(config->path, &status, result))
		return;

	add_data(result, &status);
	if (!S_ISREG(status.st_mode))
		check_conclude(result, CHECK_NOT_OK, "%s is a %s, not a regular file", config->path,
			       path_kind_name(status.st_mode));
	else if (config->non_empty && status.st_size == 0)
		check_conclude(result, CHECK_NOT_OK, "%s is empty", config->path);
	else
		check_conclude(result, CHECK_OK, "%s is a regular file", config->path);
}

const CheckType check_file = {
	.name = "file",
	.doc = "A regular file exists.",
	.data = "path kind size mode owner modified_at",
	.place = PLACE_SERVICE,
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(FileConfig),
	.fields = fields,
	.run = run,
};
