"""The whole path, from installation to the journal, with Debian's nginx and redis."""

import re

import pytest

from harness import (
    BUS_NAME,
    MANAGER,
    MANAGER_PATH,
    SCRATCH,
    SERVICE,
    guard_rule,
    restart_rule,
    service_path,
    shell_check,
    wait_until,
)
from rig import only_if, stop_policy
from stock import (
    CYCLES_PAST_ANY_WINDOW,
    add_stock,
    break_nginx_configuration,
    freeze_nginx,
    nginx_serves,
    supervise_stock,
)

NGINX_WINDOW_CYCLES = 3


def assert_told_with_nginx(host, entry, **fields):
    """It has these SERMO_* fields. In a journal, `journalctl -u nginx` shows it, and -x explains it."""
    expected = {f"SERMO_{name.upper()}": value for name, value in {"service": "nginx", **fields}.items()}
    assert {name: entry.get(name) for name in expected} == expected
    if host.init.name == "openrc":
        assert entry["SERMO_UNIT"] == "nginx"
        return

    assert entry["__CURSOR"] in [each["__CURSOR"] for each in host.journal("-u", "nginx")]
    explained = host.run("journalctl", "-x", "-u", "nginx", f"MESSAGE_ID={entry['MESSAGE_ID']}").stdout
    assert "Defined-By: Sermo" in explained
    # This is what a placeholder turns into when the entry lacks its field.
    assert not [line for line in explained.splitlines() if "Subject:" in line and "SERMO_" in line]


def is_denied(host, service, method):
    busctl = ["busctl", "--allow-interactive-authorization=no", "call", BUS_NAME, service_path(service)]
    # Only its debug log has the error's name.
    debug = ["env", "SYSTEMD_LOG_LEVEL=debug"]
    result = host.run(*debug, *busctl, SERVICE, method, "a{sv}", "0", user="nobody", status=None)
    return re.search(r"DBus\.Error\.(AccessDenied|InteractiveAuthorizationRequired)", result.stderr)


@pytest.mark.systemd_only
def test_a_call_by_nobody_starts_the_daemon(host):
    add_stock(host, "nginx")
    assert host.init.state("sermod") == "inactive"

    answer = host.run("busctl", "call", BUS_NAME, MANAGER_PATH, MANAGER, "ListServices", user="nobody").stdout

    assert answer.startswith('a(ssso) 1 "nginx" ')
    assert answer.endswith(f' "nginx.service" "{service_path("nginx")}"\n')
    wait_until(lambda: host.init.state("sermod") == "active")


def test_an_unconfigured_host_answers_too(host):
    host.run("rm", "-r", "/etc/sermo")
    if host.init.name == "openrc":
        # There, no call starts it.
        host.init.start("sermod")
    assert host.call_manager("ListServices", user="nobody") == [[]]


@pytest.mark.systemd_only
def test_nobody_may_restart_only_what_a_polkit_rule_grants(host):
    add_stock(host, "redis")
    supervise_stock(host, "nginx")
    master, redis = host.main_pid("nginx"), host.main_pid("redis-server")

    assert is_denied(host, "nginx", "Restart")
    host.sermoctl("--no-ask-password", "restart", "nginx", user="nobody", status=77)
    assert host.main_pid("nginx") == master

    host.grant("org.sermo.manage-services", service="nginx", verb="restart")
    status, _, _ = host.call_service("nginx", "Restart", "a{sv}", "0", user="nobody")

    assert status == "ok"
    assert host.main_pid("nginx") not in (0, master)
    assert is_denied(host, "nginx", "Stop")
    assert is_denied(host, "redis", "Restart")
    assert host.main_pid("redis-server") == redis
    entry = host.wait_for_event(event="action", action="restart")
    assert_told_with_nginx(host, entry, result="ok", caller_uid="65534")


@pytest.mark.slow
def test_frozen_nginx_is_restarted_once_and_then_the_cooldown_holds(host):
    # systemd kills the frozen workers. The init script leaves them, and Sermo needs the authority.
    policy = stop_policy(force_kill=True, **only_if("/usr/sbin/nginx", user="www-data"))
    supervise_stock(host, "nginx", **({"stop_policy": policy} if host.init.name == "openrc" else {}))
    first_master = host.main_pid("nginx")

    cycles_before = host.runs("nginx")
    freeze_nginx(host)
    host.wait_for_state("nginx", "failed")
    wait_until(lambda: host.service("nginx")["Operation"] == "restart", "the restart to begin")
    # The freeze may have caught a cycle that was counted already.
    assert host.runs("nginx") - cycles_before >= NGINX_WINDOW_CYCLES - 1

    restart = host.wait_for_event(event="action", action="restart")
    assert_told_with_nginx(host, restart, event="action", action="restart", result="ok")
    assert restart["SERMO_RULE"]
    second_master = host.main_pid("nginx")
    assert second_master not in (0, first_master)
    assert not host.exists(f"/proc/{first_master}")
    assert nginx_serves(host)
    host.wait_for_state("nginx", "monitored")

    freeze_nginx(host)
    held = host.wait_for_event("cooldown", event="suppressed")
    assert_told_with_nginx(host, held, action="restart", result="blocked", rule=restart["SERMO_RULE"])

    host.start_sermod()
    host.wait_for_cycles("nginx", CYCLES_PAST_ANY_WINDOW)
    assert host.service("nginx")["State"] == "failed"
    closed_gates = [gate for gate in host.sermoctl_json("explain", "nginx")["gates"] if not gate["ok"]]
    assert "cooldown" in str(closed_gates)
    assert host.main_pid("nginx") == second_master
    assert len(host.events(event="action", action="restart")) == 1


def test_a_broken_configuration_fails_preflight_and_the_old_master_serves_on(host):
    supervise_stock(host, "nginx")
    master = host.main_pid("nginx")
    break_nginx_configuration(host)

    result = host.sermoctl_json("restart", "nginx", status=1)

    assert result["status"] == "preflight_failed"
    assert "no_such_directive" in str(result["checks"])
    assert host.main_pid("nginx") == master
    assert nginx_serves(host)
    entry = host.wait_for_event(result="preflight_failed")
    assert_told_with_nginx(host, entry, event="error", action="restart", caller_uid="0")


def test_a_lock_blocks_a_restart(host):
    supervise_stock(host, "nginx")
    master = host.main_pid("nginx")
    backup = ["lock", "nginx", "--name", "backup", "--reason", "nightly dump", "--ttl", "1h", "--"]

    result = host.sermoctl_json(*backup, "sermoctl", "--json", "restart", "nginx", status=75)

    assert result["status"] == "blocked"
    assert [lock["reason"] for lock in result["locks"]] == ["nightly dump"]
    assert host.main_pid("nginx") == master
    entry = host.wait_for_event("backup", result="blocked")
    assert_told_with_nginx(host, entry, event="suppressed", action="restart")

    host.sermoctl("restart", "nginx")
    assert host.main_pid("nginx") not in (0, master)


def test_a_true_guard_blocks_a_restart(host):
    guard = guard_rule({"file": {"path": f"{SCRATCH}/deploying"}}, "a deployment is running")
    supervise_stock(host, "nginx", rules={"deployment": guard})
    master = host.main_pid("nginx")
    host.set_flag("deploying")

    result = host.sermoctl_json("restart", "nginx", status=75)

    assert result["status"] == "blocked"
    assert "a deployment is running" in result["message"]
    assert host.main_pid("nginx") == master
    entry = host.wait_for_event("a deployment is running", result="blocked")
    assert_told_with_nginx(host, entry, event="suppressed", action="restart")

    host.clear_flag("deploying")
    host.sermoctl("restart", "nginx")
    assert host.main_pid("nginx") not in (0, master)


def kill_a_busy_worker(host):
    stuck = shell_check(f"echo $PPID >{SCRATCH}/worker; touch {SCRATCH}/stuck; sleep infinity", timeout="1h")
    host.add_app("victim", interval="1h", checks={"stuck": stuck})
    host.sermoctl("daemon", "reload")
    host.wait_for_flag("stuck")
    worker = int(host.read(f"{SCRATCH}/worker"))
    assert worker in host.pids("--exact", "sermo-worker")

    host.run("kill", "-KILL", worker)
    wait_until(lambda: host.checks("victim").get("stuck", {}).get("unavailable"), "an unavailable result")


def kill_all_workers_and_their_fork_server(host):
    host.run("pkill", "-KILL", "--exact", "sermo-forker|sermo-worker")


def add_a_check_that_never_returns(host):
    # A stopped worker cannot even enforce its own timeout.
    stuck = shell_check(f"touch {SCRATCH}/stuck; kill -STOP $PPID; sleep infinity", timeout="1h")
    host.add_app("victim", checks={"stuck": stuck})
    host.sermoctl("daemon", "reload")
    host.wait_for_flag("stuck")


def reexecute_systemd(host):
    host.systemctl("daemon-reexec")


def restart_the_bus(host):
    host.init.restart("dbus")


def restart_the_bus_and_its_socket(host):
    host.init.stop_bus()
    host.init.start_bus()


@pytest.mark.parametrize(
    "disturb",
    [
        kill_a_busy_worker,
        kill_all_workers_and_their_fork_server,
        add_a_check_that_never_returns,
        pytest.param(reexecute_systemd, marks=pytest.mark.systemd_only),
        restart_the_bus,
        pytest.param(restart_the_bus_and_its_socket, marks=pytest.mark.systemd_only),
    ],
    ids=lambda function: function.__name__,
)
def test_services_stay_monitored(host, disturb):
    host.add_app(
        checks={"alive": {"type": "service", "expect": "active"}}, rules={"up": restart_rule("alive")}
    )
    host.add_unit("hourly", Restart="always")
    host.configure_app("hourly", interval="1h")
    add_stock(host, "redis")
    supervise_stock(host, "nginx")
    before = {unit: host.main_pid(unit) for unit in ("sermod", "nginx", "redis-server")}

    disturb(host)

    wait_until(lambda: host.succeeds("busctl", "status", BUS_NAME), "sermod to own its name")
    for name in ("nginx", "redis"):
        host.wait_for_cycles(name, 1)
        host.wait_for_state(name, "monitored")

    # With an hourly cycle, only word from the init system can bring this news.
    old_pid = host.main_pid("hourly")
    host.run("kill", "-KILL", old_pid)
    wait_until(lambda: host.service("hourly")["MainPID"] not in (0, old_pid), "the new main process")

    host.run("kill", "-KILL", host.main_pid("app"))
    host.wait_for_event(service="app", event="action", action="restart", result="ok")
    assert {unit: host.main_pid(unit) for unit in before} == before


def test_a_killed_main_process_shows_at_once_despite_an_hourly_interval(host):
    supervise_stock(host, "nginx", interval="1h", dry_run=True)
    master = host.main_pid("nginx")
    assert host.service("nginx")["MainPID"] == master
    signals = host.watch_signals()

    host.run("kill", "-KILL", master)

    def shows_failure(properties):
        wanted = {"MainPID": 0, "ActiveState": "failed", "State": "failed"}
        return wanted.items() <= properties.items()

    def announced():
        changes = [values[1] for _, name, values in signals() if name == "PropertiesChanged"]
        return {key: value for change in changes for key, value in change.items()}

    wait_until(lambda: shows_failure(announced()), "PropertiesChanged", timeout=5)
    assert shows_failure(host.service("nginx", user="nobody"))
