#pragma once

#include "base/macro.h"

/* What can be done to a service. */
typedef enum Action {
	ACTION_NONE,
	ACTION_START,
	ACTION_STOP,
	ACTION_RESTART,
	ACTION_RELOAD,
	ACTION_RESUME,
	ACTION_REPAIR,
	ACTION_REAP,
	ACTION_CLOSE_SESSION,
	ACTION_BUTTON, /* no guard can name it */
} Action;

/* NULL-terminated, in the order of the enum; ACTION_NONE is "". */
extern const char *const action_names[];

typedef unsigned ActionSet;
#define ACTION_BIT(action) (1U << (action))

/* What a guard forbids by naming this action: a repair starts, and a restart or a reap stops. */
ActionSet action_covers(Action action);
