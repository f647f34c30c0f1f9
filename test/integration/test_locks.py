"""Named locks: how they end, and that none overlaps an operation."""

import pytest

from harness import SCRATCH, stalling_check, wait_until

pytestmark = pytest.mark.idle_host

LOCK = ["app", "--name", "backup", "--reason", "nightly dump"]


def active_locks(host):
    return [lock for lock in host.sermoctl_json("locks", "app")["locks"] if lock["state"] == "active"]


def test_a_lock_blocks_every_action_and_outlasts_the_daemon(host):
    host.add_unit("app", ExecReload="/bin/true")
    host.configure_app()
    host.add_app("other")
    host.start_sermod()
    pid = host.main_pid("app")
    host.sermoctl("lock", "acquire", *LOCK, "--ttl", "1h")

    host.init.stop("sermod")
    host.start_sermod()

    for action in ("start", "stop", "restart", "reload"):
        assert host.sermoctl_json(action, "app", status=75)["status"] == "blocked"
    host.sermoctl("lock", "acquire", *LOCK, "--ttl", "1h", status=75)
    assert host.main_pid("app") == pid
    host.sermoctl("restart", "other")

    host.sermoctl("lock", "release", "app", "--name", "backup")
    host.sermoctl("restart", "app")


def test_a_lock_expires(host):
    host.add_app()
    host.start_sermod()
    host.sermoctl("lock", "acquire", *LOCK, "--ttl", "3s")
    assert active_locks(host)

    wait_until(lambda: not active_locks(host), "the lock to expire")

    host.sermoctl("restart", "app")
    host.sermoctl("lock", "acquire", *LOCK, "--ttl", "1h")


def test_a_lock_lasts_while_its_wrapper_or_its_command_lives(host):
    host.add_app()
    host.start_sermod()
    host.spawn("sermoctl", "lock", *LOCK, "--ttl", "1h", "--", "sleep", "infinity")
    [lock] = wait_until(lambda: active_locks(host), "the lock")

    def kill(pid):
        host.run("kill", "-KILL", pid)
        wait_until(lambda: not host.exists(f"/proc/{pid}"), f"process {pid} to go")

    wait_until(lambda: lock["child_pid"] in host.pids("--exact", "sleep"), "the command to run")
    kill(lock["owner_pid"])
    host.sermoctl("restart", "app", status=75)

    kill(lock["child_pid"])
    assert not active_locks(host)
    host.sermoctl("restart", "app")


def test_a_malformed_lock_blocks_until_it_is_released(host):
    host.add_app()
    host.start_sermod()
    host.write("/run/sermo/locks/app.lock", "{ cut sho")

    host.sermoctl("restart", "app", status=75)
    host.sermoctl("lock", "release", "app")
    host.sermoctl("restart", "app")


@pytest.mark.parametrize("phase", ["preflight", "stop"])
def test_a_lock_waits_out_a_running_restart(host, phase):
    if phase == "preflight":
        host.add_app(preflight={"slow": stalling_check(phase)})
    else:
        host.write(f"{SCRATCH}/slow-stop", stalling_check(phase)["command"][-1])
        host.add_unit("app", ExecStop=f"/bin/sh {SCRATCH}/slow-stop")
        host.configure_app()
    host.start_sermod()
    first = host.main_pid("app")
    restart = host.spawn("sermoctl", "restart", "app")
    host.wait_for_flag(f"{phase}-reached")

    print_pid = ["pgrep", "--full", "^/bin/sleep infinity"]
    backup = host.spawn("sermoctl", "lock", *LOCK, "--ttl", "1h", "--", *print_pid)
    # By the time this one gives up, the patient one above has long been asking.
    host.sermoctl("--timeout", "1s", "lock", "acquire", "app", "--reason", "hurry", "--ttl", "1h", status=75)
    assert not active_locks(host)
    assert backup.poll() is None
    host.set_flag(f"{phase}-released")

    host.finish(restart)
    assert int(host.finish(backup).stdout) == host.main_pid("app") != first
    assert not active_locks(host)


@pytest.mark.systemd_only
def test_locks_need_their_own_polkit_action(host):
    host.add_app()
    host.start_sermod()
    acquire = ["--no-ask-password", "lock", "acquire", *LOCK, "--ttl", "1h"]

    host.grant("org.sermo.manage-services")
    host.sermoctl(*acquire, user="nobody", status=77)
    host.grant("org.sermo.manage-locks")
    host.sermoctl(*acquire, user="nobody")

    assert active_locks(host)
