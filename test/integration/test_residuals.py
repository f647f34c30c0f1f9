"""What a stop leaves behind, and which of it may be signalled."""

import pytest

from harness import BUS_NAME, SCRATCH, guard_rule, shell_check, wait_until
from rig import (
    GONE,
    MAIN,
    OTHER,
    SERVER,
    UNTOUCHED,
    WORKER,
    Puppet,
    Rig,
    listed,
    only_if,
    selector,
    stop_policy,
    waits_at,
)

pytestmark = pytest.mark.idle_host

KILL_WORKERS = stop_policy(force_kill=True, **only_if(WORKER))
KILL_SELECTED = stop_policy(force_kill="auto")
SELECTORS = {"main": selector(SERVER), "workers": selector(WORKER)}


@pytest.fixture
def rig(host):
    return Rig(host)


def test_an_authorised_residual_gets_sigterm_and_sigkill_only_if_it_stays(host, rig):
    rig.add("meek", {"worker": Puppet(deaf=False)}, stop_policy={**KILL_WORKERS, "term_timeout": "1h"})
    rig.add("deaf", {"worker": Puppet()}, stop_policy=KILL_WORKERS)
    rig.preload_traps()
    pids = rig.start()

    rig.arm("send KILL")
    assert "SIGKILL" not in rig.operate("restart", "meek", "ok")["message"]
    assert rig.fate(pids["meek-worker"]) == GONE

    restart = rig.begin("restart", "deaf")
    rig.wait_at("send KILL")
    assert rig.fate(pids["deaf-worker"]) == {"TERM"}
    assert rig.starts("deaf") == 1
    rig.release("send KILL")

    rig.outcome(restart, "ok")
    assert rig.fate(pids["deaf-worker"]) == GONE
    assert rig.pid("deaf") != pids["deaf"]
    host.wait_for_event(f"SIGKILL to pid {pids['deaf-worker']}", service="deaf", result="ok")


def test_an_unauthorised_residual_is_listed_and_gets_no_signal_and_no_start_follows(host, rig):
    cases = {
        "default": {"processes": SELECTORS, "stop_policy": stop_policy()},
        "off": {"stop_policy": stop_policy(force_kill=False, **only_if(WORKER))},
        "user": {"stop_policy": stop_policy(force_kill=True, **only_if(WORKER, user="daemon"))},
        "program": {"stop_policy": stop_policy(force_kill=True, **only_if(OTHER))},
        "prefix": {"stop_policy": stop_policy(force_kill=True, **only_if("/opt/rig", WORKER[:-1]))},
        "unknown": {"stop_policy": stop_policy(force_kill=True, **only_if(WORKER, user="nosuchuser"))},
        "reapable": {"stop_policy": stop_policy(), "reap": only_if(WORKER)},
        "auto-bare": {"stop_policy": KILL_SELECTED},
        "auto-name": {"stop_policy": KILL_SELECTED, "processes": {"w": {"cmd": "worker", "user": "nobody"}}},
        "auto-no-user": {"stop_policy": KILL_SELECTED, "processes": {"w": {"exe": WORKER}}},
        "auto-crossed": {
            "stop_policy": KILL_SELECTED,
            "processes": {"main": selector(SERVER), "w": selector(WORKER, "daemon")},
        },
        "auto-narrowed": {
            "stop_policy": KILL_SELECTED,
            "processes": {"main": selector(SERVER), "w": selector(WORKER, cmd="--another-role")},
        },
        "auto-overruled": {"stop_policy": {**KILL_SELECTED, **only_if(OTHER)}, "processes": SELECTORS},
    }
    for name, keys in cases.items():
        rig.add(name, {"worker": Puppet(stray=name == "reapable")}, **keys)
    pids = rig.start()

    restarts = {name: rig.begin("restart", name) for name in cases}

    for name, restart in restarts.items():
        worker = pids[f"{name}-worker"]
        assert listed(rig.outcome(restart, "orphan_processes")) == [worker], name
        assert rig.fate(worker) == UNTOUCHED, name
        assert rig.starts(name) == 1, name
    events = host.events(action="restart", result="orphan_processes")
    assert sorted(event["SERMO_SERVICE"] for event in events) == sorted(cases)


def test_force_kill_ends_exactly_the_processes_that_it_authorises(rig):
    children = {"worker": Puppet(), "stranger": Puppet(user="daemon"), "other": Puppet(OTHER)}
    auto = {**KILL_SELECTED, "kill_timeout": "1s"}
    rig.add("listed", children, stop_policy={**KILL_WORKERS, "kill_timeout": "1s"})
    rig.add("auto", children, stop_policy=auto, processes=SELECTORS)
    rig.add("both", children, stop_policy={**auto, **only_if(WORKER)})
    pids = rig.start()

    for name in ("listed", "auto", "both"):
        result = rig.operate("stop", name, "orphan_processes")

        spared = sorted(pids[f"{name}-{suffix}"] for suffix in ("stranger", "other"))
        assert listed(result) == spared
        assert [rig.fate(pid) for pid in spared] == [UNTOUCHED, UNTOUCHED]
        assert rig.fate(pids[f"{name}-worker"]) == GONE


def test_a_restart_of_a_unit_that_is_down_first_deals_with_its_live_processes(host, rig):
    rig.add("killing", {"worker": Puppet()}, stop_policy=KILL_WORKERS)
    rig.add("sparing", {"worker": Puppet()}, stop_policy=stop_policy())
    pids = rig.start()
    host.run("kill", "-KILL", pids["killing"], pids["sparing"])
    wait_until(lambda: not rig.is_active("killing") and not rig.is_active("sparing"), "the units to fail")

    rig.operate("restart", "killing", "ok")
    assert rig.fate(pids["killing-worker"]) == GONE
    assert rig.is_active("killing")

    assert listed(rig.operate("restart", "sparing", "orphan_processes")) == [pids["sparing-worker"]]
    for action in ("start", "repair"):
        rig.operate(action, "sparing", "orphan_processes")
    assert rig.fate(pids["sparing-worker"]) == UNTOUCHED
    assert rig.starts("sparing") == 1


def test_nothing_is_signalled_while_the_stop_job_runs(host, rig):
    rig.add_unit("app", children={"worker": Puppet()}, ExecStop=waits_at("stop"))
    hasty = {**KILL_SELECTED, "graceful_timeout": "1ms", "term_timeout": "1ms"}
    rig.configure("app", stop_policy=hasty, processes=SELECTORS)
    host.add_app("clock")
    pids = rig.start()

    restart = rig.begin("restart", "app")
    host.wait_for_flag("stop-reached")
    host.wait_for_cycles("clock")
    assert [rig.fate(pids["app"]), rig.fate(pids["app-worker"])] == [UNTOUCHED, UNTOUCHED]

    host.set_flag("stop-released")
    rig.outcome(restart, "ok")
    assert rig.fate(pids["app-worker"]) == GONE


def test_a_delegated_process_is_no_residual_stray_or_target(rig):
    processes = {"main": selector(SERVER), "guests": selector(OTHER, delegated=True)}
    policy = stop_policy(force_kill=True, **only_if(WORKER, OTHER))
    children = {"worker": Puppet(), "guest": Puppet(OTHER, stray=True)}
    rig.add("app", children, processes=processes, stop_policy=policy, reap=only_if(OTHER))
    pids = rig.start()

    assert listed(rig.operate("reap", "app", "ok")) == []
    rig.operate("reap", "app", "ok", "--apply")
    rig.operate("restart", "app", "ok")
    assert rig.fate(pids["app-worker"]) == GONE

    rig.pid("app-guest")
    rig.install(OTHER)
    rig.operate("restart", "app", "ok")
    assert rig.fate(pids["app-guest"]) == UNTOUCHED


def test_a_replaced_binary_alerts_is_never_signalled_and_restarts_only_on_request(host, rig):
    often = {
        "interval": "300ms",
        "processes": SELECTORS,
        "checks": {"up": {"type": "service", "expect": "active"}},
    }
    rig.add("app", {"worker": Puppet()}, stop_policy=KILL_WORKERS, **often)
    rig.add("eager", restart_on_stale_binary=True, **often)
    pids = rig.start()

    rig.install(WORKER)
    rig.install(SERVER)

    host.wait_for_event(service="app", event="alert", rule="restart-on-stale-binary")
    host.wait_for_event(service="eager", event="action", action="restart", result="ok")
    assert rig.pid("eager") != pids["eager"]
    assert host.service("app")["Healthy"]
    assert host.main_pid("app") == pids["app"]

    result = rig.operate("restart", "app", "orphan_processes")
    assert [process["exe_previous"] for process in result["processes"]] == [WORKER]
    assert rig.fate(pids["app-worker"]) == UNTOUCHED


def test_no_start_while_a_residual_lives_even_after_sermod_was_restarted(host, rig):
    rig.add("app", {"worker": Puppet()}, stop_policy=stop_policy())
    worker = rig.start()["app-worker"]
    rig.operate("stop", "app", "orphan_processes")

    host.start_sermod()

    for action in ("start", "restart", "repair"):
        assert listed(rig.operate(action, "app", "orphan_processes")) == [worker]
    assert rig.starts("app") == 1
    assert rig.fate(worker) == UNTOUCHED

    host.run("kill", "-KILL", worker)
    wait_until(lambda: rig.fate(worker) == GONE, "the residual to go")
    rig.operate("start", "app", "ok")


def test_force_kill_never_touches_the_same_program_in_another_unit_or_a_scope(host, rig):
    """Same executable, user and arguments; and the pidfile even names the twin."""
    keys = {"processes": SELECTORS, "pidfile": f"{SCRATCH}/twin.pid"}
    rig.add("app", {"worker": Puppet()}, stop_policy=KILL_SELECTED, **keys)
    rig.add("app2", {"worker": Puppet()}, stop_policy=KILL_WORKERS, **keys)
    rig.add("twin", {"worker": Puppet()}, stop_policy=KILL_SELECTED, **keys)
    rig.add_unit("unsupervised", children={"worker": Puppet()})
    pids = rig.start()
    others = [pids[name] for name in ("twin", "twin-worker", "unsupervised", "unsupervised-worker")]
    if host.init.name == "systemd":
        host.spawn("systemd-run", "--scope", *rig.expect("scoped", Puppet()))
        others.append(rig.pid("scoped"))
        others.append(rig.plant("session", Puppet(), "user.slice/user-1000.slice/session-1.scope"))
    others.append(rig.plant("container", Puppet(), "docker/0123456789ab"))

    rig.operate("restart", "app", "ok")
    assert rig.fate(pids["app-worker"]) == GONE
    assert rig.fate(pids["app2-worker"]) == UNTOUCHED

    rig.operate("stop", "app2", "ok")
    assert rig.fate(pids["app2-worker"]) == GONE
    # With no control group left, only the selectors and the pidfile say what is its own.
    rig.operate("restart", "app2", "ok")

    assert [rig.fate(pid) for pid in others] == [UNTOUCHED] * len(others)


def test_a_pidfile_with_a_wrong_pid_or_none_gets_nothing_signalled(host, rig):
    policy = stop_policy(force_kill=True, **only_if(SERVER, WORKER, OTHER, "/sbin/init"))
    rig.start_units()
    # In no unit, so that only their identity protects them.
    program = rig.plant("stranger", Puppet(OTHER), "loose")
    user = rig.plant("namesake", Puppet(SERVER, "daemon"), "loose")
    stale = {"program": program, "user": user, "group": -program, "empty": "", "init": 1, "dead": 4194303}
    malformed = {"zero": 0, "minus": -1, "garbage": "12 monkeys", "huge": 2**32 + program}
    for name, content in (stale | malformed).items():
        rig.write(f"{SCRATCH}/{name}.pidfile", f"{content}\n")
        pidfile = f"{SCRATCH}/{name}.pidfile"
        rig.add(name, pidfile=pidfile, processes={"main": selector(SERVER)}, stop_policy=policy)
    pids = rig.start()

    restarts = {name: rig.begin("restart", name) for name in stale | malformed}

    for name in stale:
        message = rig.outcome(restarts[name], "ok")["message"]
        assert "sent SIG" not in message
        assert ("is stale" in message) == (name not in ("empty", "dead")), message
    for name in malformed:
        assert "does not hold a PID" in rig.outcome(restarts[name], "failed")["message"]
        assert rig.fate(pids[name]) == UNTOUCHED
    assert [rig.fate(program), rig.fate(user)] == [UNTOUCHED, UNTOUCHED]


def test_a_reap_previews_and_then_ends_only_authorised_strays(host, rig):
    children = {"child": Puppet(), "stray": Puppet(stray=True), "other": Puppet(OTHER, stray=True)}
    rig.add("app", children, stop_policy=stop_policy(kill_timeout="1s"), reap=only_if(WORKER))
    pids = rig.start()
    stray, other = pids["app-stray"], pids["app-other"]

    preview = host.sermoctl("reap", "app")
    assert f"stray pid={stray} user=nobody exe={WORKER} authorised=yes\n" in preview.stdout
    assert f"stray pid={other} user=nobody exe={OTHER} authorised=no\n" in preview.stdout
    assert "--apply" in preview.stderr
    assert listed(rig.operate("reap", "app", "ok")) == sorted([stray, other])
    assert rig.fate(stray) == UNTOUCHED
    assert not host.events(action="reap")

    some_left = host.sermoctl("reap", "app", "--apply", status=1).stdout
    assert "app reap orphan_processes\n" in some_left
    assert f"residual pid={other} exe={OTHER}\n" in some_left
    assert rig.fate(stray) == GONE

    assert "BLOCKED app reap\n" in host.sermoctl("reap", "app", "--apply", status=75).stdout
    assert rig.fate(other) == UNTOUCHED

    host.run("kill", "-KILL", other)
    wait_until(lambda: "app has no strays\n" in host.sermoctl("reap", "app").stdout, "no strays")
    assert "app reap ok\n" in host.sermoctl("reap", "app", "--apply").stdout

    stray = rig.plant("late", Puppet(deaf=False), f"{host.init.cgroup('app')}/nested")
    assert "app reap ok\n" in host.sermoctl("reap", "app", "--apply").stdout
    assert [rig.fate(pid) for pid in (stray, pids["app"], pids["app-child"])] == [GONE, UNTOUCHED, UNTOUCHED]
    host.wait_for_event(action="reap", count=4)
    results = [event["SERMO_RESULT"] for event in host.events(action="reap")]
    assert results == ["orphan_processes", "blocked", "ok", "ok"]


def test_a_reap_needs_its_own_authority_and_passes_the_gates(host, rig):
    strays = {"stray": Puppet(stray=True)}
    guard = guard_rule({"active": {"check": "busy"}}, "it is busy", blocks=["reap"])
    rig.add("forceful", strays, stop_policy=KILL_WORKERS)
    rig.add("locked", strays, reap=only_if(WORKER))
    rig.add("guarded", strays, reap=only_if(WORKER), checks={"busy": shell_check("true")}, rules={"g": guard})
    rig.add("claimed", strays, reap=only_if(WORKER), processes=SELECTORS)
    pids = rig.start()
    host.sermoctl("lock", "acquire", "locked", "--reason", "backup", "--ttl", "1h")

    expected = {"forceful": "blocked", "locked": "blocked", "guarded": "blocked", "claimed": "ok"}
    for name, status in expected.items():
        rig.operate("reap", name, status, "--apply")
        assert rig.fate(pids[f"{name}-stray"]) == UNTOUCHED


def test_a_reload_prefers_the_unit_then_runs_the_command(host, rig):
    def by_command(name, **keys):
        return {"command": ["/bin/sh", "-c", f"echo command >>{SCRATCH}/{name}.reloads"], **keys}

    for name, when in ("able", "auto"), ("overridden", "always"):
        rig.add_unit(name, ExecReload=f"/bin/sh -c 'echo unit >>{SCRATCH}/{name}.reloads'")
        rig.configure(name, reload=by_command(name, when=when))
    rig.add("unable", reload=by_command("unable"))
    rig.add("failing", reload={"command": ["/bin/false"]})
    rig.add("helpless")
    pids = rig.start()

    for name, mechanism in ("able", "unit"), ("overridden", "command"), ("unable", "command"):
        rig.operate("reload", name, "ok")
        assert rig.flag(f"{name}.reloads").read_text() == f"{mechanism}\n"
    for name in ("failing", "helpless"):
        rig.operate("reload", name, "failed")
    assert all(rig.fate(pid) == UNTOUCHED for pid in pids.values())


def test_a_reload_signal_goes_only_to_a_proven_main_process(host, rig):
    strict = {"main": selector(SERVER)}
    with_main_pid = {
        "plain": ({}, "ok"),
        "strict": ({"processes": strict}, "ok"),
        "misfit": ({"processes": {"main": selector(WORKER)}}, "failed"),
        "loose": ({"processes": {"main": {"exe": SERVER}}}, "failed"),
    }
    by_pidfile = {
        "filed": ({"processes": strict}, "ok"),
        "unvouched": ({}, "failed"),
        "misfiled": ({"processes": {"main": selector(SERVER, "daemon")}}, "failed"),
    }
    replaced = {"processes": {"main": selector(OTHER)}}
    if host.init.name == "openrc":
        # There, a signal without a strict selector and a pidfile is a configuration error.
        del with_main_pid["plain"], with_main_pid["loose"], by_pidfile["unvouched"]
        for name, (keys, _) in with_main_pid.items():
            keys["pidfile"] = f"{SCRATCH}/{name}.pid"
        replaced["pidfile"] = f"{SCRATCH}/replaced.pid"
    for name, (keys, _) in with_main_pid.items():
        rig.add(name, {"worker": Puppet()}, reload={"signal": "sigusr1"}, **keys)
    for name, (keys, _) in by_pidfile.items():
        launcher = f"/bin/sh -c '/bin/sh /opt/rig/{name}.sh &'"
        rig.add_unit(
            name, children={"worker": Puppet()}, Type="forking", GuessMainPID="no", ExecStart=launcher
        )
        rig.configure(name, reload={"signal": "USR1"}, pidfile=f"{SCRATCH}/{name}.pid", **keys)
    rig.add_unit("replaced", Puppet(OTHER, deaf=False))
    rig.configure("replaced", reload={"signal": "USR1"}, **replaced)
    pids = rig.start()
    assert host.main_pid("filed") == 0

    for name, (_, status) in (with_main_pid | by_pidfile).items():
        rig.operate("reload", name, status)
        assert rig.fate(pids[name]) == ({"USR1"} if status == "ok" else UNTOUCHED), name
        assert rig.fate(pids[f"{name}-worker"]) == UNTOUCHED, name

    rig.install(OTHER)
    rig.operate("reload", "replaced", "failed")
    assert rig.fate(pids["replaced"]) == UNTOUCHED


@pytest.mark.systemd_only
def test_sermod_sends_one_sigterm_to_leftovers_in_its_own_unit_unless_told_not_to(host, rig):
    host.init.tune_daemon("leave", "KillMode=process")
    host.configure({"engine": {"reap_own_strays": False}})
    rig.start()
    meek = rig.plant("meek", MAIN, "system.slice/sermod.service")
    deaf = rig.plant("deaf", Puppet(), "system.slice/sermod.service")
    outsider = rig.plant("outsider", Puppet(), "system.slice/sermod.service2")

    host.start_sermod()
    assert [rig.fate(meek), rig.fate(deaf)] == [UNTOUCHED, UNTOUCHED]

    host.configure({})
    host.start_sermod()
    host.wait_for_event(f"pid {meek} ", event="kill")
    host.wait_for_event(f"pid {deaf} ", event="kill")
    assert [rig.fate(meek), rig.fate(deaf), rig.fate(outsider)] == [GONE, {"TERM"}, UNTOUCHED]
    assert len(host.events(event="kill")) == 2


def test_sermod_spares_its_neighbours_when_it_runs_in_somebody_elses_unit(host, rig):
    job = f"until test -e {SCRATCH}/due; do sleep 0.05; done; exec sermod run"
    rig.add_unit(
        "cron", ExecStart=f"/bin/sh -c '({job}) & exec sh /opt/rig/cron.sh'", KillMode="control-group"
    )
    pid = rig.start_units()["cron"]

    host.set_flag("due")
    wait_until(lambda: host.succeeds("busctl", "status", BUS_NAME), "sermod to be on the bus")

    assert rig.fate(pid) == UNTOUCHED
    host.init.stop("cron")
