"""The dashboard in Chromium. This prepares the hosts, and test/browser has what is asserted."""

import contextlib
import sqlite3
import time

import pytest

from browser import run_in_browser
from fleet import add_units, kept_up, stall, write_files
from harness import SCRATCH, as_yaml, flag_check, shell_check, wait_until
from panels import add_busy_mount, add_controlled_services, add_sessions

pytestmark = [pytest.mark.systemd_only, pytest.mark.one_build, pytest.mark.slow]

PORT = 9797
ACCESS = {"url": f"http://127.0.0.1:{PORT}/", "admin": "open sesame", "guest": "just looking"}
WEB = {"port": PORT, "password": ACCESS["admin"], "guest_password": ACCESS["guest"]}
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
CROWD = 1000

# From src/store/history.h.
TIER_FRESH = 5
SERIES_SERVICE = 0

GREETER = f"""
import socket
with socket.create_server(("127.0.0.1", 2525)) as server:
    while True:
        with server.accept()[0] as client:
            client.sendall(b"+OK banner {MARKUP}\\r\\n")
            client.recv(100)
"""


def write_past(host, service):
    """Its last day: up, but for an hour of downtime 18 hours ago, and unobserved from 14 to 10 hours ago."""
    now = int(time.time()) // 60
    with contextlib.closing(sqlite3.connect(host.file("/var/lib/sermo/sermo.db"))) as database, database:
        series = database.execute(
            "INSERT INTO series (service, kind, check_name, last_day) VALUES (?, ?, '', ?)",
            (service, SERIES_SERVICE, now - now % 1440),
        ).lastrowid
        for ago in (*range(5, 10 * 60), *range(14 * 60, 24 * 60)):
            is_down = ago // 60 == 18
            database.execute("INSERT OR IGNORE INTO buckets VALUES (?, ?)", (TIER_FRESH, now - ago))
            database.execute(
                "INSERT INTO samples VALUES (?, ?, ?, ?, ?, 1, ?, 60000000, 1, 5, 5, 5)",
                (TIER_FRESH, now - ago, SERIES_SERVICE, series, not is_down, is_down),
            )


def add_services(host):
    host.write(f"{SCRATCH}/greeter.py", GREETER)
    add_units(
        host,
        app={"ExecReload": "/bin/true"},
        follower={},
        victim={},
        healer={},
        locked={},
        litter={"ExecStart": "/bin/sh -c '(sleep 7001 &); exec sleep infinity'"},
        markup={"ExecStart": f"/usr/bin/python3 {SCRATCH}/greeter.py"},
    )
    # These stop only when the test lets them, so that it sees an operation half done.
    for name in ("app", "healer"):
        stalling = f"[Service]\nExecStop={stall(name)}\nTimeoutStopSec=10min\n"
        host.write(f"/etc/systemd/system/{name}.service.d/stall.conf", stalling)
    host.init.rescan()

    heal = {"type": "remediation", "if": {"failed": {"check": "well"}}, "then": {"action": "restart"}}
    services = {
        "app": {
            "category": "shop",
            "checks": {"well": flag_check("app-sick")},
            "preflight": {"config": flag_check("app-misconfigured")},
            "also_apply": ["follower"],
        },
        "follower": {"category": "shop"},
        "victim": {},
        "healer": {
            "checks": {"well": flag_check("healer-sick")},
            "rules": {"heal": heal},
            "policy": {"cooldown": "1h"},
            "start_grace": "0",
        },
        "locked": kept_up(),
        "litter": {
            "processes": {"main": {"cmd": "^sleep infinity"}},
            "reap": {"kill_only_if": {"users": ["root"], "exe_any": ["/usr/bin/sleep"]}},
        },
        "markup": {
            "display_name": f"name {MARKUP}",
            "buttons": {"greet": {"label": f"label {MARKUP}", "command": ["echo", f"word {MARKUP}"]}},
            "checks": {
                "greeting": {"type": "pop", "port": 2525},
                "script": shell_check(f"echo 'output {MARKUP}'; false"),
            },
        },
        "nginx": {"uses": "nginx"},
    }
    for name, keys in services.items():
        host.add_service(name, {"interval": "1s", "settle": "0", **keys})


def add_watches(host):
    host.sh("mkdir /mnt/small; mount -t tmpfs -o size=1M tmpfs /mnt/small")
    space = {"type": "storage", "path": "/mnt/small", "used_pct": {"op": ">", "value": "90%"}, "sla": True}
    watches = {
        "disk": {"check": space, "then": {"expand": {"by": "1G"}}},
        # There is no such array and no such server, so sermod will say why it cannot act.
        "array": {"check": {"type": "raid", "array": "md_absent"}, "raid_control": {"pause_resume": True}},
        "replica": {"check": {"type": "replication", "user": "app"}, "replication_control": {"start": True}},
        "nagging": {"check": shell_check("false"), "severity": "warning"},
    }
    for name, keys in watches.items():
        host.write(f"/etc/sermo/watches/{name}.yml", {"interval": "1s", **keys})


def wait_for_web(host):
    wait_until(lambda: host.succeeds("curl", "--fail", f"{ACCESS['url']}readyz"), "the web server")


def furnish(host):
    host.configure({"web": WEB})
    # The first run makes the database.
    host.start_sermod()
    host.init.stop("sermod")
    write_past(host, "follower")
    add_services(host)
    add_watches(host)
    add_sessions(host, f"session {MARKUP}")
    add_busy_mount(host)
    add_controlled_services(host)
    host.start_sermod()
    host.sermoctl("lock", "acquire", "locked", "--name", "backup", "--reason", "nightly dump", "--ttl", "1h")
    wait_for_web(host)


def test_the_dashboard_serves_the_person_on_call(host):
    furnish(host)
    for file in ("content", "accessibility", "live", "keyboard"):
        run_in_browser(host, f"{file}.test.mjs", **ACCESS, markup=MARKUP, scratch=SCRATCH)


@pytest.mark.idle_host
def test_a_thousand_services_cost_the_page_little(host):
    host.configure({"web": WEB})
    add_units(host, shared={}, victim={})
    crowd = {f"s{number}": {"service": "shared", "interval": "10m"} for number in range(1, CROWD)}
    services = {**crowd, "victim": {"interval": "1s"}}
    write_files(host, {f"/etc/sermo/services/{name}.yml": as_yaml(keys) for name, keys in services.items()})
    host.start_sermod()
    wait_for_web(host)
    run_in_browser(host, "crowd.test.mjs", **ACCESS, services=CROWD)
