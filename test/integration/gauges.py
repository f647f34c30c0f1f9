"""What sermod holds: its heap and its descriptors."""

import statistics
import struct
import subprocess
import time

from rig import FIXTURES

KIB = 1024
MIB = 1024 * KIB

# Those of a Worker in src/worker/worker.h.
DESCRIPTORS_PER_WORKER = 4


class Gauges:
    """They work from sermod's first start after the next rescan()."""

    def __init__(self, host):
        self.host = host
        library = "/opt/heap-gauge.so"
        source = FIXTURES / "heap-gauge.c"
        subprocess.run(["cc", "-shared", "-fPIC", "-o", host.file(library), source], check=True)
        host.flag("heap").write_bytes(bytes(8))
        host.init.set_daemon_environment(
            LD_PRELOAD=library, ASAN_OPTIONS="verify_asan_link_order=0:quarantine_size_mb=64"
        )

    def heap(self):
        """The bytes that are allocated and not freed."""
        (size,) = struct.unpack("Q", self.host.flag("heap").read_bytes())
        assert size > 0, "the heap gauge does not run"
        return size

    def descriptors(self, pid):
        """Less those of the live workers, of which the pool has as many as the moment needs."""
        script = f"ls /proc/{pid}/fd | wc -l; pgrep --count --exact sermo-worker || true"
        total, workers = map(int, self.host.sh(script).stdout.split())
        return total - DESCRIPTORS_PER_WORKER * workers


def typical(gauge):
    """The median of a few readings, since any one may catch sermod in the middle of something."""
    readings = []
    for _ in range(5):
        readings.append(gauge())
        time.sleep(0.11)
    return statistics.median(readings)
