#include "ctl/verbs.h"

#define MANAGE_SERVICES "org.sermo.manage-services"
#define MANAGE_LOCKS "org.sermo.manage-locks"
#define ADMINISTER "org.sermo.administer"

#define OPERATION .operand = OPERAND_REQUIRED, .waits = true, .action = MANAGE_SERVICES, .synopsis = "SERVICE"
#define OF_A_WATCH .operand = OPERAND_REQUIRED, .names_watch = true, .synopsis = "WATCH"
#define OF_A_MOUNT .operand = OPERAND_REQUIRED, .names_watch = true, .synopsis = "WATCH|PATH"
#define OPERATION_EXITS                                                                                      \
	"Exits 0 if it worked, 1 if a check failed or processes were left behind, 2 if it failed, and 75 "   \
	"if it was blocked or outlasted the wait."

static const char *const only_all[] = { "all", NULL };

static const char *const wizard_types[] = { "service", "docker", "vm",     "mount",
					    "volume",  "net",    "uplink", NULL };

const Verb verbs[] = {
	{
		.heading = "Inspecting",
		.name = "status",
		.run = run_status,
		.operand = OPERAND_OPTIONAL,
		.patience = 10 * SECOND,
		.synopsis = "[SERVICE]",
		.summary = "Show everything, or one service in detail",
		.details = "Exits 0 whatever the state is. For a unit that is not configured, and when "
			   "sermod is not there, the init system answers.",
		.example = "status nginx",
	},
	{
		.name = "is-active",
		.run = run_is_active,
		.operand = OPERAND_REQUIRED,
		.patience = 10 * SECOND,
		.synopsis = "SERVICE",
		.summary = "Ask the init system whether the unit is active",
		.details = "Exits 0 if it is, and 1 if not. It works without sermod.",
		.example = "is-active --quiet nginx && echo up",
	},
	{
		.name = "explain",
		.run = run_explain,
		.operand = OPERAND_REQUIRED,
		.synopsis = "SERVICE",
		.summary = "Explain its state, and what would block a restart",
		.details = "Nothing is changed. For root the checks run afresh; other users see the latest "
			   "stored results.",
		.example = "explain nginx",
	},
	{
		.name = "events",
		.run = run_events,
		.operand = OPERAND_OPTIONAL,
		.flags = FLAG_LIMIT | FLAG_SINCE | FLAG_UNTIL | FLAG_KIND | FLAG_IDS | FLAG_BEFORE_ID |
			 FLAG_FOLLOW,
		.synopsis = "[SERVICE|WATCH]",
		.summary = "List what Sermo saw and did, newest first",
		.details = "With --follow it runs until it is interrupted, also while sermod restarts, and "
			   "--json "
			   "prints one object a line.",
		.example = "events nginx --kind error --since 24h",
	},
	{
		.name = "sla",
		.run = run_sla,
		.check = check_sla,
		.operand = OPERAND_OPTIONAL,
		.flags = FLAG_MONTH | FLAG_FROM | FLAG_TO | FLAG_SERIES | FLAG_SINCE,
		.patience = 10 * SECOND,
		.synopsis = "[SERVICE|WATCH]",
		.summary = "Show availability, latency and incidents",
		.details =
			"Without flags it covers the last hour, day, week, month (30 days) and year. Only "
			"observed cycles count. A report on a month or a span lists the incidents, and why "
			"time went unobserved.",
		.example = "sla nginx --month 2024-05",
	},
	{
		.name = "processes",
		.run = run_processes,
		.operand = OPERAND_REQUIRED,
		.synopsis = "SERVICE",
		.summary = "List its processes, and how each was found",
		.example = "processes nginx",
	},
	{
		.name = "wait",
		.run = run_wait,
		.operand = OPERAND_REQUIRED,
		.waits = true,
		.synopsis = "SERVICE",
		.summary = "Wait until it is healthy",
		.details = "Exits 0 as soon as the unit is active and every required check passes, and 1 "
			   "once --timeout (90s) is over.",
		.example = "wait redis --timeout 30s",
	},
	{
		.name = "backend",
		.run = run_backend,
		.summary = "Show which init system Sermo uses here",
		.example = "backend",
	},
	{
		.heading = "Operating",
		.name = "start",
		.run = run_start,
		OPERATION,
		.flags = FLAG_NO_CASCADE,
		.summary = "Start it, and verify that it works",
		.details = "Locks, preflight checks and guards are asked first. " OPERATION_EXITS,
		.example = "start nginx",
	},
	{
		.name = "stop",
		.run = run_stop,
		OPERATION,
		.flags = FLAG_NO_CASCADE,
		.summary = "Stop it, and verify that no process is left",
		.details = "Locks and guards are asked first. Monitoring pauses until the service is started "
			   "again. " OPERATION_EXITS,
		.example = "stop nginx",
	},
	{
		.name = "restart",
		.run = run_restart,
		OPERATION,
		.flags = FLAG_NO_CASCADE,
		.summary = "Stop it and start it again, if that is safe",
		.details = "If a lock, a preflight check or a guard objects, the service is not "
			   "touched. " OPERATION_EXITS,
		.example = "restart nginx",
	},
	{
		.name = "reload",
		.run = run_reload,
		OPERATION,
		.summary = "Have it read its configuration again",
		.details = "Locks, preflight checks and guards are asked first. For Sermo's own "
			   "configuration, use 'daemon reload'. " OPERATION_EXITS,
		.example = "reload nginx",
	},
	{
		.name = "resume",
		.run = run_resume,
		OPERATION,
		.summary = "Let a paused container or virtual machine go on",
		.details = "Locks, preflight checks and guards are asked first. To resume monitoring, use "
			   "'monitor'. " OPERATION_EXITS,
		.example = "resume docker-db",
	},
	{
		.name = "repair",
		.run = run_repair,
		OPERATION,
		.summary = "Clear up after a crash, and start it",
		.details = "For a failed or inactive unit. It deletes the service's pidfiles under /run that "
			   "name a dead process, and resets the failure. " OPERATION_EXITS,
		.example = "repair redis",
	},
	{
		.name = "reap",
		.run = run_reap,
		OPERATION,
		.flags = FLAG_APPLY,
		.summary = "List its stray processes, or end them",
		.details = "A stray is in the unit's control group, but outside its process tree and claimed "
			   "by no selector. Only those that reap.kill_only_if authorises are "
			   "signalled. " OPERATION_EXITS,
		.example = "reap nginx --apply",
	},
	{
		.name = "preflight",
		.run = run_preflight,
		OPERATION,
		.summary = "Run its preflight checks and nothing else",
		.details = "Exits 1 if a required check fails or cannot run.",
		.example = "preflight nginx",
	},
	{
		.heading = "Holding Sermo back",
		.name = "locks",
		.run = run_locks,
		.operand = OPERAND_REQUIRED,
		.synopsis = "SERVICE",
		.summary = "List its locks",
		.details = "Only an active lock blocks operations; a stale or expired one does not.",
		.example = "locks redis",
	},
	{
		.name = "lock",
		.run = run_lock,
		.operand = OPERAND_REQUIRED,
		.flags = FLAG_NAME,
		.required_flags = FLAG_REASON | FLAG_TTL,
		.runs_command = true,
		.local_only = "the lock would have to live as long as a command that runs here; use 'lock "
			      "acquire' and 'lock release'",
		.waits = true,
		.action = MANAGE_LOCKS,
		.synopsis = "SERVICE",
		.summary = "Block every operation while a command runs",
		.details = "A running operation is waited out first. The command runs as you, without a "
			   "shell. Exits with its status, or 75 if the lock is already held. For a lock "
			   "without a command, see 'lock acquire' and 'lock release'.",
		.example = "lock redis --reason backup --ttl 1h -- redis-cli --rdb /srv/dump.rdb",
	},
	{
		.name = "lock acquire",
		.run = run_lock_acquire,
		.operand = OPERAND_REQUIRED,
		.flags = FLAG_NAME,
		.required_flags = FLAG_REASON | FLAG_TTL,
		.waits = true,
		.action = MANAGE_LOCKS,
		.synopsis = "SERVICE",
		.summary = "Block every operation until released or expired",
		.details = "A running operation is waited out first. Exits 75 if the lock is already held.",
		.example = "lock acquire redis --name upgrade --reason 'new disks' --ttl 2h",
	},
	{
		.name = "lock release",
		.run = run_lock_release,
		.operand = OPERAND_REQUIRED,
		.flags = FLAG_NAME,
		.action = MANAGE_LOCKS,
		.synopsis = "SERVICE",
		.summary = "Remove a lock, whoever holds it",
		.details = "Exits 0 also if there is no such lock.",
		.example = "lock release redis --name upgrade",
	},
	{
		.name = "unmonitor",
		.run = run_unmonitor,
		.operand = OPERAND_REQUIRED,
		.action = MANAGE_SERVICES,
		.synopsis = "SERVICE",
		.summary = "Pause its checks and rules",
		.details = "The service keeps running, and you can still operate it.",
		.example = "unmonitor nginx",
	},
	{
		.name = "monitor",
		.run = run_monitor,
		.operand = OPERAND_REQUIRED,
		.action = MANAGE_SERVICES,
		.synopsis = "SERVICE",
		.summary = "Resume its checks and rules",
		.example = "monitor nginx",
	},
	{
		.name = "panic",
		.run = run_panic,
		.operand = OPERAND_OPTIONAL,
		.choices = (const char *const[]){ "on", "off", "status", NULL },
		.action = ADMINISTER,
		.synopsis = "[on|off|status]",
		.summary = "Switch all automatic actions off, or back on",
		.details = "While panic is on, checks still run and your own commands still work. It stays "
			   "on across restarts and reboots.",
		.example = "panic on",
	},
	{
		.heading = "Watches",
		.name = "watch status",
		.run = run_watch_status,
		.operand = OPERAND_OPTIONAL,
		.names_watch = true,
		.synopsis = "[WATCH]",
		.summary = "Show every watch, or one with its readings",
		.details =
			"A service's watch is SERVICE:NAME, and one metric of a watch NAME:METRIC. Exits 0 "
			"whatever the state is.",
		.example = "watch status root-disk",
	},
	{
		.name = "watch probe",
		.run = run_watch_probe,
		OF_A_WATCH,
		.action = MANAGE_SERVICES,
		.summary = "Take one sample now; no hook or action follows",
		.details = "For a smart watch it also starts a short self-test. Exits 1 if the watch would "
			   "fire, "
			   "or cannot probe.",
		.example = "watch probe root-disk",
	},
	{
		.name = "watch unmonitor",
		.run = run_watch_unmonitor,
		OF_A_WATCH,
		.action = MANAGE_SERVICES,
		.summary = "Pause it",
		.details = "A service's watches pause apart from the service.",
		.example = "watch unmonitor root-disk",
	},
	{
		.name = "watch monitor",
		.run = run_watch_monitor,
		OF_A_WATCH,
		.action = MANAGE_SERVICES,
		.summary = "Resume it",
		.example = "watch monitor root-disk",
	},
	{
		.name = "watch expand",
		.run = run_watch_expand,
		OF_A_WATCH,
		.action = ADMINISTER,
		.summary = "Grow its volume by then.expand.by",
		.example = "watch expand data-disk",
	},
	{
		.name = "watch pause",
		.run = run_watch_pause,
		OF_A_WATCH,
		.required_flags = FLAG_CONFIRM,
		.action = ADMINISTER,
		.summary = "Pause its array's rebuild",
		.details = "The watch needs raid_control.pause_resume. To pause the watch itself, use 'watch "
			   "unmonitor'.",
		.example = "watch pause raid --confirm md0",
	},
	{
		.name = "watch resume",
		.run = run_watch_resume,
		OF_A_WATCH,
		.action = ADMINISTER,
		.summary = "Resume its array's rebuild",
		.example = "watch resume raid",
	},
	{
		.name = "watch replicate",
		.run = run_watch_replicate,
		OF_A_WATCH,
		.action = ADMINISTER,
		.summary = "Start its replica's stopped threads",
		.details = "The watch needs replication_control.start.",
		.example = "watch replicate replica",
	},
	{
		.name = "heartbeat",
		.run = run_heartbeat,
		.operand = OPERAND_REQUIRED,
		.choices = (const char *const[]){ NULL },
		.synopsis = "NAME",
		.summary = "Tell the heartbeat checks of that name that a job ran",
		.details = "Root may, and whoever those checks list under 'users'. Exits 2 if there is none.",
		.example = "heartbeat nightly-backup",
	},
	{
		.heading = "Mounts",
		.name = "mount",
		.run = run_mount,
		OF_A_MOUNT,
		.waits = true,
		.action = ADMINISTER,
		.summary = "Mount it through fstab, or count one more user",
		.details = "It needs a storage watch with 'mount'. Exits 75 while an earlier request is "
			   "under way.",
		.example = "mount /mnt/backup",
	},
	{
		.name = "umount",
		.run = run_umount,
		OF_A_MOUNT,
		.flags = FLAG_FORCE | FLAG_LAZY | FLAG_KILL_BLOCKERS,
		.waits = true,
		.action = ADMINISTER,
		.summary = "Count one user less, and unmount it after the last",
		.details = "If processes keep it busy, it lists them and exits 75. No flag overrides the "
			   "count, and / is never unmounted.",
		.example = "umount /mnt/backup --kill-blockers",
	},
	{
		.name = "mount status",
		.run = run_mount_status,
		OF_A_MOUNT,
		.summary = "Show whether it is mounted, and its count",
		.details = "Exits 0 whatever the state is.",
		.example = "mount status /mnt/backup",
	},
	{
		.name = "mount list",
		.run = run_mount_list,
		.summary = "Show every watch that can mount",
		.example = "mount list",
	},
	{
		.heading = "Setting up",
		.name = "discover",
		.run = run_discover,
		.flags = FLAG_DIR | FLAG_EXCLUDE | FLAG_WRITE,
		.local_only = "it reads the processes of this host; log in and run it there",
		.summary = "Show what runs here, and offer to supervise it",
		.details =
			"Lists each program with its unit, user, ports and profile. --write never overwrites "
			"a file. It works without sermod, and sees most as root.",
		.example = "discover --exclude ssh --write",
	},
	{
		.name = "wizard",
		.run = run_wizard,
		.operand = OPERAND_OPTIONAL,
		.choices = wizard_types,
		.local_only = "it writes the files of this host; log in and run it there",
		.synopsis = "[TYPE]",
		.summary = "Write service and watch files by answering questions",
		.details =
			"TYPE is service, docker, vm, mount, volume, net or uplink. Nothing is written until "
			"you confirm the preview, and nothing is overwritten.",
		.example = "wizard volume",
	},
	{
		.name = "import monit",
		.run = run_import_monit,
		.operand = OPERAND_REQUIRED,
		.names_file = true,
		.local_only = "it reads the files of this host; log in and run it there",
		.synopsis = "FILE",
		.summary = "Translate a monitrc and the files that it includes",
		.details = "Prints the documents, and on stderr each line that it could not translate. It "
			   "writes nothing.",
		.example = "import monit /etc/monit/monitrc",
	},
	{
		.heading = "The catalog",
		.name = "services",
		.run = run_inventory,
		.check = check_inventory,
		.operand = OPERAND_OPTIONAL,
		.choices = only_all,
		.flags = FLAG_LONG | FLAG_NOTIFY,
		.action = ADMINISTER,
		.local_only = "it examines the programs of this host; log in and run it there",
		.synopsis = "[all]",
		.summary = "List the catalog's profiles whose program is installed",
		.details =
			"These are the names for 'uses'; 'status' lists what is configured. 'all' adds those "
			"that are not installed. Version commands run as you, for 30s or --timeout in all. "
			"Only --notify needs the daemon and the right below; it exits 2 if a notifier is not "
			"reached.",
		.example = "services --notify ops",
	},
	{
		.name = "apps",
		.run = run_inventory,
		.check = check_inventory,
		.operand = OPERAND_OPTIONAL,
		.choices = only_all,
		.flags = FLAG_LONG,
		.local_only = "it examines the programs of this host; log in and run it there",
		.synopsis = "[all]",
		.summary = "List the installed apps, with their versions",
		.details = "'all' adds those that are not installed. Version commands run as you, for 30s or "
			   "--timeout in all.",
		.example = "apps --long",
	},
	{
		.name = "libs",
		.run = run_inventory,
		.check = check_inventory,
		.operand = OPERAND_OPTIONAL,
		.choices = only_all,
		.flags = FLAG_LONG,
		.local_only = "it examines the programs of this host; log in and run it there",
		.synopsis = "[all]",
		.summary = "List the installed libraries that a service can follow",
		.details = "These are the names for restart_on_change.libraries. 'all' adds those that are "
			   "not installed.",
		.example = "libs all",
	},
	{
		.name = "patterns",
		.run = run_patterns,
		.local_only = "it reads the catalog of this host; log in and run it there",
		.summary = "List the sets of patterns that analyze.use can name",
		.example = "patterns",
	},
	{
		.heading = "Sermo itself",
		.name = "config validate",
		.run = run_config_validate,
		.local_only = "it reads the files of this host; log in and run it there",
		.summary = "Check the configuration files",
		.details = "Lists every mistake with its file and line, and then exits 78. It does not "
			   "involve the running daemon.",
		.example = "config validate --config ./sermo.yml",
	},
	{
		.name = "config show",
		.run = run_config_show,
		.operand = OPERAND_REQUIRED,
		.local_only = "it reads the files of this host; log in and run it there",
		.summary = "Print a service or host watch with all that it inherits",
		.details =
			"Each value has the file and line that it came from, and secrets are masked. It "
			"reads the files as they are now, and does not involve the running daemon. If they "
			"are invalid, it lists the mistakes and exits 78.",
		.example = "config show nginx",
	},
	{
		.name = "config schema",
		.run = run_config_schema,
		.local_only = "it describes the Sermo of this host; log in and run it there",
		.summary = "Print the JSON Schema of the configuration files",
		.details = "It knows each key and the form of its value. 'config validate' judges the rest.",
		.example = "config schema",
	},
	{
		.name = "daemon reload",
		.run = run_daemon_reload,
		.action = ADMINISTER,
		.summary = "Have sermod read its configuration again",
		.details = "If the new configuration is invalid, the old one keeps running and the exit "
			   "status is 78.",
		.example = "daemon reload",
	},
	{
		.name = "notifier test",
		.run = run_notifier_test,
		.operand = OPERAND_REQUIRED,
		.choices = (const char *const[]){ NULL },
		.action = ADMINISTER,
		.synopsis = "NOTIFIER",
		.summary = "Send a test message",
		.details = "It goes out at once, with the configuration that sermod has loaded. If it is not "
			   "delivered, the exit status is 2 and the error says why.",
		.example = "notifier test ops",
	},
	{
		.name = "events clear",
		.run = run_events_clear,
		.flags = FLAG_BEFORE,
		.action = ADMINISTER,
		.summary = "Delete the stored events, or the older ones",
		.details = "The system log keeps its copies, and a new event records the deletion.",
		.example = "events clear --before 720h",
	},
	{
		.name = "activity clear",
		.run = run_events_clear,
		.flags = FLAG_BEFORE,
		.action = ADMINISTER,
		.summary = "The same as 'events clear'",
		.example = "activity clear",
	},
	{
		.name = "state compact",
		.run = run_state_compact,
		.flags = FLAG_BEFORE,
		.action = ADMINISTER,
		.summary = "Delete expired history, and shrink the database",
		.details = "With --before, older history and events go too. Pauses, cooldowns and panic mode "
			   "stay.",
		.example = "state compact --before 2160h",
	},
	{
		.name = "web hash-password",
		.run = run_hash_password,
		.check = check_hash_password,
		.flags = FLAG_NAME | FLAG_STDIN | FLAG_GENERATE | FLAG_HASH | FLAG_COST,
		.local_only = "its result is the same for every host; run it here",
		.summary = "Print a line for a password file of the dashboard",
		.details =
			"It asks for the password twice, and does not show it. Only the line goes to stdout; "
			"add it to web.password_file or web.guest_password_file. It works without sermod.",
		.example = "web hash-password --name on-call",
	},
	{
		.name = "version",
		.run = run_version,
		.summary = "Show the version",
		.example = "version",
	},
	{
		.name = "help",
		.run = run_help,
		.synopsis = "[COMMAND]",
		.summary = "Show this list, or how to use one command",
		.example = "help lock",
	},
	{},
};
