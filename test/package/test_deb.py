"""The Debian package, built from the tarball that `meson dist` makes of a clone."""

import json
import os
import re

import pytest

from harness import flag_check, restart_rule
from steps import (
    NGINX,
    SETTINGS,
    add_slow_unit,
    assert_removal_harms_no_unit,
    assert_rescues_nginx,
    assert_sermod_is_left_alone,
    assert_serves_the_pages,
    begin_and_see_it_wait,
    begin_slow_restart,
    clone,
    run,
    runs_of,
    traces,
)

# A host has no network, so it comes with the libraries that apt would fetch.
PACKAGES = ["libjansson4", "libmicrohttpd12", "libyaml-0-2"]
APT = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--yes"]
INSTALL = [*APT, "install", "/srv/debs/first.deb"]
UPGRADE = [*APT, "install", "/srv/debs/next.deb"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The directory in which dpkg-buildpackage has left its results."""
    work = tmp_path_factory.mktemp("deb")
    clone(work / "clone")
    run("meson", "setup", "-Dtests=disabled", "-Dui=disabled", work / "dist", work / "clone")
    run("meson", "dist", "-C", work / "dist", "--no-tests", "--formats=gztar")
    [tarball] = work.glob("dist/meson-dist/*.tar.gz")
    run("tar", "-C", work, "-xf", tarball)

    # The other stages run the unit tests, and an optimised build.
    options = os.environ | {"DEB_BUILD_OPTIONS": "nocheck noopt noautodbgsym", "DEB_CFLAGS_APPEND": "-g0"}
    options["DPKG_DEB_COMPRESSOR_LEVEL"] = "1"
    [source] = work.glob("sermo-*/")
    run("dpkg-buildpackage", "--no-sign", "--build-profiles=nocheck", "-z1", cwd=source, env=options)
    return work


@pytest.fixture(scope="module")
def debs(built):
    """first.deb, and next.deb with the same files and a higher version."""
    [deb] = built.glob("sermo_*.deb")
    directory = built / "debs"
    directory.mkdir()
    os.link(deb, directory / "first.deb")

    run("dpkg-deb", "--raw-extract", deb, built / "next")
    control = built / "next/DEBIAN/control"
    control.write_text(re.sub(r"(?m)^Version: .*", r"\g<0>+next", control.read_text()))
    run("dpkg-deb", "--build", "-Znone", built / "next", directory / "next.deb")
    return directory


@pytest.fixture
def host(debs, host):
    host.copy_in(debs, "/srv/debs")
    # Or apt would read the index of all Debian at each call.
    host.sh("rm /var/lib/apt/lists/*_*")
    return host


def test_lintian_finds_nothing(built):
    [changes] = built.glob("sermo_*.changes")
    run("lintian", "--allow-root", "--fail-on=error,warning", changes)


def test_the_package_has_the_version_of_the_programs(built, debs):
    project = json.loads(run("meson", "introspect", "--projectinfo", built / "dist"))
    assert run("dpkg-deb", "--field", debs / "first.deb", "Version").strip() == project["version"]


def test_it_starts_nothing_until_it_is_configured_and_then_rescues_nginx_after_a_boot(host):
    host.run(*INSTALL)
    assert_sermod_is_left_alone(host)
    assert host.read("/etc/sermo/sermo.yml") == host.read("/usr/share/sermo/sermo.yml")
    assert host.run("stat", "-c", "%a %U", "/var/lib/sermo").stdout == "700 root\n"
    assert host.succeeds("getent", "passwd", "sermo", "sermo-web")
    assert "Sermo" in host.run("journalctl", "--list-catalog").stdout

    host.configure(SETTINGS)
    host.add_service("nginx", NGINX)
    host.run(*UPGRADE)
    assert_sermod_is_left_alone(host)

    host.reboot()
    assert host.unit_property("sermod", "ActiveState") == "active"
    assert_rescues_nginx(host)
    assert_serves_the_pages(host)


def test_an_upgrade_loses_no_lock_no_state_and_no_operation(host):
    host.run(*INSTALL)
    for name in ("manual", "automatic"):
        add_slow_unit(host, name)
    host.configure_app("manual")
    rules = {"revive": restart_rule("health")}
    host.configure_app(
        "automatic", checks={"health": flag_check("sick")}, rules=rules, policy={"cooldown": "1h"}
    )
    host.add_service("nginx", NGINX)
    host.add_service("redis", {"uses": "redis", "monitor": "previous"})
    host.wait_for_state("nginx", "monitored")
    host.sermoctl("unmonitor", "redis")
    host.sermoctl("lock", "acquire", "nginx", "--name", "deploy", "--reason", "test", "--ttl", "1h")
    old_daemon = host.main_pid("sermod")
    before = runs_of(host, "nginx", "redis-server")

    restart = begin_slow_restart(host, "manual")
    host.set_flag("sick")
    host.wait_for_flag("automatic-stopping")
    upgrade = begin_and_see_it_wait(host, *UPGRADE)
    impatient = host.run("/usr/libexec/sermo/await-operations", "0", status=1)
    assert impatient.stderr == "sermod is still at work on: automatic manual\n"
    host.set_flag("manual-released")
    host.finish(restart)
    host.set_flag("automatic-released")
    host.finish(upgrade)

    assert host.main_pid("sermod") not in (0, old_daemon)
    assert host.run("readlink", f"/proc/{host.main_pid('sermod')}/exe").stdout == "/usr/sbin/sermod\n"
    assert "deploy" in host.sermoctl("restart", "nginx", status=75).stdout
    assert not host.service("redis")["Monitored"]
    assert "restart" in host.sermoctl("events", "manual").stdout
    host.wait_for_cycles("automatic")
    assert host.service("automatic")["State"] == "failed"
    assert len(host.events(service="automatic", action="restart", result="ok")) == 1
    assert host.events(event="error") == []
    assert runs_of(host, "nginx", "redis-server") == before


def test_an_upgrade_that_rejects_the_configuration_leaves_the_old_daemon_running(host):
    host.run(*INSTALL)
    host.start_sermod()
    daemon = host.main_pid("sermod")
    host.configure("engine: {intervall: 1s}\n")

    result = host.run(*UPGRADE)

    assert "sermo.yml:1: engine.intervall" in result.stdout + result.stderr
    assert host.main_pid("sermod") == daemon
    assert host.read("/etc/sermo/sermo.yml") == "engine: {intervall: 1s}\n"


def test_removing_keeps_configuration_and_state_and_purging_leaves_nothing(host):
    host.configure("engine: {interval: 7s}\n")
    host.run(*INSTALL)
    host.systemctl("enable", "--now", "sermod")

    assert_removal_harms_no_unit(host, *APT, "remove", "sermo")
    assert host.read("/etc/sermo/sermo.yml") == "engine: {interval: 7s}\n"
    assert {"/etc/sermo/services/redis.yml", "/var/lib/sermo/sermo.db"} <= traces(host)

    host.run(*APT, "purge", "sermo")
    assert traces(host) == set()
    assert not host.exists("/run/sermo")
