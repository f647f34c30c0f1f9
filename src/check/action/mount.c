/* Mounting and unmounting an entry of fstab. */

#include "check/action/mount.h"

#include <unistd.h>

#include "base/io.h"
#include "base/stream.h"
#include "base/text.h"
#include "check/action/mount-alert.h"
#include "check/action/mount-blockers.h"
#include "check/host/path.h"
#include "check/tool.h"

#define FSTAB "/etc/fstab"

const char *const mount_step_names[] = { "attach", "detach", "force", "lazy", "blockers", "alert", NULL };

typedef struct MountConfig {
	const char *path;
	KillSelector kill_only_if;
} MountConfig;

static const Field fields[] = {
	{ FIELD(MountConfig, path, path), .required = true, .doc = "The mount point." },
	{ FIELD_NESTED(MountConfig, kill_only_if, kill_selector_fields),
	  .doc = "The blockers that may be signalled." },
	{},
};

static void validate(Parser *parser, const Node *node, void *settings) {
	MountConfig *config = settings;

	path_normalize_field(parser, node_get(node, "path"), &config->path);
}

static bool is_in_fstab(const char *path) {
	AUTO(endmntent) FILE *table = setmntent(FSTAB, "re");

	for (const struct mntent *entry; table && (entry = getmntent(table));) {
		AUTO_FREE char *point = entry->mnt_dir[0] == '/' ? path_normalize(entry->mnt_dir) : NULL;

		if (streq(point, path))
			return true;
	}
	return false;
}

static bool has_mounts_of_host(void) {
	return proc_shares_link(1, "ns/mnt");
}

/* Returns whether it succeeded; if not, it has concluded the result. */
static bool run_tool(const char *const *argv, const char *path, const CheckContext *context,
		     CheckResult *result) {
	AUTO(command_result_clear) CommandResult finished = {};

	if (!tool_run(&(Tool){ argv, "mount" }, context, &finished, result))
		return false;
	if (finished.code == 0)
		return true;
	tool_keep_complaint(&finished, result);
	check_conclude(result, CHECK_REFUSED, "%s %s exited with status %d", argv[0], path, finished.code);
	return false;
}

static void attach(const char *path, const CheckContext *context, CheckResult *result) {
	if (run_tool((const char *const[]){ "mount", path, NULL }, path, context, result))
		check_conclude(result, CHECK_OK, "mounted %s", path);
}

static const Mount *find_nested(const Mounts *mounts, const Mount *outer) {
	FOR_EACH (mount, *mounts)
		if (!streq(mount->point, outer->point) && path_is_within(mount->point, outer->point))
			return mount;
	return NULL;
}

static void detach(const MountConfig *config, MountStep step, const Mounts *mounts, const Mount *mount,
		   const CheckContext *context, CheckResult *result) {
	/* With -c it does not resolve the path, which could hang. */
	const char *options = step == MOUNT_DETACH_LAZILY ? "-cl" : step == MOUNT_DETACH ? "-c" : "-cf";
	const char *const argv[] = { "umount", options, config->path, NULL };
	const Mount *nested = find_nested(mounts, mount);

	/* No signal would help, and a lazy unmount would take that one along. */
	if (nested) {
		check_conclude(result, CHECK_NOT_OK, "%s is mounted beneath %s; unmount that first",
			       nested->point, config->path);
		return;
	}
	bool is_done = run_tool(argv, config->path, context, result);
	if (!is_done && result->status == CHECK_REFUSED) {
		int count = mount_blockers_find(mounts, mount, &config->kill_only_if, result);

		if (count > 0)
			check_conclude(result, CHECK_REFUSED, "%s is in use by %d %s", config->path, count,
				       count == 1 ? "process" : "processes");
		/* Whoever held it has let go, as the watch's own probe does. */
		is_done = count == 0 && run_tool(argv, config->path, context, result);
	}
	if (is_done) {
		replace_string(&result->output, NULL);
		check_conclude(result, CHECK_OK, "unmounted %s", config->path);
	}
}

static void run(const void *settings, const CheckContext *context, CheckResult *result) {
	const MountConfig *config = settings;
	MountStep step = (MountStep)table_index(mount_step_names, context->variables->items[0].value);
	AUTO(mounts_clear) Mounts mounts = {};

	if (!mounts_read(&mounts, result))
		return;

	const Mount *mount = mounts_find_attached(&mounts, config->path);
	if (step == MOUNT_FIND_BLOCKERS) {
		if (!mount || mount_blockers_find(&mounts, mount, &config->kill_only_if, result) >= 0)
			check_conclude(result, CHECK_OK, "examined %s", config->path);
	} else if (step == MOUNT_ALERT_BLOCKERS) {
		if (!mount || mount_blockers_find(&mounts, mount, &config->kill_only_if, result) >= 0)
			mount_alert_blockers(config->path, result);
	} else if (!has_mounts_of_host()) {
		check_conclude(result, CHECK_NOT_OK,
			       "sermod does not run as root in the host's mount namespace");
	} else if (!is_in_fstab(config->path)) {
		check_conclude(result, CHECK_NOT_OK, "%s is no mount point in " FSTAB, config->path);
	} else if ((step == MOUNT_ATTACH) == (mount != NULL)) {
		check_conclude(result, CHECK_OK, "%s is %s", config->path, mount ? "mounted" : "not mounted");
	} else if (step == MOUNT_ATTACH) {
		attach(config->path, context, result);
	} else {
		detach(config, step, &mounts, mount, context, result);
	}
}

const CheckType check_mount = {
	.name = "mount",
	.doc = "Mounts or unmounts an entry of fstab, or finds what keeps it busy.",
	.data = "",
	.place = PLACE_ACTION,
	.privilege = PRIVILEGE_HOST,
	.config_size = sizeof(MountConfig),
	.fields = fields,
	.validate = validate,
	.run = run,
};
