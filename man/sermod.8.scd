sermod(8) "Sermo @version@"

# NAME

sermod - supervise services, and act on them only when that is safe

# SYNOPSIS

*sermod run* [*--config* _PATH_] [*--backend* _NAME_] [*--verbose*]++
*sermod validate* [*--config* _PATH_] [*--backend* _NAME_] [*--json*] [*--quiet*]++
*sermod show* _NAME_ [*--config* _PATH_] [*--backend* _NAME_] [*--json*]++
*sermod schema*++
*sermod version*

# DESCRIPTION

*sermod* checks the services that *sermo.yml*(5) describes, and starts, stops,
restarts or reloads them through the init system when a rule or *sermoctl*(1)
asks. Every operation first passes the service's locks, preflight checks and
guards. Stopping, restarting or upgrading sermod stops no supervised unit.

It runs as root, in the foreground, and is normally started at boot or by the
first call on the system bus, where it is *org.sermo.Manager1*(5).

Each decision is one entry in the journal, which *journalctl -u* shows among the
supervised unit's own lines and *journalctl -x* explains. Without a journal it
goes to syslog.

# COMMANDS

*run*
	Supervise, until SIGTERM or SIGINT.

*validate*
	List every mistake in the configuration, as *sermoctl config validate*
	does.

*inventory* _KIND_
	What *sermoctl services*, *apps*, *libs* and *patterns* run. Its output is
	meant only for them.

*discover*, *wizard* [_TYPE_], *import-monit* _FILE_
	What the commands of *sermoctl*(1) with these names run.

*hash-password* _METHOD_
	What *sermoctl web hash-password* runs, and meant only for that.

*show* _NAME_
	Print a service or host watch, as *sermoctl config show* does.

*schema*
	Print the JSON Schema of the configuration.

*version*
	Show the version.

# OPTIONS

*--config* _PATH_
	The global file. A daemon with another file and another *paths.runtime*
	stays off the system bus.

*--dir* _DIRECTORY_
	For *discover*, as in *sermoctl*(1).

*--exclude* _TERM_
	Likewise.

*--write*
	Likewise.

*--backend* _NAME_
	The init system: auto, systemd, openrc (if it is built in) or none.

*-v*, *--verbose*
	Log more, and also to stderr.

*--json*
	Print the result of *validate* as one JSON document.

*-q*, *--quiet*
	Do not confirm a valid configuration.

*--timeout* _DURATION_
	How long *inventory* waits for all its commands; by default 30s.

*-V*, *--version*
	Show the version.

*-h*, *--help*
	Show the usage.

# SIGNALS

*SIGHUP*
	Read the configuration again. An invalid one leaves the old one running.

*SIGTERM*, *SIGINT*
	Exit. A restart that has already stopped its unit first queues the start.

# EXIT STATUS

*0*
	It was asked to exit, or the configuration is valid.

*1*
	Another sermod uses the runtime directory.

*2*
	It could not start, or could not go on.

*64*
	The command line is wrong.

*78*
	The configuration is invalid, and no last valid one is kept to run in its
	place.

# ENVIRONMENT

*SERMO_BACKEND*
	Overrides *engine.backend*, and is overridden by *--backend*.

*SERMO_WEB*, *SERMO_UI_DIR*
	The web server's program and the dashboard's directory, for running from a
	tree that is not installed.

# FILES

@configdir@/
	The configuration, and the secrets in sermo.env. Only root may be able to
	write there.

@catalogdir@/
	The profiles.

@runtimedir@/
	The locks, sermod.pid, and the socket "bus", which serves the same objects
	as the system bus.

@statedir@/
	The database: events, cooldowns, pauses and panic mode.

# SEE ALSO

*sermoctl*(1), *sermo.yml*(5), *org.sermo.Manager1*(5), *sermo-generator*(8)
