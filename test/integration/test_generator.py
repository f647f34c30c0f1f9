"""What sermo-generator writes, and what a boot makes of it."""

import pytest

from fleet import add_units, configure_services, stall, wait_for_unit
from harness import SCRATCH, flag_check

pytestmark = pytest.mark.systemd_only

GENERATED = "/run/systemd/generator"


def generator(host):
    return host.sh("ls /usr/lib/systemd/system-generators/sermo-*").stdout.strip()


def reloads(host):
    """How often systemd has run its generators, as a value that changes each time."""
    return host.run("stat", "-c", "%i %y", GENERATED).stdout


def sermod_state(host):
    return host.unit_property("sermod", "ActiveState")


def test_sermod_starts_at_boot_once_something_is_configured_unless_it_is_masked(host):
    assert sermod_state(host) == "inactive"
    assert not host.exists(f"{GENERATED}/multi-user.target.wants/sermod.service")

    host.add_service("nginx", "uses: nginx\ninterval: 1s\n")
    host.reboot()
    assert sermod_state(host) == "active"
    assert not host.exists("/etc/systemd/system/multi-user.target.wants/sermod.service")
    host.wait_for_state("nginx", "monitored")

    host.systemctl("mask", "sermod")
    host.reboot()
    assert sermod_state(host) == "inactive"
    assert host.systemctl("is-system-running").stdout == "running\n"


def test_daemon_reload_runs_the_generator_only_if_its_output_would_change(host):
    host.add_unit("app")
    host.configure_app(systemd={"no_sigkill": True})
    host.start_sermod()
    warnings = host.run("journalctl", "--unit=sermod", "--priority=warning", "--output=cat").stdout
    assert f"{GENERATED}/app.service.d/50-sermo.conf is missing" in warnings
    assert host.unit_property("app", "SendSIGKILL") == "yes"

    host.sermoctl("daemon", "reload")
    assert host.unit_property("app", "SendSIGKILL") == "no"

    before = reloads(host)
    host.configure_app(systemd={"no_sigkill": True}, interval="1s")
    host.sermoctl("daemon", "reload")
    assert reloads(host) == before

    host.configure_app()
    host.systemctl("reload", "sermod")
    assert host.unit_property("app", "SendSIGKILL") == "yes"
    assert not host.exists(f"{GENERATED}/app.service.d")


def test_no_sigkill_lets_a_process_outlive_the_stop_timeout(host):
    stubborn = {"ExecStart": "/usr/bin/env --ignore-signal=TERM sleep infinity", "TimeoutStopSec": "100ms"}
    configure_services(host, spared={"systemd": {"no_sigkill": True}}, killed={})
    add_units(host, spared=stubborn, killed=stubborn)
    spared, killed = host.main_pid("spared"), host.main_pid("killed")

    host.systemctl("stop", "spared", "killed")
    assert host.exists(f"/proc/{spared}")
    assert not host.exists(f"/proc/{killed}")


def test_hostile_names_stay_names_and_the_output_is_valid(host):
    name = "..%n $HOME $$ \"a\" 'b' ; é [Service] #-"
    add_units(host, start=False, db={}, app={}, backup={"Type": "oneshot", "ExecStart": stall("backup")})
    wiring = {"gate": True, "no_sigkill": True, "fenced_by": ["backup"]}
    database = {"name": name, "service": "db", "checks": {"up": flag_check("sick")}, "systemd": wiring}
    configure_services(host, db=database, app={"systemd": {"wait_for": [name]}})
    host.sermoctl("daemon", "reload")

    units = host.sh(f"cd {GENERATED}; ls -d sermo-*").stdout.splitlines()
    assert len(units) == 2
    verified = host.run(
        "systemd-analyze",
        "verify",
        "--man=no",
        "--generators=yes",
        *units,
        "app.service",
        "db.service",
        "backup.service",
    )
    assert verified.stdout + verified.stderr == ""

    host.systemctl("start", "app")
    host.systemctl("start", "--no-block", "backup")
    host.wait_for_flag("backup-reached")
    assert [lock["service"] for lock in host.sermoctl_json("locks", name)["locks"]] == [name]
    host.systemctl("restart", "db", status=1)
    host.set_flag("backup-released")
    wait_for_unit(host, "db", "active")

    for number, unit in enumerate(["../../../etc/evil", "a\n[Service]\nExecStart=/bin/evil", "a%nb", "-"]):
        host.add_service(f"own{number}", {"service": unit, "systemd": {"gate": True}})
        host.add_service(f"other{number}", {"systemd": {"fenced_by": [unit], "wait_for": [f"own{number}"]}})
    host.sh(f"mkdir -p {SCRATCH}/a/b/c/out; {generator(host)} {SCRATCH}/a/b/c/out")
    assert host.read(f"{SCRATCH}/a/b/c/out/sermo.list") == host.read(f"{GENERATED}/sermo.list")
    assert host.sh(f"find {SCRATCH}/a -path '*/out' -prune -o -print").stdout.split() == [
        f"{SCRATCH}/{path}" for path in ("a", "a/b", "a/b/c")
    ]
    assert host.sermoctl("config", "validate", status=78).stderr.count("cannot be used here") == 12


def test_a_broken_file_costs_only_its_own_output_and_harms_no_boot(host):
    add_units(host, start=False, app={}, other={})
    host.sh("systemctl add-wants multi-user.target app other")
    configure_services(
        host,
        db={"service": "redis-server", "systemd": {"no_sigkill": True}},
        app={"systemd": {"wait_for": ["db"]}},
        other={"systemd": {"wait_for": ["broken"]}},
    )
    host.add_service("broken", "systemd: {gate: true\n")
    host.sh("mkfifo /etc/sermo/services/fifo.yml")
    host.expected_daemon_failures = 1
    host.reboot()

    assert sermod_state(host) == "failed"
    assert host.systemctl("is-active", "multi-user.target", "app", "other").stdout == "active\n" * 3
    assert host.unit_property("redis-server", "SendSIGKILL") == "no"
    assert "its checks cannot run" in host.run("journalctl", "--unit=app").stdout

    said = host.sh(f"mkdir {SCRATCH}/out; {generator(host)} {SCRATCH}/out").stderr
    assert "/etc/sermo/services/broken.yml:" in said
    assert "fifo.yml: is not a regular file" in said


@pytest.mark.one_build
def test_the_generator_and_its_helper_link_no_network_or_database_library(host):
    libraries = host.run("ldd", generator(host), "/usr/libexec/sermo/sermo-helper").stdout
    assert "libyaml" in libraries
    assert not any(name in libraries for name in ("curl", "ssl", "sqlite", "seccomp"))
