"""The ways in which an operation ends."""

import pytest

from harness import SCRATCH, flag_check, guard_rule, stalling_check, wait_until

pytestmark = pytest.mark.idle_host


def test_a_guard_that_cannot_be_judged_denies(host):
    host.add_app(
        checks={"replicating": {"type": "command", "command": ["/no/such/program"]}},
        rules={"replication": guard_rule({"active": {"check": "replicating"}}, "replication is running")},
    )
    host.start_sermod()
    pid = host.main_pid("app")

    assert host.sermoctl_json("restart", "app", status=2)["status"] == "failed"
    assert host.main_pid("app") == pid


def test_a_guard_reads_fresh_results_and_guarding_stop_covers_restart(host):
    guard = guard_rule({"failed": {"check": "idle"}}, "work in progress", blocks=["stop"])
    host.add_app(interval="1h", checks={"idle": flag_check("busy")}, rules={"work": guard})
    host.start_sermod()
    assert host.checks("app")["idle"]["ok"]

    host.set_flag("busy")

    host.sermoctl("stop", "app", status=75)
    host.sermoctl("restart", "app", status=75)
    host.sermoctl("start", "app")


def test_only_a_required_preflight_check_blocks_and_never_a_stop(host):
    host.add_app(preflight={"needed": flag_check("broken"), "advice": flag_check("untidy", optional=True)})
    host.start_sermod()

    host.set_flag("untidy")
    host.sermoctl("restart", "app")

    host.set_flag("broken")
    assert host.sermoctl_json("restart", "app", status=1)["status"] == "preflight_failed"
    host.sermoctl("stop", "app")
    assert host.sermoctl_json("start", "app", status=1)["status"] == "preflight_failed"
    assert host.init.state("app") == "inactive"


def test_a_process_left_by_a_stop_is_spared_and_no_start_follows(host):
    host.add_unit("app", KillMode="process", ExecStart="/bin/sh -c 'sleep 9999 & exec sleep infinity'")
    host.configure_app(stop_policy={"graceful_timeout": "1s"})
    host.start_sermod()
    [child] = host.pids("--parent", host.main_pid("app"))

    result = host.sermoctl_json("restart", "app", status=1)

    assert result["status"] == "orphan_processes"
    assert [process["pid"] for process in result["processes"]] == [child]
    host.wait_for_event(event="error", action="restart", result="orphan_processes")
    for action in ("start", "restart"):
        assert host.sermoctl_json(action, "app", status=1)["status"] == "orphan_processes"
    assert host.init.state("app") == "inactive"
    assert host.pids("--exact", "sleep") == [child]

    host.run("kill", child)
    wait_until(lambda: not host.exists(f"/proc/{child}"), "the orphan to go")
    host.sermoctl("start", "app")


def test_a_verify_check_that_stays_failed_gives_postflight_failed(host):
    host.add_app(checks={"fine": flag_check("sick", verify=True)}, postflight_timeout="1s")
    host.start_sermod()
    first = host.main_pid("app")
    host.set_flag("sick")

    result = host.sermoctl_json("restart", "app", status=1)

    assert result["status"] == "postflight_failed"
    assert [check["check"] for check in result["checks"] if not check["ok"]] == ["fine"]
    assert host.main_pid("app") not in (0, first)
    host.wait_for_event(event="error", action="restart", result="postflight_failed")


def test_a_unit_that_dies_while_settling_has_failed(host):
    host.add_app(settle="1h")
    host.start_sermod()
    first = host.main_pid("app")
    restart = host.spawn("sermoctl", "--json", "restart", "app")

    [second] = wait_until(lambda: {host.main_pid("app")} - {0, first}, "the new process")
    host.run("kill", "-KILL", second)

    assert '"failed"' in host.finish(restart, status=2).stdout


@pytest.mark.systemd_only
def test_a_start_that_systemd_skips_has_failed(host):
    host.add_app()
    host.write("/etc/systemd/system/app.service.d/if.conf", f"[Unit]\nConditionPathExists={SCRATCH}/never\n")
    host.systemctl("daemon-reload")
    host.start_sermod()

    assert host.sermoctl_json("restart", "app", status=2)["status"] == "failed"


def test_an_operation_excludes_others_and_outlives_its_caller(host):
    host.add_app(preflight={"slow": stalling_check("preflight")})
    host.start_sermod()
    first = host.main_pid("app")
    host.spawn("sermoctl", "restart", "app")
    host.wait_for_flag("preflight-reached")

    host.run("pkill", "-KILL", "--exact", "sermoctl")
    host.sermoctl("stop", "app", status=75)
    host.set_flag("preflight-released")

    host.wait_for_event(event="action", action="restart", result="ok")
    assert host.main_pid("app") not in (0, first)
