#pragma once

/* A service as it is configured: typed, validated, and never changed afterwards. */

#include "check/check.h"
#include "check/host/multiplexer.h"
#include "control/control.h"
#include "process/authority.h"
#include "process/identity.h"
#include "rule/maintenance.h"
#include "rule/policy.h"
#include "rule/rule.h"

typedef enum CheckSection {
	SECTION_CHECKS,
	SECTION_PREFLIGHT,
	SECTION_INLINE, /* a probe written into a rule's condition */
} CheckSection;

/* In a service's list of checks. */
typedef struct Positions {
	size_t *items;
	size_t count;
} Positions;

typedef struct ServiceCheck {
	Check check;
	CheckSection section;
	Positions requires;
	Positions skipped_by; /* the probes of its `skip_when_changed` */
	bool outlasts_reload; /* of a `changed` probe: only a start renews its baseline */
} ServiceCheck;

/* The tmux or screen whose sessions it makes the service's; NULL for most. */
static inline const Multiplexer *service_check_multiplexer(const ServiceCheck *entry) {
	return entry->section == SECTION_CHECKS ? multiplexer_of_check(&entry->check) : NULL;
}

typedef struct ServiceChecks {
	ServiceCheck *items;
	size_t count;
} ServiceChecks;

typedef enum MonitorMode {
	MONITOR_ENABLED,
	MONITOR_DISABLED,
	MONITOR_PREVIOUS,
} MonitorMode;

typedef enum ForceKill {
	FORCE_KILL_NEVER,
	FORCE_KILL_ALWAYS,
	FORCE_KILL_AUTO,
} ForceKill;

typedef struct SweepPath {
	const char *path;
	bool recursive;
} SweepPath;

typedef struct SweepPaths {
	SweepPath *items;
	size_t count;
} SweepPaths;

typedef struct StopPolicy {
	usec_t graceful_timeout;
	usec_t term_timeout;
	usec_t kill_timeout;
	ForceKill force_kill;
	KillSelector kill_only_if;
	KillAuthority authority; /* what those two come to */
	bool pidfile_absent;
	Strings files_absent;
	bool clean_after_stop;
	SweepPaths clean_on_stop;
} StopPolicy;

typedef enum RestartMode {
	RESTART_STAGED,
	RESTART_NATIVE,
} RestartMode;

typedef struct RestartPolicy {
	RestartMode mode;
} RestartPolicy;

/* It has a command, a signal or neither. */
typedef struct ReloadMethod {
	const Check *command;
	int signal;
	bool always; /* even if the unit can reload itself */
} ReloadMethod;

typedef struct Button {
	const char *name;
	const char *label;
	Strings command; /* to be shown, so its secrets are masked */
	usec_t timeout;
	Check action;
} Button;

typedef struct Buttons {
	Button *items;
	size_t count;
} Buttons;

typedef struct ServiceSpec {
	const char *name;
	Strings aliases;
	Strings profile_aliases; /* which count only where no service has such an alias of its own */
	const char *display_name;
	const char *description;
	const char *category;
	const char *unit; /* the init system's own name for it; with `control`, the container or the domain */
	const Control *control; /* may be NULL */
	bool enabled;
	bool dry_run;
	bool gate; /* nobody can start the unit under a lock */
	MonitorMode monitor;
	usec_t interval;
	usec_t operation_timeout;
	usec_t postflight_timeout;
	usec_t settle;
	Policy policy;
	StopPolicy stop_policy;
	RestartPolicy restart_policy;
	ReloadMethod reload;
	KillAuthority reap;
	bool allow_dependencies;
	Strings companions; /* units, from `also_service` */
	Strings also_apply; /* services */
	Strings apps;
	usec_t start_grace;
	Maintenance maintenance;
	Recipients recipients;
	Identity identity;
	ServiceChecks checks;
	Rules rules;
	Buttons buttons;
} ServiceSpec;
