"""A unit that starts only once another service is healthy."""

import pytest

from fleet import add_units, configure_services, kept_up, objections, take_trail, wait_for_unit
from harness import SCRATCH, counting_check, flag_check, shell_check

pytestmark = pytest.mark.systemd_only

DATABASE = {"interval": "1h", "checks": {"probes": counting_check("db"), "ready": flag_check("recovering")}}


def test_a_start_waits_for_the_checks_and_not_merely_for_the_unit(host):
    add_units(host, start=False, db={}, app={})
    configure_services(host, db=DATABASE, app={"systemd": {"wait_for": ["db"]}})
    host.systemctl("daemon-reload")
    host.set_flag("recovering")

    start = host.spawn("systemctl", "start", "app")
    host.wait_for_cycles("db", 1)
    assert take_trail(host) == ["start db"]
    host.systemctl("restart", "sermod")
    host.wait_for_cycles("db", 1)
    assert take_trail(host) == []

    host.clear_flag("recovering")
    host.finish(start)
    assert take_trail(host) == ["start app"]

    # Nothing of Sermo's takes it down, and Sermo's own restart waits like any other start.
    host.systemctl("stop", "sermo*", status=None)
    assert take_trail(host) == []
    host.set_flag("recovering")
    restart = host.spawn("sermoctl", "restart", "app")
    wait_for_unit(host, "sermo-healthy@db", "activating")
    host.clear_flag("recovering")
    host.finish(restart)
    assert take_trail(host) == ["stop app", "start app"]


def test_a_database_that_never_gets_healthy_fails_the_start_and_the_journal_says_why(host):
    add_units(host, start=False, db={}, app={}, patient={})
    configure_services(
        host,
        db=DATABASE,
        app={"systemd": {"wait_for": ["db"], "wait_timeout": "2s"}},
        patient={"systemd": {"wait_for": ["db"]}},
    )
    host.set_flag("recovering")
    host.systemctl("start", "db")
    host.sermoctl("daemon", "reload")

    patient = host.spawn("systemctl", "start", "patient")
    assert "dependency job" in host.systemctl("start", "app", status=1).stderr
    host.run("journalctl", "--sync")
    story = host.run("journalctl", "--unit=app").stdout
    assert "db is not healthy after 2s (db.service is active; check " in story

    host.clear_flag("recovering")
    host.finish(patient)
    assert take_trail(host) == ["start db", "start patient"]


@pytest.mark.parametrize("bus", ["with the bus", "with a bus that starts last"])
def test_a_boot_waits_and_cannot_deadlock(host, bus):
    """The database is healthy at its fourth check, whoever asks."""
    runs = f"{SCRATCH}/db.runs"
    recovery = shell_check(f"echo >>{runs}; test $(wc -l <{runs}) -ge 4")
    add_units(host, start=False, db={}, app={"ExecStartPre": f"/bin/cp {runs} {SCRATCH}/seen.runs"})
    configure_services(
        host, db={"interval": "1h", "checks": {"up": recovery}}, app={"systemd": {"wait_for": ["db"]}}
    )
    host.systemctl("add-wants", "multi-user.target", "app")
    if bus != "with the bus":
        # Its socket listens, so whoever called through it would wait for the application.
        host.write("/etc/systemd/system/dbus.service.d/late.conf", "[Unit]\nAfter=app.service\n")
    host.reboot()

    assert take_trail(host) == ["start db", "start app"]
    assert host.runs("seen") >= 4
    assert host.systemctl("is-system-running").stdout == "running\n"


@pytest.mark.one_build
def test_cycles_and_units_that_the_boot_needs_first_are_errors(host):
    configure_services(
        host,
        a={"service": "nginx", "systemd": {"wait_for": ["b"]}},
        b={"service": "redis-server", "systemd": {"wait_for": ["a"]}},
        bus={"service": "dbus", "systemd": {"wait_for": ["a"]}},
        early={"service": "systemd-tmpfiles-setup", "systemd": {"wait_for": ["a"]}},
    )
    errors = host.sermoctl("config", "validate", status=78).stderr
    assert "a -> b -> a" in errors
    assert "dbus.service cannot wait" in errors
    assert "systemd-tmpfiles-setup.service cannot wait" in errors

    host.systemctl("daemon-reload")
    assert "sermo-healthy" not in host.read("/run/systemd/generator/sermo.list")


def test_no_rule_starts_a_database_that_is_locked_or_was_stopped_by_way_of_its_application(host):
    add_units(host, db={}, app={})
    configure_services(host, db={}, app=kept_up(systemd={"wait_for": ["db"]}))
    host.sermoctl("daemon", "reload")
    host.sermoctl("stop", "db")
    host.systemctl("kill", "--signal=KILL", "app")
    host.wait_for_event("waits for db, which was stopped by hand", action="restart", result="blocked")

    host.sermoctl("lock", "acquire", "db", "--reason", "cold copy", "--ttl", "1h")
    host.sermoctl("monitor", "db")
    assert "down under a lock" in objections(host, "app")["dependency"]
    assert take_trail(host) == ["stop db", "stop app"]

    host.sermoctl("lock", "release", "db")
    host.wait_for_event(action="restart", result="ok")
    assert take_trail(host) == ["start db", "start app"]
