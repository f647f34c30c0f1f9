"""Many small services side by side on one host, whose processes tell which signals they were sent."""

import json
import re
import shlex
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import SCRATCH, as_yaml, wait_until

FIXTURES = Path(__file__).parent / "fixtures"

# Copies of sleep, so that each is an executable of its own.
SERVER = "/opt/rig/server"
WORKER = "/opt/rig/worker"
OTHER = "/opt/rig/other"

GONE = "gone"
UNTOUCHED = frozenset()


def selector(exe, user="nobody", **keys):
    return {"exe": exe, "user": user, **keys}


def only_if(*programs, user="nobody"):
    return {"kill_only_if": {"users": [user], "exe_any": list(programs)}}


def stop_policy(**keys):
    """With short waits, for processes that will not go by themselves."""
    return {"graceful_timeout": "200ms", "term_timeout": "200ms", "kill_timeout": "30s", **keys}


def waits_at(name):
    """A command for a unit. It sets the flag NAME-reached, and ends once NAME-released is set."""
    flag = f"{SCRATCH}/{name}"
    return f"/bin/sh -c 'touch {flag}-reached; until test -e {flag}-released; do sleep 0.2; done'"


def listed(result):
    return sorted(process["pid"] for process in result.get("processes", []))


@dataclass(frozen=True)
class Puppet:
    """A deaf one blocks every signal. Any other dies of SIGTERM. A stray has lost its parent."""

    exe: str = WORKER
    user: str = "nobody"
    deaf: bool = True
    stray: bool = False

    def argv(self, name):
        return ["/opt/rig/puppet", name, self.exe, self.user, "deaf" if self.deaf else "meek"]


MAIN = Puppet(SERVER, deaf=False)


class Rig:
    def __init__(self, host):
        self.host = host
        self.file = host.file
        self.flag = host.flag
        self._puppets = {}
        self._unstarted = []
        host.copy_in(FIXTURES, "/opt/rig")
        for program in (SERVER, WORKER, OTHER):
            self.install(program)

    # Files

    def write(self, path, content):
        self.file(path).parent.mkdir(parents=True, exist_ok=True)
        self.file(path).write_text(as_yaml(content))

    def install(self, program):
        """Puts a new file in its place, as a package manager does."""
        shutil.copy(self.file("/usr/bin/sleep"), self.file(f"{program}.new"))
        self.file(f"{program}.new").rename(self.file(program))

    # Services

    def add_unit(self, name, main=MAIN, children=None, **settings):
        """Its puppets are called NAME and NAME-CHILD. The init system's stop ends only the first."""
        script = [f"echo >>{SCRATCH}/{name}.starts"]
        for suffix, child in (children or {}).items():
            command = shlex.join(child.argv(f"{name}-{suffix}"))
            script += [f"({command} &)" if child.stray else f"{command} &"]
            self._puppets[f"{name}-{suffix}"] = child
        self._puppets[name] = main
        self.write(f"/opt/rig/{name}.sh", "\n".join([*script, f"exec {shlex.join(main.argv(name))}\n"]))

        settings = {"ExecStart": f"/bin/sh /opt/rig/{name}.sh", "KillMode": "process", **settings}
        self.host.init.write_unit(name, settings)
        self._unstarted.append(name)

    def configure(self, name, **keys):
        self.write(f"/etc/sermo/services/{name}.yml", {"interval": "1h", "settle": "0", **keys})

    def add(self, name, children=None, **keys):
        self.add_unit(name, children=children)
        self.configure(name, **keys)

    def start_units(self):
        """Returns the PID of every puppet, by name."""
        self.host.init.rescan()
        if self._unstarted:
            self.host.init.start(*self._unstarted)
        self._unstarted = []
        return self._await_puppets(self._puppets)

    def start(self):
        pids = self.start_units()
        self.host.start_sermod()
        return pids

    def operate(self, action, name, expected, *options):
        """Asserts the operation's status and the exit code that goes with it, and returns its result."""
        __tracebackhide__ = True
        return self.outcome(self.begin(action, name, *options), expected)

    def begin(self, action, name, *options):
        return self.host.spawn("sermoctl", "--json", action, name, *options)

    def outcome(self, operation, expected):
        __tracebackhide__ = True
        codes = {"ok": 0, "orphan_processes": 1, "failed": 2, "blocked": 75}
        result = json.loads(self.host.finish(operation, status=codes[expected]).stdout)
        assert result["status"] == expected, result
        return result

    def starts(self, name):
        return self.flag(f"{name}.starts").read_text().count("\n")

    def is_active(self, name):
        return self.host.init.state(name) == "active"

    # Processes

    def _await_puppets(self, puppets):
        def pids():
            files = [self.flag(f"{name}.pid") for name in puppets]
            texts = [file.read_text().strip() if file.exists() else "" for file in files]
            links = self.host.run("readlink", *(f"/proc/{text}/exe" for text in texts), status=None)
            return links.stdout.split() == [puppet.exe for puppet in puppets.values()] and texts

        found = wait_until(pids, f"{list(puppets)} to run") if puppets else []
        return dict(zip(puppets, map(int, found), strict=True))

    def pid(self, name):
        """Of the puppet that now runs under this name."""
        return self._await_puppets({name: self._puppets[name]})[name]

    def expect(self, name, puppet):
        """Returns the command for a puppet that the caller starts."""
        self._puppets[name] = puppet
        return puppet.argv(name)

    def plant(self, name, puppet, cgroup):
        """Starts a puppet without a parent in that control group."""
        command = shlex.join(self.expect(name, puppet))
        group = f"/sys/fs/cgroup/{cgroup}"
        self.host.sh(f"mkdir -p {group}; echo $$ >{group}/cgroup.procs; {command} >/dev/null 2>&1 &")
        return self.pid(name)

    def recycle(self, pid, puppet):
        """Kills the process, and gives its PID and its control group to this puppet."""
        name = f"newcomer-{pid}"
        self.host.run("python3", "-IS", "/opt/rig/recycle.py", pid, *puppet.argv(name))
        assert self._await_puppets({name: puppet}) == {name: pid}

    def fate(self, pid):
        """GONE, or the names of the signals that the puppet has been sent, such as {"TERM"}."""
        status = self.host.run("cat", f"/proc/{pid}/status", status=None).stdout
        if not re.search(r"^State:\s[^ZX]", status, re.MULTILINE):
            return GONE
        masks = [int(mask, 16) for mask in re.findall(r"(?:Shd|Sig)Pnd:\s(\w+)", status)]
        pending = [number for number in signal.Signals if any(mask >> (number - 1) & 1 for mask in masks)]
        return {number.name.removeprefix("SIG") for number in pending} - {"CHLD"}

    # Holding sermod; fixtures/traps.c names the points

    def preload_traps(self):
        library = "/opt/rig/traps.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-o", self.file(library), FIXTURES / "traps.c"], check=True)
        self.flag("traps").mkdir()
        self.host.init.set_daemon_environment(LD_PRELOAD=library, ASAN_OPTIONS="verify_asan_link_order=0")

    def arm(self, point):
        self.flag(f"traps/{point}").touch()

    def wait_at(self, point):
        __tracebackhide__ = True
        wait_until(self.flag(f"traps/{point}.sprung").exists, f"sermod to reach '{point}'")

    def release(self, point):
        self.flag(f"traps/{point}.sprung").unlink()
