"""The part of tools/bench-generator that runs in the test host."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GENERATOR = "/usr/lib/systemd/system-generators/sermo-generator"
ROUNDS = 15

SERVICE = """\
uses: nginx
service: app{number}
interval: 10s
variables: {{port: {port}}}
policy: {{cooldown: 10m}}
"""
WIRING = "systemd: {{gate: true, no_sigkill: true, fenced_by: [backup{number}], wait_for: [db]}}\n"


def milliseconds(*argv: str) -> float:
    began = time.perf_counter()
    subprocess.run(argv, check=True)
    return (time.perf_counter() - began) * 1000


def start_units(count: int) -> None:
    units = [f"app{number}.service" for number in range(count)]
    for unit in units:
        Path("/etc/systemd/system", unit).write_text("[Service]\nExecStart=/bin/sleep infinity\n")
    subprocess.run(["systemctl", "start", *units], check=True)


def write_services(count: int, template: str) -> None:
    directory = Path("/etc/sermo/services")
    (directory / "db.yml").write_text("service: redis-server\n")
    for number in range(count):
        (directory / f"app{number}.yml").write_text(template.format(number=number, port=10000 + number))


def measure(title: str) -> None:
    """The two take turns, so that whatever else the machine does weighs on both."""
    generating, reloading = [], []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory(dir="/run") as output:
            generating.append(milliseconds(GENERATOR, output))
        reloading.append(milliseconds("systemctl", "daemon-reload"))
    generator, reload = statistics.median(generating), statistics.median(reloading)
    print(f"{title:<24}{generator:>9.0f} ms{reload:>13.0f} ms{generator / reload:>9.0%}")


def main() -> None:
    count = int(sys.argv[1])
    start_units(count)
    print(f"{count} services, median of {ROUNDS} runs")
    print(f"{'':<24}{'generator':>12}{'daemon-reload':>16}{'share':>9}")
    write_services(count, SERVICE)
    measure("no systemd key")
    write_services(count, SERVICE + WIRING)
    measure("all four keys in each")


main()
