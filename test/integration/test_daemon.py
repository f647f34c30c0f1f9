"""sermod as a process and as a unit."""

import re

import pytest

from harness import BUS_NAME, SCRATCH, shell_check, stalling_check, wait_until
from stock import add_stock, freeze_nginx, supervise_stock


@pytest.mark.systemd_only
def test_the_name_and_the_socket_are_there_when_systemd_hears_ready(host):
    host.add_app()

    host.sh(f"systemctl start sermod; test -S /run/sermo/bus; busctl status {BUS_NAME}")

    assert int(host.read("/run/sermo/sermod.pid")) == host.main_pid("sermod")


@pytest.mark.systemd_only
def test_the_watchdog_is_fed_and_replaces_a_hung_daemon(host):
    host.write("/etc/systemd/system/sermod.service.d/fast.conf", "[Service]\nWatchdogSec=3s\nRestartSec=0\n")
    host.systemctl("daemon-reload")
    host.start_sermod()
    daemon = host.main_pid("sermod")
    started = int(host.unit_property("sermod", "ActiveEnterTimestampMonotonic"))

    def seconds_until_latest_ping():
        return (int(host.unit_property("sermod", "WatchdogTimestampMonotonic")) - started) / 1e6

    wait_until(lambda: seconds_until_latest_ping() > 3, "pings beyond the watchdog's timeout")
    assert host.main_pid("sermod") == daemon

    host.expected_daemon_failures = 1
    host.run("kill", "-STOP", daemon)
    wait_until(lambda: host.main_pid("sermod") not in (0, daemon), "a new daemon")
    wait_until(lambda: host.init.state("sermod") == "active", "it to be ready")


def test_a_second_daemon_gives_way(host):
    host.start_sermod()

    host.run("sermod", "run", status=1)

    assert int(host.read("/run/sermo/sermod.pid")) == host.main_pid("sermod") == host.manager()["PID"]
    assert host.exists("/run/sermo/bus")


def test_network_checks_run_as_the_sermo_user(host, platform):
    freeze_nginx(host)
    host.add_service(
        "nginx", {"checks": {"page": {"type": "http", "url": "http://127.0.0.1/", "timeout": "1h"}}}
    )
    host.init.start("sermod")

    def client():
        return re.search(r"pid=(\d+)", host.run("ss", "-Htnp", "dport = :80").stdout)

    pid = wait_until(client, "the check to connect")[1]
    lines = (line.split() for line in host.read(f"/proc/{pid}/status").splitlines())
    status = {key.rstrip(":"): set(values) for key, *values in lines}
    _, _, uid, gid, *_ = host.run("getent", "passwd", "sermo").stdout.split(":")

    assert status["Name"] == {"sermo-worker"}
    assert (status["Uid"], status["Gid"]) == ({uid}, {gid})
    assert status["Groups"] <= {gid}
    host.assert_confined(pid)
    if platform.build == "normal":
        assert re.search(rf"Max data size +{256 << 20} +{256 << 20} ", host.read(f"/proc/{pid}/limits"))


def test_stopping_and_restarting_the_daemon_leaves_units_alone(host):
    add_stock(host, "redis")
    supervise_stock(host, "nginx")

    def invocations():
        if host.init.name == "systemd":
            return host.systemctl(
                "show", "--property=InvocationID,MainPID,ActiveState", "nginx", "redis"
            ).stdout
        return [(host.main_pid(unit), host.init.state(unit)) for unit in ("nginx", "redis-server")]

    before = invocations()
    host.start_sermod()
    host.init.stop("sermod")

    assert invocations() == before
    assert host.init.state("sermod") == "inactive"
    assert host.pids("^sermo") == []


def test_the_daemon_stops_promptly_despite_a_stuck_check(host):
    stuck = shell_check(f"touch {SCRATCH}/stuck; kill -STOP $PPID; sleep 9999", timeout="1h")
    host.add_app(checks={"stuck": stuck})
    if host.init.name == "openrc":
        # Unlike systemd, it must be told to end what a daemon leaves behind.
        host.init.tune_daemon("rc_cgroup_cleanup=yes")
    host.init.start("sermod")
    host.wait_for_flag("stuck")

    host.init.stop("sermod", timeout=15)

    assert host.pids("--full", "sleep 9999") == []


def test_a_shutdown_cancels_an_operation_that_has_not_acted(host):
    host.add_app(preflight={"slow": stalling_check("preflight")})
    host.start_sermod()
    pid = host.main_pid("app")
    restart = host.spawn("sermoctl", "restart", "app")
    host.wait_for_flag("preflight-reached")

    host.init.stop("sermod")

    host.finish(restart, status=2)
    host.wait_for_event(event="error", action="restart", result="failed")
    assert host.main_pid("app") == pid
