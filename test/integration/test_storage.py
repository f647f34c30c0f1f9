"""The state database after a crash, on a full or stalled disk, and when its file is not what it should be."""

import sqlite3
import time
from contextlib import closing

import pytest

from harness import flag_check, restart_rule
from waiting import PATIENCE, wait_until

pytestmark = [pytest.mark.systemd_only, pytest.mark.idle_host]

STATE = "/var/lib/sermo"
DATABASE = f"{STATE}/sermo.db"


def add_remediated_app(host):
    rules = {"heal": restart_rule("up")}
    host.add_app(checks={"up": flag_check("sick")}, rules=rules, policy={"cooldown": "1h"}, start_grace="0")


def complaints(host):
    return [entry["MESSAGE"] for entry in host.events("state database", event="error")]


def stored(host, *arguments):
    return [event.get("action", event["kind"]) for event in host.sermoctl_json("events", *arguments)]


def wait_for_recovery(host, count):
    host.wait_for_event("state database can be written again", count, event="recovered")


def ask_database(host, sql):
    with closing(sqlite3.connect(host.file(DATABASE), isolation_level=None)) as database:
        return database.execute(sql).fetchall()


def cycles_counted(host):
    return host.call_service("app", "GetSla", "a{sv}", "0")[0]["windows"]["hour"]["total"]


def cycles_of_the_ending_minute(host):
    """Waits for the minute to end, and returns how many cycles had been counted by then, at least."""
    counted = wait_until(lambda: cycles_counted(host), "a first cycle")
    minute = time.time() // 60

    def has_ended():
        nonlocal counted
        latest = cycles_counted(host)
        if time.time() // 60 > minute:
            return True
        counted = latest
        return False

    wait_until(has_ended, "the next minute", timeout=60 + PATIENCE)
    return counted


@pytest.mark.slow
@pytest.mark.one_build
def test_what_was_acknowledged_and_all_but_a_minute_of_samples_outlast_a_kill_and_a_reboot(host):
    host.add_app()
    host.start_sermod()
    counted = cycles_of_the_ending_minute(host)
    host.wait_for_cycles("app")

    for command in ["restart", "unmonitor"]:
        host.sh(f"sermoctl {command} app; kill -KILL {host.main_pid('sermod')}")
        host.start_sermod()
        assert stored(host, "app")[0] == command
        assert cycles_counted(host) >= counted

    host.sermoctl("panic", "on")
    host.reboot()
    host.expected_daemon_failures = len(host.init.daemon_failures())
    host.start_sermod()
    assert stored(host, "--kind", "action") == ["panic-on", "unmonitor", "restart"]
    assert stored(host, "--kind", "error") == []
    assert host.manager()["Panic"]
    assert cycles_counted(host) >= counted


def test_a_full_disk_is_told_once_holds_rules_back_and_is_got_over(host):
    host.sh(f"mkdir -p {STATE}; mount -t tmpfs -o size=8m tmpfs {STATE}")
    fill = f"cat /dev/zero >{STATE}/filler || true"
    add_remediated_app(host)
    host.add_app("other", monitor="previous")
    host.add_app("stopped")
    host.start_sermod()

    host.sh(fill)
    host.sermoctl("restart", "app")
    host.sermoctl("unmonitor", "other")
    assert "is in force" in host.sermoctl("panic", "off", status=2).stderr
    assert stored(host, "app") == ["restart"]
    pid = host.main_pid("app")
    host.set_flag("sick")
    host.wait_for_event("the disk is full", event="suppressed", service="app")
    host.wait_for_cycles("app")
    assert host.main_pid("app") == pid
    assert len(complaints(host)) == 1
    assert "the disk is full" in complaints(host)[0]

    host.run("rm", f"{STATE}/filler")
    wait_for_recovery(host, 1)
    host.wait_for_event(event="action", rule="heal")
    host.sermoctl("stop", "stopped")
    host.sermoctl("panic", "on")

    # Full from the start, so that what the file holds is learnt late.
    host.systemctl("stop", "sermod")
    host.sh(fill)
    host.start_sermod()
    host.wait_for_cycles("other")
    assert not host.manager()["Panic"]
    host.run("rm", f"{STATE}/filler")
    wait_for_recovery(host, 2)
    assert len(complaints(host)) == 2
    assert host.manager()["Panic"]
    assert not host.service("other")["Monitored"]
    assert "stopped by hand" in host.sermoctl("explain", "stopped").stdout
    assert "cooldown of 1h" in host.sermoctl("explain", "app").stdout
    assert stored(host, "app", "--kind", "action") == ["restart", "restart"]
    assert stored(host, "--kind", "error") == ["error", "error"]


@pytest.mark.host_packages("bindfs")
def test_a_stalled_disk_is_told_once_and_holds_nobody_up(host):
    host.sh(f"mkdir -p {STATE} /srv/disk; bindfs /srv/disk {STATE}")
    (file_system,) = host.pids("bindfs")
    host.add_app()

    host.run("kill", "-STOP", file_system)
    host.start_sermod()
    host.wait_for_cycles("app")
    assert "the disk does not answer" in complaints(host)[0]
    host.run("kill", "-CONT", file_system)
    wait_for_recovery(host, 1)
    host.sermoctl("lock", "acquire", "app", "--reason", "backup", "--ttl", "1h")
    host.sermoctl("panic", "on")

    host.run("kill", "-STOP", file_system)
    # The reply waits for its event to be stored, so by the time that it comes the stall is known.
    host.sermoctl("restart", "app", "--timeout", "20s", status=75)
    assert "the disk does not answer" in host.sermoctl("events", status=2).stderr
    host.sermoctl("lock", "release", "app")
    host.sermoctl("stop", "app", "--timeout", "4500ms")
    host.sermoctl("status", "app")
    host.run("kill", "-CONT", file_system)
    wait_for_recovery(host, 2)

    host.start_sermod()
    assert len(complaints(host)) == 2
    assert stored(host, "app") == ["stop", "unlock", "restart", "lock"]
    assert host.service("app")["MonitorSource"] == "cli-manual-stop"


def test_a_corrupt_file_is_set_aside_and_a_newer_one_left_alone(host):
    add_remediated_app(host)
    host.start_sermod()
    host.sermoctl("unmonitor", "app")
    host.systemctl("stop", "sermod")

    # Only a later read or write of the events comes upon this, and by then the state is in memory.
    ((page,),) = ask_database(host, "SELECT rootpage FROM sqlite_master WHERE name = 'events_by_service'")
    ((page_size,),) = ask_database(host, "PRAGMA page_size")
    with host.file(DATABASE).open("r+b") as file:
        file.seek((page - 1) * page_size)
        file.write(b"?" * page_size)
    host.start_sermod()
    host.sermoctl("stop", "app")
    wait_until(lambda: complaints(host), "the damage to be found")
    assert "carried over from memory" in complaints(host)[0]
    host.start_sermod()
    assert not host.manager()["Panic"]
    assert not host.service("app")["Monitored"]
    assert stored(host, "app") == ["stop"]
    host.sermoctl("start", "app")

    host.systemctl("stop", "sermod")
    host.file(DATABASE).write_text("garbage " * 1000)
    host.set_flag("sick")
    host.start_sermod()
    host.wait_for_event("panic mode is on", event="suppressed", service="app")
    kept = sorted(host.file(STATE).glob("sermo.db.corrupt-*[0-9Z]"))
    assert len(kept) == 2
    assert kept[1].read_text() == "garbage " * 1000
    assert kept[1].name in complaints(host)[1]
    assert "sermoctl panic off" in complaints(host)[1]

    host.systemctl("stop", "sermod")
    ask_database(host, "PRAGMA user_version = 1000")
    newer = host.file(DATABASE).read_bytes()
    host.start_sermod()
    host.wait_for_event("database is out of use", event="suppressed", service="app")
    host.sermoctl("restart", "app")
    host.systemctl("stop", "sermod")
    assert len(complaints(host)) == 3
    assert "from a newer Sermo" in complaints(host)[2]
    assert host.file(DATABASE).read_bytes() == newer
