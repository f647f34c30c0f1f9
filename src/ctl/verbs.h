#pragma once

/* The table of commands. Parsing, help, completion, the manual page and "did you mean" all read it. */

#include "ctl/invocation.h"

typedef enum Operand {
	OPERAND_NONE,
	OPERAND_OPTIONAL,
	OPERAND_REQUIRED,
} Operand;

/* Prints its result or its error, and returns the exit status. */
typedef int VerbFn(const Invocation *invocation);

struct Verb {
	const char *name; /* one word or two */
	VerbFn *run;
	int (*check)(const Invocation *invocation, Error *error); /* refuses flags that do not go together */
	Operand operand;
	const char *const *choices; /* what the operand can be, if it is no service */
	bool names_watch;           /* the operand is a watch */
	bool names_file;
	unsigned flags;
	unsigned required_flags;
	bool runs_command;      /* given after "--" */
	bool waits;             /* --timeout is for what it waits for, and cuts no lookup short */
	usec_t patience;        /* for one answer from the daemon, if not the usual */
	const char *action;     /* the polkit action that it may need */
	const char *local_only; /* why it is refused with -H and -M */

	const char *heading; /* starts a new section of the overview */
	const char *synopsis;
	const char *summary;
	const char *details;
	const char *example;
};

/* Ends with an empty entry. */
extern const Verb verbs[];

/* verb-lookup.c */

/* Returns how many of the two words name the verb. `second` may be NULL. */
int verb_find(const char *first, const char *second, const Verb **ret, Error *error);

/* The verb with its operand and flags: "events [SERVICE] [--limit N]". */
char *verb_usage(const Verb *verb);

/* help.c */
VerbFn run_help, run_version;
/* status.c */
VerbFn run_backend, run_status, run_is_active, run_wait;
/* inspect.c */
VerbFn run_explain, run_processes;
/* events.c */
VerbFn run_events, run_events_clear, run_state_compact;
/* sla.c */
VerbFn run_sla;
int check_sla(const Invocation *invocation, Error *error);
/* operate.c */
VerbFn run_start, run_stop, run_restart, run_reload, run_resume, run_repair, run_reap, run_preflight;
/* lock.c */
VerbFn run_locks, run_lock, run_lock_acquire, run_lock_release;
/* monitor.c */
VerbFn run_monitor, run_unmonitor, run_panic;
/* watch.c */
VerbFn run_watch_status, run_watch_monitor, run_watch_unmonitor, run_watch_probe, run_heartbeat;
VerbFn run_watch_expand, run_watch_pause, run_watch_resume, run_watch_replicate;
/* mount.c */
VerbFn run_mount, run_umount, run_mount_status, run_mount_list;
/* inventory.c */
VerbFn run_inventory, run_patterns;
int check_inventory(const Invocation *invocation, Error *error);
/* notifier.c */
VerbFn run_notifier_test;
/* config.c */
VerbFn run_config_validate, run_config_show, run_config_schema, run_daemon_reload;
VerbFn run_discover, run_wizard, run_import_monit;
/* web.c */
VerbFn run_hash_password;
int check_hash_password(const Invocation *invocation, Error *error);
