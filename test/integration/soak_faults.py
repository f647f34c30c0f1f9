"""What a soak does to the host. Each fault has ended when its function returns."""

import contextlib
import time

from fleet import LOGGER
from harness import BUS_NAME, SCRATCH, wait_until
from soak_fleet import SERMOCTL

STATE = "/var/lib/sermo"
# How long a lasting fault lasts, and the pause after each. No assertion depends on it.
SPELL_SECONDS = 2.5


class Faults:
    def __init__(self, fleet, random):
        self.fleet = fleet
        self.host = fleet.host
        self.random = random
        self.daemon = self.host.main_pid("sermod")
        self._reloads = 0
        self.all = [
            self.kill_services,
            self.freeze_a_server,
            self.kill_workers,
            self.reload_well,
            self.reload_badly,
            self.reexecute_systemd,
            self.restart_the_bus,
            self.fill_the_disk,
            self.exhaust_descriptors,
            self.hang_up,
            self.start_and_stop_by_hand,
        ]

    def pick(self, role):
        return self.random.choice(self.fleet.having(role))

    def _signal(self, signal, *units):
        # One that is down already has no process to signal.
        self.host.systemctl("kill", "--kill-whom=main", f"--signal={signal}", *units, status=None)

    @contextlib.contextmanager
    def during_a_restart(self):
        """Holds a restart in its stop job meanwhile. Half the time, the client that asked is killed."""
        name = self.pick("operated")
        hangs_up = self.random.random() < 0.5
        self.host.init.start(name)
        self.host.clear_flag("stop-reached")
        self.host.clear_flag("stop-released")
        script = f'echo $$ >{SCRATCH}/client.pid; exec "$@"'
        client = self.host.spawn("sh", "-c", script, "sh", *SERMOCTL, "restart", name)
        reached = self.host.flag("stop-reached")
        wait_until(lambda: reached.exists() or client.poll() is not None, f"the restart of {name} to begin")
        if hangs_up and reached.exists():
            self.host.run("kill", "-KILL", self.host.flag("client.pid").read_text().strip(), status=None)
        yield
        self.host.set_flag("stop-released")
        answer = self.host.finish(client, status=None)
        self.fleet.requests[name].append((answer.returncode, answer.stdout + answer.stderr))
        wait_until(lambda: not self.host.service(name)["Operation"], f"the restart of {name} to end")

    def kill_services(self):
        plain = self.fleet.having("plain")
        self._signal("KILL", *self.random.sample(plain, 1 + len(plain) // 10))

    def freeze_a_server(self):
        name = self.pick("server")
        pid = wait_until(lambda: self.host.main_pid(name), f"{name} to run")
        self.host.run("kill", "-STOP", pid, status=None)
        wait_until(lambda: self.host.main_pid(name) not in (0, pid), f"the frozen {name} to be replaced")

    def kill_workers(self):
        names = self.random.choice(["sermo-worker", "sermo-worker|sermo-forker"])
        pids = self.host.pids("--exact", names)
        self.host.run("kill", "-KILL", *pids, status=None)

    def reload_well(self):
        """Changes some services, removes one and adds another."""
        for name in self.random.sample(list(self.fleet.roles), len(self.fleet.roles) // 3):
            self.fleet.configure(name, interval=f"{self.random.randrange(800, 1200)}ms")
        self.host.file(f"/etc/sermo/services/guest{self._reloads % 2}.yml").unlink(missing_ok=True)
        self._reloads += 1
        self.fleet.rig.configure(f"guest{self._reloads % 2}", service=LOGGER, interval="1s")
        self.host.run(*SERMOCTL, "daemon", "reload")

    def reload_badly(self):
        broken = self.host.file("/etc/sermo/services/broken.yml")
        broken.write_text(self.random.choice(["checks: [", "intervall: 1s", "checks: {a: {type: nonsense}}"]))
        generation = self.host.manager()["Generation"]
        assert "broken.yml" in self.host.run(*SERMOCTL, "daemon", "reload", status=78).stderr
        broken.unlink()
        assert self.host.manager()["Generation"] == generation

    def reexecute_systemd(self):
        self.kill_services()
        self.host.systemctl("daemon-reexec")

    def restart_the_bus(self):
        self.host.init.stop_bus()
        self.kill_services()
        time.sleep(self.random.uniform(0, SPELL_SECONDS))
        self.host.init.start_bus()
        wait_until(lambda: self.host.succeeds("busctl", "status", BUS_NAME), "sermod to take its name")

    def fill_the_disk(self):
        # Or the database would mostly write to pages that it already has.
        self.host.run(*SERMOCTL, "state", "compact", status=None)
        self.host.sh(f"cat /dev/zero >{STATE}/filler || true")
        self.kill_services()
        time.sleep(SPELL_SECONDS)
        self.host.run("rm", f"{STATE}/filler")

    def exhaust_descriptors(self):
        """Leaves sermod none, or a few with which to get halfway."""
        prlimit = ["prlimit", f"--pid={self.daemon}"]
        usual = self.host.run(*prlimit, "--nofile", "--noheadings", "--output=SOFT").stdout.strip()
        in_use = len(self.host.run("ls", f"/proc/{self.daemon}/fd").stdout.split())
        self.host.run(*prlimit, f"--nofile={in_use + self.random.randrange(-12, 4)}:")
        self.kill_services()
        if self.random.random() < 0.5:
            self.kill_workers()
        self.hang_up()
        time.sleep(SPELL_SECONDS)
        self.host.run(*prlimit, f"--nofile={usual}:")

    def hang_up(self):
        for way in ("system", "private"):
            arguments = [way, "hang-up", 12, self.pick("plain")]
            self.host.run("python3", "-IS", "/opt/rig/rude_client.py", *arguments, user="nobody")

    def start_and_stop_by_hand(self):
        name = self.pick("stopped")
        self.host.init.start(name)
        self.fleet.hand_starts[name] += 1
        self.host.wait_for_state(name, "monitored")
        self.fleet.rig.pid(name)
        program = self.random.choice([("systemctl",), SERMOCTL])
        # Sermo refuses while it cannot start a worker, which may be so just after another fault.
        wait_until(lambda: self.host.succeeds(*program, "stop", name), f"{program[0]} to stop {name}")
