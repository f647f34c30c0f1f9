"""A start on an invalid configuration, and the files that the daemon writes about its use."""

import json

import pytest

from harness import SCRATCH, wait_until
from inboxes import open_inboxes, wait_for_notice

pytestmark = pytest.mark.idle_host


def lines_of(host, path):
    return [json.loads(line) for line in host.run("cat", path, status=None).stdout.split("\n")[:-1]]


def test_the_last_valid_configuration_runs_and_says_so_until_a_reload_succeeds(host):
    open_inboxes(host, "ops", paths={"state": "/var/lib/elsewhere"})
    valid = host.read("/etc/sermo/sermo.yml")
    host.add_app("gone")
    host.start_sermod()
    host.run("rm", "/etc/sermo/services/gone.yml")
    host.add_app()
    host.sermoctl("daemon", "reload")

    host.configure("[}")
    host.sermoctl("daemon", "reload", status=78)
    # OpenRC refuses a restart on an invalid configuration.
    host.init.stop("sermod")
    host.start_sermod()

    host.wait_for_cycles("app")
    host.wait_for_event("runs the last valid one: /etc/sermo/sermo.yml:1", event="error")
    wait_for_notice(host, "ops", "runs the last valid one")
    assert host.manager()["LastValidConfig"]
    for arguments in (["status"], ["status", "app"]):
        assert "last valid" in host.sermoctl(*arguments).stderr
        assert host.sermoctl_json(*arguments)["last_valid_config"]
    assert [service["service"] for service in host.sermoctl_json("status")["services"]] == ["app"]
    assert host.run("stat", "-c", "%a %U", "/var/lib/elsewhere/last-valid-config").stdout == "600 root\n"

    host.configure(valid)
    host.sermoctl("daemon", "reload")
    wait_for_notice(host, "ops", "valid again")
    assert host.sermoctl("status").stderr == ""


def test_commands_and_warnings_are_logged_and_workers_follow_user_lookup(host):
    engine = {
        "access": f"{SCRATCH}/access",
        "diagnostics": f"{SCRATCH}/diagnostics",
        "diagnostics_interval": "1s",
    }
    host.configure({"engine": {**engine, "user_lookup": "getent", "user_lookup_timeout": "1m"}})
    host.add_app(checks={"as": {"type": "command", "command": ["/bin/true"], "user": "nobody"}})
    host.start_sermod()
    host.wait_for_cycles("app", 1)
    assert host.checks("app")["as"]["ok"]

    host.sermoctl("status")
    host.sermoctl("preflight", "app")
    host.sermoctl("restart", "app")
    host.sermoctl("stop", "app", user="nobody", status=None)
    host.sermoctl("panic", "on")
    host.configure({"engine": {**engine, "user_lookup": "numeric"}})
    host.sermoctl("daemon", "reload")

    wait_until(lambda: len(lines_of(host, engine["access"])) >= 4, "four commands")
    logged = [(e["actor"], e["command"], e["target"], e["status"]) for e in lines_of(host, engine["access"])]
    assert logged == [
        ("0", "restart", "app", "ok"),
        ("65534", "stop", "app", "denied"),
        ("0", "panic", "", "ok"),
        ("0", "reload", "", "ok"),
    ]
    wait_until(lambda: "no such account" in host.checks("app")["as"]["message"], "the name to mean nothing")

    host.add_service("ghost", "")
    wait_until(
        lambda: "ghost" in str([e["warnings"] for e in lines_of(host, engine["diagnostics"])]), "a warning"
    )
