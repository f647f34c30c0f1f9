"""Operations on units as the init system really runs them."""

import itertools
import json

import pytest

from fleet import (
    active_states,
    add_units,
    kept_up,
    restarted_on,
    seconds,
    stall,
    supervise,
    take_trail,
    wait_for_unit,
)
from harness import SCRATCH, on_either_init, restart_rule, shell_check, wait_until

pytestmark = pytest.mark.idle_host

SERVER = {"main": {"exe": "/opt/server", "user": "root"}}


def tied(tie, unit):
    return {tie: f"{unit}.service", "After": f"{unit}.service"}


def add_bound_units(host, **db):
    """`outer` is bound to `db` through `inner`. `idle` is bound to it too, and stopped."""
    bound = tied("BindsTo", "db")
    add_units(host, db=db, inner=bound, outer=tied("BindsTo", "inner"), needy=tied("Requires", "db"))
    add_units(host, start=False, idle=bound)


def server_pid(host, unit):
    [pid] = wait_until(lambda: host.pids("--full", f"^/opt/server {unit}"), f"the server of {unit}")
    return pid


@pytest.mark.systemd_only
def test_a_unit_at_its_start_limit_gets_spaced_attempts_within_the_budget(host):
    def limited(flag):
        limit = {"StartLimitIntervalSec": "1h", "StartLimitBurst": 2}
        return {
            **limit,
            "Restart": "always",
            "RestartSec": "10ms",
            "ExecStartPre": f"test ! -e {SCRATCH}/{flag}",
        }

    add_units(host, app=limited("broken"), hopeless=limited("ruined"))
    host.sh(f"touch {SCRATCH}/broken {SCRATCH}/ruined; systemctl kill --signal=KILL app hopeless")
    wait_until(lambda: active_states(host, "app", "hopeless") == ["failed"] * 2, "the start limit")
    supervise(
        host,
        app=kept_up(policy={"cooldown": "3s"}),
        hopeless=kept_up(policy={"cooldown": "1s", "max_actions": 2, "max_actions_window": "1h"}),
    )

    host.wait_for_event(service="app", event="error", action="restart", count=2)
    wait_for_unit(host, "app", "failed")
    host.clear_flag("broken")
    host.wait_for_state("app", "monitored")
    attempts = [entry for entry in host.events(service="app") if entry["SERMO_EVENT"] in ("error", "action")]
    assert all(seconds(later) - seconds(earlier) > 1.5 for earlier, later in itertools.pairwise(attempts))

    host.wait_for_event("rate limit", service="hopeless", event="suppressed")
    host.wait_for_cycles("clock")
    assert len(host.events(service="hopeless", event="error")) == 2
    assert active_states(host, "hopeless") == ["failed"]


def test_a_stop_that_outlasts_the_deadline_alerts_once_keeps_the_lock_and_ends_in_a_start(host):
    add_units(host, app={"ExecStop": stall("stop"), "TimeoutStopSec": "1h"})
    host.configure({"engine": {"operation_timeout": "1s"}})
    waits = dict.fromkeys(("graceful_timeout", "term_timeout", "kill_timeout"), "100ms")
    policy = {**waits, "force_kill": "auto"}
    selector = {"main": {"exe": "/usr/bin/sleep", "user": "root", "cmd": "infinity"}}
    supervise(
        host, app=restarted_on("sick", stop_policy=policy, postflight_timeout="100ms", processes=selector)
    )
    pid = host.main_pid("app")

    host.set_flag("sick")
    host.wait_for_event(service="app", event="alert")
    host.wait_for_cycles("clock")
    assert "operation in progress" in host.sermoctl_json("start", "app", status=75)["message"]
    assert host.exists(f"/proc/{pid}")

    host.set_flag("stop-released")
    host.wait_for_event(service="app", event="action", action="restart", result="ok")
    assert take_trail(host) == ["stop app", "start app"]
    assert len(host.events(event="alert")) == 1
    assert host.events(event="error") == []


@pytest.mark.systemd_only
def test_an_umbrella_unit_is_refused_naming_its_instances(host):
    add_units(host, start=False, **{"db@": {"PartOf": "db.service"}})
    add_units(host, db={"Type": "oneshot", "RemainAfterExit": "yes", "ExecStart": "/bin/true"})
    host.init.start("db@one", "db@two")
    supervise(host, db={}, one={"service": "db@one"})
    take_trail(host)

    for action in ("start", "stop", "restart"):
        message = host.sermoctl_json(action, "db", status=2)["message"]
        assert "db@one.service" in message
        assert "db@two.service" in message
    host.sermoctl("restart", "one")

    assert take_trail(host) == ["stop db@one", "start db@one"]


@pytest.mark.systemd_only
def test_a_restart_brings_back_the_bound_units_that_it_took_down_and_no_others(host):
    add_bound_units(host)
    supervise(host, db={}, native={"service": "db", "restart_policy": {"mode": "native"}}, inner={}, outer={})
    needy = host.main_pid("needy")

    for service in ("db", "native"):
        host.sermoctl("restart", service)
        assert active_states(host, "db", "inner", "outer", "idle") == ["active"] * 3 + ["inactive"]
        host.wait_for_state("inner", "monitored")
        host.wait_for_state("outer", "monitored")

    assert host.main_pid("needy") == needy
    assert host.events(action="external-stop") == []


@pytest.mark.systemd_only
def test_bound_units_come_back_even_if_sermod_dies_during_the_stop(host):
    add_bound_units(host, ExecStop=stall("stop"))
    supervise(host, db={})
    host.spawn("sermoctl", "restart", "db")
    host.wait_for_flag("stop-reached")

    host.expected_daemon_failures = 1
    host.run("kill", "-KILL", host.main_pid("sermod"))
    host.set_flag("stop-released")

    host.wait_for_event("interrupted", service="db", event="error")
    host.wait_for_event(service="db", event="action", action="start", result="ok")
    assert active_states(host, "db", "inner", "outer", "idle") == ["active"] * 3 + ["inactive"]


def test_only_allow_dependencies_lets_a_stop_take_dependents_along(host):
    ties = {tie.lower(): tie for tie in host.init.ties if tie != "BindsTo"}
    dependents = sorted(f"db-{name}" for name in ties)
    for db in ("alone", "db"):
        add_units(host, **{db: {}}, **{f"{db}-{name}": tied(tie, db) for name, tie in ties.items()})
    add_units(host, start=False, idle=tied("Requires", "db"))
    supervise(host, alone={}, db={"allow_dependencies": True})

    host.sermoctl("restart", "alone")
    host.sermoctl("stop", "alone")
    assert take_trail(host) == ["stop alone", "start alone", "stop alone"]

    host.sermoctl("restart", "db")
    trail = take_trail(host)
    count = len(dependents)
    assert sorted(trail[:count]) == [f"stop {name}" for name in dependents]
    assert trail[count : count + 2] == ["stop db", "start db"]
    assert sorted(trail[count + 2 :]) == [f"start {name}" for name in dependents]

    host.sermoctl("stop", "db")
    assert active_states(host, "db", *dependents, "idle") == ["inactive"] * (count + 2)


@pytest.mark.systemd_only
def test_a_socket_may_start_the_unit_again_and_a_stop_names_it(host):
    sockets = {"busy": 7100, "quiet": 7101}
    for name, port in sockets.items():
        host.write(f"/etc/systemd/system/{name}.socket", f"[Socket]\nListenStream=127.0.0.1:{port}\n")
    add_units(host, start=False, busy={}, quiet={})
    host.sh("systemctl start busy.socket quiet.socket; systemctl start busy quiet")
    # Nobody accepts this connection, so systemd starts the unit whenever it finds it stopped.
    host.run("bash", "-c", f": </dev/tcp/127.0.0.1/{sockets['busy']}")
    selector = {"main": {"exe": "/usr/bin/sleep", "user": "root"}}
    supervise(host, busy={"processes": selector, "stop_policy": {"force_kill": "auto"}}, quiet={})
    take_trail(host)

    host.sermoctl("restart", "busy")
    assert take_trail(host) == ["stop busy", "start busy"]
    assert active_states(host, "busy") == ["active"]

    assert "quiet.socket" in host.sermoctl("stop", "quiet").stdout
    assert active_states(host, "quiet", "quiet.socket") == ["inactive", "active"]

    assert "busy.socket" in host.sermoctl_json("stop", "busy", status=None)["message"]
    host.wait_for_state("busy", "monitored")


@pytest.mark.systemd_only
def test_a_unit_with_a_pending_job_is_blocked_and_keeps_the_job(host):
    add_units(host, app={}, slow={**tied("Requires", "app"), "ExecStop": stall("stop")})
    supervise(host, app={}, native={"service": "app", "restart_policy": {"mode": "native"}})
    host.init.stop("app", wait=False)
    host.wait_for_flag("stop-reached")
    job = host.unit_property("app", "Job")
    assert job

    for action, service in (("stop", "app"), ("restart", "app"), ("restart", "native")):
        assert "job" in host.sermoctl_json(action, service, status=75)["message"]

    assert host.unit_property("app", "Job") == job
    assert take_trail(host) == []
    host.set_flag("stop-released")
    host.wait_for_event(service="app", action="external-stop")


@pytest.mark.systemd_only
def test_an_unmet_condition_fails_the_start_and_the_result_says_what_is_left_stopped(host):
    host.set_flag("allowed")
    condition = {"ConditionPathExists": f"{SCRATCH}/allowed"}
    add_units(host, staged=condition, native=condition)
    supervise(host, staged={}, native={"restart_policy": {"mode": "native"}})
    host.clear_flag("allowed")

    for name in ("staged", "native"):
        assert "left stopped" in host.sermoctl_json("restart", name, status=2)["message"]
        assert host.sermoctl_json("start", name, status=2)["status"] == "failed"
        host.wait_for_state(name, "failed")
    assert host.events(action="external-stop") == []


@pytest.mark.systemd_only
def test_a_restart_outlasts_a_reexec_of_systemd_and_sends_no_job_twice(host):
    add_units(host, app={"ExecStop": stall("stop")})
    supervise(host, app=kept_up())
    restart = host.spawn("sermoctl", "--json", "restart", "app")
    host.wait_for_flag("stop-reached")

    # Released together, so that the job may well end while nobody can be told.
    host.sh(f"systemctl daemon-reexec; touch {SCRATCH}/stop-released; systemctl daemon-reexec")

    assert json.loads(host.finish(restart).stdout)["status"] == "ok"
    host.wait_for_state("app", "monitored")
    assert take_trail(host) == ["stop app", "start app"]
    assert host.events(action="external-stop") == []

    host.init.stop("app")
    host.wait_for_event(service="app", action="external-stop")


@pytest.mark.systemd_only
def test_a_stop_by_hand_that_is_learnt_of_during_a_refused_restart_still_lasts(host):
    flag = f"{SCRATCH}/preflight"
    refuses = f"touch {flag}-reached; until test -e {flag}-released; do sleep 0.1; done; false"
    add_units(host, app={})
    supervise(host, app=kept_up(preflight={"slow": shell_check(refuses, timeout="2m")}))
    host.wait_for_state("app", "monitored")
    restart = host.spawn("sermoctl", "--json", "restart", "app")
    host.wait_for_flag("preflight-reached")

    # The re-execution ends sermod's connection, so no signal tells it of the stop.
    daemon = host.main_pid("sermod")
    host.sh(f"kill -STOP {daemon}; systemctl daemon-reexec; systemctl stop app; kill -CONT {daemon}")
    wait_until(lambda: host.service("app")["ActiveState"] == "inactive", "the stop to be found")
    host.set_flag("preflight-released")

    assert json.loads(host.finish(restart, status=None).stdout)["status"] == "preflight_failed"
    host.wait_for_event(service="app", action="external-stop")
    host.wait_for_state("app", "stopped")


@pytest.mark.systemd_only
def test_a_running_unit_is_read_anew_after_a_daemon_reload(host):
    def can_reload():
        return host.call_service("app", "Describe")[0]["can_reload"]

    add_units(host, app={})
    supervise(host, app=kept_up())
    host.wait_for_state("app", "monitored")
    pid = host.main_pid("app")
    assert not can_reload()

    # No signal tells of this property.
    host.write("/etc/systemd/system/app.service.d/reload.conf", "[Service]\nExecReload=/bin/true\n")
    host.systemctl("daemon-reload")

    wait_until(can_reload, "the unit to be read")
    service = host.service("app")
    assert (service["State"], service["MainPID"]) == ("monitored", pid)
    assert service["ControlGroup"] == host.unit_property("app", "ControlGroup")


def test_a_native_restart_has_no_stop_phase_and_no_fallback(host):
    leaves_child = {"KillMode": "process", "ExecStart": "/bin/sh -c 'sleep 9999 & exec sleep infinity'"}
    add_units(host, app={**leaves_child, "ExecStartPre": f"/bin/sh -c '! rm {SCRATCH}/broken'"}, helper={})
    supervise(host, app={"restart_policy": {"mode": "native"}, "also_service": on_either_init("helper")})
    pid = host.main_pid("app")

    host.sermoctl("restart", "app")
    assert host.main_pid("app") not in (0, pid)
    assert take_trail(host) == ["stop app", "start app"]

    host.set_flag("broken")
    assert "left stopped" in host.sermoctl_json("restart", "app", status=2)["message"]
    # OpenRC does not remember a start that failed.
    down = {"systemd": "failed", "openrc": "inactive"}[host.init.name]
    assert active_states(host, "app", "helper") == [down, "active"]


def test_also_service_units_start_first_and_stop_last(host):
    add_units(host, app={}, one={"ExecStartPre": f"test ! -e {SCRATCH}/broken"}, two={})
    supervise(host, app={"also_service": on_either_init("one", "two")})

    host.sermoctl("restart", "app")
    assert take_trail(host) == ["stop app", "stop two", "stop one", "start one", "start two", "start app"]

    add_units(host, start=False, two={"RefuseManualStop": "yes"})
    assert host.init.full_name("two") in host.sermoctl("stop", "app").stdout
    assert take_trail(host) == ["stop app", "stop one"]

    host.set_flag("broken")
    assert host.init.full_name("one") in host.sermoctl_json("start", "app", status=2)["message"]
    assert active_states(host, "app") == ["inactive"]


def test_a_launcher_is_followed_to_its_child_whose_death_is_noticed_at_once(host):
    # These count as active whatever becomes of the child, and the next regular cycle is an hour away.
    launcher = {"Type": "oneshot", "RemainAfterExit": "yes"}
    numbers = {"selected": 1001, "plain": 1002}
    host.run("cp", "/bin/sleep", "/opt/server")
    add_units(
        host,
        **{name: {**launcher, "ExecStart": f"/bin/sh -c '/opt/server {n} &'"} for name, n in numbers.items()},
    )
    service = {
        "interval": "1h",
        "checks": {"alive": {"type": "liveness", "verify": True}},
        "rules": {"revive": restart_rule("alive")},
    }
    supervise(host, selected={**service, "processes": {"main": {"exe": "/opt/server"}}}, plain=service)

    for name, number in numbers.items():
        first = server_pid(host, number)
        host.sermoctl("restart", name)
        second = server_pid(host, number)
        assert second != first
        assert [process["pid"] for process in host.sermoctl_json("processes", name)["processes"]] == [second]
        host.wait_for_state(name, "monitored")

        host.run("kill", "-KILL", second)
        host.wait_for_event(service=name, rule="revive", action="restart", result="ok")
        assert server_pid(host, number) != second


def test_a_server_under_a_shell_wrapper_is_supervised_itself(host):
    host.run("cp", "/bin/sleep", "/opt/server")
    add_units(host, app={"ExecStart": "/bin/sh -c '/opt/server 1001; exit'"})
    check = {"type": "process", "exe": "/opt/server", "user": "root", "verify": True}
    supervise(host, app=kept_up(processes=SERVER, checks={"up": check}))
    wrapper, server = host.main_pid("app"), server_pid(host, 1001)

    processes = host.sermoctl_json("processes", "app")["processes"]
    assert {process["pid"]: process.get("stray", False) for process in processes} == {
        wrapper: False,
        server: False,
    }

    host.sermoctl("restart", "app")
    assert not host.exists(f"/proc/{wrapper}")
    assert not host.exists(f"/proc/{server}")

    host.run("kill", "-KILL", server_pid(host, 1001))
    host.wait_for_event(rule="revive", action="restart", result="ok")
