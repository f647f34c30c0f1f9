/* What an operation consists of, in order. */

#include "operation/step.h"

#define START ACTION_BIT(ACTION_START)
#define STOP ACTION_BIT(ACTION_STOP)
#define RESTART ACTION_BIT(ACTION_RESTART)
#define RELOAD ACTION_BIT(ACTION_RELOAD)
#define RESUME ACTION_BIT(ACTION_RESUME)
#define REPAIR ACTION_BIT(ACTION_REPAIR)
#define REAP ACTION_BIT(ACTION_REAP)
#define CLOSE ACTION_BIT(ACTION_CLOSE_SESSION)
#define BUTTON ACTION_BIT(ACTION_BUTTON)
#define STARTS (START | RESTART | REPAIR)
/* All that concern the unit. */
#define ALL (STARTS | STOP | RELOAD | RESUME | REAP)

/* clang-format off */
const Step operation_steps[] = {
	/* The gates. Nothing is touched until all of them have passed. */
	{ "enabled", .phase = "the gates", .actions = BUTTON, .is_gate = true,
	  .judge = judge_enabled },
	{ "unit", "See that the unit can be operated", .actions = ALL | CLOSE, .is_gate = true,
	  .needs = NEEDS_UNIT, .judge = judge_usable },
	{ "operation", "Take the operation lock", .phase = "locking", .actions = ALL | CLOSE | BUTTON, .is_gate = true,
	  .judge = judge_operation_lock },
	{ "wait", .actions = START, .wanted = finishes_another,
	  .act = await_neighbours, .is_job = true },
	{ "locks", "Look for named locks", .actions = ALL | CLOSE | BUTTON, .is_gate = true,
	  .judge = judge_named_locks },
	{ "preflight", "Run the preflight checks", .actions = STARTS | RELOAD | RESUME, .wanted = has_preflight, .is_gate = true,
	  .goals = GOAL_PREFLIGHT, .judge = judge_preflight },
	{ "guards", "Ask the guards", .actions = ALL | CLOSE, .wanted = has_guards, .is_gate = true,
	  .needs = NEEDS_UNIT, .goals = GOAL_GUARDS, .judge = judge_guards },
	{ "processes", "Identify the processes", .phase = "discovery", .actions = ALL & ~(RELOAD | RESUME), .is_gate = true,
	  .needs = NEEDS_PROCESSES, .judge = judge_processes },
	{ "companions", .phase = "the gates", .actions = STOP | RESTART, .wanted = stops_companions,
	  .act = look_at_companions, .judge = judge_companions },
	{ "dependents", .phase = "discovery", .actions = RESTART,
	  .act = note_dependents },

	/* Those took time, and so does the store: look again before the charge, and again after it. */
	{ "moment", .phase = "the gates", .actions = ALL,
	  .needs = NEEDS_SURROUNDINGS | NEEDS_UNIT, .judge = judge_moment },
	{ "intent", .phase = "storing the intent", .actions = ALL,
	  .act = store_intent, .judge = judge_intent },
	/* A stop reaches the other services first, which can take long enough for a guard to change its mind. */
	{ "cascade", "Stop the services under also_apply", .actions = STOP, .wanted = cascades,
	  .act = run_cascade, .is_job = true },
	{ "guards", .actions = STOP, .wanted = cascades,
	  .needs = NEEDS_UNIT, .goals = GOAL_GUARDS, .judge = judge_guards },
	{ "last-look", .phase = "the gates", .actions = ALL,
	  .needs = NEEDS_SURROUNDINGS | NEEDS_UNIT, .judge = judge_last_look },

	/* Down, with nothing left. */
	{ "stop", "Stop the unit", .actions = STOP | RESTART, .wanted = unit_needs_stop,
	  .act = queue_stop, .is_job = true, .judge = judge_stop },
	{ "force", "See whether it may be killed", .phase = "the stop", .actions = STOP | RESTART, .wanted = stop_was_ignored,
	  .needs = NEEDS_PROCESSES, .judge = judge_force },
	{ "destroy", "Kill it", .actions = STOP | RESTART, .wanted = stop_was_ignored,
	  .act = queue_kill, .is_job = true, .judge = judge_forced_stop },
	{ "stop-also", "Stop a unit under also_service", .actions = STOP | RESTART, .wanted = has_companion_to_stop,
	  .act = queue_companion_stop, .is_job = true, .judge = judge_companion_stop },
	{ "residuals", "Wait for its processes to end", .phase = "the wait for its processes",
	  .actions = STOP | RESTART | START, .wanted = awaits_residuals,
	  .needs = NEEDS_PROCESSES, .judge = judge_residuals },
	{ "term", "Send SIGTERM to those that may be killed", .phase = "the wait after SIGTERM",
	  .actions = STOP | RESTART | START | REAP, .wanted = has_leftovers,
	  .needs = NEEDS_PROCESSES, .judge = judge_term },
	{ "kill", "Send SIGKILL to those that ignored it", .phase = "the wait after SIGKILL",
	  .actions = STOP | RESTART | START | REAP, .wanted = has_leftovers,
	  .needs = NEEDS_PROCESSES, .judge = judge_kill },
	{ "last-look", .phase = "the gates", .actions = RESTART | START, .wanted = may_have_waited,
	  .needs = NEEDS_SURROUNDINGS | NEEDS_UNIT, .judge = judge_moment },
	{ "clean", "Look for leftover files", .phase = "the clean-up", .actions = STOP | RESTART, .wanted = needs_cleaning,
	  .act = sweep_after_stop, .judge = judge_cleaning },
	{ "pidfiles", "Remove stale pidfiles", .phase = "the clean-up", .actions = REPAIR,
	  .act = sweep_for_repair, .judge = judge_repair },
	{ "reset", .actions = STARTS | STOP, .wanted = unit_needs_reset,
	  .act = queue_reset },
	{ "activators", .actions = STOP,
	  .despite_failure = true, .act = note_activators },

	/* Up. */
	{ "mandate", .phase = "start", .actions = STARTS,
	  .judge = judge_mandate },
	{ "start-also", "Start a unit under also_service", .actions = STARTS, .wanted = has_companion_to_start,
	  .act = queue_companion_start, .is_job = true, .judge = judge_companion_start },
	{ "restart", "Restart the unit", .actions = RESTART, .wanted = is_native_restart,
	  .act = queue_restart, .is_job = true, .needs = NEEDS_PROCESSES, .judge = judge_up },
	{ "start", "Start the unit", .actions = STARTS, .wanted = unit_needs_start,
	  .act = queue_start, .is_job = true, .needs = NEEDS_PROCESSES, .judge = judge_up },
	{ "start-dependent", "Start a unit that went down with it", .actions = STARTS, .wanted = has_dependent_to_start,
	  .act = queue_dependent_start, .is_job = true, .judge = judge_dependent_start },
	{ "started", .actions = STARTS,
	  .judge = note_started },

	{ "reload", "Reload the unit", .actions = RELOAD, .wanted = reloads_by_unit,
	  .act = queue_reload, .is_job = true, .needs = NEEDS_UNIT, .judge = judge_up },
	{ "reload", "Run the reload command", .actions = RELOAD, .wanted = reloads_by_command,
	  .act = run_reload_command, .needs = NEEDS_UNIT, .judge = judge_up },
	{ "reload", "Send the reload signal", .actions = RELOAD, .wanted = reloads_by_signal,
	  .needs = NEEDS_PROCESSES, .judge = judge_reload_signal },
	{ "reload", .actions = RELOAD, .wanted = reloads_by_signal,
	  .needs = NEEDS_UNIT, .judge = judge_up },

	{ "resume", "Resume it", .actions = RESUME,
	  .act = queue_resume, .is_job = true, .needs = NEEDS_UNIT, .judge = judge_up },

	/* These leave the unit alone, so they store no intent, and what is known of it stays true. */
	{ "session", "See that it is still that session", .phase = "discovery", .actions = CLOSE, .wanted = closes_ssh_session,
	  .act = prove_ssh_session, .judge = judge_ssh_session },
	{ "last-look", .phase = "the gates", .actions = CLOSE,
	  .judge = judge_named_locks },
	{ "term", "Send SIGTERM to its process", .actions = CLOSE, .wanted = closes_ssh_session,
	  .judge = judge_ssh_signal },
	{ "closed", "Wait for it to end", .phase = "the wait after SIGTERM", .actions = CLOSE, .wanted = closes_ssh_session,
	  .judge = judge_ssh_end },
	{ "close", "Close it, if it is still that session", .phase = "the close", .actions = CLOSE, .wanted = closes_multiplexed_session,
	  .act = close_multiplexed_session, .judge = judge_multiplexed_close },
	{ "button", "Run the command", .phase = "the command", .actions = BUTTON,
	  .act = run_button, .judge = judge_button },

	/* The proof. */
	{ "postflight", "Verify that it works", .actions = STARTS | RELOAD | RESUME, .wanted = has_verify,
	  .needs = NEEDS_UNIT, .goals = GOAL_VERIFY, .judge = judge_postflight },
	{ "settle", "See that it stays up", .actions = STARTS | RELOAD | RESUME, .wanted = needs_settling,
	  .needs = NEEDS_UNIT, .judge = judge_settled },

	{ "cascade", "Go on to the services under also_apply", .actions = START | RESTART, .wanted = cascades,
	  .despite_failure = true, .act = run_cascade, .is_job = true },
	{},
};
/* clang-format on */
