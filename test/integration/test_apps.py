"""Apps and libs: restarts after an upgrade, the watches `version` and `config`, and the inventory."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from fleet import EAGER, add_units, supervise, take_trail, write_files
from harness import BUS_NAME, MANAGER, MANAGER_PATH, SCRATCH, as_yaml, wait_until
from inboxes import messages, notices, open_inboxes, wait_for_notice

pytestmark = pytest.mark.idle_host

CATALOG = "/opt/catalog"
HOLD_DPKG_LOCK = f"""
import fcntl, signal
lock = open("/var/lib/dpkg/lock-frontend", "w")
fcntl.lockf(lock, fcntl.LOCK_EX)
open("{SCRATCH}/locked", "w").close()
signal.pause()
"""


def app(binary, **keys):
    commands = {"version": {"command": ["${binary}", "-V"]}}
    return {"variables": {"binary": binary}, "commands": commands, **keys}


def write_catalog(host, **folders):
    host.run("mkdir", "-p", *(f"{CATALOG}/{folder}" for folder in folders))
    write_files(
        host,
        {
            f"{CATALOG}/{folder}/{name}.yml": as_yaml({"name": name, **keys})
            for folder, documents in folders.items()
            for name, keys in documents.items()
        },
    )


def install(host, name, script):
    host.write(f"/opt/{name}.new", f"#!/bin/sh\n{script}\n", mode=0o755)
    host.run("mv", f"/opt/{name}.new", f"/opt/{name}")


def following(**on_change):
    apps = list(on_change.get("apps", []))
    return {"apps": apps, "restart_on_change": on_change, "policy": EAGER}


def test_an_upgrade_gives_one_restart_once_the_version_is_readable_and_the_packages_are_done(host):
    open_inboxes(host, "ops", paths={"catalog": CATALOG})
    write_catalog(
        host,
        apps={name: app(f"/opt/{name}", interval="300ms") for name in ("gw", "flaky")},
        libs={"ssl": {"variables": {"binary": "/opt/libssl.so"}, "interval": "300ms"}},
    )
    for name in ("gw", "flaky", "libssl.so"):
        install(host, name, "echo gateway 1.2.3 >&2")
    host.write("/etc/gw.conf", "good")
    told = {
        "apps": ["gw"],
        "preflight": {"config": {"type": "command", "command": ["grep", "good", "/etc/gw.conf"]}},
        "version": {"on_change": {}},
        "config": {"on_change": {"notify": "ops"}, "path": "/etc/gw.conf"},
    }
    services = {
        "app": following(apps=["gw"]),
        "both": following(apps=["gw"], libraries=["ssl"]),
        "lib": following(libraries=["ssl"]),
        "calm": following(apps={"gw": {"level": "minor"}}),
        "blind": following(apps=["flaky"]),
        "told": told,
    }
    add_units(host, **{name: {} for name in services})
    supervise(host, **services)
    host.wait_for_cycles("clock")

    host.write("/opt/hold.py", HOLD_DPKG_LOCK)
    host.add_unit("holder", ExecStart="python3 /opt/hold.py")
    host.wait_for_flag("locked")
    for name in ("gw", "libssl.so"):
        install(host, name, "echo gateway 1.2.10 >&2")
    install(host, "flaky", f"echo >>{SCRATCH}/flaky.runs; echo 2.0; test ! -e {SCRATCH}/broken")

    wait_for_notice(host, "ops", "gw has changed from version 1.2.3 to 1.2.10")
    host.sh("echo more >>/etc/gw.conf")
    wait_for_notice(host, "ops", "the configuration has changed: /etc/gw.conf")
    for name in ("app", "both", "lib", "blind"):
        host.wait_for_event("package manager dpkg", service=name, event="suppressed")
    host.write("/etc/gw.conf", "bad")
    wait_for_notice(host, "ops", "exit status 1")
    host.set_flag("broken")
    host.wait_for_cycles("flaky")
    assert take_trail(host) == []

    host.init.stop("holder")
    for name in ("app", "both", "lib"):
        host.wait_for_event(service=name, event="action", action="restart", result="ok")
    host.wait_for_cycles("clock", 5)
    assert sorted(take_trail(host)) == [f"{v} {n}" for v in ("start", "stop") for n in ("app", "both", "lib")]
    host.wait_for_event("gw has changed from 1.2.3 to 1.2.10, so", service="app", event="alert")
    host.wait_for_event("the library ssl has changed", service="lib", event="alert")

    host.clear_flag("broken")
    host.wait_for_event(
        service="blind", rule="restart-on-change-flaky-version", action="restart", result="ok"
    )
    told_of = [notice["watch"] for notice in notices(host, "ops") if notice.get("watch")]
    assert told_of == ["told:version", "told:config", "told:config"]


def test_the_inventory_needs_neither_root_nor_the_daemon(host):
    open_inboxes(host, "ops", "refusing", paths={"catalog": CATALOG})
    meeting = {f"meet{n}": app("/opt/meet") for n in range(3)}
    checked = app("/opt/sick")
    checked["commands"]["health"] = {"command": ["true"], "user": "daemon", "expect_stdout": "unheeded"}
    hanging = app("/opt/hang")
    hanging["commands"]["version"]["timeout"] = "1s"
    write_catalog(
        host,
        apps={
            "gw": app("/opt/gw", category="web"),
            "plugin": {"variables": {"binary": "/opt/meet"}, "version_from": "gw"},
            "fork": app("/opt/gw", version_match={"contains": "Fork"}),
            "sick": app("/opt/sick"),
            "vm": app("/opt/gw", category="runtime"),
            "hang": hanging,
            "well": checked,
            "gone": app("/opt/gone", commands={"version": {"command": ["touch", "/tmp/ran"]}}),
            **meeting,
        },
        libs={"c": {"variables": {"binary": ["/none", "/usr/lib/*/libc.so.6"]}}},
        services={"gw": {"apps": ["gw"]}, "plain": {}, "lost": {"apps": ["vm"]}},
        patterns={"common": {"rules": [{"id": "a", "match": "x", "severity": "error"}]}},
    )
    install(host, "gw", 'echo; echo "Gateway/1.24.0 for $(id -un)" >&2')
    install(host, "sick", "echo no licence; exit 3")
    install(host, "hang", "exec sleep 4242")
    # Each answers only once all three are running.
    install(host, "meet", "echo >>/tmp/met; until [ $(wc -l </tmp/met) -ge 3 ]; do sleep 0.1; done; echo v7")
    add_units(host, plain={})

    apps = {item["name"]: item for item in host.sermoctl_json("apps", "all", user="nobody")["apps"]}
    assert apps["gw"] == {
        "name": "gw",
        "display_name": "gw",
        "category": "web",
        "binary": "/opt/gw",
        "permissions": "0755",
        "user": "root",
        "group": "root",
        "version": "Gateway/1.24.0 for nobody",
        "version_short": "1.24.0",
        "version_source": "",
        "installed": True,
        "ok": True,
        "status": "ok",
        "output": "",
    }
    assert (apps["plugin"]["version_short"], apps["plugin"]["version_source"]) == ("1.24.0", "gw")
    assert [apps[name]["version_short"] for name in meeting] == ["7"] * 3
    assert [name for name, item in apps.items() if not item["installed"]] == ["fork", "gone"]
    assert not host.exists("/tmp/ran")
    assert apps["sick"]["status"] == "error: exit status 3, expected 0"
    assert "no licence" in apps["sick"]["output"]
    assert apps["well"]["status"] == "ok"
    assert apps["hang"]["status"] == "error: did not finish within 1s"

    write_catalog(host, apps={"hang": app("/opt/hang")})
    assert "ran out" in host.sermoctl("apps", "--timeout", "1s", user="nobody").stdout
    wait_until(lambda: not host.pids("--full", "^sleep 4242"), "the command to be killed")
    assert "libc.so.6" in host.sermoctl("libs", "--long", user="nobody").stdout
    assert host.sermoctl_json("patterns", user="nobody") == {"patterns": [{"name": "common", "rules": 1}]}
    listed = host.sermoctl("services", user="nobody").stdout.splitlines()
    assert [line.split() for line in listed[1:]] == [
        ["gw", "service", "1.24.0", "ok"],
        ["plain", "service", "-", "ok"],
    ]
    host.run("chmod", "600", "/etc/sermo/sermo.yml")
    assert "with the default settings" in host.sermoctl("patterns", user="nobody").stderr
    assert not host.pids("--exact", "sermod")

    host.start_sermod()
    host.sermoctl("services", "--notify", "ops", "--no-ask-password", user="nobody", status=77)
    assert "no notifier 'opps'" in host.sermoctl("services", "--notify", "ops,opps", status=2).stderr
    host.set_flag("refusing-refuses")
    sent = json.loads(host.sermoctl("services", "--notify", "all", "--json", status=2).stdout)
    assert sent["notified"] == ["ops"]
    assert "not delivered to refusing" in sent["error"]
    [report] = messages(host, "ops")
    assert report["subject"].endswith("services report: 2 installed, 0 with errors")
    assert report["body"].endswith("gw 1.24.0: ok\nplain: ok")

    def inventory(kind, **options):
        return {item["name"]: item for item in host.call_manager("GetInventory", "s", kind, **options)[0]}

    host.sh("rm /tmp/met")
    chatty = app("/opt/gw")
    chatty["commands"]["version_short"] = {"command": ["echo", "2.5 for ACME"]}
    write_catalog(host, apps={"hang": app("/opt/gone"), "chatty": chatty})
    install(host, "sick", f"echo >>{SCRATCH}/sick.runs; echo no licence; exit 3")
    with ThreadPoolExecutor() as callers:
        for_root, for_anyone = callers.map(lambda user: inventory("apps", user=user), [None, "nobody"])
    assert host.runs("sick") == 2, "once for each of the two apps with that program"
    assert list(for_root) == [item["name"] for item in host.sermoctl_json("apps")["apps"]] == list(for_anyone)
    assert for_root["gw"]["version"] == "Gateway/1.24.0 for root"
    assert "no licence" in for_root["sick"]["output"]
    assert (for_anyone["chatty"]["version_short"], for_anyone["sick"]["ok"]) == ("2.5", False)
    assert not re.search("Gateway|licence|ACME", json.dumps(for_anyone))

    host.clear_flag("sick.runs")
    assert inventory("apps") == for_root
    assert host.runs("sick") == 0
    host.sermoctl("daemon", "reload")
    assert inventory("apps") == for_root
    assert host.runs("sick") == 2
    assert list(inventory("services")) == ["gw", "plain"]
    host.call_manager("GetInventory", "s", "patterns", status=1)
    host.write(f"{CATALOG}/libs/broken.yml", "name: [")
    with_files = host.run(
        "busctl", "call", BUS_NAME, MANAGER_PATH, MANAGER, "GetInventory", "s", "libs", status=1
    )
    assert "broken.yml" in with_files.stderr
    assert not host.pids("--runstates", "Z", "--parent", host.manager()["PID"])
