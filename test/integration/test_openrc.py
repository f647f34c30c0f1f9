"""What is OpenRC's own. The other files run here too, and show that the rest is the same."""

import re

import pytest

from fleet import active_states, add_units, kept_up, stall, supervise, take_trail
from harness import BUS_NAME, SCRATCH, flag_check, restart_rule, wait_until
from rig import OTHER, SERVER, UNTOUCHED, Puppet, Rig, only_if, selector, stop_policy
from stock import add_stock, nginx_serves, supervise_stock

pytestmark = pytest.mark.openrc_only

# With no cycle to speak of, only what OpenRC does can bring the news.
HOURLY = {"interval": "1h"}
SUPERVISED = {"Restart": "always"}

# As its manual would have it, with OpenRC's own start() and stop().
PLAIN_SCRIPT = """#!/sbin/openrc-run
command=/bin/sleep
command_args=infinity
command_background=true
pidfile=/run/plain.pid
"""

# Its daemon keeps the output of whoever started it, and a write that fails is its end.
CHATTY_SCRIPT = f"""#!/sbin/openrc-run
start() {{
    while echo chatter; do echo >>{SCRATCH}/chatty.runs; sleep 0.05; done &
}}
"""

# Like sshd, it opens a session on a terminal, which outlives it.
LISTENER = """#!/usr/bin/python3
import os, pty, signal
signal.signal(signal.SIGHUP, signal.SIG_IGN)
if pty.fork()[0] == 0:
    os.execv("/bin/sleep", ["sleep", "9999"])
signal.pause()
"""

# It comes first in the PATH that sermod gives its commands. An init script names the real one.
LATE_LAUNCHER = f"""#!/bin/sh
{stall("launch")}
exec /sbin/openrc-run "$@"
"""

FILL_LOG_QUEUE = """
import contextlib, socket
with contextlib.suppress(BlockingIOError):
    while True:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as log:
            log.sendto(b"filler", "/dev/log")
"""


def add_plain_unit(host):
    host.init.write_script("plain", PLAIN_SCRIPT)
    host.init.rescan()
    host.init.start("plain")


def is_marked_started(host, unit):
    return host.exists(f"/run/openrc/started/{unit}")


def wait_for_view(host, name, **wanted):
    __tracebackhide__ = True
    wait_until(lambda: wanted.items() <= host.service(name).items(), f"{name} to have {wanted}")


def listed_pids(host, name):
    return [process["pid"] for process in host.sermoctl_json("processes", name)["processes"]]


def test_failed_units_lists_what_has_crashed(host):
    add_plain_unit(host)
    supervise(host, plain={**HOURLY, "preflight": {"units": {"type": "failed_units"}}})

    def data():
        return host.call_service("plain", "Preflight")[1]["checks"][0]["data"]

    assert data() == {"backend": "openrc", "count": 0, "units": "", "value": 0}
    host.run("kill", "-KILL", host.main_pid("plain"))
    wait_until(lambda: data()["units"] == "plain", "the crash to be listed")


def test_a_crashed_service_is_failed_and_each_way_back_zaps_it(host):
    add_plain_unit(host)
    supervise(host, plain=HOURLY)

    def crash():
        pid = host.main_pid("plain")
        wait_for_view(host, "plain", ActiveState="active", MainPID=pid)
        host.run("kill", "-KILL", pid)
        wait_for_view(host, "plain", ActiveState="failed", State="failed", MainPID=0)
        assert is_marked_started(host, "plain")

    for action in ("start", "restart", "repair"):
        crash()
        host.sermoctl(action, "plain")
        assert active_states(host, "plain") == ["active"]

    crash()
    wait_until(
        lambda: host.sermoctl("is-active", "plain", status=1).stdout == "failed\n", "sermoctl to agree"
    )
    host.sermoctl("stop", "plain")
    assert not is_marked_started(host, "plain")
    wait_for_view(host, "plain", ActiveState="inactive", State="stopped")


def test_every_change_of_state_shows_without_waiting_for_an_interval(host):
    slow = {"ExecStartPre": stall("start"), "ExecStop": stall("stop")}
    add_units(host, start=False, app=slow)
    supervise(host, app=HOURLY)
    wait_for_view(host, "app", ActiveState="inactive")

    host.init.start("app", wait=False)
    wait_for_view(host, "app", ActiveState="activating")
    host.set_flag("start-released")
    pid = wait_until(lambda: host.main_pid("app"), "its process")
    wait_for_view(host, "app", ActiveState="active", State="monitored", MainPID=pid)

    host.init.stop("app", wait=False)
    wait_for_view(host, "app", ActiveState="deactivating")
    host.set_flag("stop-released")
    wait_for_view(host, "app", ActiveState="inactive", State="stopped", MainPID=0)


def test_a_supervised_service_is_followed_from_child_to_child(host):
    add_units(host, app=SUPERVISED)
    supervise(host, app=kept_up(**HOURLY))
    first = host.main_pid("app")
    assert host.service("app")["MainPID"] == first
    processes = host.sermoctl_json("processes", "app")["processes"]
    assert (processes[0]["pid"], processes[0]["role"]) == (first, "main")
    assert not any(process.get("stray") for process in processes)

    host.run("kill", "-KILL", first)
    [second] = wait_until(lambda: {host.main_pid("app")} - {0, first}, "the next child")
    wait_for_view(host, "app", State="monitored", MainPID=second)
    assert host.events(action="restart", result="ok") == []

    host.sermoctl("restart", "app")
    assert host.main_pid("app") not in (0, second)
    host.sermoctl("stop", "app")
    assert host.pids("--full", "supervise-daemon app|sleep infinity") == []


def test_a_forged_or_stale_record_gets_nobody_adopted_or_signalled(host):
    """The strangers have the service's executable and user, and all that its policy asks for."""
    rig = Rig(host)
    keys = {"stop_policy": stop_policy(force_kill=True, **only_if(SERVER, OTHER))}
    for name, settings in {"forged": SUPERVISED, "stale": SUPERVISED, "filed": {}}.items():
        rig.add_unit(name, **settings)
        rig.configure(name, **keys)
    rig.add_unit("neighbour")
    pids = rig.start_units()
    stranger = rig.plant("stranger", Puppet(SERVER), "loose")

    # Their supervisor and their process die unseen, and leave the records behind.
    supervisor = host.read("/run/unit-stale.pid").strip()
    host.run("kill", "-KILL", supervisor, pids["filed"])
    wait_until(lambda: not host.exists(f"/proc/{supervisor}"), "the supervisor to go")
    host.run("kill", "-KILL", pids["stale"])
    host.sh(f"""
        echo {stranger} | tee /run/openrc/options/forged/child_pid /run/openrc/options/stale/child_pid
        echo {pids["neighbour"]} >/run/unit-filed.pid
    """)
    host.start_sermod()

    for name in ("forged", "stale", "filed"):
        assert {stranger, pids["neighbour"]}.isdisjoint(
            [host.service(name)["MainPID"], *listed_pids(host, name)]
        )
    for name in ("stale", "filed"):
        wait_for_view(host, name, ActiveState="failed")
        rig.operate("restart", name, "ok")
        assert rig.pid(name) != pids[name]
    assert [rig.fate(stranger), rig.fate(pids["neighbour"])] == [UNTOUCHED, UNTOUCHED]


def test_without_control_groups_a_service_is_known_by_its_pidfile_and_selectors(host):
    host.sh("echo rc_sys=systemd-nspawn >>/etc/rc.conf")
    rig = Rig(host)
    policy = stop_policy(force_kill="auto")
    rig.add("app", {"child": Puppet(OTHER)}, processes={"child": selector(OTHER)}, stop_policy=policy)
    pids = rig.start()

    assert not host.exists("/sys/fs/cgroup/app")
    assert host.service("app")["ControlGroup"] == ""
    assert listed_pids(host, "app") == [pids["app"], pids["app-child"]]

    rig.operate("restart", "app", "ok")
    assert not host.exists(f"/proc/{pids['app-child']}")
    assert rig.pid("app") != pids["app"]


def test_what_sermod_starts_has_its_own_control_group_and_outlives_sermod(host):
    add_units(host, filed={}, supervised=SUPERVISED)
    add_stock(host, "nginx", settle="0")
    supervise(host, filed={}, supervised={})
    names = ("filed", "supervised", "nginx")
    for name in names:
        host.sermoctl("restart", name)
    pids = [host.main_pid(name) for name in names]

    for name, pid in zip(names, pids, strict=True):
        assert host.service(name)["ControlGroup"] == f"/{name}"
        assert f"\n0::/{name}\n" in "\n" + host.read(f"/proc/{pid}/cgroup")

    # That kills whatever is left in sermod's own control group.
    host.init.tune_daemon("rc_cgroup_cleanup=yes")
    host.start_sermod()
    host.init.stop("sermod")
    assert [host.main_pid(name) for name in names] == pids
    assert nginx_serves(host)


def test_a_daemon_that_writes_to_the_output_of_its_start_outlives_sermod(host):
    host.init.write_script("chatty", CHATTY_SCRIPT)
    host.init.rescan()
    supervise(host, chatty={})
    host.sermoctl("start", "chatty")

    host.init.stop("sermod")

    host.wait_for_cycles("chatty", 10)


def test_an_administrators_stop_pauses_and_a_restart_does_not(host):
    """nginx has an LSB script, which rc-service runs without telling OpenRC."""
    add_units(host, filed={}, supervised=SUPERVISED)
    add_stock(host, "nginx", **kept_up())
    supervise(host, filed=kept_up(), supervised=kept_up())
    units = ("filed", "supervised", "nginx")

    def wait_until_monitored():
        for unit in units:
            wait_for_view(host, unit, State="monitored", ActiveState="active")

    host.init.restart(*units)
    wait_until_monitored()
    host.wait_for_cycles("clock")
    assert host.events(action="external-stop") == []

    host.init.stop(*units)
    for unit in units:
        host.wait_for_event(service=unit, action="external-stop")
    host.wait_for_cycles("clock")
    assert [host.main_pid(unit) for unit in units] == [0, 0, 0]

    host.init.start(*units)
    wait_until_monitored()
    assert host.events(action="restart", result="ok") == []


def test_a_service_that_is_being_stopped_is_left_to_whoever_stops_it(host):
    add_units(host, app={"ExecStop": stall("stop")})
    supervise(host, app={}, native={"service": "app", "restart_policy": {"mode": "native"}})
    host.init.stop("app", wait=False)
    host.wait_for_flag("stop-reached")

    for action, service in (("stop", "app"), ("restart", "app"), ("restart", "native")):
        host.sermoctl(action, service, status=75)

    host.set_flag("stop-released")
    host.wait_for_event(service="app", action="external-stop")
    assert take_trail(host) == ["stop app"]


def test_a_start_brings_up_what_it_needs_and_a_native_restart_spares_its_dependents(host):
    add_units(host, start=False, db={}, web={"Requires": "db"})
    supervise(host, web={}, db={"restart_policy": {"mode": "native"}})

    host.sermoctl("start", "web")
    assert take_trail(host) == ["start db", "start web"]

    host.sermoctl("restart", "db")
    assert take_trail(host) == ["stop db", "start db"]
    assert active_states(host, "db", "web") == ["active", "active"]


def lose_the_race_to_start(host, unit):
    """Has someone else begin the start just before Sermo's command does. Returns sermoctl's process."""
    launcher = host.file("/usr/local/sbin/openrc-run")
    launcher.write_text(LATE_LAUNCHER)
    launcher.chmod(0o755)

    command = host.spawn("sermoctl", "start", unit)
    host.wait_for_flag("launch-reached")
    host.init.start(unit, wait=False)
    host.wait_for_flag("start-reached")
    host.set_flag("launch-released")
    wait_until(lambda: f"{unit} is already starting" in host.init.whole_log(), "OpenRC to refuse")
    host.wait_for_cycles("clock")
    return command


def test_a_start_that_someone_else_began_first_is_followed_to_its_end(host):
    add_units(host, start=False, app={"ExecStartPre": stall("start")})
    supervise(host, app=HOURLY)
    command = lose_the_race_to_start(host, "app")

    host.set_flag("start-released")

    host.finish(command)
    host.wait_for_event(f"running as pid {host.main_pid('app')}", service="app", action="start", result="ok")
    assert take_trail(host) == ["start app"]


def test_a_start_that_someone_else_began_first_may_still_fail(host):
    add_units(host, start=False, app={"ExecStartPre": f"{stall('start')}; false"})
    supervise(host, app=HOURLY)
    command = lose_the_race_to_start(host, "app")

    host.set_flag("start-released")

    assert "(someone else had begun to start it) and is failed" in host.finish(command, status=2).stdout


def test_a_start_that_fails_says_what_the_script_said(host):
    add_units(host, start=False, app={"ExecStartPre": "eerror 'no licence'; false"})
    supervise(host, app=HOURLY)

    assert "no licence" in host.sermoctl_json("start", "app", status=2)["message"]

    assert host.events(action="external-stop") == []
    assert active_states(host, "app") == ["inactive"]


def test_an_event_is_one_line_of_syslog_that_no_text_can_forge(host):
    forgery = "down\nsermod[1]: fine [SERMO_EVENT=action SERMO_SERVICE=other]"
    then = {"action": "alert", "message": forgery}
    rule = {"type": "alert", "if": {"failed": {"check": "fine"}}, "then": then}
    host.write("/etc/rsyslog.d/daemon.conf", "daemon.warning /var/log/warnings\n")
    host.init.restart("rsyslog")
    host.add_app(checks={"fine": flag_check("sick")}, rules={"tell": rule})
    host.start_sermod()

    host.sermoctl("restart", "app")
    host.set_flag("sick")

    alert = host.wait_for_event("down", event="alert", service="app", rule="tell")
    assert alert["_PID"] == str(host.main_pid("sermod"))
    assert host.events(service="other") == []
    [restart] = host.events(event="action", action="restart", result="ok", caller_uid=0, unit="app")
    assert "app" in restart["MESSAGE"]
    [warning] = wait_until(lambda: re.findall(r".*SERMO_EVENT=.*", host.read("/var/log/warnings")))
    assert "SERMO_EVENT=alert" in warning

    host.init.restart("rsyslog")
    host.sermoctl("panic", "on")
    host.wait_for_event("panic")


@pytest.mark.parametrize("bus", ["with the system bus", "with none"])
def test_an_enabled_sermod_supervises_after_a_boot(host, bus):
    host.add_service("nginx", "uses: nginx\ninterval: 1s\nsettle: 0\n")
    host.add_app(checks={"fine": flag_check("sick")}, rules={"heal": restart_rule("fine")})
    host.sh("rc-update add sermod default; rc-update add app default")
    if bus == "with none":
        host.sh("rc-update del dbus default; rm /etc/init.d/dbus")

    host.reboot()

    wait_until(lambda: active_states(host, "sermod", "app") == ["active"] * 2, "the boot to end")
    host.sermoctl("wait", "nginx")
    assert host.succeeds("busctl", "status", BUS_NAME) == (bus != "with none")
    assert host.run("stat", "-c", "%a", "/run/sermo", "/var/lib/sermo").stdout.split() == ["755", "700"]
    assert host.events(action="restart") == []
    assert host.sermoctl_json("status", "nginx", user="nobody")["state"] == "monitored"
    host.sermoctl("restart", "nginx", user="nobody", status=77)

    pid = host.main_pid("app")
    host.set_flag("sick")
    host.wait_for_event(service="app", rule="heal", result="ok")
    assert host.main_pid("app") not in (0, pid)


def test_the_init_script_starts_on_an_invalid_configuration_only_with_a_last_valid_one(host):
    host.add_service("app", "intervall: 5s\n")

    assert "app.yml:1:" in host.run("rc-service", "sermod", "start", status=1).stderr
    assert host.pids("--full", "sermod") == []

    host.add_app()
    host.start_sermod()
    daemon = host.main_pid("sermod")
    host.add_service("bad", "intervall: 5s\n")
    host.init.restart("sermod", status=1)
    assert (host.init.state("sermod"), host.main_pid("sermod")) == ("active", daemon)

    host.init.stop("sermod")
    host.init.start("sermod")
    assert host.manager()["LastValidConfig"]


def test_a_killed_nginx_is_restarted_though_openrc_calls_it_started(host):
    supervise_stock(host, "nginx", **kept_up(**HOURLY))
    master = host.main_pid("nginx")

    host.run("pkill", "-KILL", "--exact", "nginx")

    host.wait_for_event(service="nginx", rule="revive", action="restart", result="ok")
    assert host.main_pid("nginx") not in (0, master)
    assert nginx_serves(host)
    assert host.events(action="external-stop") == []


def test_a_frozen_logger_costs_lines_but_does_not_hold_sermod_up(host):
    supervise(host)
    host.run("pkill", "-STOP", "rsyslogd")
    host.run("python3", "-c", FILL_LOG_QUEUE)

    host.sermoctl("panic", "on")

    host.run("pkill", "-CONT", "rsyslogd")
    host.run("logger", "there is room again")
    host.sermoctl("panic", "off")
    wait_until(lambda: "was not reading, and missed" in host.init.whole_log(), "the count of lost lines")


def test_a_restart_that_a_login_session_would_cut_short_is_refused_before_the_stop(host):
    host.write("/opt/listener", LISTENER, mode=0o755)
    add_units(host, listener={"ExecStart": "/opt/listener", "KillMode": "process"})
    supervise(host, listener=HOURLY, native={"service": "listener", "restart_policy": {"mode": "native"}})
    wait_until(lambda: host.pids("--full", "^sleep 9999"), "the session")
    pid, sessions = host.main_pid("listener"), host.pids("--full", "^sleep 9999")

    assert "login session" in host.sermoctl("restart", "listener", status=75).stdout
    assert host.main_pid("listener") == pid

    host.sermoctl("restart", "native")
    assert host.main_pid("listener") not in (0, pid)
    assert set(sessions) <= set(host.pids("--full", "^sleep 9999"))
