<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
 "https://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!--
    org.sermo.Manager1.Service:

    One service, at /org/sermo/Manager1/service/LABEL, where LABEL is sd_bus_path_encode() of its name. The
    conventions of org.sermo.Manager1 hold here too. "Authorised" means root, or org.sermo.manage-services
    for this service.

    Start, Stop, Restart, Reload, Resume, Repair and Reap run an operation and reply when it ends; it goes on if the
    caller leaves. They need org.sermo.manage-services, with the details "service" and "verb". The status is
    ok, blocked, preflight_failed, postflight_failed, orphan_processes or failed: a refusal is a status, not
    an error. Their options:
    - wait (b): True by default. If false, the reply is the status "started", at once.
    - cascade (b): True by default: extend it to the services under also_apply.
    - apply (b): False by default, and then Reap only lists the strays, and needs no right.

    An operation's details:
    - backend (s): The init system.
    - checks? (aa{sv}): The preflight or verify checks that ran last.
    - locks? (aa{sv}): The locks that block it.
    - processes? (aa{sv}): What a stop left behind, or the strays.
    - warnings? (as): Each is also part of the message.
    - cascade? (aa{sv}): The service (s), status (s) and message (s) of each operation that it caused.

    A check is a dictionary:
    - service (s): The service's name.
    - check (s): The check's name.
    - type (s): Its type.
    - ok (b): It passed, or was skipped.
    - unavailable? (b): It could not probe.
    - refused? (b): It failed, but the server answers, so this is no ground for a restart.
    - optional? (b): A failure only warns.
    - skipped? (b): It did not run.
    - reports? (s): Left out for "health". For "condition", ok means that the problem is present; "state"
      and "value" have no verdict.
    - message (s): What it found.
    - latency_ns (t): How long it took.
    - data? (a{sv}): Its readings, of the types s, x and d.
    - output? (s): What its command printed. Only for authorised callers.

    A process is a dictionary:
    - pid (u): Its ID.
    - ppid (u): Its parent's.
    - uid (u): Its real user.
    - user? (s): That user's name.
    - gid (u): Its real group.
    - group? (s): That group's name.
    - exe? (s): Its executable.
    - exe_resolved (b): Whether there is an exe.
    - exe_previous? (s): Where its executable was, if that has been replaced or deleted.
    - cmdline? (as): Its arguments. Only for authorised callers.
    - role? (s): Its role in the service, such as the name of a selector.
    - source (s): How it was found: backend, pidfile, command_match, remembered or child.
    - delegated? (b): It may outlive a stop.
    - stray? (b): It is in the unit's control group, but outside its process tree and claimed by no
      selector.
    - killable? (b): In an operation's details: the configuration allows signalling it.

    A lock is a dictionary:
    - service (s): The service's name.
    - name? (s): The lock's name.
    - reason? (s): Why it was taken.
    - owner_pid (u): Its holder, or 0 for none.
    - owner_start_ticks (t): The holder's start time, as in /proc/PID/stat.
    - child_pid? (u): The command that runs under it.
    - child_start_ticks? (t): That command's start time.
    - unit? (s): Of a lock from systemd.fenced_by: the unit for whose run it lasts.
    - boot_id (s): The boot in which it was taken.
    - expires_boottime (t): Its end, in seconds of CLOCK_BOOTTIME, or 0 for never.
    - created_at? (t): When it was taken.
    - expires_at? (t): Its end by the wall clock, for people.
    - path (s): Its file.
    - state (s): active, stale or expired. Only an active one blocks.
    - stale_reason? (s): Why it no longer blocks.

    A summary is a dictionary:
    - name (s): As the property, like the next ten.
    - display_name (s): The name to show.
    - description? (s): What it is.
    - category (s): A word to group it by.
    - unit (s): Its unit.
    - dry_run? (b): Automatic actions are only reported.
    - state (s): Its state.
    - state_changed_at (t): When that last changed, or sermod started.
    - reason? (s): Why it is in that state.
    - monitored (b): It is enabled and not paused.
    - monitor_source (s): Who last paused or resumed it.
    - failed_at? (t): While it is failed: when that began. Restarts that did not help do not move it, nor does
      one of sermod if a notifier was told.
    - backend (s): The init system, or docker or libvirt.
    - enabled (b): False for "enabled: false".
    - status (s): As UnitStatus.
    - pid? (u): As MainPID.
    - started_at? (t): When the unit became active, if it still is.
    - can_reload (b): The unit or the configuration has a way to reload it.
    - also_apply? (as): The services that its operations extend to.
    - check_health (s): ok, warning, failing, unknown, paused or disabled.
    - checks_failing (u): How many fail, optional ones included.
    - observability_ready (b): Nothing is missing.
    - observability_missing (as): What is not known yet, or not found: checks, unit or processes.
    - active_locks (as): The names of the locks that block; empty for the one without a name.
    - remediation_state (s): What its remediation rules could do: none (it has no such rule), paused, dry_run,
      panic, cooldown, backoff, rate_limit or eligible. Explain knows the other reasons to hold back.
    - next_eligible_at? (t): When the policy allows the next automatic action.
    - operation_active (b): An operation runs.
    - operation? (a{sv}): That one, or else the latest since sermod started. It has an id, the action,
      started_at and steps, and once it has ended also finished_at, the status and the message.
    - steps (aa{sv}): As OperationStep has told of them: the step, its title, its state and any message.
    - step (s): A stable word.
    - title (s): The same for people.
    - finished_at? (t): When the operation ended.
    - last_event? (a{sv}): Its latest event, without output.
    - last_action? (a{sv}): The latest in which Sermo acted on it, or said why it did not.

    While it runs and is monitored, a summary also has its consumption, read every ten cycles or every minute:
    - cpu? (d): In percent of all processors.
    - memory? (t): Resident bytes.
    - io_read? (t): Bytes a second from block devices.
    - io_write? (t): And to them.
    - fds? (t): Open descriptors.
    - process_count? (t): Its processes.
    - strays? (t): Those of them that are stray.
  -->
  <interface name="org.sermo.Manager1.Service">
    <!--
      Start:
      @options: wait and cascade.
      @status: The operation's status.
      @message: What came of it, or why not.
      @details: The operation's details.

      Starts the unit, and verifies that it works.
    -->
    <method name="Start">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      Stop:
      @options: wait and cascade.
      @status: The operation's status.
      @message: What came of it, or why not.
      @details: The operation's details.

      Stops the unit, verifies that no process is left, and pauses monitoring until it is started again.
    -->
    <method name="Stop">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      Restart:
      @options: wait and cascade.
      @status: The operation's status.
      @message: What came of it, or why not.
      @details: The operation's details.

      Stops the unit and starts it again.
    -->
    <method name="Restart">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      Reload:
      @options: wait.
      @status: The operation's status.
      @message: What came of it, or why not.
      @details: The operation's details.

      Has the service read its own configuration again.
    -->
    <method name="Reload">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      Resume:
      @options: wait.
      @status: The operation's status.
      @message: What came of it, or why not.
      @details: The operation's details.

      Lets a paused container or virtual machine go on. It fails for a unit.
    -->
    <method name="Resume">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      Repair:
      @options: wait.
      @status: The operation's status.
      @message: What came of it, or why not.
      @details: The operation's details.

      Removes the stale pidfiles of a unit that is down, resets its failure, and starts it.
    -->
    <method name="Repair">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      Reap:
      @options: wait and apply.
      @status: The operation's status.
      @message: What came of it, or why not.
      @details: The operation's details.

      Lists the strays, or ends those that reap.kill_only_if authorises.
    -->
    <method name="Reap">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      RunButton:
      @name: A key under buttons.
      @status: The operation's status.
      @message: What came of it, or why not.
      @details: The operation's details.

      Runs that button's command as an operation, with the verb button. A named lock blocks it; no guard or
      preflight check is asked. An unknown name fails with org.sermo.Manager1.Error.NoSuchButton.
      - output? (s): In the details: the end of what the command printed.
    -->
    <method name="RunButton">
      <arg name="name" type="s" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      CloseSession:
      @options: pid (u), start_ticks (t) and terminal (s), as GetSessions has them.
      @status: The operation's status.
      @message: What came of it, or why not.
      @details: The operation's details.

      Proves that this process still serves that terminal for one of the service's SSH connections, and sends it
      one SIGTERM. This and the next two are operations with the verb close_session, which locks and guards can
      block.
    -->
    <method name="CloseSession">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      CloseTerminalSession:
      @options: check, session, user and identity, each (s) and as GetSessions has them, and the key below.
      @status: The operation's status.
      @message: What came of it, or why not.
      @details: The operation's details.

      Has tmux or screen end that session, if it is still the same one. An unknown check fails with
      org.sermo.Manager1.Error.NoSuchCheck.
      - multiplexer (s): The session's kind.
    -->
    <method name="CloseTerminalSession">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      CloseEmptyServer:
      @options: check (s).
      @status: The operation's status.
      @message: What came of it, or why not.
      @details: The operation's details.

      Ends the tmux server of that check, if it has no session.
    -->
    <method name="CloseEmptyServer">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>

    <!--
      Describe:
      @service: Its summary, its checks and locks, and the keys below.

      All that is known of it, without running anything. Authorised callers get the checks' output.
      - interval_usec (t): The time between its cycles.
      - reasons (as): Why it is in its state, the weightiest first.
      - series (aa{sv}): For each check, what is recorded of it beside its availability.
      - metrics (as): In series: those that GetMetricSeries takes for that check.
      - bands (as): And those that GetSlaSeries takes.
      - process_totals (a{sv}): Its consumption again.
      - remediation (a{sv}): Its policy, with the next six keys, and the reason if that holds it back now.
      - cooldown_usec (t): The least time between automatic actions.
      - max_actions (u): Their limit, or 0.
      - max_actions_window_usec (t): The time that the limit is for.
      - recent_actions (u): Those taken within that time.
      - backoff_usec? (t): The gap that backoff has reached.
      - last_action_at? (t): When the last was taken.
      - rules (aa{sv}): The name and type of each, any action, dry_run, and the next five keys.
      - blocks? (as): The actions that a guard forbids.
      - condition (s): For people, like the next two.
      - window (s): Such as "for 3 cycles".
      - progress? (s): Such as "2 of 3 cycles", while the window fills.
      - firing (b): An episode is open.
      - buttons (aa{sv}): The name of each, and the next three keys.
      - label (s): What it says.
      - timeout_usec (t): How long its command may run.
      - command? (as): That command, with its secrets masked. Only for authorised callers.
    -->
    <method name="Describe">
      <arg name="service" type="a{sv}" direction="out"/>
    </method>
    <!--
      Preflight:
      @ok: Every required check passed.
      @details: The keys below.

      Runs the preflight checks and nothing else. Needs org.sermo.manage-services.
      - checks (aa{sv}): Their results.
      - kill_mode? (s): The unit's own KillMode=, if it is loaded and has one.
      - send_sigkill? (b): Its SendSIGKILL=. It comes with kill_mode, even if it is false.
    -->
    <method name="Preflight">
      <arg name="ok" type="b" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      Explain:
      @state: The service's state.
      @reasons: Why it is in that state.
      @gates: What each gate, hold and policy limit would say to a restart now, with the keys below.

      It does not act. For an authorised caller the checks run afresh; others get stored results.
      - gate (s): Its name.
      - ok (b): It would let the restart through.
      - reason? (s): Why it says so.
      - automatic? (b): It holds back automatic actions only.
      - unknown? (b): It could not be judged without running checks; ok is then false.
    -->
    <method name="Explain">
      <arg name="state" type="s" direction="out"/>
      <arg name="reasons" type="as" direction="out"/>
      <arg name="gates" type="aa{sv}" direction="out"/>
    </method>
    <!--
      Probe:
      @healthy: The unit is active and every required check passes.
      @checks: The results.

      For an authorised caller the checks run afresh, which advances no rule; others get stored results.
    -->
    <method name="Probe">
      <arg name="healthy" type="b" direction="out"/>
      <arg name="checks" type="aa{sv}" direction="out"/>
    </method>
    <!--
      QueryUnit:
      @status: As UnitStatus.

      Asks the backend afresh. Fails if that does not answer.
    -->
    <method name="QueryUnit">
      <arg name="status" type="s" direction="out"/>
    </method>
    <!--
      GetProcesses:
      @processes: The service's processes.

      Finds the processes afresh. Fails if they cannot be identified.
    -->
    <method name="GetProcesses">
      <arg name="processes" type="aa{sv}" direction="out"/>
    </method>

    <!--
      AcquireLock:
      @options: The keys below.
      @status: ok or blocked.
      @message: The lock file's path, or what is in the way.

      Takes a named lock, first waiting out a running operation. Needs org.sermo.manage-locks.
      - reason (s): Required. Shown to whoever the lock holds back.
      - ttl_usec (t): Required. How long it lasts at most, up to 100 years.
      - name (s): Tells it from the service's other locks.
      - timeout_usec (t): How long to wait for an operation; OperationTimeoutUSec by default.
      - owned (b): Ties the lock to the life of the calling process.
      - child_pid (u): With owned: a child of the caller, whose life also keeps the lock.
    -->
    <method name="AcquireLock">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
    </method>
    <!--
      ReleaseLock:
      @options: The keys below.
      @released: False if there was no such lock.

      Removes a named lock, even an active one. Needs org.sermo.manage-locks.
      - name (s): Which one; by default the one without a name.
      - owned (b): Removes it only if the calling process is its owner, and needs no right.
      - inactive_only (b): Fails if the lock is still active.
    -->
    <method name="ReleaseLock">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="released" type="b" direction="out"/>
    </method>
    <!--
      SetMonitored:
      @monitored: True resumes the checks and rules, and false pauses them.
      @changed: False if it was so already.

      Needs org.sermo.manage-services, with the verb monitor or unmonitor. Fails for a disabled service.
    -->
    <method name="SetMonitored">
      <arg name="monitored" type="b" direction="in"/>
      <arg name="changed" type="b" direction="out"/>
    </method>
    <!--
      GetSla:
      @options: The key check names one check, in place of the whole service.
      @sla: The keys service, check if one was named, and windows.

      Its availability.
      - windows (a{sv}): Under hour, day, week, month (30 days) and year (365 days), a window each.

      A window is a dictionary:
      - total (t): The cycles that were observed.
      - up (t): Those that passed.
      - ratio? (d): Their quotient, unless total is 0.
      - down_buckets (t): Minutes with a failure.
      - coverage (d): The share of the time that was observed, from 0 to 1.
    -->
    <method name="GetSla">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="sla" type="a{sv}" direction="out"/>
    </method>
    <!--
      GetSlaSeries:
      @options: The keys check, metric and since_usec.
      @series: The keys service, check, since, step_usec, series, and the coverage of the whole.

      Its availability over time, in buckets of 1 minute up to an hour, 5 minutes up to a day, 1 hour up to
      a week, 6 hours up to 30 days, and else 1 day.
      - metric (s): One of that check's bands, in place of the check.
      - since_usec (t): How far to go back: 24 hours by default, and at most 3660 days.
      - since (t): When the first bucket starts.
      - step_usec (t): The length of a bucket.
      - series (aa{sv}): The buckets that were observed, oldest first. Each is a window, with a start.
      - start (t): When it begins.
    -->
    <method name="GetSlaSeries">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="series" type="a{sv}" direction="out"/>
    </method>
    <!--
      GetMetricSeries:
      @options: The keys check, since_usec and metric.
      @series: The keys service, check, since and step_usec as from GetSlaSeries, and those below.

      Measurements over time.
      - metric (s): Of a service: latency (of its slowest check; the default), cpu, memory, io_read,
        io_write or fds. Of a check: latency or, if it has a unit, value.
      - unit (s): Of the measurements.
      - summary (a{sv}): The keys count, avg, min and max of the whole.
      - points (aa{sv}): The keys start, n, avg, min and max of each bucket that has any, oldest first.
      - count (t): How many measurements there are.
      - n (t): The same in one bucket.
      - avg? (d): Their average.
      - min? (d): The lowest.
      - max? (d): The highest.
    -->
    <method name="GetMetricSeries">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="series" type="a{sv}" direction="out"/>
    </method>
    <!--
      GetSlaReport:
      @options: The keys from and to.
      @report: The key service, those of a window, and those below.

      Its availability over any span, with the incidents. The reply widens the span to whole buckets, and
      ends it no later than now.
      - from (t): When the span begins.
      - to (t): When it ends.
      - incidents (aa{sv}): The first 1000, oldest first.
      - incidents_omitted? (t): How many more there are.
      - unobserved (a{sv}): The time that was not observed, by its cause.

      An incident has a start, may have the check and the message that it began with, and:
      - end (t): When it ended, or was last observed.
      - duration_usec (t): The time between the two.
      - ongoing? (b): It has not ended.

      The causes:
      - maintenance_usec (t): A maintenance window was open.
      - paused_usec (t): The service was not monitored.
      - down_usec (t): sermod or the host was down.
      - other_usec (t): An operation ran, a required check was unavailable, or it was not configured.
    -->
    <method name="GetSlaReport">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="report" type="a{sv}" direction="out"/>
    </method>

    <!--
      OperationStep:
      @action: The operation, such as restart.
      @step: A stable word, such as preflight or stop.
      @title: The step, for people.
      @state: running, ok or failed.
      @message: What came of it. It may be empty.
      @caller: The unique bus name that asked for the operation, if there is one.

      A step of the running operation began or ended.
    -->
    <signal name="OperationStep">
      <arg name="action" type="s"/>
      <arg name="step" type="s"/>
      <arg name="title" type="s"/>
      <arg name="state" type="s"/>
      <arg name="message" type="s"/>
      <arg name="caller" type="s"/>
    </signal>
    <!--
      OperationFinished:
      @action: The operation.
      @status: Its status.
      @message: What came of it, or why not.

      An operation ended, whoever asked for it.
    -->
    <signal name="OperationFinished">
      <arg name="action" type="s"/>
      <arg name="status" type="s"/>
      <arg name="message" type="s"/>
    </signal>

    <!-- Name: What the configuration calls it. -->
    <property name="Name" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>
    <!-- DisplayName: The name to show; by default Name. -->
    <property name="DisplayName" type="s" access="read"/>
    <!-- Description: What it is, from the configuration. -->
    <property name="Description" type="s" access="read"/>
    <!-- Category: A word to group it by. -->
    <property name="Category" type="s" access="read"/>
    <!-- Backend: What runs it: systemd, openrc, docker, libvirt or none. -->
    <property name="Backend" type="s" access="read"/>
    <!-- Unit: The unit, as the init system names it; or the container, or the domain. -->
    <property name="Unit" type="s" access="read"/>
    <!-- DryRun: Automatic actions are only reported. -->
    <property name="DryRun" type="b" access="read"/>
    <!-- OperationTimeoutUSec: How long an operation may take, not counting the init system's own jobs. -->
    <property name="OperationTimeoutUSec" type="t" access="read"/>

    <!-- State: disabled, starting, monitored, active, collecting, warning, failed, started or stopped. -->
    <property name="State" type="s" access="read"/>
    <!-- StateChangedAt: When State last changed. -->
    <property name="StateChangedAt" type="t" access="read"/>
    <!-- StateReason: One line on why. Empty for "monitored". -->
    <property name="StateReason" type="s" access="read"/>
    <!-- Healthy: The unit is active and every required check passes. -->
    <property name="Healthy" type="b" access="read"/>
    <!-- ActiveState: The unit's state in systemd's words, such as "activating". Empty without an answer. -->
    <property name="ActiveState" type="s" access="read"/>
    <!-- UnitStatus: The same in short: active, inactive, failed, paused or unknown. -->
    <property name="UnitStatus" type="s" access="read"/>
    <!-- MainPID: The unit's main process, or 0. -->
    <property name="MainPID" type="u" access="read"/>
    <!-- ControlGroup: The unit's control group, or empty. -->
    <property name="ControlGroup" type="s" access="read"/>
    <!-- Monitored: False while its checks and rules are paused. -->
    <property name="Monitored" type="b" access="read"/>
    <!--
      MonitorSource:

      Who last paused or resumed it: config, cli, web, daemon, cli-manual-stop, web-manual-stop or
      external-stop. Empty if nobody has.
    -->
    <property name="MonitorSource" type="s" access="read"/>
    <!-- MonitorChangedAt: When that was. -->
    <property name="MonitorChangedAt" type="t" access="read"/>
    <!-- Operation: The action of the running operation, or empty. -->
    <property name="Operation" type="s" access="read"/>
    <!-- Checks: The latest results, without output. A new latency or message alone emits no signal. -->
    <property name="Checks" type="aa{sv}" access="read"/>
    <!-- Locks: Its named locks, stale and expired ones included. -->
    <property name="Locks" type="aa{sv}" access="read"/>
  </interface>
</node>
