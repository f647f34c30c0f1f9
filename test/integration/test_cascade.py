"""A start, stop or restart extends to the services under also_apply."""

import pytest

from fleet import active_states, add_units, restarted_on, seconds, supervise, take_trail
from harness import SCRATCH, flag_check, guard_rule

pytestmark = pytest.mark.idle_host


def supervise_all(host, **services):
    add_units(host, **{name: {} for name in services})
    supervise(host, **services)


def restarts(*names):
    return [f"{verb} {name}" for name in names for verb in ("stop", "start")]


def cascade_results(host):
    return [(entry["SERMO_SERVICE"], entry["SERMO_RESULT"]) for entry in host.events(event="cascade")]


def test_a_cascade_goes_depth_first_each_once_and_the_named_service_stops_last(host):
    supervise_all(
        host,
        a={"also_apply": ["b", "d"]},
        b={"also_apply": ["c"]},
        c={"also_apply": ["a", "b"]},
        d={"also_apply": ["c"]},
    )

    lines = host.sermoctl("restart", "a").stdout.splitlines()
    assert take_trail(host) == restarts("a", "b", "c", "d")
    assert lines == [*(f"cascade {name}: restart ok" for name in "bcd"), "a restart ok"]
    assert cascade_results(host) == [(name, "ok") for name in "bcd"]
    assert len(host.events(event="action", action="restart")) == 4

    host.sermoctl("stop", "a")
    assert take_trail(host) == [f"stop {name}" for name in "dcba"]
    assert [host.service(name)["State"] for name in "abcd"] == ["stopped"] * 4

    host.sermoctl("start", "a")
    assert take_trail(host) == [f"start {name}" for name in "abcd"]
    for name in "abcd":
        host.wait_for_state(name, "monitored")

    for action in ("restart", "stop", "start"):
        host.sermoctl(action, "a", "--no-cascade")
    assert take_trail(host) == restarts("a", "a")


def test_a_blocked_target_is_tried_once_more_and_spoils_nothing(host):
    true_once = {"command": {"command": ["rm", f"{SCRATCH}/busy"], "timeout": "10s"}}
    brief = {"interval": "1h", "rules": {"busy": guard_rule(true_once, "not now")}}
    supervise_all(host, app={"also_apply": ["locked", "brief"]}, locked={}, brief=brief)
    host.sermoctl("lock", "acquire", "locked", "--reason", "backup", "--ttl", "1h")
    host.set_flag("busy")

    output = host.sermoctl("restart", "app").stdout

    assert "cascade locked: restart blocked" in output
    assert "backup" in output
    assert take_trail(host) == restarts("app", "brief")
    assert cascade_results(host) == [("locked", "blocked"), ("brief", "ok")]
    first, second = host.events(service="locked", event="suppressed")
    assert seconds(second) - seconds(first) > 0.9
    assert len(host.events(service="brief", event="suppressed")) == 1


def test_a_failing_target_turns_ok_into_failed_and_the_others_still_run(host):
    bad = {"preflight": {"config": flag_check("broken")}}
    supervise_all(host, app={"also_apply": ["bad", "good"]}, bad=bad, good={})
    host.set_flag("broken")

    result = host.sermoctl_json("restart", "app", status=2)

    assert result["status"] == "failed"
    assert "bad" in result["message"]
    assert take_trail(host) == restarts("app", "good")
    assert cascade_results(host) == [("bad", "preflight_failed"), ("good", "ok")]
    assert [entry["SERMO_RESULT"] for entry in host.events(service="app", action="restart")] == ["failed"]


def test_no_target_is_touched_unless_the_named_service_passes_its_gates(host):
    guard = guard_rule({"file": {"path": f"{SCRATCH}/busy"}}, "not now", blocks=["stop"])
    app = {"also_apply": ["other"], "preflight": {"config": flag_check("broken")}, "rules": {"busy": guard}}
    supervise_all(host, app=app, other={})

    host.set_flag("busy")
    for action in ("stop", "restart"):
        host.sermoctl(action, "app", status=75)
    host.clear_flag("busy")

    host.set_flag("broken")
    for action in ("start", "restart"):
        host.sermoctl(action, "app", status=1)
    host.clear_flag("broken")

    host.sermoctl("lock", "acquire", "app", "--reason", "backup", "--ttl", "1h")
    for action in ("start", "stop", "restart"):
        host.sermoctl(action, "app", status=75)

    assert take_trail(host) == []
    assert host.events(service="other") == []


def test_only_an_automatic_cascade_spares_a_dry_run_and_an_administrators_stop(host):
    supervise_all(
        host,
        app=restarted_on("sick", also_apply=["dry", "stopped", "paused", "cooling"]),
        dry={"dry_run": True},
        stopped={},
        paused={"monitor": "disabled"},
        cooling=restarted_on("ill"),
    )
    host.set_flag("ill")
    host.wait_for_event("cooldown", service="cooling", event="suppressed")
    host.init.stop("stopped")
    host.wait_for_event(service="stopped", action="external-stop")
    take_trail(host)

    host.set_flag("sick")
    host.wait_for_event(service="app", event="action", action="restart", result="ok")
    assert take_trail(host) == restarts("app", "paused", "cooling")
    assert [name for name, _ in cascade_results(host)] == ["dry", "stopped", "paused", "cooling"]
    assert active_states(host, "stopped") == ["inactive"]

    host.sermoctl("restart", "app")
    assert take_trail(host) == [*restarts("app", "dry"), "start stopped", *restarts("paused", "cooling")]
