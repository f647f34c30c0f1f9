"""Which checks run when, and what their results make of the service's state."""

import pytest

from harness import counting_check, flag_check, shell_check, wait_until

pytestmark = [pytest.mark.any_init, pytest.mark.idle_host]


def test_a_check_is_skipped_while_one_that_it_requires_fails(host):
    host.add_app(checks={"base": flag_check("sick"), "upper": counting_check("upper", requires="base")})
    host.start_sermod()
    host.wait_for_state("app", "monitored")

    host.set_flag("sick")
    wait_until(lambda: host.checks("app")["upper"].get("skipped"), "the check to be skipped")
    runs = host.runs("upper")
    host.wait_for_cycles("app")
    assert host.runs("upper") == runs

    host.clear_flag("sick")
    wait_until(lambda: host.runs("upper") > runs, "the check to run again")


def test_an_optional_check_only_warns(host):
    host.add_app(checks={"extra": flag_check("untidy", optional=True), "needed": flag_check("sick")})
    host.start_sermod()

    host.set_flag("untidy")
    host.wait_for_state("app", "warning")
    assert host.service("app")["Healthy"]

    host.set_flag("sick")
    host.wait_for_state("app", "failed")
    assert not host.service("app")["Healthy"]
    host.wait_for_event(event="firing", check="needed")


def test_a_check_with_an_interval_runs_at_once_and_then_rests(host):
    host.add_app(checks={"hourly": counting_check("hourly", interval="1h")})
    host.start_sermod()

    host.wait_for_cycles("app")

    assert host.runs("hourly") == 1
    assert host.checks("app")["hourly"]["ok"]


def test_a_command_that_outlasts_its_timeout_fails_and_is_killed(host):
    host.add_app(interval="1h", checks={"slow": shell_check("sleep 9999 & wait", timeout="500ms")})
    host.start_sermod()

    host.wait_for_state("app", "failed")

    wait_until(lambda: not host.pids("--full", "^sleep 9999"), "the command's child to be killed")


def test_a_worker_that_hangs_is_replaced(host):
    host.add_app(interval="1h", checks={"hang": shell_check("kill -STOP $PPID", timeout="500ms")})
    host.start_sermod()

    wait_until(lambda: host.checks("app").get("hang", {}).get("ok") is False, "a result")

    wait_until(
        lambda: not host.pids("--runstates", "T", "--exact", "sermo-worker"), "the worker to be killed"
    )
