"""Where the options put each file. Configuring is enough to tell."""

import json
import os
import subprocess

from harness import CHECKOUT
from steps import run

TAGS = {"completion", "config", "dbus", "devel", "man", "openrc", "polkit", "runtime", "systemd", "ui"}


def setup_command(build, *options):
    return ["meson", "setup", "-Dtests=disabled", *options, build, CHECKOUT]


def destinations(build):
    return set(json.loads(run("meson", "introspect", "--installed", build)).values())


def test_a_split_usr_has_the_unit_and_the_generator_in_lib_and_every_file_has_a_tag(tmp_path):
    run(*setup_command(tmp_path, "-Dsplit-usr=enabled"))

    assert {path for path in destinations(tmp_path) if not path.startswith(("/usr/", "/etc/"))} == {
        "/lib/systemd/system/sermod.service",
        "/lib/systemd/system-generators/sermo-generator",
    }
    plan = json.loads(run("meson", "introspect", "--install-plan", tmp_path))
    assert {file["tag"] for kind in plan.values() for file in kind.values()} <= TAGS


def test_each_directory_option_moves_its_files_and_the_paths_in_them(tmp_path):
    moved = {
        "bindir": "sermoctl",
        "sbindir": "sermod",
        "libexecdir": "sermo/sermo-helper",
        "datadir": "sermo/sermo.yml",
        "systemd-unit-dir": "sermod.service",
        "systemd-generator-dir": "sermo-generator",
        "systemd-catalog-dir": "sermo.catalog",
        "sysusers-dir": "sermo.conf",
        "tmpfiles-dir": "sermo.conf",
        "dbus-service-dir": "org.sermo.Manager1.service",
        "dbus-policy-dir": "org.sermo.Manager1.conf",
        "polkit-action-dir": "org.sermo.policy",
        "cockpit-dir": "sermo",
    }
    options = [f"-D{option}=my-{option}" for option in moved]
    run(*setup_command(tmp_path, *options, "--sysconfdir=/settings", "--localstatedir=/state"))

    assert {f"/usr/my-{option}/{file}" for option, file in moved.items()} <= destinations(tmp_path)
    unit = (tmp_path / "units/sermod.service").read_text()
    assert "\nExecStart=/usr/my-sbindir/sermod " in unit
    assert "\nExecReload=/usr/my-bindir/sermoctl " in unit
    tmpfiles = (tmp_path / "units/sermo.conf").read_text()
    assert "\nd /state/lib/sermo " in tmpfiles
    assert "\nd /settings/sermo/services " in tmpfiles


def test_a_private_prefix_gets_every_file_and_is_told_what_it_lacks(tmp_path):
    output = run(*setup_command(tmp_path, "--prefix=/home/user/sermo"))

    assert "-Doutside-prefix=enabled" in output
    assert [path for path in destinations(tmp_path) if not path.startswith("/home/user/sermo/")] == []


def test_a_prefix_that_a_unit_would_misread_is_refused(tmp_path):
    result = subprocess.run(setup_command(tmp_path, "--prefix=/opt/my sermo"), capture_output=True, text=True)

    assert result.returncode != 0
    assert "a path in a unit cannot contain" in result.stdout


def test_without_the_registry_of_npm_the_pages_are_left_out_unless_they_were_asked_for(tmp_path):
    build = tmp_path / "build"
    offline = os.environ | {"npm_config_offline": "true", "npm_config_cache": str(tmp_path / "cache")}

    assert "only the API and the metrics" in run(*setup_command(build), env=offline)
    assert not {"/usr/share/sermo/ui", "/usr/share/cockpit/sermo"} & destinations(build)

    command = setup_command(build, "--reconfigure", "-Dui=enabled")
    result = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert result.returncode != 0
    assert "npm could not get their libraries" in result.stdout
