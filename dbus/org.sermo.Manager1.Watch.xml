<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
 "https://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!--
    org.sermo.Manager1.Watch:

    One watch, at /org/sermo/Manager1/watch/LABEL, where LABEL is sd_bus_path_encode() of its name. The
    conventions of org.sermo.Manager1 hold here too, and polkit gets the details "watch" and "verb".
    PropertiesChanged comes when State, Firing or the configuration changes, not with every new reading.

    Probe, Expand, PauseRebuild, ResumeRebuild and StartReplication run one at a time, also in panic mode or
    a dry run, and go on if the caller leaves. All but Probe need org.sermo.administer.

    Mount, Unmount and AlertBlockers are for a watch with "mount", and otherwise fail with
    org.sermo.Manager1.Error.NoSuchMount. They too go on if the caller leaves, and need org.sermo.administer,
    with the verb mount, umount or alert. Their outcome is a dictionary:
    - name (s): The watch.
    - path (s): The mount point.
    - mounted (b): Afterwards.
    - refcount (u): Its users afterwards.
    - action (s): mount, umount or alert.
    - status (s): ok, failed, or blocked by processes or an earlier request.
    - message (s): What was done, or why not.
    - output? (s): The complaint of mount or umount.
    - forced (b): It was unmounted by force.
    - lazy (b): It was unmounted lazily.
    - signalled (au): The blockers that got a signal.
    - blockers (aa{sv}): Those that still keep it from being unmounted; at most 64.

    A blocker is a dictionary:
    - pid (u): The process.
    - exe (s): Its executable; empty if that is unreadable or was replaced.
    - uid (u): Its real user.
    - user (s): That user's name.
    - holds (as): Any of cwd, root, file and mapping.
    - killable (b): It matches mount.stop_policy.kill_only_if.

    A reading is a dictionary:
    - field (s): The datum's name.
    - label (s): The same for people.
    - value (s): With its unit.
    - error? (s): How it is outside its band.
    - warning? (s): The same for a band whose severity is warning.

    A summary is a dictionary. As in a service's, it has name, display_name, description?, category, enabled,
    dry_run?, state, state_changed_at, monitored, monitor_source, last_event? and last_action?. As from a
    service's Describe, it has interval_usec, window, progress?, firing, metrics and bands. And:
    - service? (s): The service that it belongs to.
    - type (s): Of its check.
    - last_checked_at? (t): When its latest result came, which unavailable?, message, readings and data tell.
    - records_sla (b): Its availability is recorded.
    - actions (as): What it offers: monitor or unmonitor, probe, expand, pause, resume, replication-start.
    - array? (s): What PauseRebuild must be given.
    - mount? (s): The path that it can mount.
  -->
  <interface name="org.sermo.Manager1.Watch">
    <!--
      Probe:
      @ok: It could probe, and would not fire.
      @message: What it found.
      @details: The keys below.

      Takes one sample, of which no window, hook or baseline hears. A smart watch first starts a short
      self-test. Needs org.sermo.manage-services.
      - severity (s): error or warning.
      - unavailable? (b): It could not probe.
      - readings (aa{sv}): What it measured.
      - data (a{sv}): The same, typed.
      - output? (s): What a failed command printed.
    -->
    <method name="Probe">
      <arg name="ok" type="b" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      SetMonitored:
      @monitored: True resumes it, and false pauses it.
      @changed: False if it was so already.

      Needs org.sermo.manage-services, with the verb monitor or unmonitor. Fails for a disabled watch.
    -->
    <method name="SetMonitored">
      <arg name="monitored" type="b" direction="in"/>
      <arg name="changed" type="b" direction="out"/>
    </method>
    <!--
      Expand:
      @ok: It was done.
      @message: What was done, or why not.

      Grows the volume by then.expand.by, whatever its policy says. The verb is expand.
    -->
    <method name="Expand">
      <arg name="ok" type="b" direction="out"/>
      <arg name="message" type="s" direction="out"/>
    </method>
    <!--
      PauseRebuild:
      @array: The name of the watch's array, as a confirmation.
      @ok: It was done.
      @message: What was done, or why not.

      Needs raid_control.pause_resume. The verb is pause.
    -->
    <method name="PauseRebuild">
      <arg name="array" type="s" direction="in"/>
      <arg name="ok" type="b" direction="out"/>
      <arg name="message" type="s" direction="out"/>
    </method>
    <!--
      ResumeRebuild:
      @ok: It was done.
      @message: What was done, or why not.

      Needs raid_control.pause_resume. The verb is resume.
    -->
    <method name="ResumeRebuild">
      <arg name="ok" type="b" direction="out"/>
      <arg name="message" type="s" direction="out"/>
    </method>
    <!--
      StartReplication:
      @ok: It was done.
      @message: What was done, or why not.

      Needs replication_control.start. The verb is replication-start.
    -->
    <method name="StartReplication">
      <arg name="ok" type="b" direction="out"/>
      <arg name="message" type="s" direction="out"/>
    </method>
    <!--
      Mount:
      @outcome: See above.

      Mounts its path through fstab, or counts one more user.
    -->
    <method name="Mount">
      <arg name="outcome" type="a{sv}" direction="out"/>
    </method>
    <!--
      Unmount:
      @options: What to try, in this order, if a plain unmount fails.
      @outcome: See above.

      Counts one user less, and unmounts after the last.
      - kill_blockers? (b): Send TERM, and then KILL, to the killable blockers.
      - force? (b): Unmount by force.
      - lazy? (b): Detach it while it is in use.
    -->
    <method name="Unmount">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="outcome" type="a{sv}" direction="out"/>
    </method>
    <!--
      GetBlockers:
      @blockers: At most 64.

      The processes that hold its mount now. Needs org.sermo.manage-services, with the verb blockers.
    -->
    <method name="GetBlockers">
      <arg name="blockers" type="aa{sv}" direction="out"/>
    </method>
    <!--
      AlertBlockers:
      @outcome: See above.

      Asks, on the controlling terminal of each blocker, that the mount be left. It fails if there are
      blockers, but none can be reached.
    -->
    <method name="AlertBlockers">
      <arg name="outcome" type="a{sv}" direction="out"/>
    </method>
    <!--
      GetSla:
      @options: None yet.
      @sla: As from a service, with the name under the key service.

      Its availability, if RecordsSla is true.
    -->
    <method name="GetSla">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="sla" type="a{sv}" direction="out"/>
    </method>
    <!--
      GetSlaSeries:
      @options: The keys metric and since_usec.
      @series: As from a service, with the name under the key service.

      Its availability over time, or that of the band that metric names.
    -->
    <method name="GetSlaSeries">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="series" type="a{sv}" direction="out"/>
    </method>
    <!--
      GetMetricSeries:
      @options: The keys metric and since_usec.
      @series: As from a service, with the name under the key service.

      Measurements over time. The metric is latency (the default), value, or a datum that its check compares.
    -->
    <method name="GetMetricSeries">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="series" type="a{sv}" direction="out"/>
    </method>
    <!--
      GetSlaReport:
      @options: The keys from and to.
      @report: As from a service, with the name under the key service.

      Its availability over any span, with the incidents.
    -->
    <method name="GetSlaReport">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="report" type="a{sv}" direction="out"/>
    </method>

    <!-- Name: The watch's name: NAME, SERVICE:NAME for one of a service, or NAME:METRIC for one entry of `metrics`. -->
    <property name="Name" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>
    <!-- Group: Its name without the metric. -->
    <property name="Group" type="s" access="read"/>
    <!-- Service: The service that it belongs to, or empty. -->
    <property name="Service" type="s" access="read"/>
    <!-- DisplayName: The name to show. -->
    <property name="DisplayName" type="s" access="read"/>
    <!-- Description: What it is. -->
    <property name="Description" type="s" access="read"/>
    <!-- Category: A word to group it by. -->
    <property name="Category" type="s" access="read"/>
    <!-- CheckType: The type of its check. -->
    <property name="CheckType" type="s" access="read"/>
    <!-- TimeoutUSec: How long its check may take. -->
    <property name="TimeoutUSec" type="t" access="read"/>
    <!-- DryRun: Its hooks and actions are only reported. -->
    <property name="DryRun" type="b" access="read"/>
    <!-- RecordsSla: Its availability is recorded. -->
    <property name="RecordsSla" type="b" access="read"/>
    <!-- State: disabled (also when paused), starting, ok, warning, failed or stale. -->
    <property name="State" type="s" access="read"/>
    <!-- StateChangedAt: When the state last changed. -->
    <property name="StateChangedAt" type="t" access="read"/>
    <!-- Firing: An episode is open. -->
    <property name="Firing" type="b" access="read"/>
    <!-- Progress: How far its window has filled, such as "2 of 3 cycles"; empty unless it is filling. -->
    <property name="Progress" type="s" access="read"/>
    <!-- Monitored: It is enabled and not paused. -->
    <property name="Monitored" type="b" access="read"/>
    <!-- MonitorSource: Who last paused or resumed it: config, cli or web; or empty. -->
    <property name="MonitorSource" type="s" access="read"/>
    <!-- MonitorChangedAt: When that was. -->
    <property name="MonitorChangedAt" type="t" access="read"/>
    <!-- LastCheckedAt: When its latest result came. -->
    <property name="LastCheckedAt" type="t" access="read"/>
    <!-- Unavailable: That time it could not probe. -->
    <property name="Unavailable" type="b" access="read"/>
    <!-- Message: What it found. -->
    <property name="Message" type="s" access="read"/>
    <!-- Data: Its data, of the types s, x and d. -->
    <property name="Data" type="a{sv}" access="read"/>
    <!-- Readings: The same as people read them. -->
    <property name="Readings" type="aa{sv}" access="read"/>
    <!--
      MountStatus: Empty without "mount". Otherwise name, path, mounted and refcount as in an outcome, and:
      - state (s): mounted, unmounted, or unknown if that or the count cannot be read.
    -->
    <property name="MountStatus" type="a{sv}" access="read"/>
  </interface>
</node>
