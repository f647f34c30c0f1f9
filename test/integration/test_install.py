"""What `meson install` leaves behind, before and after a boot."""

import re

import pytest

from harness import CHECKOUT

pytestmark = pytest.mark.systemd_only


def assert_system_is_prepared(host):
    modes = host.run("stat", "-c", "%a %U", "/run/sermo", "/var/lib/sermo", "/etc/sermo/services").stdout
    assert modes.splitlines() == ["755 root", "700 root", "755 root"]
    assert host.run("getent", "passwd", "sermo", "sermo-web").stdout.count("/nologin\n") == 2
    assert "Sermo" in host.run("journalctl", "--list-catalog").stdout
    assert "org.sermo.Manager1" in host.run("busctl", "list", "--activatable").stdout


@pytest.mark.bare_host
def test_installing_prepares_the_running_system_and_starts_nothing(host, stage):
    host.install(stage)

    assert_system_is_prepared(host)
    assert host.unit_property("sermod", "ActiveState") == "inactive"


def test_polkit_knows_the_actions(host):
    actions = {line for line in host.run("pkaction").stdout.split() if line.startswith("org.sermo.")}
    assert actions == {"org.sermo.administer", "org.sermo.manage-locks", "org.sermo.manage-services"}


def test_the_unit_is_valid_and_does_not_depend_on_the_bus(host):
    assert host.run("systemd-analyze", "verify", "sermod.service").stderr == ""
    for dependency in ("Requires", "BindsTo", "PartOf"):
        assert "dbus" not in host.unit_property("sermod", dependency)


def test_an_enabled_sermod_supervises_after_a_boot(host):
    host.add_service("nginx", "uses: nginx\ninterval: 1s\n")
    host.systemctl("enable", "sermod")
    host.reboot()

    assert host.unit_property("sermod", "ActiveState") == "active"
    assert_system_is_prepared(host)
    host.wait_for_state("nginx", "monitored")


def test_sermod_sees_the_same_mounts_as_the_system(host):
    host.start_sermod()
    namespaces = host.run("readlink", "/proc/1/ns/mnt", f"/proc/{host.main_pid('sermod')}/ns/mnt").stdout
    assert len(set(namespaces.split())) == 1


def test_every_key_of_the_shipped_configuration_works(host):
    host.add_service("nginx", "uses: nginx\n")
    host.sermoctl("config", "validate")

    uncommented = re.sub(r"(?m)^#(?!#| yaml-language-server)", "", host.read("/etc/sermo/sermo.yml"))
    assert "\nengine:\n" in uncommented
    host.write("/etc/sermo/sermo.env", "SERMO_WEB_PASSWORD=secret\n", mode=0o600)
    host.configure(uncommented)
    assert host.sermoctl_json("config", "validate") == {"valid": True}


def test_installing_again_keeps_the_configuration(host):
    host.configure("engine: {interval: 7s}\n")
    script = (CHECKOUT / "tools/lib/install-config").read_text()
    host.run("sh", "-s", "/usr/share/sermo/sermo.yml", "/etc/sermo", input=script)
    assert host.read("/etc/sermo/sermo.yml") == "engine: {interval: 7s}\n"
