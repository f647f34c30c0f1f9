<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
 "https://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<!--
  One service: /org/sermo/Manager1/service/LABEL, where LABEL is sd_bus_path_encode() of its name.
  The conventions of org.sermo.Manager1.xml hold here too. "Authorised" means root, or
  org.sermo.manage-services for this service.

  Check: service s, check s, type s, ok b, unavailable? b, optional? b (a failure only warns),
  skipped? b, reports? s (unless it is "health": for "condition", ok means that the problem is present;
  "state" and "value" have no verdict), message s, latency_ns t, data? a{sv} (of s, x and d), and for
  authorised callers output? s.

  Process: pid u, ppid u, user? s, uid u, group? s, gid u, exe? s, exe_resolved b, exe_previous? s,
  role? s, source s, delegated? b, stray? b, killable? b (in the result of an operation),
  and for authorised callers cmdline? as.

  Lock: service s, name? s, reason? s, owner_pid u, owner_start_ticks t, child_pid? u,
  child_start_ticks? t, boot_id s, expires_boottime t (seconds), created_at? t, expires_at? t, path s,
  state s (active, stale or expired), stale_reason? s.
-->
<node>
  <interface name="org.sermo.Manager1.Service">
    <!--
      Start, Stop, Restart, Reload, Repair and Reap run an operation and reply when it ends; it goes on if
      the caller leaves. They need org.sermo.manage-services, with the details "service" and "verb".

      Options: wait b (true); if false, the reply is the status "started", at once.
      For Start, Stop and Restart, cascade b (true): extend it to the services under also_apply.
      For Reap, apply b (false): without it the call only lists the strays, and needs no right.
      Status: ok, blocked, preflight_failed, postflight_failed, orphan_processes or failed. A refusal
      is a status, not an error.
      Details: backend s, checks? aa{sv} (the preflight or verify checks that ran last), locks? aa{sv}
      (those that block), processes? aa{sv} (what a stop left behind, or the strays), warnings? as (each is
      also part of the message), cascade? aa{sv} (service s, status s, message s).
    -->
    <method name="Start">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <method name="Stop">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <method name="Restart">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <method name="Reload">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <method name="Repair">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <method name="Reap">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>

    <!--
      Runs the preflight checks and nothing else. Needs org.sermo.manage-services.
      Details: checks aa{sv}, and the unit's own kill_mode? s and send_sigkill b, if it is loaded.
    -->
    <method name="Preflight">
      <arg name="ok" type="b" direction="out"/>
      <arg name="details" type="a{sv}" direction="out"/>
    </method>
    <!--
      Why the service is in its state, and what each gate, hold and policy limit would say to a restart
      now. It does not act. For an authorised caller the checks run afresh; others get stored results.
      Gate: gate s, ok b, reason? s, automatic? b (it holds back automatic actions only), unknown? b (it
      could not be judged without running checks; ok is then false).
    -->
    <method name="Explain">
      <arg name="state" type="s" direction="out"/>
      <arg name="reasons" type="as" direction="out"/>
      <arg name="gates" type="aa{sv}" direction="out"/>
    </method>
    <!--
      Whether the service is healthy. For an authorised caller the checks run afresh, which advances no
      rule; others get stored results.
    -->
    <method name="Probe">
      <arg name="healthy" type="b" direction="out"/>
      <arg name="checks" type="aa{sv}" direction="out"/>
    </method>
    <method name="GetProcesses">
      <arg name="processes" type="aa{sv}" direction="out"/>
    </method>

    <!--
      Takes a named lock, first waiting out a running operation. Needs org.sermo.manage-locks.
      Options: reason s and ttl_usec t, both required; name s; timeout_usec t (OperationTimeoutUSec);
      owned b, which ties the lock to the life of the calling process and of child_pid u, its child.
      Status: "ok", with the lock file's path as the message, or "blocked".
    -->
    <method name="AcquireLock">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="message" type="s" direction="out"/>
    </method>
    <!--
      Removes a named lock, even an active one; "released" is false if there was none. Needs
      org.sermo.manage-locks. Options: name s; owned b, which removes it only if the calling process is
      its owner, and needs no right.
    -->
    <method name="ReleaseLock">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="released" type="b" direction="out"/>
    </method>
    <!-- Resumes or pauses monitoring. Needs org.sermo.manage-services (verb monitor or unmonitor). -->
    <method name="SetMonitored">
      <arg name="monitored" type="b" direction="in"/>
      <arg name="changed" type="b" direction="out"/>
    </method>

    <!--
      A step of the running operation began (state "running") or ended ("ok" or "failed"). "step" is a
      stable word such as "preflight" or "stop", "title" is for people, and "message" may be empty.
      "caller" is the unique bus name that asked for the operation, if there is one.
    -->
    <signal name="OperationStep">
      <arg name="action" type="s"/>
      <arg name="step" type="s"/>
      <arg name="title" type="s"/>
      <arg name="state" type="s"/>
      <arg name="message" type="s"/>
      <arg name="caller" type="s"/>
    </signal>
    <signal name="OperationFinished">
      <arg name="action" type="s"/>
      <arg name="status" type="s"/>
      <arg name="message" type="s"/>
    </signal>

    <property name="Name" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>
    <property name="DisplayName" type="s" access="read"/>
    <property name="Description" type="s" access="read"/>
    <property name="Category" type="s" access="read"/>
    <property name="Unit" type="s" access="read"/>
    <property name="DryRun" type="b" access="read"/>
    <!-- How long an operation may take, not counting the init system's own jobs. -->
    <property name="OperationTimeoutUSec" type="t" access="read"/>

    <!-- disabled, starting, monitored, active, collecting, warning, failed, started or stopped. -->
    <property name="State" type="s" access="read"/>
    <property name="StateChangedAt" type="t" access="read"/>
    <!-- One line on why. Empty for "monitored". -->
    <property name="StateReason" type="s" access="read"/>
    <!-- The unit is active and every required check passes. -->
    <property name="Healthy" type="b" access="read"/>
    <!-- The init system's own word, such as "activating"; empty if it has not answered. -->
    <property name="ActiveState" type="s" access="read"/>
    <!-- The same on every backend: active, inactive, failed, paused or unknown. -->
    <property name="UnitStatus" type="s" access="read"/>
    <property name="MainPID" type="u" access="read"/>
    <property name="ControlGroup" type="s" access="read"/>
    <property name="Monitored" type="b" access="read"/>
    <!-- Who last paused or resumed it: config, cli, daemon, cli-manual-stop or external-stop.
         Empty if nobody has. -->
    <property name="MonitorSource" type="s" access="read"/>
    <property name="MonitorChangedAt" type="t" access="read"/>
    <!-- The action of the running operation, or empty. -->
    <property name="Operation" type="s" access="read"/>
    <!-- The latest results, without output. A new latency or message alone emits no signal. -->
    <property name="Checks" type="aa{sv}" access="read"/>
    <property name="Locks" type="aa{sv}" access="read"/>
  </interface>
</node>
