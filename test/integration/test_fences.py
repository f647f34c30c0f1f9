"""`fenced_by`: a unit that knows nothing of Sermo holds a lock for as long as it runs."""

import pytest

from fleet import add_units, configure_services, objections, stall, take_trail, wait_for_unit
from harness import SCRATCH, stalling_check, wait_until

pytestmark = [pytest.mark.systemd_only, pytest.mark.idle_host]

LOCK_FILE = "/run/sermo/locks/db\\backup.service.lock"
# systemd takes a backslash in a command line for an escape.
IS_LOCKED = "/bin/sh -c 'ls /run/sermo/locks/db?backup.service.lock'"


def add_backup(host, db=None, **backup):
    configure_services(host, db={"systemd": {"fenced_by": ["backup.service"]}, **(db or {})})
    add_units(host, start=False, db={}, backup={"Type": "oneshot", "ExecStart": stall("backup"), **backup})
    host.systemctl("start", "db")
    take_trail(host)


def begin_backup(host, verb="start"):
    host.clear_flag("backup-reached")
    host.clear_flag("backup-released")
    host.systemctl(verb, "--no-block", "backup")
    host.wait_for_flag("backup-reached")


def wait_for_release(host):
    wait_until(lambda: not host.exists(LOCK_FILE), "the lock to go")


def test_the_lock_spans_the_whole_run_however_it_ends(host):
    ending = f"/bin/sh -c 'test ! -e {SCRATCH}/failing'"
    witness = f"/bin/sh -c 'ls /run/sermo/locks >{SCRATCH}/at-the-end'"
    add_backup(host, User="nobody", ExecStartPre=IS_LOCKED, ExecStartPost=ending, ExecStopPost=witness)
    host.start_sermod()

    for count, result in enumerate(["success", "exit-code", "signal"], start=1):
        begin_backup(host)
        assert "backup.service is running" in host.sermoctl("restart", "db", status=75).stdout
        host.wait_for_event("db.backup.service is held", count, action="lock")
        [lock] = host.service("db")["Locks"]
        assert (lock["name"], lock["unit"], lock["expires_boottime"]) == ("backup.service",) * 2 + (0,)

        if result == "exit-code":
            host.set_flag("failing")
        if result == "signal":
            host.systemctl("kill", "--signal=KILL", "backup")
        else:
            host.set_flag("backup-released")
        host.wait_for_event("was released", count, action="unlock")
        assert host.unit_property("backup", "Result") == result
        assert host.read(f"{SCRATCH}/at-the-end") == "db\\backup.service.lock\n"
        assert not host.exists(LOCK_FILE)

    assert take_trail(host) == []
    host.sermoctl("restart", "db")


def test_a_backup_needs_no_sermod_and_the_next_one_honours_its_lock(host):
    add_backup(host)
    host.sh("systemctl mask sermod; rm -r /run/sermo")
    begin_backup(host)
    host.systemctl("stop", "sermo*", status=None)
    host.systemctl("unmask", "sermod")
    host.sermoctl("stop", "db", status=75)

    host.systemctl("stop", "sermod")
    host.set_flag("backup-released")
    wait_for_release(host)
    assert take_trail(host) == ["start backup", "stop backup"]


def test_a_backup_waits_for_a_running_operation(host):
    add_backup(host, db={"preflight": {"slow": stalling_check("preflight")}})
    restart = host.spawn("sermoctl", "restart", "db")
    host.wait_for_flag("preflight-reached")

    host.set_flag("backup-released")
    backup = host.spawn("systemctl", "start", "backup")
    wait_until(lambda: "backup.service waits" in host.run("journalctl", "--unit=backup").stdout, "the wait")
    host.set_flag("preflight-released")
    host.finish(restart)
    host.finish(backup)
    assert take_trail(host) == ["stop db", "start db", "start backup", "stop backup"]


def test_a_lock_whose_unit_has_exited_or_ended_is_stale(host):
    add_backup(host, RemainAfterExit="yes")
    host.start_sermod()
    for count, verb in enumerate(["start", "restart"], start=1):
        begin_backup(host, verb)
        host.wait_for_event("is held", count, action="lock")
        left_behind = host.read(LOCK_FILE)
        host.set_flag("backup-released")
        host.wait_for_event("that unit has ended", count, action="unlock")
        assert host.unit_property("backup", "SubState") == "exited"

    host.systemctl("stop", "backup")
    wait_for_unit(host, "sermo-fence@backup", "inactive")
    host.write(f"{SCRATCH}/lock", left_behind)
    host.sh(f"cp {SCRATCH}/lock /run/sermo/draft; mv /run/sermo/draft '{LOCK_FILE}'")
    host.wait_for_event("that unit has ended", 3, action="unlock")
    host.sermoctl("restart", "db")


def test_the_lock_holds_while_the_backup_waits_for_another_unit_and_goes_if_it_never_starts(host):
    add_backup(host, Requires="snapshot.service", After="snapshot.service")
    add_units(host, start=False, snapshot={"Type": "oneshot", "ExecStart": stall("snapshot")})
    host.start_sermod()
    host.systemctl("start", "--no-block", "backup")
    host.wait_for_event("is held", action="lock")
    host.wait_for_cycles("clock")
    host.sermoctl("restart", "db", status=75)

    host.systemctl("cancel")
    wait_for_release(host)

    host.systemctl("start", "--no-block", "backup")
    host.wait_for_event("is held", 2, action="lock")
    host.systemctl("kill", "--signal=KILL", "snapshot")
    wait_for_release(host)
    assert take_trail(host) == ["stop snapshot"]


def test_a_restart_that_sermod_left_unfinished_is_finished_after_the_backup(host):
    add_backup(host)
    add_units(host, start=False, db={"ExecStop": stall("stop")})
    host.sermoctl("status")
    host.spawn("sermoctl", "restart", "db")
    host.wait_for_flag("stop-reached")
    host.systemctl("stop", "sermod")
    begin_backup(host)
    host.set_flag("stop-released")
    wait_for_unit(host, "db", "inactive")

    host.start_sermod()
    host.wait_for_cycles("clock")
    assert len(host.events("backup.service is running", action="start", result="blocked")) == 1
    assert take_trail(host) == ["stop db"]
    host.set_flag("backup-released")
    host.wait_for_event("this finishes the restart", action="start", result="ok")


def test_a_fence_that_a_mistake_has_removed_holds_automatic_actions_back(host):
    add_backup(host)
    host.start_sermod()
    assert objections(host, "db") == {}

    good = host.read("/etc/sermo/services/db.yml")
    host.add_service("db", good + "]")
    host.systemctl("daemon-reload")
    wait_until(lambda: objections(host, "db"), "the hold")
    assert "backup.service may be running without its lock" in objections(host, "db")["dependency"]
    assert "backup.service.d/50-sermo.conf is missing" in host.run("journalctl", "--unit=sermod").stdout

    host.add_service("db", good)
    host.sermoctl("daemon", "reload")
    assert objections(host, "db") == {}


def test_a_backup_that_runs_at_shutdown_is_fenced_too(host):
    add_backup(host, ExecStartPre=IS_LOCKED)
    host.write(
        "/etc/systemd/system/backup.service.d/late.conf",
        "[Unit]\nDefaultDependencies=no\nBefore=shutdown.target\n",
    )
    host.systemctl("add-wants", "shutdown.target", "backup")
    host.systemctl("start", "--no-block", "poweroff.target")
    host.wait_for_flag("backup-reached")
    host.reboot()
