"""When a rule acts, and everything that holds it back."""

import pytest

from harness import SCRATCH, flag_check, guard_rule, restart_rule, wait_until

pytestmark = pytest.mark.idle_host


def supervise_sick_app(host, rules=None, **keys):
    """Its rule wants a restart while the flag "sick" is set, which is left to the test."""
    host.add_app(
        checks={"fine": flag_check("sick")}, rules={"heal": restart_rule("fine"), **(rules or {})}, **keys
    )
    host.start_sermod()
    return host.main_pid("app")


def restarts(host):
    return host.events(event="action", action="restart")


def assert_held_back_once(host, reason, pid):
    entry = host.wait_for_event(reason, event="suppressed")
    assert (entry["SERMO_RESULT"], entry["SERMO_ACTION"], entry["SERMO_RULE"]) == (
        "blocked",
        "restart",
        "heal",
    )
    host.wait_for_cycles("app")
    assert len(host.events(reason, event="suppressed")) == 1
    assert host.main_pid("app") == pid


def assert_restarted(host, pid):
    host.wait_for_event(event="action", action="restart", result="ok", rule="heal")
    assert host.main_pid("app") not in (0, pid)


def test_a_rule_waits_for_its_window(host):
    # It fails three times, passes once, and then fails for good.
    script = f"echo >>{SCRATCH}/probe.runs; test $(wc -l <{SCRATCH}/probe.runs) -eq 4"
    host.add_app(
        checks={"fine": {"type": "command", "command": ["/bin/sh", "-c", script]}},
        preflight={
            "note": {"type": "command", "command": ["cp", f"{SCRATCH}/probe.runs", f"{SCRATCH}/then.runs"]}
        },
        rules={"heal": restart_rule("fine", **{"for": {"cycles": 4}})},
    )
    host.start_sermod()

    host.wait_for_event(event="action", action="restart")

    assert host.runs("then") == 8


def test_a_watch_with_an_action_becomes_a_rule(host):
    watch = {"check": flag_check("sick"), "for": {"cycles": 2}, "then": {"action": "restart"}}
    host.add_app(watches={"heal": watch})
    host.start_sermod()
    pid = host.main_pid("app")

    host.set_flag("sick")

    assert_restarted(host, pid)


def test_an_alert_is_logged_once_and_so_is_its_end(host):
    then = {"action": "alert", "message": "${service} is unwell"}
    alert = {"type": "alert", "if": {"failed": {"check": "fine"}}, "clear": {"cycles": 1}, "then": then}
    host.add_app(checks={"fine": flag_check("sick")}, rules={"tell": alert})
    host.start_sermod()

    host.set_flag("sick")
    host.wait_for_event("app is unwell", event="alert", rule="tell")
    host.wait_for_cycles("app")
    host.clear_flag("sick")
    host.wait_for_event(event="recovered", rule="tell")

    assert len(host.events(event="alert")) == 1


def test_an_unavailable_check_causes_no_restart(host):
    missing = {"type": "command", "command": ["/no/such/program"]}
    host.add_app(checks={"fine": missing}, rules={"heal": restart_rule("fine")})
    host.start_sermod()

    host.wait_for_cycles("app")

    assert host.service("app")["State"] == "warning"
    assert host.events(action="restart") == []


def test_the_rate_limit_outlasts_a_reboot(host):
    supervise_sick_app(host, policy={"cooldown": "1ms", "max_actions": 2, "max_actions_window": "1h"})
    host.set_flag("sick")
    host.wait_for_event("rate limit", event="suppressed")
    assert len(restarts(host)) == 2

    host.audit()
    host.reboot()
    host.init.start("app")
    pid = host.main_pid("app")
    host.start_sermod()
    host.wait_for_cycles("app")

    assert host.main_pid("app") == pid


def test_the_cooldown_outlasts_a_killed_daemon_and_does_not_bind_an_operator(host):
    supervise_sick_app(host)
    host.set_flag("sick")
    host.wait_for_event("cooldown", event="suppressed")
    pid = host.main_pid("app")

    host.expected_daemon_failures = 1
    daemon = host.main_pid("sermod")
    host.run("kill", "-KILL", daemon)
    wait_until(lambda: host.main_pid("sermod") not in (0, daemon), "the init system to restart sermod")
    host.wait_for_cycles("app")
    assert host.main_pid("app") == pid

    host.sermoctl("restart", "app")
    assert host.main_pid("app") not in (0, pid)


def test_a_dry_run_only_reports_and_spends_no_cooldown(host):
    pid = supervise_sick_app(host, dry_run=True)
    host.set_flag("sick")

    host.wait_for_event(event="dry-run", action="restart", rule="heal")
    host.wait_for_cycles("app")
    assert host.main_pid("app") == pid
    assert len(host.events(event="dry-run")) == 1

    host.configure_app(checks={"fine": flag_check("sick")}, rules={"heal": restart_rule("fine")})
    host.sermoctl("daemon", "reload")
    assert_restarted(host, pid)


def test_panic_holds_rules_back_across_a_daemon_restart(host):
    pid = supervise_sick_app(host)
    host.sermoctl("panic", "on")
    host.set_flag("sick")
    assert_held_back_once(host, "panic", pid)

    host.start_sermod()
    assert host.sermoctl_json("panic")["panic"] is True
    host.wait_for_cycles("app")
    assert host.main_pid("app") == pid

    host.sermoctl("panic", "off")
    assert_restarted(host, pid)


def test_panic_and_dry_run_do_not_bind_an_operator(host):
    pid = supervise_sick_app(host, dry_run=True)
    host.sermoctl("panic", "on")

    host.sermoctl("restart", "app")

    assert host.main_pid("app") not in (0, pid)


def test_a_lock_holds_a_rule_back_until_it_is_released(host):
    pid = supervise_sick_app(host)
    host.sermoctl("lock", "acquire", "app", "--reason", "backup", "--ttl", "1h")
    host.set_flag("sick")
    assert_held_back_once(host, "lock", pid)

    host.sermoctl("lock", "release", "app")
    assert_restarted(host, pid)


def test_a_guard_holds_a_rule_back_while_it_is_true(host):
    pid = supervise_sick_app(
        host, rules={"busy": guard_rule({"file": {"path": f"{SCRATCH}/busy"}}, "not now")}
    )
    host.set_flag("busy")
    host.set_flag("sick")
    assert_held_back_once(host, "guard", pid)

    host.clear_flag("busy")
    assert_restarted(host, pid)


def test_a_paused_service_runs_no_checks_and_no_rules(host):
    host.add_app("clock")
    pid = supervise_sick_app(host)

    host.sermoctl("unmonitor", "app")
    host.wait_for_cycles("clock", 1)
    runs = host.runs("app")
    host.set_flag("sick")
    host.wait_for_cycles("clock")
    assert host.service("app")["State"] == "started"
    assert (host.runs("app"), host.main_pid("app")) == (runs, pid)

    host.sermoctl("monitor", "app")
    assert_restarted(host, pid)


def test_a_manual_stop_is_not_undone_until_somebody_starts_the_unit(host):
    host.add_app("clock")
    host.add_app(
        checks={"alive": {"type": "service", "expect": "active"}}, rules={"up": restart_rule("alive")}
    )
    host.start_sermod()

    host.sermoctl("stop", "app")
    host.wait_for_cycles("clock")
    host.start_sermod()
    host.wait_for_cycles("clock")

    service = host.service("app")
    assert (service["State"], service["MonitorSource"]) == ("stopped", "cli-manual-stop")
    assert host.init.state("app") == "inactive"

    host.init.start("app")
    host.wait_for_state("app", "monitored")
