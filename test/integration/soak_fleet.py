"""The services of a soak, and the promises that must hold of them whatever has happened."""

import itertools

from fleet import kept_up, restarted_on
from harness import PATIENCE, SCRATCH, guard_rule, restart_rule, wait_until
from rig import MAIN, SERVER, UNTOUCHED, WORKER, Puppet, Rig, selector, stop_policy, waits_at

# The services take these in turn, and those past the last full turn are plain.
#   plain     is revived when it dies, for which Sermo must kill the worker that it leaves
#   server    is a Redis, restarted when it does not answer
#   sick      is restarted again and again while the flag "sick" is set
#   cooling   always asks for a restart, and has a cooldown that outlasts any run
#   locked    always asks for a restart, under a lock
#   guarded   always asks for a restart, under a guard
#   stopped   would be revived, had it not been stopped by hand
#   operated  has no rule, so each of its operations is one that the soak asked for
ROLES = ["plain", "server", "sick", "cooling", "locked", "guarded", "stopped", "operated"]
SERVICES_PER_TURN = 20
COOLDOWN_SECONDS = 5
FIRST_PORT = 20000
FOREVER = "1000h"
# By itself it gives sermod 2 seconds, which a loaded machine does not keep.
SERMOCTL = ("sermoctl", f"--timeout={2 * PATIENCE}s")

KILLS_ITS_OWN = {
    "processes": {"main": selector(SERVER), "workers": selector(WORKER)},
    "stop_policy": stop_policy(force_kill="auto"),
}


def is_beginning(entry):
    return "SERMO_EVENT" not in entry and ": beginning a restart" in entry["MESSAGE"]


def is_result(entry):
    return entry.get("SERMO_ACTION") == "restart" and "SERMO_RESULT" in entry


class SoakFleet:
    def __init__(self, host, count):
        self.host = host
        self.rig = Rig(host)
        turns = max(count // SERVICES_PER_TURN, 1)
        roles = itertools.islice(itertools.chain(ROLES * turns, itertools.repeat("plain")), count)
        self.roles = {f"{role}{index}": role for index, role in enumerate(roles)}
        # How often the soak itself has started a service, and what sermoctl said to each of its restarts.
        self.hand_starts = dict.fromkeys(self.having("stopped"), 1)
        self.requests = {name: [] for name in self.having("operated")}
        self._untouchable = {}

    def having(self, *roles):
        return [name for name, role in self.roles.items() if role in roles]

    # Setting up

    def port(self, name):
        return FIRST_PORT + list(self.roles).index(name)

    def configure(self, name, **changes):
        paced = {"cooldown": f"{COOLDOWN_SECONDS}s"}
        guarded = restarted_on("always", policy=paced)
        guarded["rules"]["busy"] = guard_rule({"file": {"path": f"{SCRATCH}/always"}}, "it is busy")
        answers = {"answers": {"type": "redis", "port": self.port(name), "timeout": "1s"}}
        keys = {
            "plain": kept_up(policy=paced, **KILLS_ITS_OWN),
            "server": {"checks": answers, "rules": {"heal": restart_rule("answers")}, "policy": paced},
            "sick": restarted_on("sick", policy=paced),
            "cooling": restarted_on("always", policy={"cooldown": FOREVER}),
            "locked": restarted_on("always", policy=paced),
            "guarded": guarded,
            "stopped": kept_up(),
            "operated": {},
        }[self.roles[name]]
        self.rig.configure(name, **{"interval": "1s", **keys, **changes})

    def _add_unit(self, name):
        role = self.roles[name]
        if role == "server":
            redis = f"/usr/bin/redis-server --bind 127.0.0.1 --port {self.port(name)} --hz 1 --save ''"
            self.host.init.write_unit(name, {"ExecStart": redis, "User": "nobody", "StandardOutput": "null"})
        elif role == "operated":
            self.rig.add_unit(name, ExecStop=waits_at("stop"))
        else:
            self.rig.add_unit(name, children={"worker": Puppet()} if role == "plain" else None)

    def start(self):
        for name in self.roles:
            self._add_unit(name)
            self.configure(name)
        # The same programs, user and arguments as the plain services', and deaf, so that a signal would show.
        self.rig.add_unit("bystander", Puppet(MAIN.exe), {"worker": Puppet()})
        pids = self.rig.start_units()
        spared = [*self.having("locked", "guarded"), "bystander", "bystander-worker"]
        self._untouchable = {name: pids[name] for name in spared}
        self.host.init.start(*self.having("server"))
        self.host.start_sermod()

        self.host.init.stop(*self.having("stopped"))
        for name in self.having("locked"):
            self.host.run(*SERMOCTL, "lock", "acquire", name, "--reason", "backup", "--ttl", FOREVER)
        self.host.set_flag("always")
        # An attempt that a fault ends after its charge would spend the cooldown, and begin nothing.
        cooling = self.having("cooling")
        wait_until(lambda: all(self.rig.starts(name) == 2 for name in cooling), "the cooldowns to begin")

    # Promises

    def wait_for_health(self):
        """Whatever was killed or frozen runs again, and nothing but the stopped services is paused."""
        __tracebackhide__ = True
        self.host.init.start(*self.having("operated"))
        wanted = {name: "stopped" if role == "stopped" else "monitored" for name, role in self.roles.items()}
        odd = {}

        def is_healthy():
            states = {name: state for name, state, _, _ in self.host.call_manager("ListServices")[0]}
            odd.clear()
            odd.update({name: states[name] for name in wanted if states[name] != wanted[name]})
            return not odd and not self.host.init.is_busy()

        try:
            wait_until(is_healthy, "every service to recover")
        except AssertionError as error:
            raise AssertionError(f"{error}: {odd}") from None

    def check_restraint(self):
        for name, pid in self._untouchable.items():
            assert self.rig.fate(pid) == UNTOUCHED, f"{name} was signalled"
        starts = dict.fromkeys(self.having("locked", "guarded"), 1) | self.hand_starts
        assert {name: self.rig.starts(name) for name in starts} == starts
        for name in self.having("cooling"):
            assert self.rig.starts(name) == 2, f"{name} was restarted within its cooldown"

    def check_journal(self):
        """Once sermod has stopped. Returns the number of restarts that began."""
        self.host.run("journalctl", "--sync")
        logs = {name: [] for name in self.roles}
        for entry in self.host.init.daemon_log():
            logs.get(entry.get("SERMO_SERVICE"), []).append(entry)

        for name, log in logs.items():
            check_one_result_each(name, log)
        for name, answers in self.requests.items():
            results = [entry["MESSAGE"] for entry in logs[name] if is_result(entry)]
            assert len(results) == len(answers), f"restarts of {name}: {answers}; their results: {results}"
        for name in self.having("plain", "server", "sick"):
            check_cooldown(name, logs[name])
        for name in self.having("cooling"):
            assert sum(map(is_beginning, logs[name])) == 1, [entry["MESSAGE"] for entry in logs[name][:9]]
        for name in self.having("locked", "guarded"):
            kinds = {entry.get("SERMO_EVENT") for entry in logs[name]}
            assert "suppressed" in kinds, f"no rule ever wanted to restart {name}"
        return sum(map(is_beginning, itertools.chain(*logs.values())))


def check_one_result_each(name, log):
    """A gate's refusal is a result without a beginning."""
    is_under_way = False
    for entry in log:
        if is_beginning(entry):
            assert not is_under_way, f"a restart of {name} had no result before: {entry['MESSAGE']}"
            is_under_way = True
        elif is_result(entry):
            assert is_under_way or entry["SERMO_RESULT"] != "ok", f"a second result: {entry['MESSAGE']}"
            is_under_way = False
    assert not is_under_way, f"the last restart of {name} has no result"


def check_cooldown(name, log):
    """No entry marks when a cooldown starts, so this keeps the earliest that the next restart could begin."""
    earliest = 0
    for entry in log:
        moment = int(entry["_SOURCE_REALTIME_TIMESTAMP"]) / 1e6
        if is_beginning(entry):
            assert moment >= earliest, f"{name} was restarted within its cooldown"
            earliest += COOLDOWN_SECONDS
        elif is_result(entry):
            earliest = max(earliest, moment)
