"""Secrets from sermo.env."""

from harness import SCRATCH, shell_check

FIRST = "a: b #c$d"
SECOND = "hunter2-again"


def test_a_secret_reaches_its_check_and_nothing_else_and_a_reload_sees_it_change(host):
    host.run("redis-cli", "config", "set", "requirepass", FIRST)
    host.write("/etc/sermo/sermo.env", f"PASSWORD='{FIRST}'\nPORT=6379\n", mode=0o600)
    login = {"type": "redis", "port": "${env:PORT}", "password": "${env:PASSWORD}"}
    host.add_app(checks={"login": login, "spy": shell_check(f"env >>{SCRATCH}/environment")})
    host.start_sermod()
    host.wait_for_state("app", "monitored")

    host.run("redis-cli", "-a", FIRST, "config", "set", "requirepass", SECOND)
    host.wait_for_state("app", "warning")
    host.write("/etc/sermo/sermo.env", f"PASSWORD={SECOND}\nPORT=6379\n", mode=0o600)
    host.sermoctl("daemon", "reload")
    host.wait_for_state("app", "monitored")

    # Without its secret, the port would be empty.
    judged = host.sermoctl("config", "validate", user="nobody")
    assert "sermo.env: warning: you may not read it" in judged.stderr

    host.write("/etc/sermo/sermo.env", f"PORT=6379\n{SECOND}\n", mode=0o600)
    refused = host.sermoctl("daemon", "reload", status=78)
    assert "sermo.env:2: expected NAME=VALUE" in refused.stderr

    processes = [f"/proc/{pid}/environ" for pid in host.pids("--full", "sermod")]
    exposed = [
        refused.stderr,
        host.read(f"{SCRATCH}/environment"),
        host.run("cat", *processes, status=None).stdout,
        host.init.whole_log() + str(host.init.daemon_log()),
    ]
    assert [text for text in exposed if not text or FIRST in text or SECOND in text] == []
