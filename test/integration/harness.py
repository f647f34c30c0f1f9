"""A throwaway host with a real init system and Sermo, and the words that tests use to drive it.

No test waits for a fixed time. To show that something does not happen, it waits for the event that
records the decision, or for further cycles (Host.wait_for_cycles), and then looks.
"""

import ctypes
import itertools
import json
import os
import re
import shutil
import socket
import subprocess
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from init_openrc import Openrc
from init_systemd import Systemd
from waiting import PATIENCE, wait_until

CHECKOUT = Path(__file__).resolve().parents[2]
TESTHOST = CHECKOUT / "tools/testhost"

BUS_NAME = "org.sermo.Manager1"
MANAGER_PATH = "/org/sermo/Manager1"
MANAGER = "org.sermo.Manager1"
SERVICE = "org.sermo.Manager1.Service"

# For flags and counters. Every user of the host can write there.
SCRATCH = "/srv/test"

# One list for two tests, so that they share an image.
SHELLS_AND_MAN = ("bash-completion", "fish", "man-db", "zsh")

SANITIZER_REPORT = re.compile(r"(Address|Leak|UndefinedBehavior)Sanitizer|: runtime error: ")

# What `testhost exec` does, less the cost of a shell script for each of the many calls.
NAMESPACES = {"mount": "mnt", "uts": "uts", "ipc": "ipc", "net": "net", "pid": "pid", "cgroup": "cgroup"}
CONFINED = [
    *["setpriv", "--bounding-set=-sys_time,-sys_module,-sys_rawio"],
    *["env", "-i", "--default-signal", "HOME=/root", "LANG=C.UTF-8"],
    "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
]
# For the commands that lead into the host. With no locale to load, they take a third less time.
BARE_ENVIRONMENT = {"PATH": "/usr/bin:/bin"}

_host_numbers = itertools.count(1)


def stages():
    """The directory that has, for each build, the tree that `meson install --destdir` made."""
    directory = os.environ.get("SERMO_STAGES")
    if not directory or os.geteuid() != 0:
        pytest.exit("these tests need root and SERMO_STAGES; run: sudo tools/test integration", returncode=4)
    return Path(directory).resolve()


def build_packages():
    script = f'source "{CHECKOUT}/tools/lib/setup.sh"; echo "${{build_packages[@]}}"'
    return subprocess.check_output(["bash", "-c", script], text=True).split()


def bus_label(name):
    """As sd_bus_path_encode() spells it."""
    return re.sub(r"^[0-9]|[^A-Za-z0-9]", lambda match: f"_{ord(match[0]):02x}", name)


def service_path(name):
    return f"{MANAGER_PATH}/service/{bus_label(name)}"


def unwrap(value):
    """Strips the {"type", "data"} pairs that busctl puts around variants."""
    if isinstance(value, list):
        return [unwrap(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"type", "data"} and isinstance(value["type"], str):
        return unwrap(value["data"])
    return {key: unwrap(item) for key, item in value.items()}


def shell_check(script, **keys):
    return {"type": "command", "command": ["/bin/sh", "-c", script], **keys}


def counting_check(counter, **keys):
    """Always passes. Host.runs(counter) says how often it has run."""
    return shell_check(f"echo >>{SCRATCH}/{counter}.runs", **keys)


def flag_check(flag, **keys):
    """Fails while the flag is set."""
    return shell_check(f"test ! -e {SCRATCH}/{flag}", **keys)


def stalling_check(name, **keys):
    """Sets the flag NAME-reached, and passes once the test sets NAME-released."""
    script = f"touch {SCRATCH}/{name}-reached; until test -e {SCRATCH}/{name}-released; do sleep 0.05; done"
    return shell_check(script, timeout=f"{PATIENCE}s", **keys)


def restart_rule(check, **keys):
    return {"type": "remediation", "if": {"failed": {"check": check}}, "then": {"action": "restart"}, **keys}


def guard_rule(condition, message, blocks=("restart",)):
    then = {"action": "block", "message": message}
    return {"type": "guard", "if": condition, "blocks": list(blocks), "then": then}


def on_either_init(*units):
    """For the keys that take a list of units for each init system."""
    return {"systemd": list(units), "openrc": list(units)}


def as_yaml(document):
    """Text is taken as it is, less its indentation. Anything else becomes JSON, which is YAML too."""
    if isinstance(document, str):
        return textwrap.dedent(document).lstrip("\n")
    return json.dumps(document, indent=2) + "\n"


class Host:
    def __init__(self, init="systemd"):
        prefix = os.environ.get("SERMO_HOST_PREFIX", "test")
        self.name = f"{prefix}-{os.getpid()}-{next(_host_numbers)}"
        self.init = {"systemd": Systemd, "openrc": Openrc}[init](self)
        # A test that makes sermod fail says here how many times.
        self.expected_daemon_failures = 0
        self._background = []
        self._root = None
        self._pid_1 = None

    # The host's life

    def boot(self, packages=(), layer="", idle=False, containers=False):
        """Sermo is not installed, unless it is in the layer, which save() has made."""
        extras = {
            "TESTHOST_PACKAGES": ",".join(sorted(packages)),
            "TESTHOST_LAYER": str(layer),
            "TESTHOST_IDLE": "yes" if idle else "",
            "TESTHOST_CONTAINERS": "1" if containers else "",
        }
        self._testhost("up", self.init.name, env=os.environ | extras)
        self._root = self._testhost("root")
        self._attach()
        self.file(SCRATCH).mkdir(exist_ok=True)
        self.file(SCRATCH).chmod(0o777)

    def install(self, stage):
        """Installs on the running system, as an administrator would."""
        self.copy_tree(stage)
        self.run("sh", input=(CHECKOUT / "tools/lib/activate").read_text())
        self.init.prepare()

    def copy_tree(self, tree):
        """Into the host's root directory, with the shared libraries that its programs need."""
        self._testhost("install", tree)

    def save(self, layer):
        self._testhost("save", layer)

    def reboot(self):
        self._testhost("reboot")
        self._attach()

    def power_off(self):
        self._testhost("down")
        for process in self._background:
            process.wait(PATIENCE)
        self._detach()

    def _testhost(self, verb, *arguments, **options):
        argv = [TESTHOST, verb, self.name, *arguments]
        return subprocess.check_output(argv, stdin=subprocess.DEVNULL, text=True, **options).strip()

    def _attach(self):
        """Unlike a PID, the open directory cannot come to mean another process once the host is off."""
        self._detach()
        self._pid_1 = os.open(f"/proc/{self._testhost('pid')}", os.O_PATH)

    def _detach(self):
        if self._pid_1 is not None:
            os.close(self._pid_1)
        self._pid_1 = None

    def audit(self):
        """Stops sermod, which is when leaks are found, and fails on a sanitizer's report or a crash."""
        if self.init.state("sermod") != "inactive":
            self.init.stop("sermod")
        text = self.init.whole_log()
        report = SANITIZER_REPORT.search(text)
        assert not report, f"a sanitizer reported:\n{text[report.start() :][:6000]}"

        failures = self.init.daemon_failures()
        assert len(failures) == self.expected_daemon_failures, f"failures of sermod: {failures}"

    def assert_confined(self, pid):
        """It has no capability, cannot gain one, and has a seccomp filter beyond those of the host."""

        def status_of(process):
            return dict(re.findall(r"(\w+):\t(.*)", self.read(f"/proc/{process}/status")))

        status = status_of(pid)
        assert {status[f"Cap{name}"] for name in ("Inh", "Prm", "Eff", "Bnd", "Amb")} == {"0" * 16}, status
        assert status["NoNewPrivs"] == "1"
        assert int(status["Seccomp_filters"]) == int(status_of(status["PPid"])["Seccomp_filters"]) + 1
        # The kernel gives these to root if the process is not dumpable.
        assert self.run("stat", "--format=%u", f"/proc/{pid}/mem").stdout == "0\n"

    # Commands and files

    def command_line(self, *argv, user=None):
        """The command of this machine that runs argv in the host."""
        become = ["setpriv", f"--reuid={user}", "--regid=nogroup", "--clear-groups"] if user else []
        links = f"/proc/{os.getpid()}/fd/{self._pid_1}/ns"
        enter = ["nsenter", *(f"--{option}={links}/{name}" for option, name in NAMESPACES.items())]
        return [str(word) for word in (*enter, *CONFINED, *become, *argv)]

    def network_command_line(self, *argv):
        """The command that runs one of this machine's programs on the host's network."""
        return ["nsenter", f"--net=/proc/{os.getpid()}/fd/{self._pid_1}/ns/net", *map(str, argv)]

    def socket(self):
        """A TCP socket on the host's network."""

        def create():
            with open(f"/proc/{os.getpid()}/fd/{self._pid_1}/ns/net") as network:
                assert ctypes.CDLL(None).setns(network.fileno(), 0) == 0, "cannot enter the host's network"
            return socket.socket()

        # Only that thread moves, and the socket stays where it was made.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(create).result()

    def run(self, *argv, user=None, status=0, input="", timeout=2 * PATIENCE):
        """Runs a command as root or `user`, and asserts its exit status unless `status` is None."""
        __tracebackhide__ = True
        result = subprocess.run(
            self.command_line(*argv, user=user),
            env=BARE_ENVIRONMENT,
            input=input,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
        )
        return _judge(result, argv, status)

    def sh(self, script, **options):
        __tracebackhide__ = True
        return self.run("sh", "-ec", script, **options)

    def succeeds(self, *argv, **options):
        return self.run(*argv, status=None, **options).returncode == 0

    def spawn(self, *argv, user=None):
        """Starts a command in the background. It ends with the host at the latest."""
        process = subprocess.Popen(
            self.command_line(*argv, user=user),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        self._background.append(process)
        return process

    def finish(self, process, status=0):
        """Waits for what spawn() started, and returns what run() would have."""
        __tracebackhide__ = True
        stdout, stderr = process.communicate(timeout=PATIENCE)
        result = subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)
        return _judge(result, process.args[len(self.command_line()) :], status)

    def write(self, path, content, mode=0o644):
        self.run("install", "-D", "-m", f"{mode:o}", "/dev/stdin", path, input=as_yaml(content))

    def file(self, path):
        """It is reached from outside, which is far quicker than a command, but not under /run or /tmp."""
        return Path(self._root + path)

    def copy_in(self, directory, path):
        """Copies a directory of this machine to a new one, which is not under /run or /tmp."""
        shutil.copytree(directory, self.file(path))

    def read(self, path):
        return self.run("cat", path).stdout

    def exists(self, path):
        return self.succeeds("test", "-e", path)

    def flag(self, flag):
        return self.file(f"{SCRATCH}/{flag}")

    def set_flag(self, flag):
        self.flag(flag).touch()

    def clear_flag(self, flag):
        self.flag(flag).unlink(missing_ok=True)

    def wait_for_flag(self, flag):
        wait_until(self.flag(flag).exists, f"the flag {flag}")

    def pids(self, *pgrep_arguments):
        return [int(pid) for pid in self.run("pgrep", *pgrep_arguments, status=None).stdout.split()]

    # Units; `init` has the rest

    def main_pid(self, unit):
        return self.init.main_pid(unit)

    def add_unit(self, name, start=True, **settings):
        """With systemd's settings, on either init system. By default its one process just sleeps."""
        self.init.write_unit(name, settings)
        self.init.rescan()
        if start:
            self.init.start(name)

    # For tests that are marked systemd_only

    def systemctl(self, *arguments, **options):
        return self.run("systemctl", *arguments, **options)

    def unit_property(self, unit, name):
        return self.systemctl("show", "--value", "--property", name, unit).stdout.strip()

    def journal(self, *arguments):
        """The entries that `journalctl ARGUMENTS` shows, oldest first."""
        lines = self.run("journalctl", "--all", "--output=json", *arguments).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def grant(self, action, user="nobody", **details):
        """Adds a polkit rule that allows `user` this action when its details are these."""
        tests = [f'action.id == "{action}"', f'subject.user == "{user}"']
        tests += [f'action.lookup("{key}") == "{value}"' for key, value in details.items()]
        rule = f"""
            polkit.addRule(function (action, subject) {{
                if ({" && ".join(tests)})
                    return polkit.Result.YES;
            }});
        """
        self.write(f"/etc/polkit-1/rules.d/50-{'-'.join([action, user, *details.values()])}.rules", rule)
        # It would notice the file by itself, but there is no telling when.
        self.systemctl("restart", "polkit")

    # Sermo

    def configure(self, document):
        self.write("/etc/sermo/sermo.yml", document)

    def add_service(self, name, document):
        self.write(f"/etc/sermo/services/{name}.yml", document)

    def configure_app(self, name="app", **keys):
        """A service with fast cycles and quick operations, whose cycles wait_for_cycles() can count."""
        checks = {"counter": counting_check(name), **keys.pop("checks", {})}
        self.add_service(name, {"interval": "300ms", "settle": "0", "checks": checks, **keys})

    def add_app(self, name="app", **keys):
        """A running unit, and a service for it as configure_app() writes it."""
        self.add_unit(name)
        self.configure_app(name, **keys)

    def start_sermod(self):
        """Starts or restarts it, and waits until it has looked at every service."""
        self.init.restart("sermod")
        wait_until(lambda: self.manager()["Ready"], "sermod to be ready")

    def sermoctl(self, *arguments, **options):
        __tracebackhide__ = True
        return self.run("sermoctl", *arguments, **options)

    def sermoctl_json(self, *arguments, **options):
        __tracebackhide__ = True
        return json.loads(self.sermoctl("--json", *arguments, **options).stdout)

    def call(self, path, interface, method, *arguments, **options):
        """Calls sermod through busctl, and returns the reply's values as a list."""
        __tracebackhide__ = True
        busctl = ["busctl", "--json=short", f"--timeout={PATIENCE}", "call", BUS_NAME]
        reply = self.run(*busctl, path, interface, method, *arguments, **options).stdout
        return unwrap(json.loads(reply)) if reply else []

    def call_manager(self, method, *arguments, **options):
        return self.call(MANAGER_PATH, MANAGER, method, *arguments, **options)

    def call_service(self, name, method, *arguments, **options):
        return self.call(service_path(name), SERVICE, method, *arguments, **options)

    def properties(self, path, interface, **options):
        return self.call(path, "org.freedesktop.DBus.Properties", "GetAll", "s", interface, **options)[0]

    def manager(self, **options):
        return self.properties(MANAGER_PATH, MANAGER, **options)

    def service(self, name, **options):
        return self.properties(service_path(name), SERVICE, **options)

    def checks(self, name):
        """The latest results of a service's checks, by name."""
        return {result["check"]: result for result in self.service(name)["Checks"]}

    def wait_for_state(self, name, state):
        __tracebackhide__ = True
        wait_until(lambda: self.service(name)["State"] == state, f"{name} to be {state}")

    def runs(self, counter):
        log = self.flag(f"{counter}.runs")
        return log.read_text().count("\n") if log.exists() else 0

    def wait_for_cycles(self, counter, cycles=3):
        """Waits until that many cycles have begun and ended, rules included, since this call."""
        __tracebackhide__ = True
        # The first new run may belong to a cycle that began earlier, and the last one's has not ended.
        goal = self.runs(counter) + cycles + 2
        wait_until(lambda: self.runs(counter) >= goal, f"{cycles} more cycles of {counter}")

    def watch_signals(self):
        """Records sermod's signals. Returns a function that lists them so far, as (path, name, values)."""
        log = f"{SCRATCH}/signals"
        match = f"type=signal,path_namespace={MANAGER_PATH}"
        self.spawn("sh", "-c", f"exec busctl --json=short monitor --match={match} >{log} 2>&1")
        wait_until(lambda: self.succeeds("grep", "-q", "Monitoring", log), "busctl to listen")

        def signals():
            whole_lines = self.read(log).split("\n")[:-1]
            messages = [json.loads(line) for line in whole_lines if line.startswith("{")]
            return [(message["path"], message["member"], unwrap(message["payload"])) for message in messages]

        return signals

    # Events

    def events(self, containing="", **fields):
        """Sermo's log entries: events(event="action", result="ok") matches SERMO_EVENT and so on."""
        entries = self.init.daemon_log(**{f"SERMO_{name.upper()}": value for name, value in fields.items()})
        return [entry for entry in entries if "SERMO_EVENT" in entry and containing in entry["MESSAGE"]]

    def wait_for_event(self, containing="", count=1, **fields):
        """Waits until there are `count` such events, and returns the last of those."""
        __tracebackhide__ = True
        what = f"event {count} with {fields} containing {containing!r}"
        return wait_until(lambda: self.events(containing, **fields)[count - 1 :], what)[0]


def _judge(result, argv, status):
    __tracebackhide__ = True
    story = f"{' '.join(map(str, argv))}\nexit {result.returncode}\n{result.stdout}{result.stderr}"
    assert not SANITIZER_REPORT.search(result.stderr), story
    assert status is None or result.returncode == status, f"expected exit {status} from: {story}"
    return result
