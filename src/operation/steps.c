/* What an operation consists of, in order. */

#include "operation/step.h"

#define START ACTION_BIT(ACTION_START)
#define STOP ACTION_BIT(ACTION_STOP)
#define RESTART ACTION_BIT(ACTION_RESTART)
#define RELOAD ACTION_BIT(ACTION_RELOAD)
#define ALL (START | STOP | RESTART | RELOAD)

/* clang-format off */
const Step operation_steps[] = {
	/* The gates. Nothing is touched until all of them have passed. */
	{ "unit", "See that the unit can be operated", .actions = ALL, .is_gate = true,
	  .needs_unit = true, .judge = judge_usable },
	{ "operation", "Take the operation lock", .phase = "locking", .actions = ALL, .is_gate = true,
	  .judge = judge_operation_lock },
	{ "locks", "Look for named locks", .actions = ALL, .is_gate = true,
	  .judge = judge_named_locks },
	{ "preflight", "Run the preflight checks", .actions = ALL & ~STOP, .wanted = has_preflight, .is_gate = true,
	  .goals = GOAL_PREFLIGHT, .judge = judge_preflight },
	{ "guards", "Ask the guards", .actions = ALL, .wanted = has_guards, .is_gate = true,
	  .needs_unit = true, .goals = GOAL_GUARDS, .judge = judge_guards },
	{ "processes", "Identify the processes", .phase = "discovery", .actions = ALL & ~RELOAD, .is_gate = true,
	  .needs_unit = true, .needs_processes = true, .judge = judge_processes },

	/* Those took time, and so does the store: look again before the charge, and again after it. */
	{ "moment", .phase = "the gates", .actions = ALL,
	  .needs_unit = true, .judge = judge_moment },
	{ "intent", .phase = "storing the intent", .actions = ALL,
	  .act = store_intent, .judge = judge_intent },
	{ "last-look", .phase = "the gates", .actions = ALL,
	  .needs_unit = true, .judge = judge_last_look },

	/* The action. */
	{ "stop", "Stop the unit", .actions = STOP | RESTART, .wanted = unit_needs_stop,
	  .act = queue_stop, .is_job = true, .judge = judge_stop },
	{ "residuals", "Wait for its processes to end", .phase = "the wait for its processes",
	  .actions = STOP | RESTART, .wanted = has_stopped,
	  .needs_unit = true, .needs_processes = true, .judge = judge_residuals },
	{ "reset", .actions = START | STOP | RESTART, .wanted = unit_needs_reset,
	  .act = queue_reset },
	{ "start", "Start the unit", .actions = START | RESTART, .wanted = unit_needs_start,
	  .act = queue_start, .is_job = true, .needs_unit = true, .needs_processes = true, .judge = judge_up },
	{ "reload", "Reload the unit", .actions = RELOAD,
	  .act = queue_reload, .is_job = true, .needs_unit = true, .judge = judge_up },

	/* The proof. */
	{ "postflight", "Verify that it works", .actions = ALL & ~STOP, .wanted = has_verify,
	  .needs_unit = true, .goals = GOAL_VERIFY, .judge = judge_postflight },
	{ "settle", "See that it stays up", .actions = ALL & ~STOP, .wanted = needs_settling,
	  .needs_unit = true, .judge = judge_settled },
	{},
};
/* clang-format on */
