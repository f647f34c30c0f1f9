"""Sermo does not fight an administrator, the init system or a package manager."""

import re
import shutil
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from fleet import (
    active_states,
    add_units,
    alert_rule,
    configure_services,
    kept_up,
    objections,
    restarted_on,
    seconds,
    stall,
    supervise,
    take_trail,
)
from harness import SCRATCH, on_either_init, stalling_check, wait_until

pytestmark = pytest.mark.idle_host

# Each tool's lock file, and the way in which it holds it.
PACKAGE_LOCKS = {
    "rpm": ("/var/lib/rpm/.rpm.lock", "fcntl.lockf(fd, fcntl.LOCK_EX)"),
    "pacman": ("/var/lib/pacman/db.lck", "pass"),
    "apk": ("/lib/apk/db/lock", "fcntl.flock(fd, fcntl.LOCK_EX)"),
    "portage": ("/var/db/.pkg.portage_lockfile", "fcntl.lockf(fd, fcntl.LOCK_EX)"),
}


def assert_left_stopped(host, *names):
    for name in names:
        host.wait_for_event(service=name, action="external-stop")
    host.wait_for_cycles("clock")
    for name in names:
        service = host.service(name)
        assert (name, service["State"], service["MonitorSource"]) == (name, "stopped", "external-stop")
        assert len(host.events(service=name, action="external-stop")) == 1
        assert host.events(service=name, action="restart", result="ok") == []
    assert set(active_states(host, *names)) <= {"inactive", "failed"}


def wait_for_restart(host, name):
    return host.wait_for_event(service=name, event="action", action="restart", result="ok")


def end_of(reason):
    """The moment until which a hold says that it lasts."""
    return datetime.fromisoformat(re.search(r"until (\d{4}-\S+)", reason)[1])


def test_an_administrators_stop_lasts_until_someone_starts_the_unit(host):
    add_units(host, app={}, rough={"ExecStop": "/bin/false"})
    supervise(host, app=kept_up(), rough=kept_up())

    host.init.stop("app", "rough", status=None)
    assert active_states(host, "app", "rough") == ["inactive", "failed"]
    assert_left_stopped(host, "app", "rough")
    assert "until someone starts it" in objections(host, "app")["monitoring"]

    host.start_sermod()
    assert_left_stopped(host, "app", "rough")

    host.init.start("app")
    host.wait_for_state("app", "monitored")
    host.run("kill", "-KILL", host.main_pid("app"))
    wait_for_restart(host, "app")


def test_a_stop_of_a_paused_service_outlasts_the_pause(host):
    add_units(host, theirs={}, ours={})
    supervise(host, theirs=kept_up(), ours=kept_up())
    host.sermoctl("unmonitor", "theirs")
    host.sermoctl("unmonitor", "ours")

    host.init.stop("theirs")
    host.sermoctl("stop", "ours")
    host.wait_for_event(service="theirs", action="external-stop")
    host.start_sermod()

    assert_left_stopped(host, "theirs")
    assert host.service("ours")["MonitorSource"] == "cli-manual-stop"
    assert active_states(host, "ours") == ["inactive"]


def test_a_stop_made_while_sermod_was_away_is_told_from_a_crash(host):
    add_units(host, stopped={}, crashed={}, relapsed={})
    supervise(host, stopped=kept_up(), crashed=kept_up(), relapsed=kept_up())
    host.init.stop("sermod")

    host.init.stop("stopped", "relapsed")
    host.init.start("relapsed")
    host.run("kill", "-KILL", host.main_pid("crashed"), host.main_pid("relapsed"))
    wait_until(lambda: active_states(host, "crashed", "relapsed") == ["failed"] * 2, "both to fail")
    if host.init.name == "systemd":
        host.run("journalctl", "--sync")
    host.start_sermod()

    wait_for_restart(host, "crashed")
    wait_for_restart(host, "relapsed")
    assert_left_stopped(host, "stopped")


def test_a_crash_loop_is_left_to_the_init_system_and_an_administrators_stop_ends_it(host):
    crashing = {"ExecStart": "/bin/sh -c 'sleep 0.1; exit 1'", "ExecStartPost": "", "Restart": "always"}
    add_units(host, fast={**crashing, "RestartSec": "100ms"}, slow={**crashing, "RestartSec": "1h"})
    supervise(host, fast=kept_up(), slow=kept_up())

    host.wait_for_cycles("clock", 6)
    assert active_states(host, "slow") == ["activating"]
    assert "transition" in objections(host, "slow")
    assert host.events(action="external-stop") == []
    assert host.events(event="action") + host.events(event="error") == []

    host.init.stop("fast", "slow")
    assert_left_stopped(host, "fast", "slow")


def test_an_administrators_stop_during_the_preflight_wins(host):
    add_units(host, app={})
    supervise(host, app=restarted_on("sick", preflight={"slow": stalling_check("preflight")}))
    host.set_flag("sick")
    host.wait_for_flag("preflight-reached")

    host.init.stop("app")
    host.set_flag("preflight-released")

    host.wait_for_event(service="app", action="restart", result="blocked")
    assert_left_stopped(host, "app")
    assert take_trail(host) == ["stop app"]


def test_an_administrators_stop_in_the_middle_of_a_restart_withholds_the_start(host):
    add_units(host, app={}, helper={"ExecStop": stall("helper")})
    supervise(host, app=restarted_on("sick", also_service=on_either_init("helper")))
    host.set_flag("sick")
    host.wait_for_flag("helper-reached")

    host.init.stop("app")
    host.set_flag("helper-released")

    assert "left stopped" in host.wait_for_event(service="app", action="restart", result="blocked")["MESSAGE"]
    assert_left_stopped(host, "app")


def test_a_crash_an_exit_or_a_restart_is_no_administrators_stop(host):
    fails_once = f"/bin/sh -c '! rm {SCRATCH}/broken'"
    add_units(host, crashed={}, exited={}, restarted={}, botched={"ExecStartPre": fails_once})
    supervise(host, crashed=kept_up(), exited=kept_up(), restarted=kept_up(), botched=kept_up())

    # These come first, since OpenRC's restart would also start whatever Sermo has just stopped.
    host.init.restart("restarted")
    host.set_flag("broken")
    host.init.restart("botched", status=1)
    host.run("kill", "-KILL", host.main_pid("crashed"))
    host.run("kill", "-TERM", host.main_pid("exited"))

    for name in ("crashed", "exited", "botched"):
        wait_for_restart(host, name)
    host.wait_for_state("restarted", "monitored")
    assert host.events(action="external-stop") == []
    assert take_trail(host).count("start restarted") == 1


def test_a_unit_that_is_activating_is_not_restarted_though_its_checks_fail(host):
    add_units(host, start=False, app={"ExecStartPre": stall("recovery")})
    host.init.start("app", wait=False)
    host.wait_for_flag("recovery-reached")
    supervise(host, app=restarted_on("sick"))

    host.set_flag("sick")
    host.wait_for_event("activating", service="app", event="suppressed")
    host.wait_for_cycles("clock")
    assert re.search("activating.*until", objections(host, "app")["transition"])
    assert take_trail(host) == []

    host.set_flag("recovery-released")
    wait_for_restart(host, "app")


@pytest.mark.slow
def test_a_shutdown_brings_no_start_no_alert_and_spends_no_budget(host):
    names = [f"app{number}" for number in range(20)]
    # Stops go in reverse, so sermod sees all twenty go, and lives on for as long as `last` stalls.
    last = {"After": "sermod.service", "ExecStop": stall("shutdown")}
    add_units(host, last=last, **{name: {"After": "last.service"} for name in names})
    service = kept_up(policy={"max_actions": 1, "max_actions_window": "1h"})
    service["rules"]["tell"] = alert_rule({"failed": {"check": "up"}}, "it is down")
    supervise(host, **dict.fromkeys(names, service))

    host.init.begin_shutdown()
    host.wait_for_flag("shutdown-reached")
    host.wait_for_cycles("clock", 5)
    host.set_flag("shutdown-released")
    wait_until(lambda: not host.succeeds("true"), "the host to be off")
    # Unconfigured, sermod does not start at boot, and what it has logged is all from the shutdown.
    shutil.move(host.file("/etc/sermo/services"), host.file("/srv/services"))
    host.reboot()
    shutil.copytree(host.file("/srv/services"), host.file("/etc/sermo/services"), dirs_exist_ok=True)

    assert sorted(take_trail(host)) == sorted(f"stop {name}" for name in [*names, "last"])
    assert host.init.daemon_log()
    assert [entry["MESSAGE"] for entry in host.events()] == []

    # None is enabled, so each now needs the one action that it is allowed.
    host.start_sermod()
    host.wait_for_event(event="action", action="restart", result="ok", count=len(names))


def test_nothing_is_started_while_dpkg_upgrades_it(host):
    stop = " ".join(host.init.argv("stop", "app"))
    host.write("/srv/deb/DEBIAN/preinst", f"#!/bin/sh\n{stop}\n", mode=0o755)
    host.write("/srv/deb/DEBIAN/postinst", f"#!/bin/sh\n{stall('upgrade')}\n", mode=0o755)
    control = "Package: app\nVersion: 2\nArchitecture: all\nMaintainer: nobody\nDescription: app\n"
    host.write("/srv/deb/DEBIAN/control", control)
    host.sh(
        "install -D /bin/sleep /srv/deb/opt/app; cp /bin/sleep /opt/app; dpkg-deb -b /srv/deb /srv/app.deb"
    )
    add_units(host, app={"ExecStart": "/opt/app infinity"})
    supervise(host, app=kept_up(processes={"main": {"exe": "/opt/app", "user": "root"}}))

    upgrade = host.spawn("dpkg", "--install", "/srv/app.deb")
    host.wait_for_flag("upgrade-reached")
    host.wait_for_event("dpkg", service="app", event="suppressed")
    host.wait_for_cycles("clock")
    assert re.search("dpkg.*until", objections(host, "app")["packages"])
    assert take_trail(host) == ["stop app"]

    host.set_flag("upgrade-released")
    host.finish(upgrade)
    wait_for_restart(host, "app")
    assert host.exists("/var/lib/dpkg/lock-frontend")
    assert host.events(action="external-stop") == []


def test_a_package_managers_lock_counts_only_while_it_is_held(host):
    add_units(host, **{tool: {} for tool in PACKAGE_LOCKS})
    supervise(host, **{tool: restarted_on(tool) for tool in PACKAGE_LOCKS})

    for tool, (path, take) in PACKAGE_LOCKS.items():
        script = f"""
import fcntl, os, signal
os.makedirs(os.path.dirname("{path}"), exist_ok=True)
fd = os.open("{path}", os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
{take}
open("{SCRATCH}/{tool}", "w").close()
signal.pause()
"""
        host.write(f"/opt/{tool}.py", script)
        host.add_unit(f"holder-{tool}", ExecStart=f"python3 /opt/{tool}.py")
        host.wait_for_event(f"package manager {tool}", service=tool, event="suppressed")
        assert tool in objections(host, tool)["packages"]
        assert take_trail(host) == []

        host.init.stop(f"holder-{tool}")
        wait_for_restart(host, tool)
        assert host.exists(path)
        assert take_trail(host) == [f"stop {tool}", f"start {tool}"]


def test_what_went_down_with_its_database_is_not_paused_and_waits_for_it(host):
    ties = {tie.lower(): tie for tie in host.init.ties}
    db = host.init.full_name("db")
    add_units(host, db={}, **{name: {tie: "db.service", "After": "db.service"} for name, tie in ties.items()})
    supervise(host, db=kept_up(), **{name: kept_up() for name in ties})

    host.init.stop("db")

    assert_left_stopped(host, "db")
    for name in ties:
        host.wait_for_event(db, service=name, event="alert")
        host.wait_for_state(name, "failed")
        assert re.search(f"{db}, until", objections(host, name)["dependency"])
    assert active_states(host, "db", *ties) == ["inactive"] * (1 + len(ties))

    host.init.start("db")
    for name in ties:
        wait_for_restart(host, name)
    assert len(host.events(action="external-stop")) == 1


def test_start_grace_holds_rules_back_until_it_ends_but_not_an_operator(host):
    add_units(host, patient={}, brief={})
    supervise(
        host, patient=restarted_on("sick", start_grace="1h"), brief=restarted_on("ill", start_grace="4s")
    )
    began = datetime.now(UTC)
    host.init.restart("patient", "brief")
    host.set_flag("sick")
    host.set_flag("ill")
    started = datetime.now(UTC)

    host.wait_for_event("start_grace", service="patient", event="suppressed")
    until = end_of(objections(host, "patient")["start_grace"]) - timedelta(hours=1)
    assert began - timedelta(seconds=1) <= until <= started + timedelta(seconds=1)
    assert seconds(wait_for_restart(host, "brief")) >= began.timestamp() + 4
    assert host.events(service="patient", event="action") == []
    host.sermoctl("restart", "patient")


def test_a_maintenance_window_is_read_in_its_own_time_zone(host):
    now = datetime.now(ZoneInfo("Asia/Kolkata")).replace(second=0, microsecond=0)
    opens, closes = now - timedelta(hours=1), now + timedelta(hours=1)
    hours = {"from": f"{opens:%H:%M}", "to": f"{closes:%H:%M}"}
    window = {**hours, "timezone": "Asia/Kolkata"}
    today, later = (f"{day:%a}".lower() for day in (opens, opens + timedelta(days=3)))
    services = {
        "inside": restarted_on("sick", maintenance=[{**window, "days": [today]}]),
        "otherday": restarted_on("sick", maintenance=[{**window, "days": [later]}]),
        "otherzone": restarted_on("sick", maintenance=[hours]),
    }
    add_units(host, **{name: {} for name in services})

    # A zone that the host does not have must not pass for UTC.
    host.run("mv", "/usr/share/zoneinfo", "/usr/share/hidden")
    configure_services(host, **services)
    assert "tzdata" in host.sermoctl("config", "validate", status=78).stderr
    host.run("mv", "/usr/share/hidden", "/usr/share/zoneinfo")
    host.start_sermod()
    host.set_flag("sick")

    wait_for_restart(host, "otherday")
    wait_for_restart(host, "otherzone")
    host.wait_for_event("maintenance", service="inside", event="suppressed")
    assert end_of(objections(host, "inside")["maintenance"]) == closes
    assert "stop inside" not in take_trail(host)
    host.sermoctl("restart", "inside")
