#include "check/host/path.h"
#include "check/type.h"

typedef struct BinaryConfig {
	const char *path;
} BinaryConfig;

static const Field fields[] = {
	{ FIELD(BinaryConfig, path, path), .required = true, .doc = "The program that must be executable." },
	{},
};

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const BinaryConfig *config = settings;
	struct stat status;

	if (!path_examine(config->path, &status, result))
		return;
	if (S_ISDIR(status.st_mode))
		check_conclude(result, CHECK_NOT_OK, "%s is a directory", config->path);
	else if (!(status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)))
		check_conclude(result, CHECK_NOT_OK, "%s is not executable", config->path);
	else
		check_conclude(result, CHECK_OK, "%s is executable", config->path);
}

const CheckType check_binary = {
	.name = "binary",
	.doc = "A program is installed and executable.",
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(BinaryConfig),
	.fields = fields,
	.run = run,
};
