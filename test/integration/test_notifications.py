"""Who is told what, and when. How a message reaches each kind of notifier is tested elsewhere."""

import pytest

from fleet import EAGER, add_units, alert_rule, configure_services, supervise
from harness import SCRATCH, flag_check, restart_rule, shell_check, wait_until
from inboxes import gists, messages, notices, open_inboxes, wait_for_notice

pytestmark = pytest.mark.systemd_only

SICK = {"checks": {"well": flag_check("sick")}}


def test_a_failure_says_what_where_since_when_why_nothing_is_done_and_what_to_run(host):
    open_inboxes(host, "ops")
    add_units(host, db={})
    script = f"test ! -e {SCRATCH}/sick || {{ echo no space left; exit 3; }}"
    cure = f"/bin/rm -f {SCRATCH}/sick"
    add_units(host, start=False, db={"ExecStartPre": cure})
    supervise(host, db={"checks": {"well": shell_check(script)}, "rules": {"heal": restart_rule("well")}})
    host.sermoctl("lock", "acquire", "db", "--reason", "nightly dump", "--ttl", "1h")
    host.set_flag("sick")

    failure = wait_for_notice(host, "ops", "failed")
    hostname = host.run("hostname").stdout.strip()
    assert failure["subject"].startswith(f"[sermo] {hostname} db: failed: check well: exit status 3")
    for part in ("Since: 20", "Held back: lock db is held", "nightly dump", "Next: sermoctl explain db"):
        assert part in failure["body"]
    assert failure["body"].endswith("no space left")

    host.sermoctl("lock", "release", "db")
    recovery = wait_for_notice(host, "ops", "recovered")
    assert "restart ok" in recovery["body"]
    assert "Lasted: " in recovery["body"]

    # What a person does is no news to anyone.
    host.sermoctl("restart", "db")
    host.wait_for_cycles("clock")
    told = [(notice["kind"], notice.get("status")) for notice in notices(host, "ops")]
    assert told == [("firing", None), ("action", "ok"), ("recovered", None)]


def test_the_outbox_and_the_episode_outlast_sermod_and_a_dead_sink_delays_no_other(host):
    open_inboxes(host, "ops", "refusing", "hanging")
    add_units(host, db={})
    supervise(host, db={**SICK, "notify": ["hanging", "refusing", "ops"]})
    for flag in ("refusing-refuses", "hanging-hangs", "sick"):
        host.set_flag(flag)
    down = wait_for_notice(host, "ops", "failed")
    host.wait_for_flag("hanging-reached")
    host.wait_for_event("refusing did not take", event="notify-failed")
    host.wait_for_event("to ops", event="notify")

    host.start_sermod()
    host.wait_for_cycles("clock")
    host.clear_flag("sick")
    up = wait_for_notice(host, "ops", "recovered")
    assert gists(host, "ops") == ["failed", "recovered"]

    host.clear_flag("refusing-refuses")
    wait_for_notice(host, "refusing", "recovered")
    late = [(notice["message"], notice["time"]) for notice in notices(host, "refusing")]
    assert late == [(down["message"], down["time"]), (up["message"], up["time"])]


def test_a_lasting_failure_is_escalated_and_repeated_and_all_hear_of_its_end(host):
    open_inboxes(host, "ops", "boss", "board")
    add_units(host, db={})
    steps = [{"after": "2s", "notify": "boss"}, {"after": "1h", "notify": "board"}]
    supervise(host, db={**SICK, "escalate": steps, "notify_interval": "3s"})
    host.set_flag("sick")
    wait_for_notice(host, "ops", "still, after")
    assert gists(host, "ops")[0] == "failed"
    wait_for_notice(host, "boss", "failed")

    host.sermoctl("unmonitor", "db")
    for name in ("ops", "boss"):
        wait_for_notice(host, name, "turned its monitoring off")
    assert messages(host, "board") == []


def test_fifty_failures_make_a_few_messages_that_name_them_all(host):
    open_inboxes(host, "ops", group_wait="2s")
    names = {f"app{number}" for number in range(50)}
    there = {"type": "file_exists", "path": f"{SCRATCH}/well"}
    host.set_flag("well")
    supervise(host, **{name: {"service": "nginx", "checks": {"there": there}} for name in names})

    for change, kind in ((host.clear_flag, "firing"), (host.set_flag, "recovered")):
        change("well")
        wait_until(
            lambda kind=kind: {n["service"] for n in notices(host, "ops") if n["kind"] == kind} == names,
            f"all to be {kind}",
        )
    assert len(notices(host, "ops")) == 100
    assert len(messages(host, "ops")) <= 10
    assert all(any(f"{name}:" in message["body"] for message in messages(host, "ops")) for name in names)


def test_an_alert_goes_to_its_own_notifiers_and_waits_out_panic_and_maintenance(host):
    open_inboxes(host, "ops", "dba")
    add_units(host, db={}, quiet={})
    lagging = {"file": {"path": f"{SCRATCH}/lagging"}}
    rules = {"lag": {**alert_rule(lagging, "the replica lags"), "notify": "dba"}}
    always = [{"from": "00:00", "to": "00:00"}]
    supervise(host, db={"rules": rules}, quiet={"rules": rules, "maintenance": always})

    host.sermoctl("panic", "on")
    host.set_flag("lagging")
    host.wait_for_event("in panic mode", event="notify-suppressed", service="db")
    assert messages(host, "dba") == []
    host.sermoctl("panic", "off")
    assert wait_for_notice(host, "dba", "the replica lags")["rule"] == "lag"

    host.clear_flag("lagging")
    wait_for_notice(host, "dba", "over: the replica lags")
    host.wait_for_cycles("clock")
    assert [notice["service"] for notice in notices(host, "dba")] == ["db", "db"]
    assert len(host.events(event="notify-suppressed")) == 2
    assert messages(host, "ops") == []


def test_each_automatic_action_is_told_but_a_spent_budget_and_a_failing_preflight_only_once(host):
    open_inboxes(host, "ops")
    add_units(host, db={}, broken={}, trial={})
    healing = {**SICK, "rules": {"heal": restart_rule("well")}}
    supervise(
        host,
        db={**healing, "policy": {**EAGER, "max_actions": 2, "max_actions_window": "1h"}},
        broken={**healing, "preflight": {"config": shell_check("echo line 3 is wrong; false")}},
        trial={**healing, "dry_run": True},
    )
    host.set_flag("sick")
    wait_for_notice(host, "ops", "max_actions of 2 in 1h is spent")
    host.wait_for_event(count=3, service="broken", result="preflight_failed")
    wait_for_notice(host, "ops", "would restart")
    host.start_sermod()
    host.wait_for_event(service="db", event="suppressed", count=2)
    host.wait_for_cycles("clock")

    def told(service):
        return [n.get("status") or n["kind"] for n in notices(host, "ops") if n["service"] == service]

    assert sorted(told("db")) == ["alert", "firing", "ok", "ok"]
    # Once by each sermod.
    assert told("broken").count("preflight_failed") <= 2
    assert "line 3 is wrong" in wait_for_notice(host, "ops", "preflight check config")["body"]
    assert "trial: [dry run] " in wait_for_notice(host, "ops", "would restart")["subject"]


def test_a_restart_by_someone_else_is_announced_and_one_by_sermo_is_not(host):
    notice = {"uptime_below": "1m", "notify": "ops", "message": "restarted behind our back"}
    notice["subject"] = (
        "${restart.service} ${restart.unit} ${restart.pid} ${restart.threshold} ${restart.process}"
    )
    open_inboxes(host, "ops", engine={"service_restart_notice": notice})
    add_units(host, db={})
    configure_services(host, db={"interval": "1h"})
    host.start_sermod()
    host.sermoctl("restart", "db")
    host.wait_for_cycles("clock")
    ours = host.main_pid("db")

    host.systemctl("restart", "db")
    wait_for_notice(host, "ops", f"restarted behind our back (pid {host.main_pid('db')}, was {ours})")
    pid = host.main_pid("db")
    assert notices(host, "ops")[0]["subject"].endswith(f": db db.service {pid} 1m sleep")
    assert len(notices(host, "ops")) == 1


def test_messages_go_out_while_the_database_is_full_and_are_stored_once_it_has_room(host):
    open_inboxes(host, "ops", "refusing")
    add_units(host, db={})
    host.run("mount", "-t", "tmpfs", "-o", "size=32M,mode=700", "tmpfs", "/var/lib/sermo")
    supervise(host, db={**SICK, "notify": ["ops", "refusing"]})
    host.sh("cat /dev/zero >/var/lib/sermo/ballast", status=1)
    host.set_flag("refusing-refuses")
    host.set_flag("sick")
    wait_for_notice(host, "ops", "failed")
    host.wait_for_event("cannot be written", event="error")

    host.run("rm", "/var/lib/sermo/ballast")
    host.wait_for_event("can be written again", event="recovered")
    host.start_sermod()
    host.clear_flag("refusing-refuses")
    wait_for_notice(host, "refusing", "failed")
    host.wait_for_cycles("clock")
    assert gists(host, "ops").count("failed") == 1
    wait_for_notice(host, "ops", "cannot be written")
    wait_for_notice(host, "ops", "can be written again")


def test_the_panic_mode_that_follows_a_lost_database_silences_nothing(host):
    open_inboxes(host, "ops")
    add_units(host, db={})
    host.write("/var/lib/sermo/sermo.db", "This is no database. " * 100)
    host.set_flag("sick")
    supervise(host, db=SICK)
    wait_for_notice(host, "ops", "panic mode is on")
    assert "Held back: panic mode is on" in wait_for_notice(host, "ops", "failed: check")["body"]


def begin_crash_loop(host, interval, lifetime, pause):
    open_inboxes(host, "ops")
    add_units(host, db={})
    supervise(host, db={"interval": interval, "checks": {"up": {"type": "service", "expect": "active"}}})
    looping = {"ExecStart": f"/bin/sh -c 'sleep {lifetime}; false'", "Restart": "always", "RestartSec": pause}
    add_units(host, start=False, db=looping)
    return host.systemctl("restart", "db", status=None)


def test_a_unit_that_crashes_in_a_loop_is_reported_though_each_start_looks_well(host):
    begin_crash_loop(host, interval="1s", lifetime="0.05s", pause="700ms")
    wait_for_notice(host, "ops", "failed")


def test_a_crash_loop_is_reported_though_the_unit_is_up_most_of_the_time(host):
    assert begin_crash_loop(host, interval="4s", lifetime="1.3s", pause="100ms").returncode == 0
    wait_for_notice(host, "ops", "failed")

    add_units(host, start=False, db={"Restart": "always"})
    host.systemctl("restart", "db")
    wait_for_notice(host, "ops", "recovered")
