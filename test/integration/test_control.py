"""Containers and virtual machines as services."""

import pytest

from containers import (
    DOCKER_SOCKET,
    IDLE,
    OBEDIENT,
    PACKAGES,
    STUBBORN,
    TEST_DRIVER,
    run_container,
    start_libvirtd,
    start_podman,
    virsh,
)
from harness import SCRATCH, flag_check, guard_rule, restart_rule, wait_until

pytestmark = [pytest.mark.systemd_only, pytest.mark.idle_host]

BRIEF = {"graceful_timeout": "300ms"}
MAY_KILL = {"force_kill": True, "kill_only_if": {"users": ["root"], "exe_any": ["/bin/busybox"]}}
# A test host has no kernel keyring, and Docker has no setting for that.
RUNC_WITHOUT_KEYRING = """#!/usr/bin/python3
import os, sys
if "create" in sys.argv:
    sys.argv.insert(sys.argv.index("create") + 1, "--no-new-keyring")
os.execv("/usr/sbin/runc", sys.argv)
"""
UUID = "6695eb01f6a4830479aa97f2502e193f"


def supervise(host, name, control, **keys):
    running = {"running": {"type": "service", "expect": "active"}}
    settings = {"interval": "500ms", "settle": "0", "policy": {"cooldown": "1ms"}, "checks": running}
    host.add_service(name, {"control": control, **settings, **keys})


def container(name):
    return {"type": "docker", "container": name}


def refusal(host, *arguments, status):
    return host.sermoctl_json(*arguments, status=status)["message"]


def see_operations(host, client):
    def inspect(template, name="web"):
        return host.run(client, "inspect", "--format", f"{{{{.State.{template}}}}}", name).stdout.strip()

    status = host.sermoctl_json("status", "web")
    assert (status["backend"], status["unit"], status["status"]) == ("docker", "web", "active")
    first = int(inspect("Pid"))
    assert host.sermoctl_json("processes", "web")["processes"][0]["pid"] == first

    host.set_flag("busy")
    assert "is busy" in refusal(host, "restart", "web", status=75)
    host.clear_flag("busy")
    assert "does not work with docker" in refusal(host, "reload", "web", status=2)
    assert f"(was {first})" in host.sermoctl_json("restart", "web")["message"]
    assert host.service("web")["MainPID"] == int(inspect("Pid")) != first

    host.sermoctl("stop", "web")
    assert (inspect("Status"), inspect("ExitCode")) == ("exited", "0")
    host.sermoctl("is-active", "web", status=1)
    assert "nothing to resume" in refusal(host, "resume", "web", status=2)
    host.sermoctl("start", "web")
    host.wait_for_state("web", "monitored")

    host.sermoctl("unmonitor", "web")
    host.run(client, "pause", "web")
    assert host.sermoctl("is-active", "web", status=1).stdout == "paused\n"
    assert "resume it first" in refusal(host, "restart", "web", status=75)
    assert host.sermoctl_json("resume", "web")["message"] == "web was resumed"
    assert inspect("Status") == "running"
    host.sermoctl("monitor", "web")
    assert host.events(action="external-stop") == []

    assert "deleted when it stops" in refusal(host, "restart", "fleeting", status=75)
    assert "no such container" in refusal(host, "start", "absent", status=2)

    for name, why in {"stubborn": "force_kill is false", "uncovered": "does not cover pid"}.items():
        pid = inspect("Pid", name)
        assert why in refusal(host, "restart", name, status=2)
        assert host.exists(f"/proc/{pid}")
    assert "force_kill is false" in refusal(host, "stop", "stubborn", status=2)
    assert host.service("stubborn")["Monitored"] is False

    supervise(host, "uncovered", container("uncovered"), stop_policy=BRIEF | MAY_KILL, interval="1h")
    supervise(host, "absent", container(host.run(client, "inspect", "--format", "{{.Id}}", "web").stdout[:4]))
    host.sermoctl("daemon", "reload")
    assert "killed as stop_policy allows" in host.sermoctl_json("restart", "uncovered")["message"]
    assert inspect("Status", "uncovered") == "running"
    assert "no such container" in refusal(host, "stop", "absent", status=2)


def see_rules(host, client):
    host.run("kill", "-USR1", host.service("healed")["MainPID"])
    assert (
        "exit status 3" in host.wait_for_event(service="healed", action="restart", event="action")["MESSAGE"]
    )
    host.wait_for_state("healed", "monitored")

    host.run(client, "stop", "healed")
    host.wait_for_event(service="healed", action="external-stop")
    host.sermoctl("daemon", "reload")
    host.init.restart("sermod")
    host.wait_for_state("healed", "stopped")
    host.run(client, "start", "healed")
    host.wait_for_state("healed", "monitored")
    assert len(host.events(service="healed", action="restart", event="action")) == 1
    assert len(host.events(service="healed", action="external-stop")) == 1


def see_an_interrupted_restart(host, client, *options):
    leisurely = f"trap 'touch /asked; until [ -e /released ]; do sleep 0.1; done; exit 0' TERM; {IDLE}"
    run_container(host, "slow", ("sh", "-c", leisurely), *options, client=client)
    supervise(host, "slow", container("slow"))
    host.sermoctl("daemon", "reload")
    host.wait_for_state("slow", "monitored")
    root = f"/proc/{host.service('slow')['MainPID']}/root"

    host.call_service("slow", "Restart", "a{sv}", "1", "wait", "b", "false")
    wait_until(lambda: host.succeeds("test", "-e", f"{root}/asked"), "the stop to begin")
    host.init.restart("sermod")
    wait_until(lambda: host.service("slow")["MainPID"], "the new daemon's first look")
    host.run("touch", f"{root}/released")

    host.wait_for_event("this finishes the restart", service="slow", event="action")
    assert host.events(service="slow", action="external-stop") == []


def see_containers(host, client, *options):
    other_program = {"kill_only_if": {"users": ["root"], "exe_any": ["/bin/other"]}}
    seldom = {"interval": "1h"}
    busy = guard_rule({"file": {"path": f"{SCRATCH}/busy"}}, "it is busy")

    run_container(host, "web", OBEDIENT, "--restart=always", *options, client=client)
    run_container(host, "healed", OBEDIENT, *options, client=client)
    run_container(host, "fleeting", OBEDIENT, "--rm", *options, client=client)
    for name, policy in {"stubborn": {}, "uncovered": MAY_KILL | other_program}.items():
        run_container(host, name, STUBBORN, *options, client=client)
        supervise(host, name, container(name), stop_policy=BRIEF | policy, **seldom)
    supervise(host, "web", container("web"), rules={"busy": busy})
    supervise(host, "healed", container("healed"), rules={"heal": restart_rule("running")})
    supervise(host, "fleeting", container("fleeting") | {"socket": DOCKER_SOCKET}, **seldom)
    supervise(host, "absent", container("absent"), **seldom)
    host.start_sermod()
    host.wait_for_state("web", "monitored")

    see_operations(host, client)
    see_rules(host, client)
    see_an_interrupted_restart(host, client, *options)


@pytest.mark.host_packages(*PACKAGES)
@pytest.mark.runs_containers
def test_containers_under_podmans_service(host):
    start_podman(host)
    see_containers(host, "podman")


@pytest.mark.full
@pytest.mark.host_packages("busybox-static", "docker.io")
@pytest.mark.runs_containers
def test_containers_under_docker(host):
    no_network = "--bridge=none --iptables=false --ip-forward=false --ip-masq=false"
    host.run("systemctl", "stop", "docker.socket", "docker.service")
    host.write("/usr/local/sbin/runc", RUNC_WITHOUT_KEYRING, mode=0o755)
    host.systemctl("restart", "containerd")
    host.add_unit("engine", Type="notify", ExecStart=f"/usr/sbin/dockerd {no_network} --storage-driver=vfs")
    host.sh("tar -cP /bin/busybox | docker import - box")
    see_containers(host, "docker", "--network=none")


# AddressSanitizer intercepts the XDR functions, and then misses those of a library that is loaded later.
@pytest.mark.one_build
@pytest.mark.host_packages(*PACKAGES)
def test_a_virtual_machine(host):
    def state():
        return virsh(host, "domstate", "test")

    domain = {"type": "libvirt", "domain": "test", "uri": TEST_DRIVER}
    thaw = {"type": "remediation", "if": {"service": {"state": "paused"}}, "then": {"action": "resume"}}
    start_libvirtd(host)
    supervise(host, "vm", domain, rules={"thaw": thaw}, preflight={"disk": flag_check("broken")})
    supervise(host, "far", domain | {"domain": "renamed", "uuid": UUID, "host": "127.0.0.1"}, interval="1h")
    supervise(
        host, "absent", domain | {"domain": "absent", "socket": "/run/libvirt/libvirt-sock"}, interval="1h"
    )
    host.start_sermod()
    host.wait_for_state("vm", "monitored")
    host.sermoctl("is-active", "far")
    assert host.sermoctl_json("status", "vm")["backend"] == "libvirt"
    assert "no such domain" in refusal(host, "start", "absent", status=2)

    host.set_flag("broken")
    host.sermoctl("restart", "vm", status=1)
    assert virsh(host, "domid", "test") == "1"
    host.clear_flag("broken")
    host.sermoctl("restart", "vm")
    assert virsh(host, "domid", "test") == "2"
    host.sermoctl("stop", "vm")
    assert virsh(host, "domstate", "--reason", "test") == "shut off (shutdown)"
    host.sermoctl("start", "vm")
    assert host.events(service="vm", action="external-stop") == []

    virsh(host, "suspend", "test")
    host.wait_for_event("was resumed", service="vm", action="resume")
    assert state() == "running"

    virsh(host, "shutdown", "test")
    host.wait_for_event(service="vm", action="external-stop")
    host.wait_for_state("vm", "stopped")
    virsh(host, "start", "test")
    host.wait_for_state("vm", "monitored")

    host.init.stop("virt")
    wait_until(lambda: "libvirt says" in host.service("vm")["StateReason"], "the daemon to be missed")
    assert "libvirt says" in refusal(host, "restart", "vm", status=2)


QEMU_DOMAIN = """<domain type="qemu"><name>deaf</name><memory unit="MiB">32</memory>
<os><type arch="x86_64">hvm</type></os><features><acpi/></features>
<devices><controller type="usb" model="none"/><memballoon model="none"/></devices></domain>"""


@pytest.mark.full
@pytest.mark.one_build
@pytest.mark.host_packages("libvirt-clients", "libvirt-daemon-system", "qemu-system-x86", "systemd-container")
def test_a_guest_that_ignores_its_shutdown_is_destroyed_only_if_the_policy_allows(host):
    def qemu():
        return host.pids("--full", "^/usr/bin/qemu-system-x86_64 -name guest=deaf")

    unconfined = 'security_driver = "none"\nnamespaces = []\nremember_owner = 0\n'
    host.write("/etc/libvirt/qemu.conf", unconfined)
    host.write(f"{SCRATCH}/deaf.xml", QEMU_DOMAIN)
    host.systemctl("restart", "libvirtd")
    host.run("virsh", "define", f"{SCRATCH}/deaf.xml")
    domain = {"type": "libvirt", "domain": "deaf"}
    brief = {"graceful_timeout": "1s"}
    supervise(host, "vm", domain, stop_policy=brief)
    host.start_sermod()

    host.sermoctl("start", "vm")
    [first] = qemu()
    assert "force_kill is false" in refusal(host, "restart", "vm", status=2)
    assert qemu() == [first]

    only_qemu = {"users": ["libvirt-qemu"], "exe_any": ["/usr/bin/qemu-system-x86_64"]}
    supervise(host, "vm", domain, stop_policy=brief | {"force_kill": True, "kill_only_if": only_qemu})
    host.sermoctl("daemon", "reload")
    assert "cannot be identified" in refusal(host, "restart", "vm", status=2)

    # Where there are cgroup controllers, libvirt does this itself.
    group = r"/sys/fs/cgroup/machine.slice/machine-qemu\x2d1\x2ddeaf.scope/libvirt/emulator"
    host.sh(f"mkdir -p '{group}'; echo {first} >'{group}/cgroup.procs'")
    assert [process["pid"] for process in host.sermoctl_json("processes", "vm")["processes"]] == [first]
    assert "killed as stop_policy allows" in host.sermoctl_json("restart", "vm")["message"]
    [second] = qemu()
    assert second != first

    host.run("kill", "-KILL", second)
    wait_until(lambda: "crashed" in host.service("vm")["StateReason"], "the crash to show")
    assert host.events(action="external-stop") == []
