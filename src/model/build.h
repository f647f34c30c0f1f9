#pragma once

/* What the files that turn a resolved document into a ServiceSpec or a WatchSpec share. */

#include "config/artifacts.h"
#include "model/notifying.h"
#include "model/watch-spec.h"

#define INTERVAL_MIN (10 * MSEC)
#define CLEAR_WINDOW_DEFAULT ((Window){ .duration = 5 * MINUTE })

typedef struct Build {
	Parser *parser;
	Arena *scratch; /* for generated nodes */
	const Settings *settings;
	const Notifying *notifying;
	const Resolver *resolver; /* for apps and libs */
	ServiceSpec *spec;        /* NULL for a host watch */
	WatchSpecs *watches;      /* of the whole configuration */
	usec_t notify_interval;
	bool for_openrc; /* it runs under OpenRC here, or names a unit for nothing else */
	Window rule_window;
	Window clear_window;
	bool restart_on_stale_binary;
	struct {
		const Node **items;
		size_t count;
	} check_nodes; /* where each of spec->checks was written */
} Build;

/* Fills in everything but `name`, `unit` and `gate`. */
void build_service(Build *build, const Node *document);

extern const char *const monitor_names[];
extern const Field policy_fields[];
void build_validate_policy(Build *build, const Node *node, const Policy *policy);
/* Reports the key with that reason, if the mapping has it. */
void build_refuse(Build *build, const Node *map, const char *key, const char *why);

/* watches.c */
extern const Field watch_fields[], raid_control_fields[], replication_control_fields[], mount_fields[];
/* Adds one watch, or one for each of its `metrics`. It belongs to the build's service, if there is one. */
void build_watch(Build *build, const Node *entry, const char *name);
/* The same for one of the two names that only own-watches.c may give. */
void build_reserved_watch(Build *build, const Node *entry, const char *name);

/* own-watches.c */
extern const Field version_watch_fields[], config_watch_fields[];
void build_own_watches(Build *build, const Node *document);

/* watch-actions.c */
extern const Field watch_then_fields[];
void build_watch_actions(Build *build, const Node *entry, const Node *check, WatchSpec *spec);

/* checks.c */
void build_refuse_lock_directory(Build *build, const Node *node, const Check *check);
void build_section(Build *build, const Node *section, CheckSection kind);
/* Returns the new check's position. A faulty check keeps its name, so that nothing else trips over it. */
size_t build_check(Build *build, const Node *node, const char *name, CheckSection section);
/* The same, but a probe that the service already has is used again. */
size_t build_inline_check(Build *build, const Node *node);
/* Its position, or -1. */
ssize_t build_find_check(const Build *build, const char *name, CheckSection section);
void build_link_requirements(Build *build);

/* control.c. It sets `unit` too. */
void build_control(Build *build, const Node *document);

/* buttons.c */
extern const Field button_fields[];
void build_buttons(Build *build, const Node *section);

/* commands.c */
extern const Field commands_fields[];
/* Returns whether there are any, and all have the right keys. */
bool commands_judge_keys(Parser *parser, const Node *commands);
void build_commands(Build *build, const Node *commands);

/* conditions.c */
/* A probe that is OK once the path has changed. A `settled` one waits for the changes to end. */
size_t build_change_probe(Build *build, const Node *path, bool settled);
/* NULL, after an error, unless it is known and names its file. */
const Artifact *build_find_library(Build *build, const char *name, const Node *mention);
void build_condition(Build *build, const Node *node, Condition *condition);

/* rules.c */
void build_rules(Build *build, const Node *section);
/* The result is valid until the next rule is added. */
Rule *build_rule(Build *build, const Node *node, const char *name);
void build_sort_rules(Build *build);

/* windows.c */
DECLARE_FIELD_TYPE(for_window, Window);
DECLARE_FIELD_TYPE(within_window, Window);
DECLARE_FIELD_TYPE(rule_window, Window);

/* stopping.c, reloading.c, maintenance.c */
extern const Field stop_policy_fields[];
extern const Field reap_fields[];
/* For the manual page. The first three together are the keys of a service file. */
extern const Field spec_fields[], build_fields[], rest_fields[];
extern const Field maintenance_fields[], reload_fields[], rule_fields[];
void build_stop_policy(Build *build, const Node *node);
void build_reload(Build *build, const Node *node);
DECLARE_FIELD_TYPE(maintenance, Maintenance);

/* generated.c */
void build_change_rules(Build *build, const Node *document);
void build_injected_checks(Build *build, const Node *document);
void build_injected_rules(Build *build, const Node *document);
void build_gate_rule(Build *build, const Node *systemd);

/* shorthands.c */
void build_role_pidfiles(Build *build, const Node *document);
void build_path_shorthand(Build *build, const Node *node);
void build_watch_checks(Build *build, const Node *watches);
void build_watch_rules(Build *build, const Node *watches);

/* A mapping that stands, for messages, where `origin` was written. */
Node *build_map(Build *build, const Node *origin);
void build_put_text(Build *build, Node *map, const char *key, const char *text);
/* Does nothing if `value` is NULL. */
void build_put(Build *build, Node *map, const char *key, const Node *value);
