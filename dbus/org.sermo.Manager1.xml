<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
 "https://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!--
    org.sermo.Manager1:

    The manager, at /org/sermo/Manager1 of the bus name org.sermo.Manager1. That object also has
    org.freedesktop.DBus.ObjectManager. The same objects are served, without a bus, on the socket "bus" in
    the runtime directory.

    Anyone may read. A change needs root or the polkit action that its method names; on the socket it needs
    root or the daemon's own user. A denial is org.freedesktop.DBus.Error.AccessDenied, or
    InteractiveAuthorizationRequired if a password would have helped. An unknown option is InvalidArgs, and
    too many calls in progress are LimitsExceeded.

    Times are microseconds since the epoch, 0 for never. In a dictionary, a key marked "?" is left out when
    it is empty or false, and later versions may add keys. A property emits PropertiesChanged unless it is
    constant.

    An event is a dictionary:
    - id (t): Its number, which grows with each event.
    - time (t): When it happened.
    - service? (s): The service that it concerns.
    - watch? (s): Or the watch.
    - kind (s): action, suppressed, error, alert, firing, recovered, dry-run, reload, cascade, kill,
      notify, notify-failed, notify-suppressed, warning, panic-suppressed, hook, hook-failed, kill-failed,
      expand, expand-failed, expand-skipped, makestep, makestep-failed or makestep-skipped.
    - rule? (s): The rule behind it.
    - check? (s): The check behind it.
    - action? (s): What was done or refused, such as restart or lock.
    - status? (s): How that ended, such as ok or blocked.
    - message (s): The text for people.
    - caller_uid? (u): Who asked, if it was no rule.
    - output? (s): What a button or a failed command printed. Only for callers with org.sermo.manage-services.
  -->
  <interface name="org.sermo.Manager1">
    <!--
      GetService:
      @name: A service's name.
      @path: Its object.

      Finds a service, or fails with org.sermo.Manager1.Error.NoSuchService.
    -->
    <method name="GetService">
      <arg name="name" type="s" direction="in"/>
      <arg name="path" type="o" direction="out"/>
    </method>
    <!--
      ListServices:
      @services: The name, state, unit and object of each, in the order of their names.

      Lists the services, disabled ones included.
    -->
    <method name="ListServices">
      <arg name="services" type="a(ssso)" direction="out"/>
    </method>
    <!--
      GetWatch:
      @name: A watch's name.
      @path: Its object.

      Finds a watch, or fails with org.sermo.Manager1.Error.NoSuchWatch.
    -->
    <method name="GetWatch">
      <arg name="name" type="s" direction="in"/>
      <arg name="path" type="o" direction="out"/>
    </method>
    <!--
      ListWatches:
      @watches: The name, state, type of check and object of each, in the order of their names.

      Lists the watches, disabled ones included.
    -->
    <method name="ListWatches">
      <arg name="watches" type="a(ssso)" direction="out"/>
    </method>
    <!--
      Describe:
      @daemon: The keys below.

      The daemon in one dictionary. This and the next six answer at once, from what is known already.
      - version (s): As the property, like the next six.
      - backend (s): The init system.
      - pid (u): Its process.
      - generation (t): Of the configuration.
      - panic (b): Automatic actions are stopped.
      - panic_source? (s): Who last switched that.
      - panic_changed_at? (t): When.
      - last_valid_config? (b): It runs the last valid configuration.
      - ready (b): The startup delay is over, and everything monitored has been observed.
      - stopping? (b): It is shutting down.
      - hostname (s): The host's name.
      - started_at (t): When it started.
      - time (t): Now.
      - uptime_seconds (t): The time between the two.
      - store_error? (s): Why the state database cannot be written.
      - workers (u): The processes that run checks now.
      - services (u): How many are configured.
      - watches (u): Likewise.
      - monitoring (a{sv}): How many services are enabled (total), and of those monitored and paused.
      - paused (u): See monitoring.
      - settings (a{sv}): The global file (config) and its main keys, as texts for people.
    -->
    <method name="Describe">
      <arg name="daemon" type="a{sv}" direction="out"/>
    </method>
    <!--
      DescribeHost:
      @host: The key hostname, the host's uptime_seconds, and those below.

      What the host as a whole uses. A figure that cannot be read is left out.
      - kernel (s): Its release.
      - cpus? (u): The processors that are online.
      - cpu? (d): How busy they were since anybody last asked, in percent, if that is under five minutes ago.
      - load1? (d): The load average of one minute.
      - load5? (d): Of five.
      - load15? (d): Of fifteen.
      - memory_total? (t): In bytes, like the next three.
      - memory_used? (t): Without caches that the kernel can give up.
      - swap_total? (t): All swap space.
      - swap_used? (t): What is in it.
    -->
    <method name="DescribeHost">
      <arg name="host" type="a{sv}" direction="out"/>
    </method>
    <!--
      DescribeServices:
      @options: The key figures.
      @services: The summary of each, as org.sermo.Manager1.Service defines it, in the order of their names.

      All services at once.
      - figures (b): Adds checks, as the property Checks, and operations.
      - operations (aa{sv}): For each action and status, the count since sermod started.
    -->
    <method name="DescribeServices">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="services" type="aa{sv}" direction="out"/>
    </method>
    <!--
      DescribeWatches:
      @watches: The summary of each, as org.sermo.Manager1.Watch defines it.

      All watches at once.
    -->
    <method name="DescribeWatches">
      <arg name="watches" type="aa{sv}" direction="out"/>
    </method>
    <!--
      GetChanges:
      @cursor: From the last reply, or empty.
      @changes: The keys services and watches, which list summaries, and those below.

      What has changed since that reply. A client calls it after any signal, and so never reads all again.
      - cursor (s): For the next call.
      - full (b): The lists are complete, as after a reload or a restart, and replace what the client has.
      - usage (aa{sv}): The name and the consumption of services for which only that is new.
      - last_event_id (t): Of the latest event.
      - daemon (a{sv}): As from Describe.
      - host (a{sv}): As from DescribeHost.
    -->
    <method name="GetChanges">
      <arg name="cursor" type="s" direction="in"/>
      <arg name="changes" type="a{sv}" direction="out"/>
    </method>
    <!--
      ListNotifiers:
      @notifiers: The name and type of each, and the keys below.

      The notifiers, without their settings.
      - active (b): It sends. If not, the key reason says why.
      - default? (b): It is listed under the global notify.
      - pending (u): Messages that are yet to be sent.
      - error? (s): Why the latest attempt at those failed.
    -->
    <method name="ListNotifiers">
      <arg name="notifiers" type="aa{sv}" direction="out"/>
    </method>
    <!--
      ListLocks:
      @locks: As the property Locks of a service.

      The named locks of all services.
    -->
    <method name="ListLocks">
      <arg name="locks" type="aa{sv}" direction="out"/>
    </method>
    <!--
      ListMounts:
      @mounts: As the property MountStatus of a watch.

      The mounts of all watches that have "mount".
    -->
    <method name="ListMounts">
      <arg name="mounts" type="aa{sv}" direction="out"/>
    </method>
    <!--
      GetSessions:
      @sessions: The two keys below.

      The terminals of each service whose main process is OpenSSH's listener, and the tmux and screen sessions
      that the services' terminal_sessions checks name. It runs no check. The answer is kept for five seconds,
      or longer where finding it is slow, but not past a close or a reload.
      - sessions (aa{sv}): At most 1000 of SSH, and as many for each check.
      - problems (aa{sv}): The service?, check? and message of each search that failed.

      A session has its service, its user, started_at? and:
      - kind (s): ssh, tmux or screen.
      - active_at? (t): When it was last used.

      One of SSH also has:
      - pid (u): The process that serves its connection.
      - start_ticks (t): That process's start time, as in /proc/PID/stat.
      - terminal (s): Such as pts/3.
      - from? (s): The client, if utmp tells. Only for callers with org.sermo.manage-services.
      - replaced? (b): That process's program has been replaced, so it cannot be signalled.

      One of tmux or screen also has:
      - check (s): The check that names it.
      - empty? (b): It stands for a tmux server without sessions, and lacks the next four.
      - number (u): tmux's ID for it, or screen's PID.
      - session? (s): Its name. Only for callers with org.sermo.manage-services.
      - attached? (b): It has a client.
      - identity (s): Tells it from a later session of the same name.
    -->
    <method name="GetSessions">
      <arg name="sessions" type="a{sv}" direction="out"/>
    </method>
    <!--
      Heartbeat:
      @name: The name that heartbeat checks wait for.

      Records a beat, or fails with org.sermo.Manager1.Error.NoSuchHeartbeat. Needs root,
      org.sermo.manage-services with the verb heartbeat, or a place under `users` in every check of that name.
    -->
    <method name="Heartbeat">
      <arg name="name" type="s" direction="in"/>
    </method>
    <!--
      GetEvents:
      @filter: The keys below.
      @events: The events, newest first.

      Reads stored events. A number that is 0 filters nothing. A reply is cut short at 8 MiB, so only an empty
      one means that there are no more.
      - service (s): Only those of this service, which need not be configured any more.
      - watch (s): Likewise, of this watch.
      - kind (s): Only those of this kind.
      - status (s): Only those with this status.
      - only_errors (b): Only those of the kinds error, alert and firing, and of those that end in -failed.
      - app (s): Only those of the services that link this app.
      - since (t): Only those from this time on.
      - until (t): Only those before this time.
      - after_id (t): Only those with a higher id.
      - before_id (t): Only those with a lower id. With the last id of a reply, it gets the next page.
      - oldest_first (b): The oldest that match, in that order. With after_id, it follows the log without a gap.
      - limit (u): How many: 50 by default, at most 10000, or 1000 without org.sermo.manage-services.
    -->
    <method name="GetEvents">
      <arg name="filter" type="a{sv}" direction="in"/>
      <arg name="events" type="aa{sv}" direction="out"/>
    </method>
    <!--
      ClearEvents:
      @options: The key below.
      @pruned: How many were deleted.

      Deletes the stored events, and records that as a new one. Needs org.sermo.administer.
      - before (t): Only those before this time.
    -->
    <method name="ClearEvents">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="pruned" type="t" direction="out"/>
    </method>
    <!--
      Compact:
      @options: With the key before (t), earlier events and whole days (UTC) of history are deleted too.
      @result: The keys below.

      Rolls the history up, deletes what has expired, and shrinks the database. Needs org.sermo.administer.
      - pruned (t): Rows deleted, of history and events together.
      - rolled (t): Rows of history rolled up.
      - archives (t): Rows of history left.
      - events (t): Events deleted.
      - vacuum (t): Bytes given back to the file system.
    -->
    <method name="Compact">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="result" type="a{sv}" direction="out"/>
    </method>
    <!--
      ListSla:
      @sla: For each configured service, what its GetSla returns.

      The availability of all services.
    -->
    <method name="ListSla">
      <arg name="sla" type="aa{sv}" direction="out"/>
    </method>
    <!--
      GetMetricSeries:
      @options: The keys metric and since_usec.
      @series: As from a service, without the key service.

      What sermod's own process uses, read once a minute; its workers do not count. The metric is cpu (the
      default), memory, io_read, io_write or fds.
    -->
    <method name="GetMetricSeries">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="series" type="a{sv}" direction="out"/>
    </method>

    <!--
      GetInventory:
      @kind: services, apps or libs.
      @items: What this host has of that part of the catalog, in name order.

      It runs the catalog's version and health commands, for at most 20 seconds. The answer is kept for five
      minutes, or until a reload. Only a caller with org.sermo.manage-services gets version and output.
      - name (s): Its name in the catalog.
      - display_name (s): Its name for people.
      - category (s): Its group in the catalog.
      - binary (s): Its file, or empty.
      - permissions (s): That file's mode, such as 0755.
      - user (s): That file's owner.
      - group (s): That file's group.
      - version? (s): The line in which it told its version.
      - version_short (s): The version number, or empty.
      - version_source (s): The app that told the version, if that is another.
      - installed (b): False if it could not be examined.
      - ok (b): Whether it works.
      - status (s): "ok", or "error:" and why.
      - output? (s): What a command that failed printed.
    -->
    <method name="GetInventory">
      <arg name="kind" type="s" direction="in"/>
      <arg name="items" type="aa{sv}" direction="out"/>
    </method>

    <!--
      SetPanic:
      @panic: True stops all automatic actions, and false allows them again.

      Switches panic mode, which outlasts a reboot. Needs org.sermo.administer.
    -->
    <method name="SetPanic">
      <arg name="panic" type="b" direction="in"/>
    </method>
    <!--
      TestNotifier:
      @name: A notifier of the configuration in force.
      @result: ok (b), and message (s) if it failed or missed a recipient.

      Sends a message that is marked as a test, once and past the outbox, and replies within half a minute.
      Needs org.sermo.administer. Fails with org.sermo.Manager1.Error.NoSuchNotifier for an unknown name.
    -->
    <method name="TestNotifier">
      <arg name="name" type="s" direction="in"/>
      <arg name="result" type="a{sv}" direction="out"/>
    </method>
    <!--
      SendReport:
      @notifiers: Names in the configuration in force. None means every active one but tty and wall.
      @summary: One line for the subject, cut to 200 bytes.
      @body: Plain text, cut to 32 KiB and to what each notifier takes.
      @results: For each notifier: name (s), ok (b), and message (s) if it failed or missed a recipient.

      Sends the text once and past the outbox, and replies within half a minute. Needs org.sermo.administer.
      Fails with org.sermo.Manager1.Error.NoSuchNotifier for an unknown name, and then sends nothing.
    -->
    <method name="SendReport">
      <arg name="notifiers" type="as" direction="in"/>
      <arg name="summary" type="s" direction="in"/>
      <arg name="body" type="s" direction="in"/>
      <arg name="results" type="aa{sv}" direction="out"/>
    </method>

    <!--
      Reload:

      Reads the configuration again. Needs org.sermo.administer. If it is invalid, the old one stays and the
      call fails with org.sermo.Manager1.Error.InvalidConfiguration, a line for each error.

      If the output of sermo-generator would change, it has systemd reload too.
    -->
    <method name="Reload"/>

    <!--
      Event:
      @event: The event, always without output.

      Sent for every event as it happens.
    -->
    <signal name="Event">
      <arg name="event" type="a{sv}"/>
    </signal>

    <!-- Version: The daemon's version. -->
    <property name="Version" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>
    <!-- Backend: The init system in use: systemd, openrc or none. -->
    <property name="Backend" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>
    <!-- PID: The daemon's process. -->
    <property name="PID" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>
    <!-- Panic: Whether all automatic actions are stopped. -->
    <property name="Panic" type="b" access="read"/>
    <!-- PanicSource: Who last changed Panic: "cli" for any bus client, "web", "daemon" after a corrupt database. Empty if nobody has. -->
    <property name="PanicSource" type="s" access="read"/>
    <!-- PanicChangedAt: When that was. -->
    <property name="PanicChangedAt" type="t" access="read"/>
    <!-- Generation: 1 at start, and one more with every successful reload. -->
    <property name="Generation" type="t" access="read"/>
    <!-- LastValidConfig: The configuration was invalid when sermod started, so it runs the last valid one.
         A successful reload ends that. -->
    <property name="LastValidConfig" type="b" access="read"/>
    <!-- Ready: Becomes true once every monitored service has been observed, and then stays so. -->
    <property name="Ready" type="b" access="read"/>
  </interface>
</node>
