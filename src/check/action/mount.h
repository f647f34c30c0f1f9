#pragma once

/* The action `mount` takes one of these steps: the one that its only variable names. */

typedef enum MountStep {
	MOUNT_ATTACH,
	MOUNT_DETACH, /* if this or the next two fail, the result's incidents are the blockers */
	MOUNT_DETACH_BY_FORCE,
	MOUNT_DETACH_LAZILY,
	MOUNT_FIND_BLOCKERS,
	MOUNT_ALERT_BLOCKERS,
} MountStep;

/* An unmount that was tried and refused is CHECK_REFUSED, and one that hangs CHECK_UNAVAILABLE. */
extern const char *const mount_step_names[];
