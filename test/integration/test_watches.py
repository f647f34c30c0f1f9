"""Watches: their windows, hooks, actions and notifications, on the bus and in sermoctl."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from fleet import add_units, configure_services
from harness import MANAGER_PATH, SCRATCH, bus_label, flag_check, wait_until
from inboxes import gists, notices, open_inboxes, wait_for_notice

pytestmark = pytest.mark.idle_host

WATCH = "org.sermo.Manager1.Watch"
AT_ONCE = {"cycles": 1}
OVER_HALF = {"op": ">", "value": "50%"}


def watch_path(name):
    return f"{MANAGER_PATH}/watch/{bus_label(name)}"


def write_watches(host, **watches):
    for name, keys in watches.items():
        host.write(f"/etc/sermo/watches/{name}.yml", {"interval": "200ms", **keys})


def start_watching(host, services=None, **watches):
    configure_services(host, **services or {})
    write_watches(host, **watches)
    host.start_sermod()


def wait_for_watch(host, name, state):
    __tracebackhide__ = True
    wait_until(lambda: host.properties(watch_path(name), WATCH)["State"] == state, f"{name} to be {state}")


def recording_hook(name):
    """Each run appends its environment to a file as one line."""
    return shell_hook(f"jq -nc env >>{SCRATCH}/{name}.runs")


def shell_hook(script):
    return {"command": ["/bin/sh", "-c", script]}


def environments(host, name, count=1):
    wait_until(lambda: host.runs(name) >= count, f"run {count} of the hook {name}")
    return [json.loads(line) for line in host.flag(f"{name}.runs").read_text().split("\n")[:-1]]


def mount_small_disk(host):
    host.sh("mkdir /mnt/small; mount -t tmpfs -o size=1M tmpfs /mnt/small")
    return {"type": "storage", "path": "/mnt/small", "used_pct": OVER_HALF}


def fill_small_disk(host):
    host.sh("head -c 900K /dev/zero >/mnt/small/ballast")


def test_a_full_disk_fires_after_its_window_and_recovers(host):
    open_inboxes(host, "ops")
    then = {"hook": recording_hook("full"), "recover_hook": recording_hook("over")}
    check = {**mount_small_disk(host), "sla": True}
    start_watching(host, disk={"check": check, "for": {"cycles": 3}, "clear": AT_ONCE, "then": then})
    assert host.call_manager("ListWatches", user="nobody") == [
        [["disk", "ok", "storage", watch_path("disk")]]
    ]

    fill_small_disk(host)
    environment = environments(host, "full", 2)[0]
    assert environment["SERMO_WATCH"] == "disk"
    assert (environment["SERMO_CHECK_TYPE"], environment["SERMO_SEVERITY"]) == ("storage", "error")
    assert environment["SERMO_PATH"] == "/mnt/small"
    assert float(environment["SERMO_VALUE"]) == pytest.approx(87.9, abs=0.1)
    assert "SERMO_SERVICE" not in environment
    notice = wait_for_notice(host, "ops", "above 50%")
    assert notice["watch"] == "disk"
    assert "Next: sermoctl watch status disk" in notice["body"]

    status = host.sermoctl_json("watch", "status", "disk", user="nobody")
    assert status["state"] == "failed"
    assert {"field": "used_pct", "label": "used pct", "value": "87.89%"} in status["readings"]
    assert [watch["watch"] for watch in host.sermoctl_json("status")["watches"]] == ["disk"]
    assert "above 50%" in host.sermoctl("watch", "probe", "disk", status=1).stdout

    # The episode is stored: the next daemon neither begins it anew nor forgets to end it.
    host.start_sermod()
    host.run("rm", "/mnt/small/ballast")
    assert environments(host, "over")[0]["SERMO_EVENT"] == "recovered"
    wait_for_notice(host, "ops", "recovered")
    host.wait_for_cycles("clock")
    assert host.runs("over") == 1
    assert [notice["kind"] for notice in notices(host, "ops")] == ["firing", "recovered"]
    assert len(host.events(event="firing", watch="disk")) == 1
    assert {event["kind"] for event in host.sermoctl_json("events", "disk", "--limit", "1000")} == {
        "firing",
        "hook",
        "recovered",
    }

    hour = host.sermoctl_json("sla", "disk")["sla"][0]["windows"]["hour"]
    assert 0 < hour["up"] < hour["total"]
    options = ("a{sv}", "1", "metric", "s", "used_pct")
    series = host.call(watch_path("disk"), WATCH, "GetMetricSeries", *options)[0]
    assert (series["unit"], round(series["summary"]["max"])) == ("%", 88)


@pytest.mark.systemd_only
def test_nothing_runs_while_blind_paused_in_panic_or_in_a_dry_run(host):
    open_inboxes(host, "ops")
    sick = {"check": flag_check("sick"), "clear": AT_ONCE}
    host.set_flag("sick")
    start_watching(
        host,
        blind={
            "check": {"type": "command", "command": [f"{SCRATCH}/probe"]},
            "then": {"hook": recording_hook("ran")},
        },
        dry={
            **sick,
            "dry_run": True,
            "severity": "warning",
            "then": {"hook": recording_hook("ran"), "notify": "none"},
        },
        paused={**sick, "monitor": "disabled", "then": {"hook": recording_hook("ran"), "notify": "none"}},
    )
    wait_for_notice(host, "ops", "cannot probe")
    host.wait_for_event("would run the hook", event="dry-run", watch="dry")
    host.wait_for_cycles("clock")
    states = {watch["watch"]: watch["state"] for watch in host.sermoctl_json("watch", "status")["watches"]}
    assert states == {"blind": "warning", "dry": "warning", "paused": "disabled"}
    assert [len(host.events(event=kind)) for kind in ("error", "dry-run", "warning", "firing")] == [
        1,
        1,
        1,
        0,
    ]

    host.write(f"{SCRATCH}/probe", "#!/bin/sh\n", mode=0o755)
    wait_for_notice(host, "ops", "can probe again")
    assert gists(host, "ops") == ["cannot probe", "it can probe again"]

    host.sermoctl("panic", "on")
    host.sermoctl("watch", "monitor", "paused", user="nobody", status=77)
    host.grant("org.sermo.manage-services", watch="paused", verb="monitor")
    wait_until(lambda: host.succeeds("sermoctl", "watch", "monitor", "paused", user="nobody"), "polkit")
    host.wait_for_event(event="panic-suppressed", watch="paused")
    assert host.runs("ran") == 0
    host.sermoctl("panic", "off")
    assert environments(host, "ran")[0]["SERMO_WATCH"] == "paused"


@pytest.mark.systemd_only
def test_a_services_hook_waits_for_its_lock_and_a_hung_hook_for_nobody_else(host):
    add_units(host, db={})
    entry = {"check": flag_check("sick"), "then": {"hook": recording_hook("db")}}
    hung = {"check": flag_check("sick"), "then": {"hook": {**shell_hook("exec sleep 600"), "timeout": "10m"}}}
    room = {"check": mount_small_disk(host), "then": {"expand": {"by": "1G"}}}
    start_watching(host, {"db": {"watches": {"well": entry, "room": room}}}, hung=hung)
    host.sermoctl("lock", "acquire", "db", "--reason", "dump", "--ttl", "1h")
    host.set_flag("sick")

    held = host.wait_for_event("its service is locked", event="suppressed", watch="db:well")
    assert held["OBJECT_SYSTEMD_UNIT"] == "db.service"
    assert host.runs("db") == 0
    assert host.service("db")["Healthy"]
    assert "its service is locked" in host.sermoctl("watch", "expand", "db:room", status=2).stderr

    host.sermoctl("lock", "release", "db")
    assert environments(host, "db", 3)[0]["SERMO_SERVICE"] == "db"
    assert len(host.pids("-xf", "sleep 600")) == 1


@pytest.mark.systemd_only
def test_each_metric_and_each_path_fires_by_itself(host):
    host.sh("ip link add v0 type veth peer name v1; ip link set v0 up; ip link set v1 up")
    host.sh("mkdir /srv/in; touch -d '2 days ago' /srv/in/old1 /srv/in/old2; touch /srv/in/new")
    link = {
        "state": {"expect": "down", "then": {"hook": recording_hook("link")}},
        "address": {"on": "change"},
    }
    files = {
        "type": "file",
        "path": "/srv/in",
        "recursive": True,
        "older_than": "1d",
        "existence": {"on": "delete"},
    }
    start_watching(
        host,
        link={"check": {"type": "net", "interface": "v0"}, "metrics": link},
        files={"check": files, "then": {"hook": recording_hook("files")}},
        absent={"check": {**files, "path": "/srv/nothing"}},
    )

    assert {run["SERMO_PATH"] for run in environments(host, "files", 2)} == {"/srv/in/old1", "/srv/in/old2"}
    host.sh("rm /srv/in/new; ip link set v0 down")
    assert environments(host, "files", 3)[2]["SERMO_CHANGE"] == "deleted"
    assert environments(host, "link")[0]["SERMO_WATCH"] == "link"
    host.sermoctl("daemon", "reload")
    host.wait_for_cycles("clock")
    assert host.runs("files") == 3
    assert len(host.events(event="firing", watch="files")) == 2
    assert len(host.events(event="firing", watch="absent")) == 1

    group = host.sermoctl_json("watch", "status", "link")
    assert [group["state"]] + [metric["state"] for metric in group["metrics"]] == ["failed", "ok", "failed"]
    host.sermoctl("watch", "unmonitor", "link")
    assert host.sermoctl_json("watch", "status", "link")["state"] == "disabled"
    assert "did you mean 'files'" in host.sermoctl("watch", "status", "fils", status=2).stderr


def test_a_kill_reaches_only_the_exact_program_of_the_exact_user(host):
    host.sh("mkdir /opt/a /opt/b; cp /bin/sleep /opt/a/hog; cp /bin/sleep /opt/b/hog")
    as_nobody = "/usr/bin/setpriv --reuid=nobody --regid=nogroup --clear-groups"
    deaf = "/usr/bin/env --ignore-signal=TERM"
    add_units(
        host,
        gentle={"ExecStart": f"{as_nobody} /opt/a/hog 601"},
        stubborn={"ExecStart": f"{as_nobody} {deaf} /opt/a/hog 602"},
        roots={"ExecStart": "/opt/a/hog 603"},
        namesake={"ExecStart": f"{as_nobody} /opt/b/hog 604"},
        locked={"ExecStart": f"{as_nobody} /opt/a/hog 605"},
    )
    wait_until(lambda: len(host.pids("-f", "^/opt/./hog")) == 5, "all to have become the program")
    check = {"type": "process", "name": "/opt/a/hog", "user": "nobody", "for": "1ms"}
    kill = {"escalate": True, "term_timeout": "2s"}
    start_watching(host, {"locked": {}}, hogs={"check": check, "monitor": "disabled", "then": {"kill": kill}})
    pids = {unit: host.main_pid(unit) for unit in ("gentle", "stubborn", "roots", "namesake", "locked")}
    host.sermoctl("lock", "acquire", "locked", "--reason", "dump", "--ttl", "1h")
    host.sermoctl("watch", "monitor", "hogs")

    host.wait_for_event(f"pid {pids['gentle']} (/opt/a/hog) ended after SIGTERM", event="kill")
    host.wait_for_event(f"pid {pids['stubborn']} (/opt/a/hog) ended after SIGKILL", event="kill")
    host.wait_for_event(f"pid {pids['locked']}: it belongs to locked, which is locked", event="kill-failed")
    assert set(host.pids("-f", "^/opt/./hog")) >= {pids["roots"], pids["namesake"], pids["locked"]}


@pytest.mark.systemd_only
def test_a_kill_spares_a_service_in_its_maintenance_window(host):
    def window_in(hours):
        opens = datetime.now(UTC) + timedelta(hours=hours)
        closes = opens + timedelta(hours=2)
        return {"maintenance": [{"from": f"{opens:%H:%M}", "to": f"{closes:%H:%M}", "timezone": "UTC"}]}

    host.run("cp", "/bin/sleep", "/opt/hog")
    hog = {"ExecStart": "/usr/bin/env --ignore-signal=TERM /opt/hog 600"}
    add_units(host, inside=hog, outside=hog)
    check = {"type": "process", "name": "/opt/hog", "user": "root", "for": "1ms"}
    kill = {"escalate": True, "term_timeout": "100ms"}
    start_watching(
        host,
        {"inside": window_in(-1), "outside": window_in(6)},
        hogs={"check": check, "monitor": "disabled", "then": {"kill": kill}},
    )
    inside, outside = host.main_pid("inside"), host.main_pid("outside")
    wait_until(lambda: host.service("inside")["MainPID"] == inside, "sermod to know the unit")
    host.sermoctl("watch", "monitor", "hogs")

    host.wait_for_event(f"pid {outside} (/opt/hog) ended after SIGKILL", event="kill")
    host.wait_for_event(f"pid {inside}: its service is in a maintenance window", event="kill-failed")
    assert host.main_pid("inside") == inside


@pytest.mark.systemd_only
def test_a_kill_skips_a_process_that_became_another_program_meanwhile(host):
    host.sh("cp /bin/dash /opt/hog; mkfifo -m 666 /run/go")
    add_units(
        host, hog={"ExecStart": "/opt/hog -c 'read line </run/go; exec /bin/sleep 600'", "User": "nobody"}
    )
    pid = host.main_pid("hog")
    hook = shell_hook(
        "echo >/run/go; until test $(readlink /proc/$SERMO_PID/exe) != /opt/hog; do sleep 0.05; done"
    )
    check = {"type": "process", "name": "/opt/hog", "user": "nobody", "for": "1ms"}
    start_watching(host, hogs={"check": check, "then": {"hook": hook, "kill": {"signal": "KILL"}}})

    host.wait_for_event(f"skipped signal to pid {pid}: identity unproven", event="kill-failed")
    assert host.main_pid("hog") == pid


@pytest.mark.systemd_only
def test_a_kill_tells_a_sandbox_from_a_container_that_shares_the_pids(host):
    host.sh("mkdir -p /srv/image/opt; cp /bin/sleep /opt/hog; cp /bin/sleep /srv/image/opt/hog")
    hog = {"ExecStart": "/opt/hog 600", "ExecStartPost": "", "ExecStopPost": "", "User": "nobody"}
    image = {"RootDirectory": "/srv/image", "BindReadOnlyPaths": "/usr /lib -/lib64"}
    add_units(host, sandboxed={**hog, "ProtectSystem": "strict"}, contained={**hog, **image})
    sandboxed, contained = host.main_pid("sandboxed"), host.main_pid("contained")
    check = {"type": "process", "name": "/opt/hog", "user": "nobody", "for": "1ms"}
    start_watching(host, hogs={"check": check, "then": {"kill": {"signal": "KILL"}}})

    host.wait_for_event(f"pid {sandboxed} (/opt/hog) ended", event="kill")
    host.wait_for_event(f"pid {contained}: it runs in a container", event="kill-failed")
    assert host.main_pid("contained") == contained


def held_hook():
    """It lasts until the flag `go` is set."""
    wait = f"touch {SCRATCH}/held; until test -e {SCRATCH}/go; do sleep 0.05; done"
    return {**shell_hook(wait), "timeout": "10m"}


@pytest.mark.systemd_only
def test_a_reload_calls_off_the_kills_that_wait_their_turn(host):
    host.sh("cp /bin/sleep /opt/hog")
    add_units(host, hog={"ExecStart": "/opt/hog 600", "User": "nobody"})
    pid = host.main_pid("hog")
    check = {"type": "process", "name": "/opt/hog", "user": "nobody", "for": "1ms"}
    then = {"hook": held_hook(), "kill": {"signal": "KILL"}}
    start_watching(host, hogs={"check": check, "then": then})
    host.wait_for_flag("held")

    write_watches(host, hogs={"check": {**check, "for": "1d"}, "then": then})
    host.sermoctl("daemon", "reload")
    host.set_flag("go")
    host.wait_for_event(f"does not signal pid {pid}: the watch was changed", event="suppressed")
    assert host.main_pid("hog") == pid


@pytest.mark.systemd_only
def test_a_change_is_told_though_sermod_stops_during_its_hook(host):
    open_inboxes(host, "ops")
    host.run("touch", "/srv/precious")
    check = {"type": "file", "path": "/srv/precious", "existence": {"on": "delete"}}
    start_watching(host, file={"check": check, "then": {"hook": held_hook()}})
    host.run("rm", "/srv/precious")
    host.wait_for_flag("held")

    host.start_sermod()
    wait_for_notice(host, "ops", "was deleted")


@pytest.mark.systemd_only
def test_a_hook_never_gets_another_path_than_the_one_that_fired(host):
    host.sh("mkdir /srv/in")
    host.run("touch", "-d", "2 days ago", "/srv/in/a\rb", "/srv/in/z")
    check = {"type": "file", "path": "/srv/in", "recursive": True, "older_than": "1d"}
    start_watching(host, files={"check": check, "then": {"hook": recording_hook("files")}})

    host.wait_for_event("is not printable text", event="suppressed")
    assert [run["SERMO_PATH"] for run in environments(host, "files")] == ["/srv/in/z"]


@pytest.mark.systemd_only
def test_an_action_is_charged_to_the_policy_even_across_a_restart(host):
    open_inboxes(host, "ops")
    disk = {"check": mount_small_disk(host), "policy": {"cooldown": "1h"}, "then": {"expand": {"by": "1G"}}}
    fill_small_disk(host)
    start_watching(host, disk=disk)

    assert wait_for_notice(host, "ops", "tmpfs")["kind"] == "expand-failed"
    host.wait_for_event("cooldown until", event="expand-skipped")
    host.start_sermod()
    host.wait_for_event("cooldown until", count=2, event="expand-skipped")
    assert len(host.events(event="expand-failed")) == 1

    # A person is not bound by it.
    assert "tmpfs" in host.sermoctl("watch", "expand", "disk", status=2).stdout
    assert "raid_control" in host.sermoctl("watch", "resume", "disk", status=2).stderr


@pytest.mark.systemd_only
def test_a_heartbeat_is_awaited_from_those_who_may_and_outlasts_a_restart(host):
    beat = {"type": "heartbeat", "max_age": "1h", "users": ["nobody"]}
    late = {"type": "heartbeat", "max_age": "100ms"}
    start_watching(host, backup={"check": beat}, late={"check": late})
    wait_for_watch(host, "late", "failed")
    assert "no beat yet" in host.sermoctl("watch", "probe", "backup").stdout

    host.sermoctl("heartbeat", "backup", user="daemon", status=77)
    host.sermoctl("heartbeat", "late", user="nobody", status=77)
    assert "No heartbeat check" in host.sermoctl("heartbeat", "other", status=2).stderr
    assert host.sermoctl("heartbeat", "backup", user="nobody").stdout == ""
    host.start_sermod()
    assert "the last beat was" in host.sermoctl("watch", "probe", "backup").stdout


@pytest.mark.systemd_only
def test_the_clock_is_stepped_once_and_only_for_an_offset(host):
    """A stand-in, because a test host shares this machine's clock."""
    host.write(f"{SCRATCH}/chronyd.py", (Path(__file__).parent / "fixtures/chronyd.py").read_text())
    host.set_flag("unsynchronized")
    host.spawn("python3", f"{SCRATCH}/chronyd.py", "/run/stand-in.sock", SCRATCH)
    host.wait_for_flag("chronyd-listens")
    check = {"type": "clock", "source": "chrony", "socket": "/run/stand-in.sock", "max_offset": "1s"}
    then = {"makestep": {"socket": "/run/stand-in.sock"}}
    start_watching(host, time={"check": check, "policy": {"cooldown": "1h"}, "then": then})

    host.wait_for_event("not one of the offset", event="makestep-skipped")
    assert host.runs("step") == 0
    host.clear_flag("unsynchronized")
    host.wait_for_event("back by 2.5s", event="makestep")
    host.wait_for_event("cooldown", event="makestep-skipped")
    assert host.runs("step") == 1


@pytest.mark.systemd_only
def test_a_stranger_and_an_end_are_told_once_and_a_large_tree_is_remembered(host):
    host.sh("cp /bin/sleep /opt/allowed; cp /bin/sleep /opt/stranger; mkdir /srv/tree")
    host.sh("cd /srv/tree; seq -f %g-report.csv 4000 | xargs touch")
    checks = {
        "policy": {"type": "process_policy", "user": "daemon", "allow": {"it": {"exe": "/opt/allowed"}}},
        "gone": {"type": "process", "name": "stranger", "gone": True},
        "tree": {"type": "file", "path": "/srv/tree", "recursive": True, "existence": {"on": "delete"}},
    }
    for program in ("allowed", "stranger"):
        host.run(
            "systemd-run",
            "--uid=daemon",
            "--service-type=exec",
            f"--unit={program}",
            f"/opt/{program}",
            "86399",
        )
    watches = {
        name: {"check": check, "then": {"hook": recording_hook(name)}} for name, check in checks.items()
    }
    del watches["policy"]["then"]
    start_watching(host, **watches)
    wait_for_watch(host, "gone", "ok")
    wait_for_watch(host, "tree", "ok")
    host.wait_for_event("(/opt/stranger) runs a program that is not allowed")

    host.systemctl("stop", "stranger")
    host.run("rm", "/srv/tree/999-report.csv")
    assert environments(host, "gone")[0]["SERMO_USER"] == "daemon"
    assert environments(host, "tree")[0]["SERMO_PATH"] == "/srv/tree/999-report.csv"
    wait_for_watch(host, "policy", "ok")
    events = json.dumps(host.events())
    assert events.count("that is not allowed") == 1
    assert "86399" not in events
    assert (host.runs("gone"), host.runs("tree")) == (1, 1)


@pytest.mark.systemd_only
def test_a_change_is_told_once_though_its_episode_begins_later(host):
    def set_volume(attributes):
        volume = {"vg_name": "vg", "lv_name": "root", "lv_attr": attributes}
        host.write(f"{SCRATCH}/report.new", json.dumps({"report": [{"lv": [volume]}]}))
        host.run("mv", f"{SCRATCH}/report.new", f"{SCRATCH}/report")

    open_inboxes(host, "ops")
    host.write("/usr/sbin/lvs", f"#!/bin/sh\nexec cat {SCRATCH}/report\n", mode=0o755)
    set_volume("-wi-ao----")
    then = {"notify_on": ["on_change"]}
    start_watching(host, volumes={"check": {"type": "lvm"}, "for": {"cycles": 3}, "then": then})
    wait_for_watch(host, "volumes", "ok")

    set_volume("-wi-ao--p-")
    wait_for_watch(host, "volumes", "failed")
    set_volume("-wi-ao----")
    wait_until(lambda: "recovered" in [notice["kind"] for notice in notices(host, "ops")], "the good news")
    assert [notice["kind"] for notice in notices(host, "ops")] == ["firing", "recovered"]


def test_a_watch_with_an_action_pauses_its_rule_and_is_listed_only_then(host):
    mend = {
        "check": flag_check("sick"),
        "then": {"action": "restart"},
        "monitor": "previous",
        "description": "Mends",
    }
    moan = {
        "check": flag_check("sick"),
        "then": {"action": "alert", "message": "ouch"},
        "monitor": "disabled",
    }
    host.add_app(watches={"mend": mend, "moan": moan})
    host.start_sermod()
    first = host.main_pid("app")

    def listed():
        return [watch["watch"] for watch in host.sermoctl_json("status")["watches"]]

    host.wait_for_cycles("app", 1)
    assert host.sermoctl_json("watch", "status", "app:mend")["state"] == "ok"
    assert "Mends" in host.sermoctl("watch", "status", "app:mend").stdout
    assert listed() == ["app:moan"]

    host.sermoctl("watch", "unmonitor", "app:mend")
    host.start_sermod()
    host.sermoctl("daemon", "reload")
    host.set_flag("sick")
    host.wait_for_cycles("app")
    assert listed() == ["app:mend", "app:moan"]
    assert "rule mend (restart) is paused" in host.sermoctl("explain", "app", status=None).stdout
    assert host.main_pid("app") == first
    assert not host.events("ouch")

    host.sermoctl("watch", "monitor", "app:moan")
    host.wait_for_event("ouch", event="alert")
    assert host.sermoctl_json("watch", "status", "app:moan")["state"] == "failed"
    host.sermoctl("watch", "monitor", "app:mend")
    wait_until(lambda: host.main_pid("app") not in (0, first), "the restart")
    assert listed() == []
