"""Rounds of faults, after each of which sermod must be as it was. tools/soak runs this at full size."""

import os
import random
import time
from collections import Counter

import pytest

from gauges import KIB, MIB, Gauges, typical
from harness import wait_until
from soak_faults import SPELL_SECONDS, STATE, Faults
from soak_fleet import SoakFleet

pytestmark = [pytest.mark.slow, pytest.mark.systemd_only, pytest.mark.idle_host]

MINUTES = int(os.environ.get("SOAK_MINUTES", 2))
SERVICES = int(os.environ.get("SOAK_SERVICES", 12))
SEED = int(os.environ.get("SOAK_SEED", 1))

# The first sets the level that the others must keep.
ROUNDS_MIN = 2
DESCRIPTORS_SLACK = 3
# What is bounded but fills slowly: SQLite's cache, and each service's latest operations and figures.
HEAP_SLACK = 512 * KIB + SERVICES * 24 * KIB


def run_round(faults):
    """Each fault once, in a random order, and half of them in the middle of an operation."""
    faults.host.set_flag("sick")
    for fault in faults.random.sample(faults.all, len(faults.all)):
        if faults.random.random() < 0.5:
            with faults.during_a_restart():
                fault()
        else:
            fault()
        time.sleep(faults.random.uniform(0, SPELL_SECONDS))
    faults.host.clear_flag("sick")


def keeps_to(gauge, limit, what):
    """What an operation or a check holds just now is given back soon. A leak is not."""
    __tracebackhide__ = True
    wait_until(lambda: gauge() <= limit, f"{what} to fall from {gauge()} to {limit}")


def summarise(host, rounds, restarts, levels):
    events = host.events()
    results = Counter(event.get("SERMO_RESULT") for event in events if event.get("SERMO_ACTION") == "restart")
    results.pop(None, None)
    outages = sum("state database can be written again" in event["MESSAGE"] for event in events)
    (first_descriptors, first_heap), (descriptors, heap) = levels[0], levels[-1]
    return (
        f"Seed {SEED}: {rounds} rounds, {restarts} restarts begun, {outages} outages of the database\n"
        f"Results: {', '.join(f'{count} {result}' for result, count in results.most_common())}\n"
        f"Descriptors {first_descriptors} to {descriptors}, heap {first_heap // KIB} to {heap // KIB} KiB\n"
        "No promise was broken, and no sanitizer reported."
    )


def test_sermod_stays_the_same_size_and_keeps_its_promises_under_faults(host):
    print(f"\nSeed {SEED}, {SERVICES} services, {MINUTES} min")
    host.sh(f"mkdir -p {STATE}; mount -t tmpfs -o size={16 * MIB + SERVICES * 128 * KIB} tmpfs {STATE}")
    host.configure({"engine": {"state_cache_size": "256K"}})
    gauges = Gauges(host)
    fleet = SoakFleet(host, SERVICES)
    fleet.start()
    faults = Faults(fleet, random.Random(SEED))
    began = time.monotonic()
    levels = []

    def descriptors():
        return gauges.descriptors(faults.daemon)

    def has_time_for_another_round():
        return (time.monotonic() - began) * (1 + 0.5 / len(levels)) < MINUTES * 60

    while len(levels) < ROUNDS_MIN or has_time_for_another_round():
        run_round(faults)
        fleet.wait_for_health()
        assert host.main_pid("sermod") == faults.daemon, "sermod has died"
        fleet.check_restraint()
        if levels:
            keeps_to(descriptors, levels[0][0] + DESCRIPTORS_SLACK, "the descriptors")
            keeps_to(gauges.heap, levels[0][1] + HEAP_SLACK, "the heap")
        levels.append((typical(descriptors), typical(gauges.heap)))
        print(f"Round {len(levels)}: {levels[-1][0]} descriptors, {levels[-1][1] // KIB} KiB", flush=True)

    host.audit()
    fleet.check_restraint()
    print(summarise(host, len(levels), fleet.check_journal(), levels))
