#include "rule/action.h"

const char *const action_names[] = {
	"", "start", "stop", "restart", "reload", "resume", "repair", "reap", "close_session", "button", NULL,
};

ActionSet action_covers(Action action) {
	ActionSet covered = ACTION_BIT(action);

	if (action == ACTION_START)
		covered |= ACTION_BIT(ACTION_REPAIR);
	if (action == ACTION_STOP)
		covered |= ACTION_BIT(ACTION_RESTART) | ACTION_BIT(ACTION_REAP);
	return covered;
}
