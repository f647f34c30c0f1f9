"""The D-Bus objects: their shape, who sees what, and life without the bus."""

import itertools
import xml.etree.ElementTree as ElementTree

import pytest

from harness import (
    BUS_NAME,
    MANAGER,
    MANAGER_PATH,
    SCRATCH,
    SERVICE,
    flag_check,
    restart_rule,
    service_path,
    shell_check,
    wait_until,
)

pytestmark = pytest.mark.idle_host


def members(xml, interface):
    """Each method, signal and property, with its attributes, arguments and annotations."""
    [node] = ElementTree.fromstring(xml).findall(f"interface[@name='{interface}']")
    return {
        (member.tag, member.get("name")): (member.attrib, [(part.tag, part.attrib) for part in member])
        for member in node
    }


@pytest.mark.parametrize(("path", "interface"), [(MANAGER_PATH, MANAGER), (service_path("app"), SERVICE)])
@pytest.mark.any_init
def test_the_installed_interface_matches_the_live_one(host, path, interface):
    host.add_app()
    host.start_sermod()
    live = host.run("busctl", "introspect", "--xml-interface", BUS_NAME, path, user="nobody").stdout
    installed = host.read(f"/usr/share/dbus-1/interfaces/{interface}.xml")

    assert members(live, interface) == members(installed, interface)
    for xml in (live, installed):
        names = [node.get("name") for node in ElementTree.fromstring(xml).findall("interface")]
        assert [name for name in names if not name.startswith("org.freedesktop.DBus.")] == [interface]


@pytest.mark.any_init
def test_services_are_found_by_name_and_through_the_object_manager(host):
    host.add_app("9-lives.eu")
    host.start_sermod()
    path = service_path("9-lives.eu")

    assert host.call_manager("GetService", "s", "9-lives.eu", user="nobody") == [path]
    [objects] = host.call(
        MANAGER_PATH, "org.freedesktop.DBus.ObjectManager", "GetManagedObjects", user="nobody"
    )
    assert objects[path][SERVICE]["Unit"] == host.init.full_name("9-lives.eu")


@pytest.mark.any_init
def test_quiet_cycles_send_no_signals_and_an_operation_announces_itself(host):
    host.add_app()
    host.start_sermod()
    host.wait_for_cycles("app", 1)
    signals = host.watch_signals()

    host.wait_for_cycles("app")
    assert signals() == []

    status, _, _ = host.call_service("app", "Restart", "a{sv}", "1", "wait", "b", "false")
    assert status == "started"
    [finished] = wait_until(lambda: [values for _, name, values in signals() if name == "OperationFinished"])
    assert finished[:2] == ["restart", "ok"]
    assert "OperationStep" in [name for _, name, _ in signals()]


@pytest.mark.systemd_only
def test_a_killed_service_does_not_seem_to_recover_on_its_way_to_failed(host):
    def states():
        changes = [values[1] for _, name, values in signals() if name == "PropertiesChanged"]
        return [change["State"] for change in changes if "State" in change]

    host.add_app()
    host.start_sermod()
    host.wait_for_state("app", "monitored")
    signals = host.watch_signals()

    host.run("kill", "-KILL", host.main_pid("app"))

    wait_until(lambda: "failed" in states(), "the failure")
    assert "monitored" not in itertools.dropwhile("monitored".__eq__, states())


@pytest.mark.any_init
def test_nobody_can_change_anything(host):
    host.add_app()
    host.start_sermod()

    for command in (
        "start app",
        "stop app",
        "restart app",
        "reload app",
        "preflight app",
        "unmonitor app",
        "monitor app",
        "lock acquire app --reason mischief --ttl 1h",
        "lock release app",
        "panic on",
        "daemon reload",
    ):
        host.sermoctl("--no-ask-password", *command.split(), user="nobody", status=77)

    if host.init.has_polkit:
        host.grant("org.sermo.administer")
        host.sermoctl("panic", "on", user="nobody")
        host.sermoctl("daemon", "reload", user="nobody")


@pytest.mark.any_init
def test_arguments_and_command_output_are_for_authorised_callers_only(host):
    host.write(f"{SCRATCH}/output", "secret-output\n")
    failing = shell_check(f"cat {SCRATCH}/output; cat {SCRATCH}/output >&2; false secret-check-argument")
    host.add_unit("app", ExecStart="/bin/sh -c 'sleep infinity; true secret-process-argument'")
    host.configure_app(checks={"talkative": failing}, preflight={"config": failing})
    signals = host.watch_signals()
    host.start_sermod()
    host.wait_for_event(event="firing")
    host.sermoctl("restart", "app", status=1)
    wait_until(lambda: "OperationFinished" in str(signals()), "the last signal")

    def everything_readable(user):
        return str(
            [
                host.call(MANAGER_PATH, "org.freedesktop.DBus.ObjectManager", "GetManagedObjects", user=user),
                host.call_manager("GetEvents", "a{sv}", "0", user=user),
                host.call_service("app", "GetProcesses", user=user),
                host.call_service("app", "Explain", user=user),
                host.call_service("app", "Probe", user=user),
            ]
        )

    assert "secret-" not in str(signals())
    assert "secret-" not in everything_readable("nobody")
    assert not host.succeeds("ls", "/var/lib/sermo", user="nobody")

    authorised = [None]
    if host.init.has_polkit:
        host.grant("org.sermo.manage-services")
        authorised.append("nobody")
    for user in authorised:
        seen = everything_readable(user)
        assert "secret-output" in seen
        assert "secret-process-argument" in seen


@pytest.mark.any_init
def test_bytes_that_are_not_utf8_do_not_cost_the_connection(host):
    host.add_app(preflight={"binary": shell_check(r"printf 'caf\351 \377\000 end'; false")})
    host.start_sermod()
    connection = host.run("busctl", "status", BUS_NAME).stdout.partition("UniqueName=")[2].split()[0]

    assert "caf" in str(host.sermoctl_json("restart", "app", status=1)["checks"])

    assert f"UniqueName={connection}\n" in host.run("busctl", "status", BUS_NAME).stdout


@pytest.mark.parametrize("bus_goes", ["before the daemon starts", "while it runs"])
def test_the_private_socket_serves_while_the_bus_is_down(host, bus_goes):
    host.add_app(checks={"fine": flag_check("sick")}, rules={"heal": restart_rule("fine")})
    if bus_goes == "while it runs":
        host.start_sermod()
    host.init.stop_bus()
    host.init.start("sermod")
    host.sermoctl("wait", "app")
    first = host.main_pid("app")

    assert host.sermoctl_json("status", "app", user="nobody")["state"] == "monitored"
    host.sermoctl("restart", "app", user="nobody", status=77)
    host.sermoctl("restart", "app")
    assert host.main_pid("app") not in (0, first)
    host.set_flag("sick")
    host.wait_for_event(event="action", rule="heal", result="ok")
    assert host.init.state("dbus") == "inactive"

    host.init.start_bus()
    wait_until(lambda: host.succeeds("busctl", "status", BUS_NAME), "sermod to take its name")


def test_sermo_can_restart_the_bus_itself(host):
    host.configure_app("dbus")
    host.start_sermod()
    first = host.main_pid("dbus")

    host.call_service("dbus", "Restart", "a{sv}", "1", "wait", "b", "false", status=None)

    host.wait_for_event(service="dbus", action="restart", result="ok")
    assert host.main_pid("dbus") not in (0, first)
