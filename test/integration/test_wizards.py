"""The wizards, through a terminal. test/unit/setup has their logic."""

import os
import re

import pytest
import yaml

from containers import PACKAGES, run_container, start_podman
from harness import wait_until
from terminal import Terminal

ETC = "/etc/sermo"
CTRL_C = "\x03"
CTRL_D = "\x04"
SCHEDULE = [("Monitor", ""), ("Interval", "300ms")]
DOMAIN = """<domain type='qemu'><name>mail</name><uuid>6695eb01-f6a4-8304-79aa-97f2502e193f</uuid>
<memory>1024</memory><os><type arch='x86_64' machine='pc'>hvm</type></os></domain>"""


def answer(terminal, exchanges):
    """Each question must be the next that is asked. An answer of None leaves it open."""
    for question, reply in exchanges:
        terminal.wait_for(rf"(?:\A|\n){re.escape(question)}[^\n]*[:?] \Z")
        if reply is not None:
            seen = terminal.screen
            terminal.type(f"{reply}\n")
            terminal.wait_for(rf"(?s)\A.{{{len(seen)}}}.*\n")
    return terminal


def converse(host, wizard, exchanges, status=0):
    return answer(Terminal(host, "wizard", wizard), exchanges).finish(status).screen


def tree(host):
    return {str(path): path.is_file() and path.read_text() for path in host.file(ETC).rglob("*")}


def document(host, name):
    return yaml.safe_load(host.file(f"{ETC}/{name}.yml").read_text())


def wait_for_watches(host, **wanted):
    def states():
        return {watch["watch"]: watch["state"] for watch in host.sermoctl_json("status")["watches"]}

    wait_until(lambda: wanted.items() <= states().items(), f"the watches {wanted}")


def test_the_service_wizard_takes_profiles_and_other_units(host):
    script = "/bin/sh -c 'echo $$$$ >/run/worker.pid; exec sleep infinity'"
    is_systemd = host.init.name == "systemd"
    host.add_unit("worker", **{"ExecStart": script, "PIDFile": "/var/run/worker.pid"} if is_systemd else {})
    host.add_unit("plain")
    host.add_service("cache", "uses: redis")
    host.start_sermod()

    screen = converse(
        host,
        "service",
        [
            *[("Also list", ""), ("Also list", "y"), ("Which services", "nginx plain worker")],
            *[("Review the ports", "n"), ("Report changes to /etc/nginx/nginx.conf", "y")],
            *[("Pidfile of plain", "none"), ("Its executable [/usr/bin/sleep]", ""), ("Its user [root]", "")],
            *[("Pidfile of worker", ""), ("Use the same answers", "y"), *SCHEDULE, ("Dry run", "n")],
            ("Write 3 files", "y"),
        ],
    )

    assert "it is configured as 'cache'" in screen
    assert document(host, "services/worker")["pidfile"] == f"/run/{'' if is_systemd else 'unit-'}worker.pid"
    assert document(host, "services/plain")["processes"] == {
        "main": {"exe": "/usr/bin/sleep", "user": "root"}
    }
    assert document(host, "services/nginx")["watches"]["config-files"]["interval"] == "60m"
    host.sermoctl("daemon", "reload")
    for name in ("nginx", "plain", "worker"):
        host.wait_for_state(name, "monitored")
    wait_for_watches(host, **{"nginx:config-files": "ok"})

    host.init.stop("plain", "worker")
    host.run(
        "rm", "-f", f"{ETC}/services/nginx.yml", "/etc/systemd/system/plain.service", "/etc/init.d/plain"
    )
    host.init.rescan()
    terminal = Terminal(host, "wizard", "service")
    terminal.wait_for("Also list|Which services")
    exchanges = [
        *([("Also list", "n")] if "Also list" in terminal.screen else []),
        *[("Which services", "nginx"), ("Port of nginx [80]", "8080"), ("Report changes", "n")],
        *[("Monitor", "disabled"), ("Interval", ""), ("Dry run", "y"), ("Write 1 file", "y")],
        (f"{host.init.full_name('plain')} has gone", "y"),
    ]
    answer(terminal, exchanges).finish()
    nginx = {"uses": "nginx", "variables": {"port": 8080}, "monitor": "disabled", "dry_run": True}
    assert document(host, "services/nginx") == nginx
    assert sorted(os.listdir(host.file(f"{ETC}/services"))) == ["cache.yml", "nginx.yml", "worker.yml"]


@pytest.mark.any_init
@pytest.mark.idle_host
def test_the_watch_wizards_write_what_runs_and_an_interruption_writes_nothing(host):
    host.sh("""
        echo 'data /mnt/data tmpfs noauto 0 0' >/etc/fstab; mkdir /mnt/data
        ip link add wan type veth peer name far; ip link add spare type veth peer name unused
        ip link set wan up; ip link set far up
        ip address add 192.0.2.1/24 dev wan; ip route add default dev wan
    """)
    before = tree(host)
    main_file = before[str(host.file(f"{ETC}/sermo.yml"))]
    mount = [("Which mount points", "1"), ("Count its users", "y"), ("Notifiers", "")]

    for key, status in [(CTRL_C, None), (CTRL_D, 2)]:
        terminal = answer(Terminal(host, "wizard", "mount"), [*mount, ("Write 1 file", None)])
        terminal.type(key)
        assert terminal.finish(status).process.returncode != 0
    assert tree(host) == before

    answer(Terminal(host, "wizard"), [("What to set up", "mount"), *mount, ("Write 1 file", "y")]).finish()
    limit = [("Judge", "used"), ("Measure", "size"), ("Alert when", "1K"), ("Cycles", "1")]
    ending = [("Notifiers", "none"), ("Write", "y")]
    converse(host, "volume", [("Which volumes", "storage-root"), *SCHEDULE, *limit, *ending])
    aspects = [("What to watch", "all"), ("Alert when the link", "down"), ("Alert above", "")]
    aspects += [("Alert when the address", "absent")]
    converse(
        host, "net", [("Which interfaces", "active"), ("Use the same", "y"), *SCHEDULE, *aspects, *ending]
    )

    assert sorted(os.listdir(host.file(f"{ETC}/networks"))) == ["net-far.yml", "net-wan.yml"]
    assert host.read(f"{ETC}/sermo.yml.bak") == main_file
    assert host.read(f"{ETC}/sermo.yml").startswith(main_file)
    assert not host.succeeds("mountpoint", "/mnt/data")
    host.start_sermod()
    assert host.sermoctl_json("mount", "mount-mnt-data")["refcount"] == 1
    states = {"net-wan:state": "ok", "net-wan:address": "ok", "net-far:address": "failed"}
    wait_for_watches(host, **states, **{"storage-root": "failed"})

    # The defaults name outside addresses, so sermod must never load these.
    host.init.stop("sermod")
    probes = [("Host to ping [1.1.1.1]", ""), ("Name to look up [example.com]", ""), ("Cycles", "")]
    converse(host, "uplink", [("Which interfaces", "default"), *SCHEDULE, *probes, *ending])
    names = ["uplink-wan-dns.yml", "uplink-wan-ping.yml", "uplink-wan-route.yml", "uplink-wan.yml"]
    assert sorted(os.listdir(host.file(f"{ETC}/watches"))) == names
    assert host.sermoctl_json("config", "validate") == {"valid": True}

    host.run("ip", "link", "delete", "wan")
    converse(host, "uplink", [("Which interfaces", "none"), *[("wan has gone", "y")] * len(names)])
    assert os.listdir(host.file(f"{ETC}/watches")) == []


@pytest.mark.any_init
@pytest.mark.idle_host
@pytest.mark.full
def test_the_uplink_watches_follow_the_link(host):
    name_server = """
        import socket
        server = socket.socket(type=socket.SOCK_DGRAM)
        server.bind(("192.0.2.2", 53))
        while True:
            query, client = server.recvfrom(512)
            server.sendto(query[:2] + b"\\x81\\x80" + query[4:], client)
    """
    host.write("/srv/dns.py", name_server)
    host.sh("""
        ip netns add outside; ip link add wan type veth peer name far netns outside
        ip -n outside address add 192.0.2.2/24 dev far; ip -n outside link set far up
        ip address add 192.0.2.1/24 dev wan; ip link set wan up; ip route add default via 192.0.2.2
        rm -f /etc/resolv.conf; echo 'nameserver 192.0.2.2' >/etc/resolv.conf
    """)
    host.spawn("nsenter", "--net=/run/netns/outside", "python3", "/srv/dns.py")
    host.configure({"engine": {"default_timeout": "1s"}, "defaults": {"clear_window": {"cycles": 1}}})

    probes = [("Host to ping", "192.0.2.2"), ("Name to look up", "outside.test"), ("Cycles", "1")]
    converse(
        host, "uplink", [("Which interfaces", "wan"), *SCHEDULE, *probes, ("Notifiers", ""), ("Write", "y")]
    )
    host.start_sermod()

    watches = ["uplink-wan:state", "uplink-wan-route", "uplink-wan-ping:state", "uplink-wan-dns"]
    wait_for_watches(host, **dict.fromkeys(watches, "ok"))
    host.run("ip", "link", "set", "wan", "down")
    wait_for_watches(host, **dict.fromkeys(watches, "failed"))


@pytest.mark.systemd_only
@pytest.mark.idle_host
# AddressSanitizer crashes in the XDR functions of a libvirt that is loaded after it.
@pytest.mark.one_build
@pytest.mark.host_packages(*PACKAGES)
def test_the_wizards_for_containers_and_virtual_machines(host):
    common = [*SCHEDULE, ("Dry run", "y"), ("Write 1 file", "y")]
    host.write("/etc/libvirt/qemu/mail.xml", DOMAIN)
    # QEMU's own account comes with a package that the host lacks. No guest is ever started.
    host.run("useradd", "--system", "--user-group", "libvirt-qemu")
    # The other drivers would look at the machine's devices and firewall.
    host.sh("mkdir /drivers; ln -s /usr/lib/*/libvirt/connection-driver/*_qemu.so /drivers")
    host.systemctl("stop", "libvirtd*")
    host.add_unit(
        "virt", Type="notify", ExecStart="/usr/sbin/libvirtd", Environment="LIBVIRT_DRIVER_DIR=/drivers"
    )
    start_podman(host)
    run_container(host, "shop")

    converse(host, "docker", [("Which containers", "docker-shop"), *common])
    converse(host, "vm", [("Which virtual machines", "all"), *common])
    host.sermoctl("daemon", "reload")

    host.wait_for_state("docker-shop", "monitored")
    wait_until(
        lambda: "shut off" in host.checks("vm-mail").get("running", {}).get("message", ""), "its state"
    )
    assert "it is configured as 'vm-mail'" in converse(host, "vm", [])

    host.run("podman", "rm", "--force", "shop")
    host.init.stop("engine")
    assert "has gone" not in converse(host, "docker", [], status=2)
    host.init.start("engine")
    wait_until(
        lambda: host.succeeds("curl", "-s", "--unix-socket", "/run/docker.sock", "http://d/_ping"), "Podman"
    )
    converse(host, "docker", [("shop has gone", "y")])
    assert os.listdir(host.file(f"{ETC}/services")) == ["vm-mail.yml"]
