# yaml-language-server: $schema=/usr/share/sermo/schema/global.schema.json
## Sermo's global settings. Every key is optional, and shown with its default unless marked as an example.
## To set one, remove the "#" before it and before the keys above it that it belongs to.
##
## Each service has a file of its own in services/, beside this one. This is a whole services/nginx.yml:
##
##   uses: nginx
##
## After an edit, run `sermoctl config validate`, then `sermoctl daemon reload`.

#engine:
#  ## The init system: auto, systemd or openrc.
#  backend: auto
#  ## Time between two rounds of a service's checks. A service can set its own `interval`.
#  interval: 30s
#  ## How long a check may run, unless it sets its own `timeout`.
#  default_timeout: 10s
#  ## How long a start, stop, restart or reload may take. Time in systemd's own jobs does not count.
#  operation_timeout: 90s
#  ## Wait this long after sermod starts before checking anything.
#  startup_delay: 0
#  ## Checks that run at once. One that takes over 100 ms stops counting here.
#  max_parallel_checks: 8
#  ## Cap on all running checks, slow ones included.
#  max_workers: 256
#  ## How often the paths under restart_on_change and the like are examined.
#  artifact_interval: 5m
#  ## How long history is kept, in buckets of a minute up to a day.
#  retention_1m: 3h
#  retention_5m: 30h
#  retention_1h: 216h
#  retention_6h: 2400h
#  retention_1d: 8784h
#  ## How often it is rolled up and pruned.
#  rollup_interval: 5m
#  ## At start, send SIGTERM to what an earlier sermod left in its own unit.
#  reap_own_strays: true
#  ## Memory for the database's page cache.
#  state_cache_size: 2M

## What every service inherits. A profile or a service file can override each key.
#defaults:
#  ## If true, automatic actions are reported and not carried out.
#  dry_run: false
#  ## Limits on automatic actions. They never hold back an operator.
#  policy:
#    ## Least time between two automatic actions on one service.
#    cooldown: 5m
#    ## Example: at most three in any hour. By default there is no such limit.
#    max_actions: 3
#    max_actions_window: 1h
#    ## Example: a gap that grows while the service keeps failing. By default it does not grow.
#    backoff: {initial: 1m, factor: 2, max: 30m}
#  ## Example: how long a condition must hold, for rules with no `for` or `within`. By default they fire
#  ## at once.
#  rule_window: {cycles: 3}
#  ## How long an alert's condition must stay false before the alert is over.
#  clear_window: {duration: 5m}
#  stop_policy:
#    ## How long processes may outlive their unit's stop before they are reported as orphans.
#    graceful_timeout: 30s
#    ## Whether Sermo may then signal them: false, true (with kill_only_if) or auto.
#    force_kill: false
#  ## Example: no automatic action at these times.
#  maintenance:
#    - {days: [sun], from: "03:00", to: "05:00"}
#  ## Example: values that any service can use, this one as ${site}.
#  variables:
#    site: www.example.org

## Example: where notifications can go, and which of those a service uses unless it says otherwise.
## Try one with `sermoctl notifier test ops`. By default nothing is sent.
#notifiers:
#  ops: {type: email, dsn: "smtp://localhost", from: sermo@example.org, to: ops@example.org}
#notify: [ops]

## Example: the dashboard, at http://127.0.0.1:9797/, with /metrics for Prometheus. By default there is none.
## Without a password anyone who reaches the port may look, and nobody may act.
#web:
#  port: 9797
#  address: 127.0.0.1
#  ## Example: a password, or the hash that `sermoctl web hash-password` prints.
#  password: ${env:SERMO_WEB_PASSWORD}

#emission:
#  ## When a firing rule logs: on_change (once per episode) or every_cycle.
#  events: on_change

## The two directories that sermod writes to cannot be changed by a reload.
#paths:
#  ## Where service files are: a directory or a list of them, relative to this file.
#  services: services
#  ## The same for host watches, such as of disks and links.
#  watches: watches
#  ## The same for files of one notifier each.
#  notifiers: notifiers
#  ## The templates that notifiers can name.
#  templates: /etc/sermo/templates
#  ## The profiles that `uses` refers to.
#  catalog: /usr/share/sermo/catalog
#  ## Locks, and the socket that serves sermoctl when the system bus is down.
#  runtime: /run/sermo
#  ## The database: events, cooldowns, pauses and panic mode.
#  state: /var/lib/sermo
