"""The work that tools/bench gives to either supervisor, and the meters that it reads."""

import contextlib
import shutil
import socket
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

WEB_PORT = 8080
SILENT_PORT = 8081
TIMEOUT = 5
ACCESS_LOG = Path("/run/bench/access.log")
CGROUPS = Path("/sys/fs/cgroup")

NGINX = f"""
events {{ worker_connections 4096; }}
pid /run/nginx.pid;
http {{
    log_format brief '$msec $uri';
    access_log {ACCESS_LOG} brief buffer=256k flush=200ms;
    server {{ listen 127.0.0.1:{WEB_PORT} backlog=4096; return 200 ok; }}
}}
"""


@dataclass(frozen=True)
class Work:
    """The services app1 to appN. Those after the healthy ones ask a port that never answers."""

    healthy: int
    hung: int = 0
    interval: int = 1

    def ports(self) -> dict[str, int]:
        numbers = range(1, self.healthy + self.hung + 1)
        return {f"app{number}": WEB_PORT if number <= self.healthy else SILENT_PORT for number in numbers}


def run(*argv: str) -> str:
    return subprocess.run(argv, check=True, stdout=subprocess.PIPE, text=True).stdout


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(condition)
        time.sleep(0.005)


def main_pid(name: str) -> int:
    return int(run("systemctl", "show", "--value", "--property", "MainPID", name))


def prepare_host() -> socket.socket:
    """Returns the silent listener, which must be kept."""
    ACCESS_LOG.parent.mkdir()
    Path("/etc/nginx/nginx.conf").write_text(NGINX)
    run("systemctl", "restart", "nginx")
    return socket.create_server(("127.0.0.1", SILENT_PORT), backlog=4096)


def start_units(work: Work) -> None:
    names = list(work.ports())
    for name in names:
        Path(f"/etc/systemd/system/{name}.service").write_text("[Service]\nExecStart=/bin/sleep infinity\n")
    run("systemctl", "daemon-reload")
    run("systemctl", "start", *names)
    for name in names:
        shutil.copy(CGROUPS / f"system.slice/{name}.service/cgroup.procs", f"/run/bench/{name}.pid")


class Supervisor:
    name: str
    unit: str

    def configure(self, work: Work) -> None:
        raise NotImplementedError

    def wait_until_ready(self) -> None:
        raise NotImplementedError

    def cgroup(self) -> Path:
        return CGROUPS / f"system.slice/{self.unit}.service"

    def processes(self) -> list[Path]:
        return [Path("/proc", pid) for pid in (self.cgroup() / "cgroup.procs").read_text().split()]

    @contextlib.contextmanager
    def running(self, work: Work) -> Iterator[float]:
        """Yields the seconds from its start until it has checked every healthy service."""
        start_units(work)
        self.configure(work)
        ACCESS_LOG.write_text("")
        began = time.time()
        run("systemctl", "start", self.unit)
        try:
            self.wait_until_ready()
            yield first_round_end(work) - began
        finally:
            run("systemctl", "stop", self.unit)


class Sermo(Supervisor):
    name = "Sermo"
    unit = "sermod"

    def configure(self, work: Work) -> None:
        services = Path("/etc/sermo/services")
        for path in [*services.iterdir(), *Path("/var/lib/sermo").glob("sermo.db*")]:
            path.unlink()
        engine = f"interval: {work.interval}s, default_timeout: {TIMEOUT}s"
        Path("/etc/sermo/sermo.yml").write_text(f"engine: {{{engine}}}\n")
        for name, port in work.ports().items():
            (services / f"{name}.yml").write_text(
                "checks:\n"
                "  process: {type: service, expect: active}\n"
                f'  http: {{type: http, url: "http://127.0.0.1:{port}/{name}"}}\n'
            )

    def wait_until_ready(self) -> None:
        """Its unit is of Type=notify."""


class Monit(Supervisor):
    name = "Monit"
    unit = "bench-monit"

    def configure(self, work: Work) -> None:
        lines = [f"set daemon {work.interval}", "set log syslog", "set statefile /var/lib/monit/state"]
        for name, port in work.ports().items():
            lines.append(f"check process {name} with pidfile /run/bench/{name}.pid")
            lines.append(
                f"  if failed host 127.0.0.1 port {port} protocol http request /{name}"
                f" with timeout {TIMEOUT} seconds then alert"
            )
        Path("/etc/monit/monitrc").write_text("\n".join(lines) + "\n")
        Path(f"/etc/systemd/system/{self.unit}.service").write_text(
            "[Service]\nExecStart=/usr/bin/monit -I -c /etc/monit/monitrc\n"
        )
        run("systemctl", "daemon-reload")

    def wait_until_ready(self) -> None:
        wait_until(self.processes)


def requests() -> list[tuple[float, str]]:
    """When nginx answered which service. The last line may be half written."""
    lines = ACCESS_LOG.read_text().split("\n")[:-1]
    return [(float(stamp), path[1:]) for stamp, path in map(str.split, lines)]


def first_round_end(work: Work) -> float:
    while True:
        first = {name: stamp for stamp, name in reversed(requests())}
        if len(first) >= work.healthy:
            return max(first.values())
        time.sleep(0.5)


def cycles_between(start: float, end: float) -> Counter[str]:
    time.sleep(0.5)
    return Counter(name for stamp, name in requests() if start <= stamp < end)


def field(path: Path, name: str) -> int:
    """The number after that name in a file of /proc or of a control group. 0 if the process has gone."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        for line in path.read_text().splitlines():
            if line.startswith(name):
                return int(line.split()[1])
    return 0


def processor_usec(*groups: Path) -> int:
    """It includes the processes that have ended."""
    return sum(field(group / "cpu.stat", "usage_usec") for group in groups)
