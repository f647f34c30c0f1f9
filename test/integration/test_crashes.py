"""sermod ends in the middle of a restart, at each of its steps.

A step that waits for something is held by that thing, and all those services wait side by side for one
signal. The others are over in an instant, so sermod is held there by a trap, and killed once for each.
Every service is named after its step.
"""

import re
from functools import partial
from itertools import pairwise

import pytest

from harness import (
    CHECKOUT,
    SCRATCH,
    bus_label,
    flag_check,
    guard_rule,
    on_either_init,
    restart_rule,
    shell_check,
    wait_until,
)
from rig import GONE, UNTOUCHED, WORKER, Puppet, Rig, only_if, stop_policy, waits_at

pytestmark = pytest.mark.idle_host

# They are part of the stop, which test_control.py interrupts.
STEPS_OF_CONTAINERS = ["force", "destroy"]
WAITING_STEPS = [
    "preflight",
    "guards",
    "stop",
    "stop-also",
    "residuals",
    "term",
    "start-also",
    "restart",
    "start",
    "start-dependent",
    "postflight",
    "settle",
    "cascade",
]

# The traps that lead to each, one after another. OBJECT is the service, UNIT its unit, BOUND a dependent
# and FRIEND a unit under also_service.
BRIEF_STEPS = {
    "unit": ["step OBJECT unit running"],
    "operation": ["step OBJECT operation ok"],
    "locks": ["step OBJECT locks running"],
    "processes": ["step OBJECT processes running", "ask UNIT"],
    "companions": ["step OBJECT processes ok", "ask FRIEND"],
    "dependents": ["step OBJECT processes ok", "ask BOUND"],
    "moment": ["step OBJECT processes ok", "ask UNIT"],
    "intent": ["step OBJECT processes ok", "store"],
    "last-look": ["step OBJECT processes ok", "store", "ask UNIT"],
    "kill": ["step OBJECT kill running", "send KILL"],
    "clean": ["step OBJECT clean running"],
    "reset": ["step OBJECT stop ok", "RESET"],
    "mandate": ["step OBJECT start running"],
    "started": ["step OBJECT start ok", "store"],
}

WITH_A_DEPENDENT = {"stop", "dependents", "clean", "start-dependent"}

BEFORE_THE_INTENT = {"unit", "operation", "locks", "preflight", "guards", "processes", "dependents"}
BEFORE_THE_INTENT |= {"companions", "moment", "intent"}


@pytest.fixture
def rig(host):
    return Rig(host)


def test_every_step_of_a_restart_is_covered():
    table = (CHECKOUT / "src/operation/steps.c").read_text()
    steps = re.findall(r'\{ "([a-z-]+)",[^}]*?\.actions = ([^,]+),', table)

    of_restart = {name for name, actions in steps if re.search(r"\b(ALL|STARTS|RESTART)\b", actions)}

    assert of_restart == {*WAITING_STEPS, *BRIEF_STEPS, *STEPS_OF_CONTAINERS}


def hold_once_armed(name):
    """A shell script that passes at once, except during an operation that the test means to hold."""
    held = f"test -e /run/sermo/ops/{name}.lock -a -e {SCRATCH}/holding"
    return f"while {held}; do touch {SCRATCH}/{name}-reached; sleep 0.2; done"


def can_bind(rig):
    """Where units cannot be bound, only allow_dependencies makes a stop take another along."""
    return "BindsTo" in rig.host.init.ties


def add_units(rig, step):
    gate = waits_at(step)
    settings = {
        "stop": {"ExecStop": gate},
        "restart": {"ExecStop": gate},
        "start": {"ExecStartPre": gate},
        "reset": {"ExecStop": "/bin/false"},
    }
    children = {"worker": Puppet()} if step in ("residuals", "term", "kill") else {}
    rig.add_unit(step, children=children, **settings.get(step, {}))

    if step == "companions":
        rig.add_unit(f"{step}-friend")
    if step == "stop-also":
        rig.add_unit(f"{step}-friend", ExecStop=gate)
    if step == "start-also":
        rig.add_unit(f"{step}-friend", ExecStartPre=gate)
    if step == "cascade":
        rig.add(
            f"{step}-friend", preflight={"slow": shell_check(hold_once_armed(f"{step}-friend"), timeout="1m")}
        )
    if step in WITH_A_DEPENDENT:
        waits = {"ExecStartPre": gate} if step == "start-dependent" else {}
        tie = "BindsTo" if can_bind(rig) else "Requires"
        rig.add_unit(f"{step}-bound", **{tie: f"{step}.service", "After": f"{step}.service"}, **waits)


def configure(rig, step, automatic, wait="200ms"):
    stalling = shell_check(hold_once_armed(step), timeout="1m")
    killing = stop_policy(force_kill=True, **only_if(WORKER))
    keys = {
        "preflight": {"preflight": {"slow": stalling}},
        "guards": {
            "checks": {"slow": stalling},
            "rules": {"g": guard_rule({"failed": {"check": "slow"}}, "no")},
        },
        "companions": {"also_service": on_either_init("companions-friend")},
        "stop-also": {"also_service": on_either_init("stop-also-friend")},
        "residuals": {"stop_policy": stop_policy(graceful_timeout=wait)},
        "term": {"stop_policy": {**killing, "term_timeout": wait}},
        "kill": {"stop_policy": killing},
        "clean": {"stop_policy": {"files_absent": ["/run/nothing"]}},
        "start-also": {"also_service": on_either_init("start-also-friend")},
        "restart": {"restart_policy": {"mode": "native"}},
        "postflight": {"checks": {"slow": {**stalling, "verify": True}}},
        "settle": {"settle": wait},
        "cascade": {"also_apply": ["cascade-friend"]},
    }.get(step, {})
    if step in WITH_A_DEPENDENT and not can_bind(rig):
        keys["allow_dependencies"] = True
    if automatic:
        keys["checks"] = {**keys.get("checks", {}), "well": flag_check(f"{step}-sick")}
        keys["rules"] = {**keys.get("rules", {}), "heal": restart_rule("well")}
        keys |= {"interval": "500ms", "policy": {"cooldown": "1h"}}
    rig.configure(step, **keys)


def name_trap(host, point, step):
    """Turns an entry of BRIEF_STEPS into the name that fixtures/traps.c has for it."""
    on_systemd = host.init.name == "systemd"
    if point == "RESET":
        return "call systemd1 ResetFailedUnit" if on_systemd else "job"
    if not point.startswith("ask "):
        return point.replace("OBJECT", bus_label(step))
    unit = {"ask UNIT": step, "ask BOUND": f"{step}-bound", "ask FRIEND": f"{step}-friend"}[point]
    return f"call {bus_label(host.init.full_name(unit))} GetAll" if on_systemd else f"look {unit}"


def begin_restart(rig, step, automatic):
    if automatic:
        rig.flag(f"{step}-sick").touch()
    else:
        rig.begin("restart", step)


def end_sermod(rig, signal):
    rig.host.init.end_daemon(signal)
    rig.host.expected_daemon_failures += signal == "KILL"
    wait_until(lambda: rig.host.init.state("sermod") in ("failed", "inactive"), "its end")


def story(events, step):
    return [event["MESSAGE"] for event in events if event.get("SERMO_SERVICE") == step]


def await_recovery(rig, steps, automatic):
    """Until each is at rest and runs, and the new daemon has refused any rule a further restart."""
    __tracebackhide__ = True
    host = rig.host
    daemon = str(host.main_pid("sermod"))

    def has_recovered(step):
        if step != "residuals" and not rig.is_active(step):
            return False
        refusals = host.events("cooldown", service=step, event="suppressed") if automatic else []
        refused = any(event["_PID"] == daemon for event in refusals)
        return refused == automatic and not host.service(step)["Operation"]

    for step in steps:
        try:
            wait_until(partial(has_recovered, step))
        except AssertionError:
            pytest.fail(f"{step} has not recovered: {story(host.events(), step)}", pytrace=False)


def assert_consistent(rig, steps, pids, automatic, cause):
    host = rig.host
    errors = host.events(cause, event="error", action="restart")

    for step in steps:
        restarted = step not in BEFORE_THE_INTENT | {"last-look", "residuals"}
        # A rule whose attempt was never charged tries again.
        restarted |= automatic and step in BEFORE_THE_INTENT
        assert rig.starts(step) == 1 + restarted, step
        assert step in BEFORE_THE_INTENT or len(story(errors, step)) == 1, step

    for step in {"term", "kill"} & {*steps}:
        assert rig.fate(pids[f"{step}-worker"]) == GONE
    neighbours = [name for name in pids if name.rpartition("-")[0] in steps and not name.endswith("-worker")]
    for name in neighbours:
        wait_until(partial(rig.is_active, name), f"{name} to run again")

    if "residuals" in steps:
        host.wait_for_event(str(pids["residuals-worker"]), service="residuals", result="orphan_processes")
        assert rig.fate(pids["residuals-worker"]) == UNTOUCHED
    starts = {step: rig.begin("start", step) for step in steps}
    for step, start in starts.items():
        rig.outcome(start, "orphan_processes" if step == "residuals" else "ok")


@pytest.mark.parametrize(
    ("signal", "mode", "returns"),
    [
        ("KILL", "manual", "during-the-jobs"),
        ("KILL", "manual", "after-the-jobs"),
        ("KILL", "automatic", "during-the-jobs"),
        ("KILL", "automatic", "after-the-jobs"),
        ("TERM", "manual", "during-the-jobs"),
        ("TERM", "automatic", "after-the-jobs"),
    ],
)
def test_a_restart_survives_the_end_of_sermod_in_each_step_that_waits(host, rig, signal, mode, returns):
    automatic = mode == "automatic"
    for step in WAITING_STEPS:
        add_units(rig, step)
        configure(rig, step, automatic, wait="1h")
        rig.flag(f"{step}-released").touch()
    pids = rig.start()
    signals = host.watch_signals()

    rig.flag("holding").touch()
    for step in WAITING_STEPS:
        rig.flag(f"{step}-released").unlink()
        rig.flag(f"{step}-reached").unlink(missing_ok=True)
        begin_restart(rig, step, automatic)

    def current_steps():
        reports = [(path, values) for path, name, values in signals() if name == "OperationStep"]
        return {path.rpartition("/")[2].replace("_2d", "-"): values[1] for path, values in reports}

    wait_until(lambda: current_steps().items() >= {(step, step) for step in WAITING_STEPS}, "every step")
    for step in {*WAITING_STEPS} - {"residuals", "term", "settle", "cascade"}:
        wait_until(rig.flag(f"{step}-reached").exists, f"{step} to be held")
    wait_until(lambda: rig.fate(pids["term-worker"]) == {"TERM"}, "SIGTERM")

    end_sermod(rig, signal)
    assert rig.fate(pids["term-worker"]) == {"TERM"}

    rig.flag("holding").unlink()
    for step in WAITING_STEPS:
        configure(rig, step, automatic)
    if returns == "during-the-jobs":
        host.init.start("sermod")
        host.wait_for_event(service="term", action="start", result="ok")
    for step in WAITING_STEPS:
        rig.flag(f"{step}-released").touch()
    wait_until(lambda: not host.init.is_busy(), "the init system's jobs to end")
    host.init.start("sermod")

    await_recovery(rig, WAITING_STEPS, automatic)
    cause = "interrupted" if signal == "KILL" else "operation cancelled during"
    assert_consistent(rig, WAITING_STEPS, pids, automatic, cause)


@pytest.mark.slow
@pytest.mark.any_init
@pytest.mark.parametrize("automatic", [False, True], ids=["manual", "automatic"])
def test_a_restart_survives_a_kill_of_sermod_in_each_brief_step(host, rig, automatic):
    rig.preload_traps()
    for step in BRIEF_STEPS:
        add_units(rig, step)
        configure(rig, step, automatic)
    pids = rig.start()

    for step, points in BRIEF_STEPS.items():
        points = [name_trap(host, point, step) for point in points]

        rig.arm(points[0])
        begin_restart(rig, step, automatic)
        for point, following in pairwise(points):
            rig.wait_at(point)
            rig.arm(following)
            rig.release(point)
        rig.wait_at(points[-1])
        end_sermod(rig, "KILL")
        rig.release(points[-1])

        host.start_sermod()
        await_recovery(rig, [step], automatic)

    assert_consistent(rig, [*BRIEF_STEPS], pids, automatic, "interrupted")
