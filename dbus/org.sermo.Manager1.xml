<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
 "https://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<!--
  The manager: /org/sermo/Manager1 of the bus name org.sermo.Manager1. It also has
  org.freedesktop.DBus.ObjectManager. The same objects are served, without a bus, on the socket
  "bus" in the runtime directory.

  Anyone may read. A change needs root or the polkit action that its method names; on the socket it
  needs root or the daemon's own user. A denial is org.freedesktop.DBus.Error.AccessDenied, or
  InteractiveAuthorizationRequired if a password would have helped.

  Times are microseconds since the epoch, 0 for never. In a dictionary, a key marked "?" is left out
  when it is empty or false, and later versions may add keys. An unknown option is InvalidArgs.

  Event: id t, time t, service? s, kind s, rule? s, check? s, action? s, status? s, message s,
  caller_uid? u, and for callers with org.sermo.manage-services, output? s.
-->
<node>
  <interface name="org.sermo.Manager1">
    <!-- Fails with org.sermo.Manager1.Error.NoSuchService. -->
    <method name="GetService">
      <arg name="name" type="s" direction="in"/>
      <arg name="path" type="o" direction="out"/>
    </method>
    <!-- Name, state, unit and path of each service, by name. -->
    <method name="ListServices">
      <arg name="services" type="a(ssso)" direction="out"/>
    </method>
    <!-- Newest first. Filter: service s; limit u (50 by default, at most 10000; 1000 without that right). -->
    <method name="GetEvents">
      <arg name="filter" type="a{sv}" direction="in"/>
      <arg name="events" type="aa{sv}" direction="out"/>
    </method>
    <!-- Stops or allows all automatic actions. Needs org.sermo.administer. -->
    <method name="SetPanic">
      <arg name="panic" type="b" direction="in"/>
    </method>
    <!--
      Reads the configuration again. Needs org.sermo.administer. If it is invalid, the old one stays and
      the call fails with org.sermo.Manager1.Error.InvalidConfiguration, a line for each error.
    -->
    <method name="Reload"/>

    <!-- Every event as it happens, always without output. -->
    <signal name="Event">
      <arg name="event" type="a{sv}"/>
    </signal>

    <property name="Version" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>
    <!-- "systemd" or "none". -->
    <property name="Backend" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>
    <property name="PID" type="u" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>
    <property name="Panic" type="b" access="read"/>
    <!-- Who last changed Panic ("cli" for any bus client), and when. Empty and 0 if nobody has. -->
    <property name="PanicSource" type="s" access="read"/>
    <property name="PanicChangedAt" type="t" access="read"/>
    <!-- 1 at start, and one more with every successful reload. -->
    <property name="Generation" type="t" access="read"/>
    <!-- Becomes true once every monitored service has been observed, and then stays so. -->
    <property name="Ready" type="b" access="read"/>
  </interface>
</node>
