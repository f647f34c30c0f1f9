"""Changed files, and the checks on a service's own processes, in a live daemon."""

import time

import pytest

from fleet import (
    EAGER,
    add_units,
    alert_rule,
    configure_services,
    objections,
    seconds,
    supervise,
    take_trail,
)
from harness import SCRATCH, counting_check, flag_check, guard_rule, restart_rule, wait_until

pytestmark = pytest.mark.idle_host

QUIET = 10
RELOADABLE = {"ExecReload": f"/bin/sh -c 'echo >>{SCRATCH}/%N-reload.runs'"}

# It listens until SIGUSR1; then it leaks descriptors and children instead.
LEAKY_SERVER = f"""
import os, signal, socket, subprocess, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
listener = socket.create_server(("127.0.0.1", int(sys.argv[2])))
open("{SCRATCH}/" + sys.argv[1] + "-ready", "w").close()
signal.sigwait([signal.SIGUSR1])
listener.close()
children = [subprocess.Popen(["sleep", "infinity"]) for _ in range(3)]
leaked = [os.open("/dev/null", os.O_RDONLY) for _ in range(100)]
signal.pause()
"""

# A FUSE server that answers the handshake and nothing else. Whoever asks it cannot even be killed.
MUTE_FILESYSTEM = f"""
import ctypes, os, struct
INIT, INTERRUPT = 26, 36
fd = os.open("/dev/fuse", os.O_RDWR)
options = f"fd={{fd}},rootmode=40000,user_id=0,group_id=0,allow_other"
assert ctypes.CDLL(None).mount(b"mute", b"/mnt", b"fuse", 0, options.encode()) == 0
while True:
    _, opcode, unique = struct.unpack_from("IIQ", os.read(fd, 1 << 20))
    if opcode == INIT:
        os.write(fd, struct.pack("IiQ4IHHI", 40, 0, unique, 7, 22, 0, 0, 0, 0, 4096))
        open("{SCRATCH}/mounted", "w").close()
    elif opcode != INTERRUPT:
        with open("{SCRATCH}/unanswered.runs", "a") as log:
            print(opcode, file=log)
"""


def supervise_files(host, **services):
    host.configure({"engine": {"artifact_interval": "300ms"}})
    host.sh("touch /etc/app.conf /etc/other.conf")
    supervise(host, **services)
    # The first sample is the baseline.
    host.wait_for_cycles("clock", 1)


def change(host, path="/etc/app.conf"):
    host.sh(f"echo more >>{path}")


def add_leaky_servers(host, *names):
    """The first listens on port 7100, the next on 7101, and so on."""
    host.write("/opt/leaky.py", LEAKY_SERVER)
    commands = {name: f"python3 /opt/leaky.py {name} {port}" for port, name in enumerate(names, 7100)}
    add_units(host, **{name: {"ExecStart": command} for name, command in commands.items()})
    for name in names:
        host.wait_for_flag(f"{name}-ready")


def make_leak(host, *names):
    host.run("kill", "-USR1", *(host.main_pid(name) for name in names))


def wait_for_check(host, service, check, **wanted):
    def fitting():
        result = host.checks(service).get(check, {})
        return all(bool(result.get(key)) == value for key, value in wanted.items()) and result

    return wait_until(fitting, f"check {check} of {service} to be {wanted}")


def test_a_burst_of_changes_gives_one_restart_after_they_settle(host):
    service = {"restart_on_change": {"paths": ["/etc/app.conf", "/etc/other.conf"]}, "policy": EAGER}
    add_units(host, app={}, handled={})
    supervise_files(host, app=service, handled=service)

    last_change = {}
    for path in ["/etc/app.conf", "/etc/other.conf"] * 3:
        host.wait_for_cycles("clock", 0)
        last_change[path] = time.time()
        change(host, path)
    host.init.restart("handled")

    restart = host.wait_for_event(service="app", event="action", action="restart", result="ok")
    assert seconds(restart) >= min(last_change.values()) + QUIET
    host.wait_for_cycles("clock", 5)
    assert take_trail(host) == ["stop handled", "start handled", "stop app", "start app"]
    [alert] = host.events(event="alert")
    assert ".conf has changed" in alert["MESSAGE"]


def test_a_change_can_reload_or_alert_instead(host):
    add_units(host, app=RELOADABLE, told={}, gated={})
    supervise_files(
        host,
        app={"reload_on_change": {"paths": ["/etc/app.conf"]}, "policy": EAGER},
        told={"rules": {"tell": alert_rule({"changed": {"path": "/etc/other.conf"}}, "see ${change.path}")}},
        gated={"restart_on_change": {"paths": ["/etc/app.conf"], "config": False}},
    )

    change(host)
    host.run("rm", "/etc/other.conf")
    host.sermoctl("daemon", "reload")

    host.wait_for_event(service="app", rule="reload-on-change-1", action="reload", result="ok")
    host.wait_for_event("see /etc/other.conf", service="told", event="alert")
    host.wait_for_cycles("clock", 5)
    assert host.runs("app-reload") == 1
    assert len(host.events(event="alert")) == 1
    assert take_trail(host) == []


def test_skip_when_changed_skips_a_check_until_the_next_start(host):
    add_units(host, app=RELOADABLE)
    checks = {"fine": flag_check("sick", skip_when_changed="/etc/app.conf")}
    supervise_files(host, app={"checks": checks, "rules": {"heal": restart_rule("fine")}})

    change(host)
    wait_for_check(host, "app", "fine", skipped=True)
    host.set_flag("sick")
    host.wait_for_cycles("clock")
    assert take_trail(host) == []

    host.sermoctl("reload", "app")
    host.wait_for_cycles("clock")
    assert host.checks("app")["fine"].get("skipped")
    assert take_trail(host) == []

    host.sermoctl("restart", "app")
    host.wait_for_event(rule="heal", action="restart", result="ok")


def test_a_replaced_binary_alerts_and_restarts_only_where_that_is_asked_for(host):
    host.run("cp", "/bin/sleep", "/opt/server")
    unit = {"ExecStart": "/opt/server infinity"}
    service = {"processes": {"main": {"exe": "/opt/server", "user": "root"}}, "policy": EAGER}
    add_units(host, told=unit, renewed=unit)
    supervise(host, told=service, renewed={**service, "restart_on_stale_binary": True})
    wait_for_check(host, "told", "stale-binary", ok=True)

    host.sh("cp /bin/sleep /opt/server.new; mv /opt/server.new /opt/server")

    host.wait_for_event(service="told", event="alert", rule="restart-on-stale-binary")
    host.wait_for_event(service="renewed", action="restart", result="ok")
    host.wait_for_cycles("clock")
    assert take_trail(host) == ["stop renewed", "start renewed"]
    assert host.checks("told")["stale-binary"]["data"]["path"] == "/opt/server"
    assert host.service("told")["State"] == "monitored"

    host.sermoctl("restart", "told")
    wait_for_check(host, "told", "stale-binary", ok=True)


def test_strays_are_counted_and_left_alone(host):
    host.run("cp", "/bin/sleep", "/opt/server")
    add_units(host, app={"ExecStart": "/bin/sh -c '(sleep 9999 &); sleep 8888 & exec /opt/server infinity'"})
    checks = {"tolerant": {"type": "strays", "max": 1, "reports": "state"}}
    supervise(host, app={"processes": {"main": {"exe": "/opt/server", "user": "root"}}, "checks": checks})
    [stray] = host.pids("--full", "^sleep 9999")

    assert wait_for_check(host, "app", "strays", ok=False)["data"]["count"] == 1
    assert host.checks("app")["tolerant"]["ok"]
    host.wait_for_cycles("clock")
    assert host.service("app")["State"] == "monitored"

    host.run("kill", stray)
    wait_for_check(host, "app", "strays", ok=True)


def test_liveness_listening_and_process_count_see_only_the_services_own_processes(host):
    add_leaky_servers(host, "app", "other")
    checks = {
        "own-port": {"type": "listening", "port": 7100},
        "foreign-port": {"type": "listening", "port": 7101},
        "alive": {"type": "liveness"},
        "busy": {"type": "liveness", "expect_busy": True},
        "crowded": {"type": "process_count", "count": {"op": ">", "value": 3}},
    }
    supervise(host, app={"checks": checks})

    def passing():
        return {name for name, result in host.checks("app").items() if result["ok"]}

    wait_for_check(host, "app", "busy", ok=False, unavailable=False)
    assert passing() == {"own-port", "alive"}
    assert host.checks("app")["crowded"]["data"]["value"] == 1

    make_leak(host, "app")
    wait_until(lambda: passing() == {"alive", "crowded"}, "the checks to follow")
    assert host.checks("app")["crowded"]["data"]["value"] == 4


@pytest.mark.any_init
def test_a_metric_serves_as_check_condition_watch_and_guard(host):
    leak = {"name": "fds", "op": ">", "value": 50}
    check = {"type": "metric", **leak}
    rule = {"type": "remediation", "if": {"metric": leak}, "then": {"action": "restart"}}
    busy = {"metric": {"name": "cpu", "op": ">", "value": "90%"}}
    services = {
        "checked": {"checks": {"leak": check}},
        "ruled": {"rules": {"leak": rule}},
        "watched": {"watches": {"leak": {"check": check, "then": {"action": "restart"}}}},
        "guarded": {
            "rules": {"leak": guard_rule({"metric": leak}, "too many"), "busy": guard_rule(busy, "busy")},
        },
    }
    add_leaky_servers(host, *services)
    supervise(host, **services)
    host.wait_for_state("checked", "monitored")
    # A rate is known from its second sample on.
    wait_until(lambda: "guards" not in objections(host, "guarded"), "the guards to be decided")
    host.clear_flag("guarded-ready")
    host.sermoctl("restart", "guarded")
    host.wait_for_flag("guarded-ready")
    assert take_trail(host) == ["stop guarded", "start guarded"]

    make_leak(host, *services)

    host.wait_for_state("checked", "failed")
    host.wait_for_event(service="ruled", rule="leak", action="restart", result="ok")
    host.wait_for_event(service="watched", rule="leak", action="restart", result="ok")
    wait_until(lambda: "too many" in objections(host, "guarded").get("guards", ""), "the guard to object")
    assert "too many" in host.sermoctl_json("restart", "guarded", status=75)["message"]


@pytest.mark.any_init
def test_a_system_metric_may_alert_but_never_remediate(host):
    memory = {"scope": "system", "name": "total_memory", "op": ">", "value": "0%"}
    check = {"type": "metric", **memory}
    restart = {"type": "remediation", "then": {"action": "restart"}}
    add_units(host, app={})

    for service in (
        {"rules": {"full": {**restart, "if": {"not": {"metric": memory}}}}},
        {"rules": {"full": {**restart, "if": {"active": {"metric": memory}}}}},
        {"rules": {"full": {**restart, "if": {"active": {"check": "memory"}}}}, "checks": {"memory": check}},
        {"watches": {"full": {"check": check, "then": {"action": "restart"}}}},
    ):
        configure_services(host, app=service)
        assert "whole host" in host.sermoctl("config", "validate", status=78).stderr

    supervise(host, app={"rules": {"full": alert_rule({"metric": memory}, "${check.metric} is high")}})
    host.wait_for_event("total_memory is high", event="alert")


@pytest.mark.any_init
def test_reports_changes_the_verdict_but_not_what_a_rule_sees(host):
    modes = {"health": "failed", "condition": "monitored", "state": "monitored", "value": "monitored"}
    add_units(host, **{mode: {} for mode in modes})
    rules = {"tell": alert_rule({"failed": {"check": "probe"}}, "not ok")}
    supervise(
        host,
        **{mode: {"checks": {"probe": flag_check("off", reports=mode)}, "rules": rules} for mode in modes},
    )
    host.wait_for_cycles("clock", 1)
    assert [mode for mode in modes if host.service(mode)["State"] != "monitored"] == ["condition"]

    host.set_flag("off")

    host.wait_for_event("not ok", event="alert", count=len(modes))
    assert {mode: host.service(mode)["State"] for mode in modes} == modes


@pytest.mark.any_init
def test_a_stat_that_never_returns_costs_one_worker_and_holds_up_nothing(host):
    host.write("/opt/mute.py", MUTE_FILESYSTEM)
    add_units(host, app={}, mute={"ExecStart": "python3 /opt/mute.py"})
    host.wait_for_flag("mounted")
    checks = {
        "stuck": {"type": "file_exists", "path": "/mnt", "timeout": "2s"},
        "counter": counting_check("app"),
    }
    try:
        supervise(host, app={"interval": "50ms", "checks": checks})

        # Far too many for each to have waited for the timeout.
        host.wait_for_cycles("app", 100)
        host.wait_for_cycles("clock", 1)
        assert host.runs("unanswered") == 1
        assert not host.checks("app")["stuck"]["ok"]

        daemon = host.main_pid("sermod")
        host.init.stop("sermod", wait=False)
        wait_until(lambda: not host.exists(f"/proc/{daemon}"), "sermod to exit", timeout=10)
    finally:
        host.init.stop("mute")
