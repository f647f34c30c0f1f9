sermo.yml(5) "Sermo @version@"

# NAME

sermo.yml - the configuration of Sermo

# SYNOPSIS

@configdir@/sermo.yml++
@configdir@/services/\*.yml++
@configdir@/watches/\*.yml++
@configdir@/notifiers/\*.yml++
@configdir@/apps/\*.yml++
@configdir@/sermo.env

# DESCRIPTION

sermo.yml holds the global settings, and may be missing. Each .yml or .yaml file
in services/ describes one service, in layers: *defaults* from the global file,
*traits*, the profile that *uses* names (or the service that *clone* names), the
file itself, and one of the same name in services.local/. The other directories
have such a .local sibling too. Mappings merge key by
key; anything else replaces what is beneath. In *checks*, *preflight*,
*processes*, *rules* and *watches*, "enabled: false" or "delete: true" removes
an entry.

After an edit, run *sermoctl config validate* and *sermoctl daemon reload*. An
unknown key is an error, unless it starts with "x-". *sermoctl config show*
tells which file and line each value of a service came from.

At any depth, the key *os* chooses a branch by the ID in /etc/os-release, else
*default*, else nothing. A mapping merges over the keys beside it; any other
value replaces a mapping that has only *os*.

A duration is written as 500ms, 30s, 1h30m or 2d, and a size as 512K or 2M. Here
"a.b" means the key b in the mapping a. Unless its entry says otherwise, a
boolean is false by default, and a choice is its first word.

${NAME} in a value is replaced by an entry of *variables*, or by one of name,
display_name, service, pidfile, port, host, hostname, user, os, arch and init.
${env:NAME} and ${env:NAME:-FALLBACK} come from sermo.env, else from the
daemon's environment. That file has lines of NAME=value, and should have mode
0600. ${credential:NAME} is what LoadCredential= gave to sermod.

A variable is a value, a list of paths of which the first that exists counts, or
a lookup in a file. In its definition, ${bindir} stands for /usr/bin, /usr/sbin,
/usr/local/bin and /usr/local/sbin.

# THE GLOBAL FILE

; include keys global

An entry of *paths.services* may also be a mapping of *path* and *recursive*.

# A SERVICE FILE

; include keys service

*service* and *also_service* take a list of units under *systemd* and one under
*openrc*. *pidfile* and *socket* take paths, or a mapping of *path* and
*optional*. An entry of *stop_policy.clean_on_stop* is a path, or a mapping of
*path* and *recursive*.

*restart_on_change* and *reload_on_change* take *paths*, and *config*, which
turns their rules off if it is false. The first also takes *libraries*; *apps*, as
names or as a mapping of them to a *level* of major, minor or patch; *version*,
which turns the rules of those two off; and the texts of its alerts as
*messages.path*, *messages.library* and *messages.app*.

## An entry of escalate

; include keys escalation

## engine.service_restart_notice

; include keys restart-notice

## An entry of maintenance

; include keys maintenance

## control

A container or a virtual machine in place of the unit. Its *timeout* is for one
look at the state. With *type*: docker:

; include keys container

With *type*: libvirt:

; include keys domain

## reload

It has either a command or a signal.

; include keys reload

## An entry of processes

It needs *exe* or *cmd*, and every key that it has must match.

; include keys selector

## systemd

These stand in the service's own file, and change what systemd does for
everyone; see *sermo-generator*(8).

; include keys systemd

## A variable that is looked up

It takes exactly one of the last two keys.

; include keys lookup

## versions

A profile, app or lib whose name has *%v*, *%n*, *%s* or *%i* is a template.
This key says how its instances are found.

; include keys versions

## enable_if

On an entry of *checks*, *preflight*, *processes* or *watches*, and on a host
watch. It takes exactly one of the last three keys, and is judged at load. The
entry is dropped if the file or the key is missing, or the test fails.

; include keys enable-if

## An entry of commands

Only *health*, *version* and *version_short* are used, and an entry of
*preflight* with the same name wins. None is run as a check.

; include keys commands

## An entry of buttons

Its name has only a-z, 0-9, "\_" and "-". The command runs as root, under the
service's operation lock, when an administrator presses the button.

; include keys button

# AN APP OR A LIB

An app is a file in the catalog's apps/, or in apps/ beside sermo.yml. A lib is
one in the catalog's libs/, and lacks the last three keys. Whatever links the
app APP gets each of its preflight entries as APP-ENTRY, and each of its
variables as ${APP_NAME}, or with only one app also as ${NAME}.

; include keys app

# A SET OF PATTERNS

A file in the catalog's patterns/, for *analyze.use*. It has an app's first
seven keys, and:

; include keys patterns

# A HOST WATCH

A file of its own, or an entry of the global file's *watches*. It fires when a
health check fails or a condition holds, and never when it cannot probe.

; include keys watch

## then

; include keys watch-then

A hook gets SERMO_WATCH, SERMO_CHECK_TYPE, SERMO_MESSAGE, SERMO_SEVERITY, and
SERMO_NAME for each datum of the result.

# CHECKS

A check has the same form under *checks*, under *preflight* and in a watch: these
keys, and those of its type. A comparison, or assertion, is a mapping of *op* and
*value*.

; include keys check

An entry of *bands* is false, or has these keys:

; include keys band

## Shared keys

Each type lists those of these that it takes.

; include keys shared-check

## Types

; include checks

A metric of a service is *memory*, *swap*, *cpu*, *cpu_thread*, *io*, *io_read*,
*io_write*, *fds*, *threads* or *process_count*. One of the system is
*total_memory*, *total_swap*, *total_cpu*, *load1*, *load5* or *load15*.

# RULES

; include keys rule

*then* has an *action* (start, stop, restart, reload, resume, alert or block) and a
*message*, or *actions*, a list of mappings of *type* and *message*.

A window has *cycles* or *duration*. Under *within* it also has *min_matches*,
and under *rule_window* a *mode*.

## Conditions

*failed*, *active*
	The check that {check: NAME} names, or one written as {TYPE: {...}}, fails
	or is OK.

*file*
	Something is at *path*, or nothing is if *exists* is false.

*changed*
	The *path* has changed.

*service*
	The unit is in this *state*.

*command*, *process*, *metric*
	A check of that type is OK. A command needs a *timeout*.

*and*, *or*, *not*
	Combine conditions. One that cannot be decided never fires a rule, and as a
	guard it refuses the operation.

## Watches

A watch is a *check* and its rule in one entry. The rule fires when the check
fails, or for a condition when it holds. It takes *then*
with *action*, *message* and *blocks*; a rule's *for*, *within*, *clear* and
*emission*; a check's *verify*, *requires*, *optional*, *interval* and
*severity*; and *dry_run*. With a *then* that has no *action*, it is instead like a
host watch, and is called SERVICE:NAME.

# NOTIFIERS

*notifiers* in the global file maps names to notifiers. A file in
*paths.notifiers* has that key alone, with one entry. The notifiers tty and wall
exist unless they are redefined. Try one with *sermoctl notifier test*.

; include keys notifier

## Types

; include notifiers

## Templates

The template T is T.yml in *paths.templates*, or in that directory's name with
.local added. It has a *subject*, a *body* or both. Their text is literal, except:

```
{{ .Subject }}  {{ .Body }}  {{ .Field "SERMO_HOST" }}
{{ range .SortedFields }} {{ .Name }} {{ .Value }} {{ end }}
{{ if .Body }} ... {{ else }} ... {{ end }}
```

"{{-" removes the white space before it, and "-}}" that after it.

# EXAMPLES

@configdir@/services/nginx.yml, for a server on another port:

```
uses: nginx
variables:
  port: 8080
```

@configdir@/services/app.yml, for the unit of that name:

```
interval: 10s
preflight:
  config: {type: command, command: [/opt/app/app, --check]}
watches:
  health:
    check: {type: http, url: "http://127.0.0.1:8080/health"}
    for: {cycles: 3}
    then: {action: restart}
```

# FILES

@datadir@/sermo/sermo.yml
	The global file as it is shipped, with comments.

@datadir@/sermo/schema/
	JSON Schemas for editors: global, service, watch, notifier and app.

@catalogdir@/services/
	The profiles.

# SEE ALSO

*sermoctl*(1), *sermod*(8), *sermo-generator*(8)
