/* What a watch does when it fires, and what a person can have it do. */

#include <signal.h>

#include "base/io.h"
#include "base/text.h"
#include "model/build.h"

/* Growing a large filesystem takes a while, and must not be cut short. */
#define EXPAND_TIMEOUT (30 * MINUTE)
/* For one run of mount or umount. */
#define MOUNT_TIMEOUT MINUTE
#define BLOCKER_TERM_TIMEOUT (12 * SECOND)
#define BLOCKER_KILL_TIMEOUT (5 * SECOND)

static const char *const signal_names[] = { "TERM", "KILL", "SIGTERM", "SIGKILL", NULL };
static const char *const raid_changes[] = { "on_degraded", "on_recovering", "on_good", "on_array_change",
					    NULL };
static const char *const lvm_changes[] = { "on_change", NULL };
static const char *const types_without_recovery[] = { "net", "icmp", "swap", "file", "process", NULL };

typedef struct Then {
	usec_t notify_interval;
	Strings notify_on;
	KillSpec killing;
	unsigned signal;
} Then;

typedef struct WatchControl {
	bool is_allowed;
} WatchControl;

typedef struct MountDraft {
	MountSpec spec;
	KillAuthority authority;
} MountDraft;

/* The check or action that each of these three becomes judges the values. */
static const Field hook_fields[] = {
	{ FIELD_ELSEWHERE("command"), .required = true, .doc = "The program and its arguments." },
	{ FIELD_ELSEWHERE("env"), .doc = "More variables for it. The values are secrets." },
	{ FIELD_ELSEWHERE("timeout"), .doc = "By default engine.default_timeout." },
	{ FIELD_ELSEWHERE("expect_exit"), .doc = "As in a command check." },
	{ FIELD_ELSEWHERE("expect_stdout"), .doc = "As in a command check." },
	{ FIELD_ELSEWHERE("expect_stderr"), .doc = "As in a command check." },
	{},
};

static const Field expand_fields[] = {
	{ FIELD_ELSEWHERE("by"), .required = true, .doc = "A size, capped by the group's free space." },
	{},
};

static const Field makestep_fields[] = {
	{ FIELD_ELSEWHERE("socket"), .doc = "chronyd's; by default /run/chrony/chronyd.sock." },
	{},
};

static const Field kill_fields[] = {
	{ FIELD(Then, signal, choice), .choices = signal_names, .fallback = "TERM",
	  .doc = "The first signal." },
	{ FIELD_NAMED("escalate", Then, killing.escalate, boolean),
	  .doc = "Send KILL if it outlives term_timeout." },
	{ FIELD_NAMED("term_timeout", Then, killing.term_timeout, duration), .fallback = "10s",
	  .doc = "How long to wait after TERM." },
	{ FIELD_NAMED("kill_timeout", Then, killing.kill_timeout, duration), .fallback = "5s",
	  .doc = "How long to wait after KILL." },
	{},
};

const Field watch_then_fields[] = {
	{ FIELD_ELSEWHERE("hook"), .fields = hook_fields, .doc = "A program to run in every firing cycle." },
	{ FIELD_ELSEWHERE("recover_hook"), .fields = hook_fields,
	  .doc = "One to run when the episode ends." },
	{ FIELD_ELSEWHERE("notify"), .doc = "Who hears of it; by default the global notifiers." },
	{ FIELD_ELSEWHERE("escalate"), .doc = "More notifiers, while the episode lasts." },
	{ FIELD(Then, notify_interval, duration), .doc = "Time between reminders." },
	{ FIELD(Then, notify_on, strings), .min = 1,
	  .doc = "For raid and lvm: the changes to tell of, in place of episodes." },
	{ FIELD_ELSEWHERE("expand"), .fields = expand_fields,
	  .doc = "For storage: grow the logical volume and its filesystem." },
	{ FIELD_ELSEWHERE("makestep"), .fields = makestep_fields,
	  .doc = "For clock: have chronyd step it when the offset is too large." },
	{ FIELD_ELSEWHERE("kill"), .fields = kill_fields, .doc = "For process: signal the one that fired." },
	{},
};

const Field raid_control_fields[] = {
	{ FIELD_NAMED("pause_resume", WatchControl, is_allowed, boolean),
	  .doc = "Allows `sermoctl watch pause` and `watch resume`." },
	{},
};

const Field replication_control_fields[] = {
	{ FIELD_NAMED("start", WatchControl, is_allowed, boolean),
	  .doc = "Allows `sermoctl watch replicate`." },
	{},
};

static const Field umount_fields[] = {
	{ FIELD(KillSpec, term_timeout, duration),
	  .doc = "How long a blocker has after TERM; by default 12s." },
	{ FIELD(KillSpec, kill_timeout, duration), .doc = "How long to wait after KILL; by default 5s." },
	{},
};

static const Field blocker_policy_fields[] = {
	{ FIELD_NAMED_NESTED("kill_only_if", KillAuthority, only_if, kill_selector_fields),
	  .doc = "The blockers that `sermoctl umount --kill-blockers` may signal." },
	{},
};

const Field mount_fields[] = {
	{ FIELD_NAMED("refcount", MountDraft, spec.refcount, boolean),
	  .doc = "Count its users, and unmount only when the last one leaves; by default true." },
	{ FIELD_NAMED_NESTED("umount", MountDraft, spec.killing, umount_fields),
	  .doc = "The waits for its blockers." },
	{ FIELD_NAMED_NESTED("stop_policy", MountDraft, authority, blocker_policy_fields),
	  .doc = "Which blockers may be signalled on request." },
	{},
};

static bool has_type(const WatchSpec *spec, const char *name) {
	return streq(spec->check.type->name, name);
}

/* The mapping under that key, if it is there, fits the table, and suits the watch's type. */
static const Node *section_for(Build *build, const Node *owner, const char *key, const Field *fields,
			       void *target, const WatchSpec *spec, const char *type) {
	const Node *node = node_get(owner, key);

	if (node && type && !has_type(spec, type)) {
		parser_error(build->parser, node, "this works only in a watch of type %s", type);
		return NULL;
	}
	if (!node || !parser_expect(build->parser, node, NODE_MAP))
		return NULL;
	return fields_parse(build->parser, node, fields, target) ? node : NULL;
}

static Node *definition_from(Build *build, const Node *node, const char *type) {
	Node *definition = node_graft(build->scratch, node);

	build_put_text(build, definition, "type", type);
	return definition;
}

static Check *build_action(Build *build, const Node *definition, const WatchSpec *spec) {
	bool is_hook = streq(node_get_text(definition, "type"), "command");
	Check *action = ARENA_NEW(build->parser->arena, Check);

	check_parse_in(is_hook ? PLACE_ANYWHERE : PLACE_ACTION, build->parser, definition, spec->name,
		       action);
	action->timeout = action->timeout ?: build->settings->engine.default_timeout;
	return action;
}

static const Check *build_hook(Build *build, const Node *then, const char *key, WatchSpec *spec) {
	const Node *node = section_for(build, then, key, hook_fields, spec, spec, NULL);

	return node ? build_action(build, definition_from(build, node, "command"), spec) : NULL;
}

static void build_expand(Build *build, const Node *then, const Node *check, WatchSpec *spec) {
	const Node *node = section_for(build, then, "expand", expand_fields, spec, spec, "storage");

	if (!node || !node_get(check, "path"))
		return;
	Node *definition = definition_from(build, node, "expand");
	build_put(build, definition, "path", node_get(check, "path"));
	Check *action = build_action(build, definition, spec);
	action->timeout = EXPAND_TIMEOUT;
	spec->expand = action;
}

static void build_makestep(Build *build, const Node *then, WatchSpec *spec) {
	const Node *node = section_for(build, then, "makestep", makestep_fields, spec, spec, "clock");

	if (!node)
		return;
	if (spec->policy.cooldown == 0)
		parser_error(build->parser, node, "stepping the clock needs policy.cooldown on the watch");
	spec->makestep = build_action(build, definition_from(build, node, "makestep"), spec);
}

/* A name never justifies a kill: only an exact executable with a real user does. */
static void build_kill(Build *build, const Node *then, const Node *check, WatchSpec *spec) {
	Then parsed = {};
	const Node *node = section_for(build, then, "kill", kill_fields, &parsed, spec, "process");
	const char *name = node_get_text(check, "name") ?: "";

	if (!node)
		return;
	if (name[0] != '/' || !node_get_text(check, "user"))
		parser_error(
			build->parser, node,
			"a kill needs the executable's absolute path as the check's 'name', and its 'user'");
	else if (!node_get(check, "for") && !node_get(check, "cpu") && !node_get(check, "memory") &&
		 !node_get(check, "io"))
		parser_error(build->parser, node, "a kill needs 'for', 'cpu', 'memory' or 'io' in the check");
	spec->killing = parsed.killing;
	spec->killing.is_set = true;
	spec->killing.signal = ends_with(signal_names[parsed.signal], "KILL") ? SIGKILL : SIGTERM;
}

static void judge_notify_on(Build *build, const Node *then, const WatchSpec *spec) {
	const Node *node = node_get(then, "notify_on");
	const char *const *changes = has_type(spec, "raid") ? raid_changes : lvm_changes;
	AUTO(strings_clear) Strings known = {};

	if (!has_type(spec, "raid") && !has_type(spec, "lvm")) {
		parser_error(build->parser, node, "this works only in a watch of type raid or lvm");
		return;
	}
	for (const char *const *change = changes; *change; change++)
		strings_add(&known, *change);
	FOR_EACH (change, spec->notify_on)
		if (!strings_contains(&known, *change))
			parser_unknown(build->parser, node, "change", *change, &known);
}

static void build_notifications(Build *build, const Node *then, const Then *parsed, WatchSpec *spec) {
	const Strings *inherited =
		build->spec ? &build->spec->recipients.notifiers : &build->notifying->by_default;

	spec->recipients = recipients_parse(build->parser, build->notifying, then, inherited);
	spec->recipients.reminder_interval = parsed->notify_interval;
	spec->notify_on = parsed->notify_on;
	if (spec->notify_on.count > 0)
		judge_notify_on(build, then, spec);

	if (!recipients_exist(&spec->recipients)) {
		build_refuse(build, then, "notify_interval", "there is nobody to remind; add 'notify'");
		build_refuse(build, then, "notify_on", "there is nobody to tell; add 'notify'");
	} else if (spec->notify_on.count > 0 || watch_fires_by_incident(spec)) {
		build_refuse(build, then, "notify_interval", "this watch tells of each change once");
		build_refuse(build, then, "escalate", "this watch tells of each change once");
	}
}

static void build_then(Build *build, const Node *then, const Node *check, WatchSpec *spec) {
	size_t errors_before = build->parser->issues->n_errors;
	Then parsed = {};

	fields_parse(build->parser, then, watch_then_fields, &parsed);
	spec->hook = build_hook(build, then, "hook", spec);
	spec->recover_hook = build_hook(build, then, "recover_hook", spec);
	build_expand(build, then, check, spec);
	build_makestep(build, then, spec);
	build_kill(build, then, check, spec);
	build_notifications(build, then, &parsed, spec);

	if (!build->spec && table_index(types_without_recovery, spec->check.type->name) >= 0)
		build_refuse(build, then, "recover_hook", "a watch of this type has no recovery");
	if (has_type(spec, "process_policy")) {
		build_refuse(build, then, "hook", "a process_policy watch only notifies");
		build_refuse(build, then, "recover_hook", "a process_policy watch only notifies");
	}
	bool acts =
		spec->hook || spec->recover_hook || spec->expand || spec->makestep || spec->killing.is_set;
	if (!acts && !recipients_exist(&spec->recipients) && !node_get(then, "notify") &&
	    build->parser->issues->n_errors == errors_before)
		parser_error(build->parser, then,
			     "this does nothing; give it an action or a notifier, or say 'notify: none'");
}

/* It reaches its target as the check does. */
static const Check *build_manual_action(Build *build, const Node *check, const char *type,
					const WatchSpec *spec) {
	Node *definition = definition_from(build, check, type);

	node_remove(definition, "summary");
	node_remove(definition, "bands");
	return build_action(build, definition, spec);
}

static void build_controls(Build *build, const Node *entry, const Node *check, WatchSpec *spec) {
	WatchControls *controls = &spec->controls;
	WatchControl raid = {};
	WatchControl replication = {};

	section_for(build, entry, "raid_control", raid_control_fields, &raid, spec, "raid");
	section_for(build, entry, "replication_control", replication_control_fields, &replication, spec,
		    "replication");
	if (raid.is_allowed && !node_get_text(check, "array")) {
		build_refuse(build, entry, "raid_control", "this needs 'array' in the check");
	} else if (raid.is_allowed) {
		controls->array = arena_strdup(build->parser->arena, node_get_text(check, "array"));
		controls->raid_pause = build_manual_action(build, check, "raid-pause", spec);
		controls->raid_resume = build_manual_action(build, check, "raid-resume", spec);
	}
	if (replication.is_allowed)
		controls->replication_start = build_manual_action(build, check, "replication-start", spec);
	if (has_type(spec, "smart"))
		controls->self_test = build_manual_action(build, check, "smart-self-test", spec);
}

static void build_mount(Build *build, const Node *entry, const Node *check, WatchSpec *spec) {
	MountDraft draft = { .spec.refcount = true };
	const Node *node = section_for(build, entry, "mount", mount_fields, &draft, spec, "storage");
	const char *written = node_get_text(check, "path") ?: "";
	AUTO_FREE char *path = written[0] == '/' ? path_normalize(written) : NULL;

	if (node && build->spec)
		parser_error(build->parser, node, "this works only in a host watch");
	if (!node || !path)
		return;

	Node *definition = definition_from(build, node, "mount");
	NODE_FOR_EACH (member, node)
		node_remove(definition, member->key);
	build_put_text(build, definition, "path", path);
	build_put(build, definition, "kill_only_if", node_get(node_get(node, "stop_policy"), "kill_only_if"));
	Check *action = build_action(build, definition, spec);
	action->timeout = MOUNT_TIMEOUT;

	spec->mount = (MountSpec){
		.path = arena_strdup(build->parser->arena, path),
		.refcount = draft.spec.refcount,
		.killing = { .is_set = true,
			     .signal = SIGTERM,
			     .escalate = true,
			     .term_timeout = draft.spec.killing.term_timeout ?: BLOCKER_TERM_TIMEOUT,
			     .kill_timeout = draft.spec.killing.kill_timeout ?: BLOCKER_KILL_TIMEOUT },
		.action = action,
	};
}

void build_watch_actions(Build *build, const Node *entry, const Node *check, WatchSpec *spec) {
	const Node *then = node_get(entry, "then");

	if (then && parser_expect(build->parser, then, NODE_MAP))
		build_then(build, then, check, spec);
	else if (!then && spec->enabled && build->notifying->by_default.count > 0)
		parser_warning(build->parser, entry,
			       "without 'then' nobody hears of this watch; add 'then: {notify: default}'");
	if (!node_get(then, "expand") && !node_get(then, "makestep"))
		build_refuse(build, entry, "policy", "a watch's policy paces only 'expand' and 'makestep'");
	build_controls(build, entry, check, spec);
	build_mount(build, entry, check, spec);
}
