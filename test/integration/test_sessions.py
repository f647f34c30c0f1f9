"""Listing and closing the sessions of OpenSSH, tmux and screen."""

from urllib.parse import urlencode

import pytest

from harness import flag_check, guard_rule, restart_rule, wait_until
from web_client import GUEST, WEB, serve

pytestmark = [pytest.mark.systemd_only, pytest.mark.idle_host]

AS_ANN = ("runuser", "--user=ann", "--")
ODD = "é; #{x} 'y"


def add_ann(host):
    host.run("useradd", "--create-home", "--shell=/bin/sh", "--password=*", "ann")


def log_in(host, user):
    ssh = ("ssh", "-tt", "-i", "/srv/key", "-o", "StrictHostKeyChecking=no")
    return host.spawn(*ssh, f"{user}@127.0.0.1", "exec sleep infinity")


def supervise_sshd_with_two_logins(host):
    add_ann(host)
    host.sh("""
        ssh-keygen -q -t ed25519 -N '' -f /srv/key
        test -e /etc/ssh/ssh_host_ed25519_key || cp /srv/key /etc/ssh/ssh_host_ed25519_key
        for home in /home/ann /root; do install -D -m 644 /srv/key.pub $home/.ssh/authorized_keys; done
    """)
    host.init.start("ssh")
    clients = {user: log_in(host, user) for user in ("ann", "root")}
    wait_until(lambda: len(host.pids("--full", "--exact", "sleep infinity")) == 2, "two logins")

    rules = {
        "wait": guard_rule({"failed": {"check": "calm"}}, "a backup runs", blocks=["close_session"]),
        "heal": restart_rule("well", within={"duration": "1h", "min_matches": 1000}),
    }
    checks = {"calm": flag_check("busy", optional=True), "well": flag_check("sick")}
    host.add_service("ssh", {"interval": "300ms", "checks": checks, "rules": rules})
    host.add_app("other", interval="1h")
    host.configure({"web": WEB})
    return serve(host), clients


def ssh_route(session, **changes):
    session = session | changes
    query = urlencode({key: session[key] for key in ("start_ticks", "terminal")})
    return f"services/{session['service']}/sessions/{session['pid']}/close?{query}"


def process_of(host, pid):
    return {"pid": pid, "start_ticks": int(host.read(f"/proc/{pid}/stat").rsplit(")")[-1].split()[19])}


def see_ssh_refusals(host, admin, ann, root):
    """Returns how many operations that took."""
    [own_sshd] = host.pids("--parent", str(ann["pid"]))
    [shell] = host.pids("--parent", str(own_sshd))
    impostors = [
        {"start_ticks": ann["start_ticks"] + 1},
        {"terminal": root["terminal"]},
        {"service": "other"},
        *(process_of(host, pid) for pid in (host.main_pid("ssh"), own_sshd, shell, 1)),
    ]
    for changes in impostors:
        assert "nothing was signalled" in admin.post(ssh_route(ann, **changes), 409)["message"], changes
    for changes in ({"pid": 0}, {"pid": "-1"}, {"pid": 2**32 + ann["pid"]}, {"terminal": ""}):
        admin.post(ssh_route(ann, **changes), 400)
    admin.post(f"services/ssh/sessions/{ann['pid']}/close?terminal={ann['terminal']}", 400)
    admin.but(password=GUEST).post(ssh_route(ann), 403)

    host.set_flag("busy")
    assert "a backup runs" in admin.post(ssh_route(ann), 409)["message"]
    host.clear_flag("busy")
    host.sermoctl("lock", "acquire", "ssh", "--reason", "upgrade", "--ttl", "1h")
    assert admin.post(ssh_route(ann), 409)["status"] == "blocked"
    host.sermoctl("lock", "release", "ssh")
    return len(impostors) + 2


@pytest.mark.host_packages("openssh-server", "systemd-container")
def test_only_the_exact_ssh_session_is_closed(host):
    def matches():
        [rule] = [rule for rule in admin.api("services/ssh")["rules"] if rule["name"] == "heal"]
        return int(rule.get("progress", "0").split()[0])

    admin, clients = supervise_sshd_with_two_logins(host)
    listed = admin.api("sessions")
    ann, root = sorted(listed["sessions"], key=lambda session: session["user"])
    assert ann.items() >= {"service": "ssh", "kind": "ssh", "user": "ann", "from": "127.0.0.1"}.items()
    assert f"ann {ann['terminal']}" in " ".join(host.run("who").stdout.split())
    assert admin.api("dashboard")["sessions"].keys() == listed.keys() == {"sessions", "problems"}
    assert [session.get("from") for session in admin.but(password=GUEST).api("sessions")["sessions"]] == [
        None
    ] * 2

    n_refused = see_ssh_refusals(host, admin, ann, root)
    assert [client.poll() for client in clients.values()] == [None, None]

    host.set_flag("sick")
    wait_until(lambda: matches() >= 2, "the rule's window to fill")
    host.clear_flag("sick")
    host.wait_for_state("ssh", "monitored")
    evidence, listener = matches(), host.main_pid("ssh")
    message = admin.post(ssh_route(ann))["message"]
    assert (
        message == f"the SSH session of ann on {ann['terminal']} was closed; sent SIGTERM to pid {ann['pid']}"
    )
    host.finish(clients["ann"], status=255)
    assert [session["user"] for session in admin.api("sessions")["sessions"]] == ["root"]
    assert (matches(), host.main_pid("ssh"), clients["root"].poll()) == (evidence, listener, None)

    # A connection outlives the listener that accepted it.
    host.init.restart("ssh")
    admin.post(ssh_route(root))
    host.finish(clients["root"], status=255)
    host.wait_for_event(action="close_session", result="ok", count=2)
    assert len(host.events(action="close_session")) == n_refused + 2


def terminal_route(session, /, **changes):
    session = session | {"multiplexer": session["kind"]} | changes
    query = urlencode({key: session[key] for key in ("multiplexer", "session", "user", "identity")})
    return f"services/app/terminal-sessions/{session['check']}/close?{query}"


@pytest.mark.full
@pytest.mark.host_packages("monitoring-plugins-basic", "openssh-server", "screen", "tmux")
def test_only_the_exact_session_of_a_multiplexer_is_closed(host):
    def tmux(*arguments, **options):
        return host.run(*AS_ANN, "tmux", "-u", *arguments, **options)

    def listed(kind):
        return {row.get("session"): row for row in admin.api("sessions")["sessions"] if row["kind"] == kind}

    add_ann(host)
    common = {"type": "terminal_sessions", "user": "ann", "count": {"op": ">", "value": 9}}
    checks = {
        kind: common | {"multiplexer": kind, "binary": f"/usr/bin/{kind}"} for kind in ("tmux", "screen")
    }
    host.add_app(interval="1h", checks=checks | {"tmux-again": checks["tmux"]})
    for name in ("work", "worker"):
        tmux("new-session", "-d", "-s", name)
        host.run(*AS_ANN, "screen", "-dmS", name)
    tmux("new-session", "-d", "-s", ODD.replace("#", "##"))
    host.configure({"web": WEB})
    admin = serve(host)
    wait_until(lambda: len(admin.api("sessions")["sessions"]) == 5, "five sessions")
    guest = admin.but(password=GUEST, received=[])
    assert (len(guest.api("sessions")["sessions"]), "work" in guest.transcript()) == (5, False)

    old = {kind: listed(kind)["work"] for kind in ("tmux", "screen")}
    tmux("kill-session", "-t", "=work")
    tmux("new-session", "-d", "-s", "work")
    admin.post(terminal_route(old["screen"]))
    host.run(*AS_ANN, "screen", "-dmS", "work")
    wait_until(lambda: "work" in listed("screen"), "the new session")
    for kind, session in old.items():
        assert "nothing was closed" in admin.post(terminal_route(session), 409)["message"]
        new = listed(kind)["work"]
        for changes in ({"user": "root"}, {"session": "worker"}):
            admin.post(terminal_route(new, **changes), 409)
        admin.post(terminal_route(new, multiplexer="zellij"), 400)
        admin.post(terminal_route(new, check="none"), 404)
        admin.post(terminal_route(new))
    assert (set(listed("tmux")), set(listed("screen"))) == ({"worker", ODD}, {"worker"})

    close_empty = "services/app/terminal-sessions/tmux/close-empty"
    admin.post(close_empty, 409)
    tmux("set-option", "-s", "exit-empty", "off")
    for session in listed("tmux").values():
        admin.post(terminal_route(session))
    assert listed("tmux")[None]["empty"]
    admin.post(close_empty)
    assert (listed("tmux"), "no server" in tmux("list-sessions", status=1).stderr) == ({}, True)
    assert not any("work" in event["MESSAGE"] for event in host.events(action="close_session"))
