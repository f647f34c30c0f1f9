#pragma once

/* A service as it is configured: typed, validated, and never changed afterwards. */

#include "check/check.h"
#include "process/identity.h"
#include "rule/policy.h"
#include "rule/rule.h"

typedef enum CheckSection {
	SECTION_CHECKS,
	SECTION_PREFLIGHT,
	SECTION_INLINE, /* a probe written into a rule's condition */
} CheckSection;

typedef struct ServiceCheck {
	Check check;
	CheckSection section;
	struct {
		size_t *items;
		size_t count;
	} requires; /* positions in the same list */
} ServiceCheck;

typedef struct ServiceChecks {
	ServiceCheck *items;
	size_t count;
} ServiceChecks;

typedef enum MonitorMode {
	MONITOR_ENABLED,
	MONITOR_DISABLED,
	MONITOR_PREVIOUS,
} MonitorMode;

typedef struct StopPolicy {
	usec_t graceful_timeout;
} StopPolicy;

typedef struct ServiceSpec {
	const char *name;
	const char *display_name;
	const char *description;
	const char *category;
	const char *unit; /* the init system's own name for it */
	bool enabled;
	bool dry_run;
	MonitorMode monitor;
	usec_t interval;
	usec_t operation_timeout;
	usec_t postflight_timeout;
	usec_t settle;
	Policy policy;
	StopPolicy stop_policy;
	Identity identity;
	ServiceChecks checks;
	Rules rules;
} ServiceSpec;
