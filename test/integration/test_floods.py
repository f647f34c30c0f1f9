"""An unprivileged client that floods sermod with calls neither starves its checks nor makes it grow."""

import pytest

from fleet import add_units, configure_services, restarted_on, take_trail
from gauges import MIB, Gauges, typical
from harness import BUS_NAME, MANAGER, MANAGER_PATH, wait_until
from rig import FIXTURES

pytestmark = [pytest.mark.systemd_only, pytest.mark.idle_host]

WAYS = ("system", "private")
# Few services with long texts make replies as large as those of hundreds, for far less work.
BULKY = {"interval": "1h", "service": "app", "description": "x" * 8000, "display_name": "y" * 8000}
DESCRIBE = (BUS_NAME, MANAGER_PATH, MANAGER, "Describe")
GROWTH_MAX = 6 * MIB

# dbus-daemon stops reading from a connection with this much undelivered, by default 127 MiB.
SMALL_BUS = '<busconfig><limit name="max_incoming_bytes">1000000</limit></busconfig>\n'


def begin_flood(host, mode):
    argv = ["python3", "-IS", "/opt/rig/rude_client.py"]
    clients = {way: host.spawn(*argv, way, mode, 2, "app", user="nobody") for way in WAYS}
    for way in WAYS:
        host.wait_for_flag(f"{way}-begun")
    return clients


def end_flood(host, clients):
    """Returns how many replies each client has read."""
    for way in WAYS:
        host.set_flag(f"{way}-enough")
    return [int(host.finish(client).stdout) for client in clients.values()]


@pytest.mark.parametrize("mode", ["flood", "deaf"])
def test_a_flood_of_calls_starves_no_check_and_does_not_grow_the_daemon(host, mode):
    host.copy_in(FIXTURES, "/opt/rig")
    host.write("/etc/dbus-1/system.d/small.conf", SMALL_BUS)
    host.init.restart("dbus")
    gauges = Gauges(host)
    add_units(host, app={})
    configure_services(host, app=restarted_on("sick"), **{f"bulky-{index}": BULKY for index in range(12)})
    host.start_sermod()
    pid = host.main_pid("sermod")
    heap = typical(gauges.heap)
    descriptors = typical(lambda: gauges.descriptors(pid))

    clients = begin_flood(host, mode)
    host.set_flag("sick")
    host.wait_for_event(service="app", action="restart", result="ok")
    readings = []
    goal = host.runs("clock") + 6
    wait_until(lambda: readings.append(gauges.heap()) or host.runs("clock") >= goal, "cycles in the flood")
    host.run("busctl", "--address=unix:path=/run/sermo/bus", "call", *DESCRIBE)
    received = end_flood(host, clients)

    assert take_trail(host) == ["stop app", "start app"]
    assert max(readings) - heap < GROWTH_MAX
    assert mode == "deaf" or all(received)
    assert host.manager(user="nobody")["PID"] == pid
    wait_until(lambda: gauges.heap() < heap + MIB, "the memory to be given back")
    wait_until(lambda: gauges.descriptors(pid) <= descriptors + 2, "the descriptors to be given back")


def test_a_huge_call_is_not_held_but_many_small_ones_are_answered(host):
    host.copy_in(FIXTURES, "/opt/rig")
    host.add_app()
    host.start_sermod()

    def send(way, mode, count=1):
        argv = ["python3", "-IS", "/opt/rig/rude_client.py", way, mode, count, "app"]
        return host.run(*argv, user="nobody").stdout

    assert send("private", "huge") == "cut off\n"
    assert send("system", "huge") == "LimitsExceeded\n"
    assert send("private", "burst", 2000) == ""
