"""`gate`: under a lock nobody can start the unit, and what that leaves down is started afterwards."""

import pytest

from fleet import EAGER, active_states, add_units, configure_services, stall, take_trail, wait_for_unit

pytestmark = [pytest.mark.systemd_only, pytest.mark.idle_host]


def add_gated(host, unit=None, **keys):
    configure_services(host, db={"systemd": {"gate": True}, "policy": EAGER, **keys})
    add_units(host, db={"ExecStopPost": "/bin/true", **(unit or {})})
    host.start_sermod()


def lock(host):
    host.sermoctl("lock", "acquire", "db", "--reason", "nightly dump", "--ttl", "1h")


def release(host):
    host.sermoctl("lock", "release", "db")


def crash(host):
    host.systemctl("kill", "--signal=KILL", "db")


def restart(host):
    host.systemctl("restart", "db", status=1)


def stop_and_start(host):
    host.sh("systemctl stop db; ! systemctl start db")


def test_what_a_lock_leaves_down_is_started_when_it_ends(host):
    add_gated(
        host, unit={"User": "nobody", "ProtectSystem": "strict", "ExecStartPost": "/bin/true"}, interval="1h"
    )
    for count, mishap in enumerate([restart, crash, stop_and_start], start=1):
        lock(host)
        mishap(host)
        host.wait_for_cycles("clock")
        assert active_states(host, "db") == ["failed"], mishap.__name__
        assert host.service("db")["Monitored"], mishap.__name__

        release(host)
        host.wait_for_event(count=count, action="start", result="ok", rule="start-after-lock")
        assert active_states(host, "db") == ["active"]

    assert len(host.events(action="external-stop")) == 1
    assert "start refused: lock db is held" in host.run("journalctl", "--unit=db").stdout
    assert "nightly dump" in host.events(action="start", result="blocked")[0]["MESSAGE"]

    # With no lock, a crash is for the service's own rules, and it has none.
    crash(host)
    wait_for_unit(host, "db", "failed")
    host.wait_for_cycles("clock")
    assert active_states(host, "db") == ["failed"]


def test_the_units_own_restarts_are_refused_and_their_start_limit_is_no_obstacle(host):
    add_gated(host, unit={"Restart": "always", "StartLimitIntervalSec": "1h", "StartLimitBurst": 3})
    lock(host)
    crash(host)
    host.wait_for_event(action="start", result="blocked")
    wait_for_unit(host, "db", "failed")
    assert take_trail(host) == []

    release(host)
    wait_for_unit(host, "db", "active")


def test_a_stop_by_hand_outlasts_the_lock(host):
    add_gated(host)
    host.systemctl("stop", "db")
    host.wait_for_event(action="external-stop")
    lock(host)
    host.systemctl("start", "db", status=1)
    release(host)
    host.wait_for_cycles("clock")
    assert not host.service("db")["Monitored"]
    assert take_trail(host) == []

    host.systemctl("start", "db")
    lock(host)
    restart(host)
    host.systemctl("stop", "db")
    host.wait_for_event(count=2, action="external-stop")
    release(host)
    host.wait_for_cycles("clock")
    assert take_trail(host) == ["start db"]


def test_the_gate_needs_no_sermod_and_the_start_waits_out_panic(host):
    add_gated(host)
    host.sermoctl("panic", "on")
    lock(host)
    host.systemctl("stop", "sermod")
    restart(host)
    host.run("rm", "/run/sermo/locks/db.lock")

    host.start_sermod()
    host.wait_for_event("panic mode", action="start", result="blocked")
    assert take_trail(host) == []
    host.sermoctl("panic", "off")
    wait_for_unit(host, "db", "active")


def test_a_fence_closes_the_gate_but_not_to_a_start_that_the_backup_needs(host):
    configure_services(host, db={"systemd": {"gate": True, "fenced_by": ["backup"]}})
    backup = {"Type": "oneshot", "ExecStart": stall("backup"), "Wants": "db.service", "After": "db.service"}
    add_units(host, start=False, db={"After": "sermo-fence@backup.service"}, backup=backup)
    host.start_sermod()

    host.systemctl("start", "--no-block", "backup")
    host.wait_for_flag("backup-reached")
    assert active_states(host, "db") == ["active"]

    restart(host)
    host.set_flag("backup-released")
    host.wait_for_event(action="start", result="ok", rule="start-after-lock")


def test_a_cold_backup_gets_its_database_back_though_sermod_restarts_meanwhile(host):
    configure_services(host, db={"systemd": {"gate": True, "fenced_by": ["backup"]}})
    add_units(host, db={})
    host.write("/etc/systemd/system/backup.service.d/cold.conf", "[Unit]\nConflicts=db.service\n")
    add_units(host, start=False, backup={"Type": "oneshot", "ExecStart": stall("backup")})
    host.start_sermod()

    host.systemctl("start", "--no-block", "backup")
    host.wait_for_event(action="external-stop")
    host.wait_for_event(action="lock")
    host.wait_for_flag("backup-reached")
    host.start_sermod()
    # Any other start would end the backup, as the two conflict.
    host.systemctl("start", "--job-mode=ignore-dependencies", "db", status=1)
    host.set_flag("backup-released")
    host.wait_for_event(action="start", result="ok", rule="start-after-lock")
