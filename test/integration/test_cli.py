"""What sermoctl prints and how it exits, in a pipe and on a terminal."""

import base64
import hashlib
import json
import re
import termios

import pytest

from harness import SCRATCH, flag_check, shell_check, stalling_check, wait_until
from terminal import COLOUR, Terminal

TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"
LOCK = ["lock", "app", "--name", "backup", "--reason", "nightly dump", "--ttl", "1h"]
ACQUIRE = ["lock", "acquire", *LOCK[1:]]


def status_line(host, name, state):
    return f"{name} state={state} backend={host.init.name} service={host.init.full_name(name)}\n"


def see_passwords_hashed(host):
    """test_web.py logs in with such lines."""

    def hashing(*flags, **options):
        return host.sermoctl("web", "hash-password", *flags, user="nobody", **options)

    def typing(*answers):
        terminal = Terminal(host, "web", "hash-password", "--hash", "sha256")
        for question, keys in zip(("Password: ", "Again: "), answers, strict=False):
            terminal.wait_for(question)
            assert not terminal.echoes
            terminal.type(keys)
        return terminal

    def is_hash_of(password, line):
        salt, digest = (base64.b64decode(part + "==") for part in line.split()[0].split("$")[2:])
        return hashlib.sha256(salt + password.encode()).digest() == digest

    assert re.fullmatch(
        r"\$2b\$12\$\S{53} # ops\n", hashing("--stdin", "--name", "ops", input="x" * 72).stdout
    )
    assert is_hash_of(" a b ", hashing("--stdin", "--hash=sha256", input=" a b \r\n").stdout)
    generated = hashing("--generate")
    assert is_hash_of(generated.stderr.split()[-1], generated.stdout)
    document = json.loads(hashing("--generate", "--json").stdout)
    assert is_hash_of(document["password"], document["credential"])
    assert document["password"] not in generated.stderr
    for password, why in {
        "\n": "empty",
        "é" * 37: "72 bytes",
        "a\nb": "one line",
        "a\0b": "one line",
    }.items():
        assert why in hashing("--stdin", input=password, status=2).stderr
    assert "--stdin" in hashing(input="piped", status=64).stderr

    screen = typing("sesame\n", "sesame\n").finish().screen
    assert "sesame" not in screen
    assert is_hash_of("sesame", screen.splitlines()[-1])
    assert "differ" in typing("sesame\n", "sesam\n").finish(2).screen
    interrupted = typing("ses\x03")
    wait_until(lambda: interrupted.echoes, "the terminal to be restored")
    assert "$" not in interrupted.finish(None).screen


@pytest.mark.any_init
def test_help_usage_and_what_works_without_the_daemon(host):
    if host.init.name == "systemd":
        host.systemctl("mask", "sermod")
    libraries = host.run("ldd", "/usr/bin/sermoctl").stdout
    assert not re.search("curl|ssl|sqlite|seccomp", libraries)

    assert "restart SERVICE" in host.sermoctl("--help").stdout
    assert "Example:\n  sermoctl lock acquire " in host.sermoctl("lock", "acquire", "-h").stdout
    assert host.sermoctl("-V").stdout == f"sermoctl {host.sermoctl_json('version')['version']}\n"
    assert "did you mean 'restart'?" in host.sermoctl("restrat", "nginx", status=64).stderr
    assert "does not apply" in host.sermoctl("events", "--write", status=64).stderr
    host.sermoctl("panic", "maybe", status=64)
    host.sh("sermoctl help >/dev/full", status=2)

    assert host.sermoctl("backend").stdout == f"{host.init.name}\n"
    assert host.sermoctl_json("--backend", "none", "backend") == {"backend": "none"}
    assert host.sermoctl("config", "validate").stdout == "OK\n"

    see_passwords_hashed(host)

    status = host.sermoctl("status", "nginx", user="nobody")
    assert status.stdout == status_line(host, "nginx", "started")
    assert "cannot reach sermod" in status.stderr
    assert host.sermoctl("is-active", "nginx").stdout == "active\n"
    assert "cannot reach sermod" in host.sermoctl_json("restart", "nginx", status=2)["error"]


def test_status_and_its_relatives(host):
    host.add_app(checks={"fine": flag_check("sick")})
    host.configure_app("日本語", service="nginx")
    host.start_sermod()
    host.wait_for_state("app", "monitored")

    assert host.sermoctl("status", "app").stdout == status_line(host, "app", "monitored")
    document = host.sermoctl_json("status", "app", user="nobody")
    assert document == {
        "service": "app",
        "state": "monitored",
        "backend": host.init.name,
        "status": "active",
        "unit": host.init.full_name("app"),
        "paused": False,
    }
    assert host.sermoctl_json("is-active", "app") == host.sermoctl_json("wait", "app") == document
    everything = host.sermoctl_json("status")
    assert (everything["services"][0], everything["watches"]) == (document, [])
    rows = host.sermoctl("status").stdout.splitlines()
    assert [row[: row.rindex(row.split()[1])] for row in rows] == ["SERVICE  ", "app      ", "日本語   "]
    assert host.sermoctl("is-active", "日本語").stdout == "active\n"

    pid = host.main_pid("app")
    line = host.sermoctl("processes", "app").stdout
    assert line == f"pid={pid} ppid=1 user=root exe=/usr/bin/sleep source=backend role=main\n"
    assert host.sermoctl_json("processes", "app")["processes"][0]["cmdline"] == ["/bin/sleep", "infinity"]

    host.set_flag("sick")
    host.wait_for_state("app", "failed")
    assert "state=failed" in host.sermoctl("status", "app").stdout
    assert re.search(r"failed +fine", host.sermoctl("wait", "app", "--timeout", "2s", status=1).stdout)
    explanation = host.sermoctl_json("explain", "app")
    assert explanation.keys() == {"service", "state", "reasons", "gates"}
    text = host.sermoctl("explain", "app", user="nobody").stdout
    assert "fine" in text
    assert all(gate["gate"] in text for gate in explanation["gates"])
    waiting = host.spawn("sermoctl", "wait", "app")
    host.clear_flag("sick")
    assert host.finish(waiting).stdout == "app healthy\n"

    host.init.stop("app")
    assert host.sermoctl("is-active", "app", status=1).stdout == "inactive\n"
    assert host.sermoctl("is-active", "-q", "app", status=1).stdout == ""


@pytest.mark.any_init
def test_names_that_are_not_configured(host):
    host.configure_app("website", service="nginx")
    host.start_sermod()

    assert host.sermoctl_json("status", "redis-server")["state"] == "started"
    assert "did you mean 'website'?" in host.sermoctl("status", "webiste").stderr
    for name in ("webiste", "nginx", host.init.full_name("nginx")):
        assert "did you mean 'website'?" in host.sermoctl("restart", name, status=2).stderr
    refusal = host.sermoctl("restart", "redis-server", status=2).stderr
    assert "/etc/sermo/services" in refusal
    assert "sermoctl daemon reload" in refusal
    assert host.sermoctl_json("events", "redis-server", status=2).keys() == {"error"}


def test_results_of_operations(host):
    complaint = f"test ! -e {SCRATCH}/broken || {{ printf 'line 3: \\033[2Jbad\\n'; exit 1; }}"
    host.add_unit("app", ExecReload="/bin/true")
    host.configure_app(preflight={"config": shell_check(complaint)})
    host.add_unit("leaky", KillMode="process", ExecStart="/bin/sh -c 'sleep 9999 & exec sleep infinity'")
    host.configure_app("leaky", stop_policy={"graceful_timeout": "100ms"})
    host.start_sermod()

    for action in ("stop", "start", "restart", "reload"):
        assert host.sermoctl(action, "app").stdout == f"app {action} ok\n"
    assert host.sermoctl("-q", "restart", "app").stdout == ""
    result = host.sermoctl_json("restart", "app")
    assert result.items() >= {"service": "app", "action": "restart", "status": "ok"}.items()
    if host.init.name == "systemd":
        assert "KillMode=control-group SendSIGKILL=yes" in host.sermoctl("preflight", "app").stdout

    host.set_flag("broken")
    refused = host.sermoctl("restart", "app", status=1)
    assert refused.stdout.startswith("app restart preflight_failed\nreason: ")
    assert "line 3: " in refused.stdout
    assert "\x1b" not in refused.stdout
    assert "sermoctl preflight app" in refused.stderr
    preflight = host.sermoctl_json("preflight", "app", status=1)
    of_systemd = {"kill_mode", "send_sigkill"} if host.init.name == "systemd" else set()
    assert preflight.keys() == {"service", "ok", "checks", *of_systemd}

    [child] = host.pids("--parent", host.main_pid("leaky"))
    lines = host.sermoctl("stop", "leaky", status=1).stdout.splitlines()
    assert (lines[0], lines[-1]) == (
        "leaky stop orphan_processes",
        f"residual pid={child} exe=/usr/bin/sleep",
    )

    events = host.sermoctl_json("events", "app", "--limit", "2")
    assert len(events) == 2
    assert "id" not in events[0]
    assert re.fullmatch(TIME, events[0]["time"])
    heading, *rows = host.sermoctl("events", "--limit", "3").stdout.splitlines()
    assert heading.split() == ["TIME", "SERVICE", "KIND", "MESSAGE"]
    assert len(rows) == 3
    assert all(re.match(TIME, row) for row in rows)


def test_an_operation_outlasts_its_caller_and_its_daemon(host):
    host.add_app(preflight={"slow": stalling_check("preflight")})
    host.start_sermod()

    assert "goes on" in host.sermoctl("restart", "app", "--timeout", "500ms", status=75).stderr
    host.wait_for_flag("preflight-reached")
    assert host.sermoctl("stop", "app", status=75).stdout.startswith("BLOCKED app stop\nreason: ")
    host.set_flag("preflight-released")
    host.wait_for_event(event="action", action="restart", result="ok")

    host.clear_flag("preflight-reached")
    host.clear_flag("preflight-released")
    restart = host.spawn("sermoctl", "restart", "app")
    host.wait_for_flag("preflight-reached")
    host.expected_daemon_failures = 1
    host.run("kill", "-KILL", host.main_pid("sermod"))
    lost = host.finish(restart, status=2).stderr
    assert "may be going on" in lost
    assert "sermoctl events app" in lost


@pytest.mark.any_init
def test_switches_reload_and_denials(host):
    host.add_app()
    host.start_sermod()

    assert host.sermoctl_json("monitor", "app")["monitoring"] == "not-paused"
    paused = host.sermoctl_json("unmonitor", "app")
    assert (paused["monitoring"], paused["monitor_source"]) == ("paused", "cli")
    assert re.fullmatch(TIME, paused["monitor_changed_at"])
    assert host.sermoctl_json("status", "app")["paused"] is True
    assert host.sermoctl("monitor", "app").stdout == "monitoring resumed for app\n"

    assert host.sermoctl_json("panic", user="nobody") == {"panic": False}
    assert host.sermoctl_json("panic", "on").keys() == {"panic", "panic_source", "panic_changed_at"}
    assert "panic is on" in host.sermoctl("status").stderr
    assert host.sermoctl("panic", "off").stdout == "panic off\n"

    for arguments, action in [
        (["restart", "app"], "manage-services"),
        ([*LOCK, "--", "touch", f"{SCRATCH}/ran"], "manage-locks"),
        (["daemon", "reload"], "administer"),
    ]:
        assert f"org.sermo.{action}" in host.sermoctl(*arguments, user="nobody", status=77).stderr
    assert not host.exists(f"{SCRATCH}/ran")

    assert host.sermoctl_json("daemon", "reload") == {"ok": True, "pid": host.main_pid("sermod")}
    host.add_service("bad", "intervall: 5s\n")
    refusal = host.sermoctl("daemon", "reload", status=78).stderr
    assert "the old one keeps running" in refusal
    assert "\n/etc/sermo/services/bad.yml:1: " in refusal
    assert host.sermoctl_json("config", "validate", status=78)["valid"] is False


@pytest.mark.any_init
def test_lock_commands(host):
    host.add_app()
    host.start_sermod()

    assert host.sermoctl(*ACQUIRE).stdout == "acquired /run/sermo/locks/app\\backup.lock\n"
    assert re.search(
        r"\napp\.backup +active +- +in \w+ +nightly dump\n", host.sermoctl("locks", "app").stdout
    )
    [lock] = host.sermoctl_json("locks", "app")["locks"]
    assert lock["owner_pid"] == 0
    assert re.fullmatch(TIME, lock["expires_at"])
    blocked = host.sermoctl("restart", "app", status=75)
    assert blocked.stdout.startswith("BLOCKED app restart\nreason: ")
    assert "sermoctl lock release app --name backup" in blocked.stderr

    assert host.sermoctl_json(*LOCK, "--", "touch", f"{SCRATCH}/ran", status=75).keys() == {
        "status",
        "message",
    }
    assert not host.exists(f"{SCRATCH}/ran")
    host.sermoctl("lock", "acquire", "app", "--name", "../up", "--reason", "r", "--ttl", "1h", status=64)

    assert host.sermoctl("lock", "release", "app", "--name", "backup").stdout == "released app.backup\n"
    assert host.sermoctl_json("lock", "release", "app")["released"] is False
    assert host.sermoctl_json("locks", "app") == {"service": "app", "locks": []}


@pytest.mark.any_init
def test_the_lock_wrapper_is_transparent(host):
    host.add_app()
    host.start_sermod()

    def wrapped(*command, **options):
        return host.run("env", "MINE=kept", "sermoctl", *LOCK, "--", *command, **options)

    assert wrapped("echo", "$MINE", "--json").stdout == "$MINE --json\n"
    result = wrapped("sh", "-c", "cat; echo $MINE; ls /proc/$$/fd; exit 7", input="in\n", status=7)
    assert (result.stdout.split(), result.stderr) == (["in", "kept", "0", "1", "2"], "")
    wrapped("sh", "-c", "kill -TERM $$", status=143)
    wrapped("no-such-program", status=127)
    wrapped("/etc/passwd", status=126)
    host.run("env", "--ignore-signal=CHLD", "sermoctl", *LOCK, "--", "false", status=1)

    output = wrapped("sh", "-c", "echo $PPID $$; exec sermoctl --json locks app").stdout.splitlines()
    [lock] = json.loads(output[1])["locks"]
    assert output[0] == f"{lock['owner_pid']} {lock['child_pid']}"

    assert wrapped(*host.init.argv("restart", "sermod")).stderr == ""
    assert host.sermoctl_json("locks", "app")["locks"] == []
    brief = host.sermoctl(*LOCK, "--ttl", "1ms", "--", "sermoctl", "status")
    assert "longer --ttl" in brief.stderr


@pytest.mark.any_init
def test_the_wrapped_command_gets_each_signal_once(host):
    host.add_app()
    host.start_sermod()
    # It leaves the terminal's process group, so only a forwarded Ctrl-C could reach it.
    listener = """
        import os, signal
        os.setpgid(0, 0)
        awaited = {signal.SIGINT, signal.SIGTERM}
        signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
        print("wrapper", os.getppid(), flush=True)
        raise SystemExit(signal.sigwait(awaited))
    """
    host.write(f"{SCRATCH}/listen.py", listener)
    terminal = Terminal(host, *LOCK, "--", "python3", f"{SCRATCH}/listen.py")
    terminal.wait_for(r"wrapper \d+\n")

    terminal.type("\x03")
    terminal.wait_for(r"\^C")
    host.run("kill", "-TERM", terminal.screen.split()[1])

    terminal.finish(status=15)
    assert host.sermoctl_json("locks", "app")["locks"] == []


@pytest.mark.any_init
def test_a_terminal_gets_colour_details_and_live_steps(host):
    host.add_app(preflight={"slow": stalling_check("preflight")})
    host.start_sermod()
    host.wait_for_state("app", "monitored")

    status = Terminal(host, "status", "app").finish()
    assert COLOUR.search(status.text)
    assert status.screen.startswith(status_line(host, "app", "monitored"))
    assert re.search(rf"Main PID: +{host.main_pid('app')}\n", status.screen)
    assert re.search(r"ok +counter", status.screen)
    assert "\x1b" not in Terminal(host, "status", "app", NO_COLOR="1").finish().text
    assert json.loads(Terminal(host, "status", "app", "--json").finish().text)["service"] == "app"
    assert max(map(len, Terminal(host, "help", columns=60).finish().screen.splitlines())) <= 60

    restart = Terminal(host, "restart", "app")
    host.wait_for_flag("preflight-reached")
    restart.wait_for(r"(?i)\[ \.\.\.\. \] .*preflight")
    # The steps of this second request must not show among those of the first.
    assert "[FAILED] " in Terminal(host, "restart", "app").finish(status=75).screen
    host.set_flag("preflight-released")
    *steps, message, result = restart.finish().screen.splitlines()
    assert len(steps) >= 3
    assert all(step.startswith("[  OK  ] ") for step in steps)
    assert f"pid {host.main_pid('app')}" in message
    assert result == "app restart ok"

    dumb = Terminal(host, "restart", "app", TERM="dumb").finish().text
    assert "[  OK  ] " in dumb
    assert "\x1b" not in dumb

    host.clear_flag("preflight-released")
    interrupted = Terminal(host, "restart", "app")
    interrupted.wait_for(r"(?i)\[ \.\.\.\. \] .*preflight")
    interrupted.type("\x03")
    assert "goes on" in interrupted.finish(status=None).screen
    host.set_flag("preflight-released")
    host.wait_for_event(count=3, event="action", action="restart", result="ok")


@pytest.mark.systemd_only
def test_a_user_on_a_terminal_is_asked_for_a_password(host):
    host.add_app()
    host.start_sermod()
    host.run("chpasswd", input="root:throwaway\n")

    refused = Terminal(host, "--no-ask-password", "restart", "app", user="nobody").finish(status=77)
    assert "Password" not in refused.screen

    terminal = Terminal(host, "restart", "app", user="nobody")
    terminal.wait_for("Password: ")
    # The agent discards what was typed before it has switched the echo off.
    wait_until(lambda: not termios.tcgetattr(terminal.master)[3] & termios.ECHO, "the prompt to listen")
    terminal.type("throwaway\n")
    assert terminal.finish().screen.endswith("app restart ok\n")
    assert not host.pids("pkttyagent")


@pytest.mark.any_init
def test_config_leads_to_another_daemon_on_its_own_socket(host):
    host.add_unit("app")
    config = "/etc/other/sermo.yml"
    host.write(config, {"paths": {"runtime": "/run/other sermo", "state": "/var/lib/other"}})
    host.write("/etc/other/services/app.yml", {"settle": "0"})
    assert "/run/other sermo/bus" in host.sermoctl("--config", config, "status", status=2).stderr

    host.add_unit("other", ExecStart=f"/usr/sbin/sermod run --config {config}")
    wait_until(lambda: host.succeeds("sermoctl", "--config", config, "status"), "it to listen")

    assert host.init.full_name("app") in host.sermoctl("--config", config, "status", user="nobody").stdout
    assert "[  OK  ] " in Terminal(host, "--config", config, "restart", "app").finish().screen
    host.sermoctl("--config", config, "restart", "app", user="nobody", status=77)
    host.init.stop("other")
