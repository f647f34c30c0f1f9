"""A PID changes hands while sermod is held between finding a process and signalling it.

The newcomer has the same executable, user, arguments and control group. Each path is tried at two moments:
before sermod has proven the identity, and after the proof, when only the pidfd protects. The control goes
through the same traps without the recycling, and shows that the signal then does arrive.
"""

import re
import shutil
import subprocess
from functools import partial

import pytest

from harness import CHECKOUT, SCRATCH, wait_until
from rig import GONE, MAIN, SERVER, UNTOUCHED, WORKER, Puppet, Rig, listed, only_if, selector, stop_policy

pytestmark = pytest.mark.idle_host


@pytest.fixture
def rig(host):
    rig = Rig(host)
    rig.preload_traps()
    return rig


def operate_held(rig, point, meanwhile, action, name, expected, *options):
    rig.arm(point)
    operation = rig.begin(action, name, *options)
    rig.wait_at(point)
    meanwhile()
    rig.release(point)
    return rig.outcome(operation, expected)


def assert_skipped(rig, result, pid, why="pid recycled"):
    skip = f"skipped signal to pid {pid}: {why}"
    assert rig.fate(pid) == UNTOUCHED
    assert skip in result["message"]
    rig.host.wait_for_event(skip, service=result["service"], action=result["action"], result=result["status"])


def reached(result, name):
    """The PIDs to which the result says that this signal was delivered."""
    sent = re.search(rf"sent SIG{name} to pid ([\d, ]+)", result["message"])
    return [int(pid) for pid in sent[1].split(",")] if sent else []


def try_sigterm(rig, pids, action, *options):
    """On the services early, late and control, each of which has one worker to end."""
    for name, point in ("early", f"open {pids['early-worker']}"), ("late", "send TERM"):
        pid = pids[f"{name}-worker"]
        recycle = partial(rig.recycle, pid, Puppet())

        result = operate_held(rig, point, recycle, action, name, "orphan_processes", *options)

        assert_skipped(rig, result, pid)
        assert listed(result) == [pid]
        assert reached(result, "TERM") == reached(result, "KILL") == []

    pid = pids["control-worker"]
    result = operate_held(rig, f"open {pid}", lambda: None, action, "control", "ok", *options)
    assert reached(result, "TERM") == [pid]
    assert rig.fate(pid) == GONE


def test_a_recycled_pid_gets_no_sigterm_meant_for_a_residual(host, rig):
    policy = stop_policy(force_kill=True, **only_if(WORKER))
    for name in ("early", "late", "control"):
        rig.add(name, {"worker": Puppet()}, stop_policy=policy)

    try_sigterm(rig, rig.start(), "stop")


def test_a_recycled_pid_gets_no_signal_meant_for_a_stray(host, rig):
    for name in ("early", "late", "control"):
        rig.add(name, {"worker": Puppet(stray=True)}, stop_policy=stop_policy(), reap=only_if(WORKER))

    try_sigterm(rig, rig.start(), "reap", "--apply")


@pytest.mark.parametrize("command", [["stop"], ["reap", "--apply"]], ids=["residual", "stray"])
def test_a_recycled_pid_gets_no_sigkill(host, rig, command):
    """Held just before the first of three kills: that one is proven, the second is not, the third stays."""
    policy = stop_policy(force_kill=True, kill_timeout="1s", **only_if(WORKER))
    rig.add("app", dict.fromkeys("abc", Puppet(stray=True)), stop_policy=policy, reap=only_if(WORKER))
    pids = rig.start()
    late, early, control = sorted(pids[f"app-{suffix}"] for suffix in "abc")

    def recycle():
        assert [rig.fate(pid) for pid in (late, early, control)] == [{"TERM"}] * 3
        rig.recycle(late, Puppet())
        rig.recycle(early, Puppet())

    result = operate_held(rig, "send KILL", recycle, command[0], "app", "orphan_processes", *command[1:])

    assert_skipped(rig, result, late)
    assert_skipped(rig, result, early)
    assert reached(result, "KILL") == [control]
    assert rig.fate(control) == GONE


def test_a_recycled_pid_gets_no_reload_signal(host, rig):
    for name in ("early", "late", "control"):
        # On OpenRC a reload signal needs one.
        pidfile = {"pidfile": f"{SCRATCH}/{name}.pid"} if host.init.name == "openrc" else {}
        rig.add(name, processes={"main": selector(SERVER)}, reload={"signal": "USR1"}, **pidfile)
    pids = rig.start()
    early, late, control = pids["early"], pids["late"], pids["control"]

    result = operate_held(rig, f"open {early}", lambda: rig.recycle(early, MAIN), "reload", "early", "failed")
    assert_skipped(rig, result, early)

    result = operate_held(rig, "send USR1", lambda: rig.recycle(late, MAIN), "reload", "late", "failed")
    assert_skipped(rig, result, late, "already exited")

    operate_held(rig, f"open {control}", lambda: None, "reload", "control", "ok")
    assert rig.fate(control) == {"USR1"}


@pytest.mark.systemd_only
def test_a_recycled_pid_gets_no_sigterm_meant_for_a_leftover_of_sermod(host, rig):
    host.init.tune_daemon("leave", "KillMode=process")
    rig.start()
    late, early, control = (rig.plant(name, Puppet(), "system.slice/sermod.service") for name in "abc")

    rig.arm("send TERM")
    rig.arm(f"open {early}")
    restart = host.spawn("systemctl", "restart", "sermod")
    for point, pid in ("send TERM", late), (f"open {early}", early):
        rig.wait_at(point)
        rig.recycle(pid, Puppet())
        rig.release(point)
    host.finish(restart)

    host.wait_for_event(f"skipped signal to pid {late}: already exited")
    host.wait_for_event(f"skipped signal to pid {early}: pid recycled")
    [kill] = wait_until(lambda: host.events(event="kill"), "the event of the one delivery")
    assert f"pid {control} " in kill["MESSAGE"]
    assert [rig.fate(pid) for pid in (late, early, control)] == [UNTOUCHED, UNTOUCHED, {"TERM"}]


def test_no_other_file_can_signal_a_process_unnoticed(tmp_path):
    planted = [
        "kill(pid, SIGTERM);",
        "killpg (group, 9);",
        "tgkill(pid, pid, 9);",
        "sigqueue(pid, 9, value);",
        "int (*send)(pid_t, int) = kill;",
        "syscall(SYS_pidfd_send_signal, fd, 9, NULL, 0);",
        "syscall(__NR_kill, pid, 9);",
        "sd_event_source_send_child_signal(source, 9, NULL, 0);",
        "fcntl(fd, F_SETOWN, pid);",
        'call(bus, "KillUnit");',
        'write_file("/sys/fs/cgroup/app/cgroup.kill", "1");',
        'run("/bin/kill");',
        "quote = '\"'; /* \" */ kill(pid, 9);",
    ]
    harmless = ["/* kill(pid, 9) */", 'log("kill");', "policy->kill = force_kill;", "raise(SIGINT);"]
    shutil.copytree(CHECKOUT / "src", tmp_path / "src")
    check = [CHECKOUT / "tools/check-signals", tmp_path]
    subprocess.run(check, check=True)

    (tmp_path / "src/daemon/signal.c").write_text("\n".join(planted + harmless))
    result = subprocess.run(check, capture_output=True, text=True)

    assert result.returncode == 1
    places = [line.partition(": ")[0] for line in result.stdout.splitlines()]
    assert places == [f"src/daemon/signal.c:{number + 1}" for number in range(len(planted))]
