"""OpenRC as a test host's init system, with rsyslog for a journal."""

import itertools
import re
import shlex
import shutil
import tempfile
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from init_system import SLEEPER, InitSystem
from waiting import wait_until

SYSLOG = "/var/log/syslog"
DAEMON_STDERR = "/var/log/sermod.stderr"

DAEMON_LINE = re.compile(
    r"^(\S+) \S+ sermod\[(\d+)\]: (.*?)(?: \[(SERMO_\w+=\S*(?: SERMO_\w+=\S*)*)\])?$", re.MULTILINE
)
DAEMON_FAILURE = re.compile(r"/sermod, pid \d+, (?:terminated by signal|exited with return code [1-9]).*")

HOOKS = {"ExecStartPre": "start_pre", "ExecStartPost": "start_post", "ExecReload": "reload"}
DEPENDENCIES = {"Requires": "need", "After": "after", "Before": "before"}

# Prints a unit's state and main PID. OpenRC's own verdict is "started" for much that is dead.
LOOK = r"""
look() {
    rc=/run/openrc pid=0 pidfile=
    case $1 in
    # OpenRC has no record of an LSB script's process.
    nginx) pidfile=/run/nginx.pid ;;
    redis-server) pidfile=/run/redis/redis-server.pid ;;
    dbus) pidfile=/run/dbus/pid ;;
    *) read -r pidfile <$rc/options/$1/pidfile ;;
    esac
    supervisor=0
    if [ -e $rc/options/$1/respawn_max ]; then
        read -r supervisor <"$pidfile"
        pidfile=$rc/options/$1/child_pid
    fi
    read -r pid <"$pidfile"
    [ -e /proc/$pid/exe ] || pid=0

    if [ -e $rc/stopping/$1 ]; then state=deactivating
    elif [ -e $rc/starting/$1 ]; then state=activating
    elif [ ! -e $rc/started/$1 ]; then state=inactive
    elif [ $pid != 0 ] || [ -z "$pidfile" ]; then state=active
    elif [ -e /proc/$supervisor/exe ]; then state=activating
    else state=failed
    fi
    echo $state $pid
}
for unit; do look "$unit"; done
"""


def start_lines(unit, settings):
    """Takes the settings that say how it runs."""
    kind, line = settings.pop("Type"), settings.pop("ExecStart")
    if kind != "exec":
        # OpenRC has no record of what this leaves running, but for the control group.
        settings.pop("RemainAfterExit" if kind == "oneshot" else "GuessMainPID")
        return ["command=", f"start() {{ {line} >/dev/null 2>&1; }}"], ":"

    program, _, arguments = line.partition(" ")
    lines = [f"command={Path('/usr/bin', program)}", f"command_args={shlex.quote(arguments)}"]
    lines += [f"pidfile=/run/unit-{unit}.pid"]
    if "WorkingDirectory" in settings:
        lines += [f"directory={settings.pop('WorkingDirectory')}"]
    if settings.pop("Restart", "no") == "always":
        # It counts in whole seconds.
        delay = {"1h": 3600, "100ms": ""}[settings.pop("RestartSec", "100ms")]
        lines += ["supervisor=supervise-daemon", f"respawn_delay={delay}", "respawn_max=0"]
        return lines, "default_stop"
    # The default stop would miss a process that has executed another program.
    stop = "start-stop-daemon --stop --oknodo --quiet --retry 90 --remove-pidfile --pidfile $pidfile"
    return [*lines, "command_background=true"], stop


def init_script(unit, settings):
    """The script that comes closest to a systemd unit with these settings."""
    settings = {key: str(value).replace("%N", unit) for key, value in (SLEEPER | settings).items() if value}
    lines, kill = start_lines(unit, settings)

    # OpenRC gives a stop all the time that it takes.
    settings.pop("TimeoutStopSec", None)
    # As on systemd, a command that fails does not keep the process alive.
    stop = [settings.pop("ExecStop", ":"), "local status=$?", kill, settings.pop("ExecStopPost", ":")]
    lines += [f"stop() {{ {'; '.join(stop)}; return $status; }}"]
    lines += [f"rc_cgroup_cleanup={settings.pop('KillMode', 'control-group') == 'control-group'}"]
    if settings.pop("RefuseManualStop", None):
        lines += ["stop_pre() { false; }"]

    if "ExecReload" in settings:
        lines += ["extra_started_commands=reload"]
    lines += [f"{hook}() {{ {settings.pop(key)}; }}" for key, hook in HOOKS.items() if key in settings]
    ties = [f"{word} {settings.pop(key)}" for key, word in DEPENDENCIES.items() if key in settings]
    lines += [f"depend() {{ {'; '.join([':', *ties]).replace('.service', '')}; }}"]

    assert not settings, f"OpenRC has nothing like {settings}"
    return "\n".join(["#!/sbin/openrc-run", *lines, ""])


def parse_entry(match):
    time, pid, message, fields = match.groups("")
    pairs = (field.split("=", 1) for field in fields.split())
    microseconds = round(datetime.fromisoformat(time).timestamp() * 1e6)
    entry = {"MESSAGE": message, "_PID": pid, "__REALTIME_TIMESTAMP": str(microseconds)}
    return entry | {name: unquote(value) for name, value in pairs}


class Openrc(InitSystem):
    name = "openrc"
    # Debian's needs a login manager, and elogind would take the place of libsystemd.
    has_polkit = False
    ties = ("Requires",)

    def __init__(self, host):
        super().__init__(host)
        self._markers = itertools.count()

    def prepare(self):
        # The tests call sermod with busctl, whose package would bring systemd along.
        with tempfile.TemporaryDirectory() as tree:
            Path(tree, "usr/local/bin").mkdir(parents=True)
            shutil.copy(shutil.which("busctl"), f"{tree}/usr/local/bin")
            self.host.copy_tree(tree)
        self.tune_daemon(f"error_log={DAEMON_STDERR}")
        for user in ("sermo", "sermo-web"):
            self.host.sh(f"getent passwd {user} || useradd --system --shell /usr/sbin/nologin {user}")
        self.reload("dbus")
        self.rescan()

    def trim(self):
        """The image has nothing of the kind."""

    def full_name(self, unit):
        return unit

    def cgroup(self, unit):
        return unit

    def write_script(self, unit, text):
        script = self.host.file(f"/etc/init.d/{unit}")
        script.write_text(text)
        script.chmod(0o755)

    def write_unit(self, unit, settings):
        self.write_script(unit, init_script(unit, settings))

    def rescan(self):
        # By itself it misses a change that was made in the same second as its cache.
        self.host.run("rc-update", "--update")

    def argv(self, verb, unit):
        return ["rc-service", unit, verb]

    def command(self, verb, units, wait=True, **options):
        # A daemon that inherited our output would keep us waiting for its end.
        script = f"""
            log=$(mktemp) status=0
            for unit; do rc-service "$unit" {verb} >>$log 2>&1 || status=$?; done
            cat $log; exit $status
        """
        (self.host.run if wait else self.host.spawn)("sh", "-c", script, "sh", *units, **options)

    def _look(self, *units):
        return [line.split() for line in self.host.run("sh", "-c", LOOK, "sh", *units).stdout.splitlines()]

    def states(self, *units):
        return [state for state, _ in self._look(*units)]

    def main_pid(self, unit):
        return int(self._look(unit)[0][1])

    def is_busy(self):
        return bool(self.host.pids("--exact", "openrc-run|rc-service"))

    def begin_shutdown(self):
        self.host.run("telinit", "0")

    def stop_bus(self):
        # rc-service would run this LSB script without telling OpenRC.
        self.host.run("openrc-run", "/etc/init.d/dbus", "stop")

    def start_bus(self):
        self.host.sh("openrc-run /etc/init.d/dbus start >/dev/null 2>&1")

    def tune_daemon(self, line):
        settings = self.host.file("/etc/conf.d/sermod")
        settings.parent.mkdir(exist_ok=True)
        with settings.open("a") as file:
            print(line, file=file)

    def set_daemon_environment(self, **variables):
        options = " ".join(f"--env {key}={value}" for key, value in variables.items())
        self.tune_daemon(f'supervise_daemon_args="{options}"')

    def end_daemon(self, signal):
        seen = len(self._endings())
        self.host.run("kill", f"-{signal}", self.main_pid("sermod"))
        # supervise-daemon now waits for a while before it starts the next one.
        wait_until(lambda: len(self._endings()) > seen, "sermod to end")
        self.stop("sermod")

    def _endings(self):
        return re.findall(r"/sermod, pid \d+, ", self._syslog())

    def daemon_failures(self):
        return DAEMON_FAILURE.findall(self._syslog())

    def _syslog(self):
        """rsyslog writes in the order of arrival, so once a marker is there, so is all that came before."""
        marker = f"marker {next(self._markers)}."

        def text():
            text = self.host.file(SYSLOG).read_text(errors="replace")
            return marker in text and text[: text.rindex("\n") + 1]

        self.host.run("logger", "--socket-errors=on", "--tag", "tests", marker)
        return re.sub(r".* tests: marker \d+\.\n", "", wait_until(text, "rsyslog to write"))

    def daemon_log(self, **fields):
        wanted = {name: str(value) for name, value in fields.items()}.items()
        entries = map(parse_entry, DAEMON_LINE.finditer(self._syslog()))
        return [entry for entry in entries if wanted <= entry.items()]

    def whole_log(self):
        errors = self.host.file(DAEMON_STDERR)
        return self._syslog() + (errors.read_text(errors="replace") if errors.exists() else "")
