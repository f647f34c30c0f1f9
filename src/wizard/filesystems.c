#include "wizard/filesystems.h"

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/io.h"
#include "base/stream.h"
#include "base/text.h"
#include "check/host/mounts.h"
#include "check/kernel.h"

#define FSTAB "/etc/fstab"

int filesystems_in_fstab(Arena *arena, Filesystems *ret, Error *error) {
	AUTO_FREE char *path = kernel_path(FSTAB);
	AUTO(endmntent) FILE *table = setmntent(path, "re");
	Filesystems all = {};

	if (!table && errno != ENOENT)
		return error_set_errno(error, -errno, "cannot read " FSTAB);
	for (const struct mntent *entry; table && (entry = getmntent(table));) {
		AUTO_FREE char *point = entry->mnt_dir[0] == '/' ? path_normalize(entry->mnt_dir) : NULL;

		if (point && !streq(entry->mnt_type, MNTTYPE_SWAP) && !streq(entry->mnt_type, MNTTYPE_IGNORE))
			*ARENA_PUSH(arena, all) = (Filesystem){ arena_strdup(arena, point),
								arena_strdup(arena, entry->mnt_type),
								arena_strdup(arena, entry->mnt_fsname) };
	}
	if (table && ferror(table))
		return error_set(error, -EIO, "cannot read " FSTAB);
	*ret = all;
	return 0;
}

static bool can_fill_up(const Mount *mount) {
	/* Without a device, and yet real. */
	static const char *const real[] = { "9p",        "afs",      "bcachefs", "beegfs", "ceph", "cifs",
					    "glusterfs", "lustre",   "nfs",      "nfs4",   "smb3", "ubifs",
					    "jffs2",     "virtiofs", "zfs",      "fuse",   NULL };
	static const char *const never[] = { "autofs",          "cramfs",          "erofs",
					     "iso9660",         "squashfs",        "udf",
					     "fuse.gvfsd-fuse", "fuse.lxcfs",      "fuse.portal",
					     "fuse.snapfuse",   "fuse.squashfuse", "fuse.fuse-overlayfs",
					     "overlay",         "tmpfs",           NULL };

	if (streq(mount->point, "/"))
		return true;
	if (table_index(never, mount->fstype) >= 0)
		return false;
	return mount->device[0] == '/' || table_index(real, mount->fstype) >= 0 ||
	       after_prefix(mount->fstype, "fuse.");
}

/* As a container's /etc/hosts is. Only a local filesystem is asked. */
static bool is_single_file(const Mount *mount) {
	struct stat status;

	return !streq(mount->root, "/") && after_prefix(mount->device, "/dev/") &&
	       stat(mount->point, &status) == 0 && !S_ISDIR(status.st_mode);
}

/* A bind mount or a subvolume has the space of the filesystem that it is a part of. */
static bool repeats_another(const Mounts *mounts, const Mount *mount) {
	FOR_EACH (other, *mounts) {
		if (other == mount || other->number != mount->number ||
		    mounts_find(mounts, other->point) != other)
			continue;
		int closer_to_root = (int)strlen(mount->root) - (int)strlen(other->root);
		if (streq(other->point, "/") || closer_to_root > 0 || (closer_to_root == 0 && other < mount))
			return !streq(mount->point, "/");
	}
	return false;
}

static bool can_grow(const Mount *mount) {
	static const char *const types[] = { "btrfs", "ext3", "ext4", "xfs", NULL };
	AUTO_FREE char *path =
		kernel_path("/sys/dev/block/%u:%u/dm/uuid", major(mount->number), minor(mount->number));
	AUTO_FREE char *uuid = NULL;

	if (table_index(types, mount->fstype) < 0)
		return false;
	/* btrfs has a number of its own, which is no device's. */
	return kernel_read_text(path, &uuid) >= 0 ? after_prefix(uuid, "LVM-")
						  : after_prefix(mount->device, "/dev/mapper/");
}

int filesystems_mounted(Arena *arena, Filesystems *ret, Strings *points, Error *error) {
	AUTO(check_result_clear) CheckResult result = {};
	AUTO(mounts_clear) Mounts mounts = {};
	Filesystems all = {};

	if (!mounts_read(&mounts, &result))
		return error_set(error, -EIO, "%s", result.message);
	FOR_EACH (mount, mounts) {
		strings_add_in(arena, points, mount->point);
		if (can_fill_up(mount) && mounts_find(&mounts, mount->point) == mount &&
		    !repeats_another(&mounts, mount) && !is_single_file(mount))
			*ARENA_PUSH(arena, all) =
				(Filesystem){ arena_strdup(arena, mount->point),
					      arena_strdup(arena, mount->fstype),
					      arena_strdup(arena, mount->device), can_grow(mount) };
	}
	*ret = all;
	return 0;
}

const char *filesystem_describe(Arena *arena, const Filesystem *filesystem) {
	/* A share's name may begin with "user:password@". */
	const char *at = strrchr(filesystem->device, '@');

	return arena_format(arena, "%s on %s", filesystem->type, at ? at + 1 : filesystem->device);
}
