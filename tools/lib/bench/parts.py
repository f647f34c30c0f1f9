"""The parts of tools/bench. This runs inside its host."""

import ctypes
import json
import os
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

from workload import (
    CGROUPS,
    Monit,
    Sermo,
    Supervisor,
    Work,
    cycles_between,
    field,
    main_pid,
    prepare_host,
    processor_usec,
)

SUPERVISORS = (Sermo(), Monit())
INIT_AND_BUS = (CGROUPS / "init.scope", CGROUPS / "system.slice/dbus.service")
# The workers of the first round have left by then.
WARM_UP = 20
# A minute holds one write of Sermo's history, and five minutes one roll-up.
WINDOW = int(os.environ.get("BENCH_WINDOW", "60"))
IDLE_WINDOW = 5 * WINDOW
KILLS = 21


def report(supervisor: Supervisor, what: str, *figures: str) -> None:
    print(f"{supervisor.name:6} {what:24} {'; '.join(figures)}")


def timed(*argv: str) -> float:
    began = time.perf_counter()
    subprocess.run(argv, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def megabytes(supervisor: Supervisor) -> float:
    return sum(field(process / "smaps_rollup", "Pss:") for process in supervisor.processes()) / 1000


def measure_load(supervisor: Supervisor, work: Work) -> None:
    with supervisor.running(work) as start_seconds:
        time.sleep(WARM_UP)
        own, others = processor_usec(supervisor.cgroup()), processor_usec(*INIT_AND_BUS)
        began = time.time()
        time.sleep(WINDOW)
        own = processor_usec(supervisor.cgroup()) - own
        others = processor_usec(*INIT_AND_BUS) - others
        cycles = cycles_between(began, began + WINDOW).total()

        figures = [
            f"{(own + others) / cycles:.0f} µs a cycle, {others / cycles:.1f} of them in PID 1 and the bus",
            f"{min(cycles / (work.healthy * WINDOW), 1):.1%} of the cycles",
            f"{megabytes(supervisor):.1f} MB in {len(supervisor.processes())} processes",
            f"all checked {start_seconds:.2f} s after the start",
        ]
        if isinstance(supervisor, Sermo):
            figures.append(f"reload {timed('sermoctl', 'daemon', 'reload'):.2f} s")
        report(supervisor, f"{work.healthy} services", *figures)


def load() -> None:
    for count in (100, 1000):
        for supervisor in SUPERVISORS:
            measure_load(supervisor, Work(count))


def hung() -> None:
    for count in (5, 200):
        for supervisor in SUPERVISORS:
            with supervisor.running(Work(1, count)):
                began = time.time()
                time.sleep(WINDOW)
                share = min(cycles_between(began, began + WINDOW)["app1"] / WINDOW, 1)
                memory = f"{megabytes(supervisor):.1f} MB"
                report(supervisor, f"beside {count} hung", f"{share:.1%} of the cycles", memory)


def first_signal(log: Path, path: str, since: float, member: str, value: str) -> float | None:
    """The milliseconds until that object's property had that value, by the monitor's clock."""
    for line in log.read_text().split("\n")[:-1]:
        message = json.loads(line)
        if message.get("path") != path or message["member"] != "PropertiesChanged":
            continue
        delay = message["timestamp-realtime"] / 1000 - since * 1000
        if delay > 0 and message["payload"]["data"][1].get(member, {}).get("data") == value:
            return float(delay)
    return None


def time_a_kill(log: Path, name: str) -> tuple[float, float]:
    """Until the signals of Sermo and of systemd."""
    pid = main_pid(name)
    time.sleep(0.137)
    killed_at = time.time()
    os.kill(pid, signal.SIGKILL)
    time.sleep(0.5)
    sermo = first_signal(log, f"/org/sermo/Manager1/service/{name}", killed_at, "State", "failed")
    systemd = first_signal(
        log, f"/org/freedesktop/systemd1/unit/{name}_2eservice", killed_at, "ActiveState", "failed"
    )
    if sermo is None or systemd is None:
        raise TimeoutError(f"no signal told that {name} has failed")
    return sermo, systemd


def medians(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)


def subscribe_to_systemd() -> None:
    """It sends its signals to the bus only while some client there has asked for them."""
    library = ctypes.CDLL("libsystemd.so.0")
    bus = ctypes.c_void_p()
    names = (b"org.freedesktop.systemd1", b"/org/freedesktop/systemd1", b"org.freedesktop.systemd1.Manager")
    library.sd_bus_open_system(ctypes.byref(bus))
    library.sd_bus_call_method(bus, *names, b"Subscribe", None, None, b"")


def react() -> None:
    sermo = Sermo()
    log = Path("/run/bench/signals")
    with sermo.running(Work(100)), log.open("w") as output:
        monitor = subprocess.Popen(
            ["busctl", "monitor", "--json=short", "--match", "type=signal"],
            stdout=output,
            stderr=subprocess.DEVNULL,
        )
        subscribe_to_systemd()
        time.sleep(2)
        delays = [time_a_kill(log, f"app{number}") for number in range(1, KILLS + 1)]
        monitor.terminate()
        own, systemd = medians(delays)
        report(sermo, "kill -9 to the bus", f"{own:.1f} ms", f"systemd's own signal {systemd:.1f} ms")

        rounds = [
            (timed("sermoctl", "status", "app99"), timed("systemctl", "status", "app99")) for _ in range(101)
        ]
        own, systemd = medians(rounds)
        report(sermo, "status", f"{own * 1000:.1f} ms", f"systemctl status {systemd * 1000:.1f} ms")


def count_wake_ups(supervisor: Supervisor, counts: dict[Path, int]) -> int:
    """`counts` keeps the last count of the threads that have ended."""
    for process in supervisor.processes():
        for thread in process.glob("task/*"):
            counts[thread] = max(counts.get(thread, 0), field(thread / "status", "voluntary_ctxt_switches"))
    return sum(counts.values())


def idle() -> None:
    for supervisor in SUPERVISORS:
        with supervisor.running(Work(20, interval=30)):
            time.sleep(WINDOW)
            io = Path(f"/proc/{main_pid(supervisor.unit)}/io")
            counts: dict[Path, int] = {}
            wake_ups, written = count_wake_ups(supervisor, counts), field(io, "write_bytes")
            processor = processor_usec(supervisor.cgroup())
            for _ in range(IDLE_WINDOW):
                time.sleep(1)
                count_wake_ups(supervisor, counts)
            per_hour = 3600 / IDLE_WINDOW
            report(
                supervisor,
                "20 services, an hour",
                f"{(count_wake_ups(supervisor, counts) - wake_ups) * per_hour:.0f} wake-ups",
                f"{(field(io, 'write_bytes') - written) * per_hour / 1e6:.2f} MB written",
                f"{(processor_usec(supervisor.cgroup()) - processor) * per_hour / 1e6:.2f} s of CPU",
            )


def main() -> None:
    parts = {part.__name__: part for part in (idle, hung, load, react)}
    with prepare_host():
        for name, part in parts.items():
            if name in sys.argv[1:] or len(sys.argv) == 1:
                part()


if __name__ == "__main__":
    main()
