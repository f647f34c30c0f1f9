"""Installing from a clone, all inside one host that has nothing but the build dependencies."""

import pytest

from harness import CHECKOUT, as_yaml, build_packages
from steps import (
    NGINX,
    SETTINGS,
    assert_removal_harms_no_unit,
    assert_rescues_nginx,
    assert_sermod_is_left_alone,
    assert_serves_the_pages,
    clone,
    run,
    runs_of,
    traces,
)

PACKAGES = ["git", "nodejs", "npm", *build_packages()]

SOURCE = "/srv/sermo"
# Unoptimised, it compiles in half the time.
INSTALL = ["env", "CFLAGS=-O0 -g0", f"{SOURCE}/tools/install"]


def state_files(localstatedir):
    return {f"{localstatedir}/lib/sermo/{name}" for name in ("sermo.db", "last-valid-config")}


def fill_npm_cache(host, directory):
    """The host has no network."""
    cache = f"--cache={host.file('/root/.npm')}"
    run(CHECKOUT / "tools/lib/build-ui", "fetch", CHECKOUT / "ui", directory, "--omit=dev", cache)
    # The cache goes by address.
    host.write("/root/.npmrc", f"registry={run('npm', 'config', 'get', 'registry')}")


def install_upgrade_and_remove_with_the_tools(host):
    host.run(*INSTALL, timeout=600)
    assert_sermod_is_left_alone(host)
    host.configure(SETTINGS)
    host.add_service("nginx", NGINX)
    host.run("mv", SOURCE, "/srv/away")
    assert_rescues_nginx(host)
    assert_serves_the_pages(host)
    host.run("mv", "/srv/away", SOURCE)

    daemon = host.main_pid("sermod")
    before = runs_of(host, "nginx")
    dropped = "/usr/share/sermo/catalog/services/dropped.yml"
    host.write(dropped, "name: dropped\n")
    host.sh(f"echo {dropped} >>/var/lib/sermo-tools/installed")
    assert "upgraded" in host.run(*INSTALL).stdout
    assert host.main_pid("sermod") not in (0, daemon)
    assert runs_of(host, "nginx") == before
    assert host.read("/etc/sermo/sermo.yml") == as_yaml(SETTINGS)
    assert not host.exists(dropped)

    assert_removal_harms_no_unit(host, f"{SOURCE}/tools/uninstall")
    services = {f"/etc/sermo/services/{name}.yml" for name in ("nginx", "redis", "slow")}
    shipped = {"/etc/sermo/sermo.yml", "/etc/sermo/templates/default.yml"}
    assert traces(host) == {*state_files("/var"), *shipped, *services}
    host.run("rm", "-r", "/etc/sermo", "/var/lib/sermo", "/run/sermo")


def stage_a_part(host, build):
    host.run("meson", "install", "-C", build, "--destdir=/srv/stage", "--tags=config,polkit")
    staged = host.run("find", "/srv/stage", "-type", "f", "-printf", "/%P\n").stdout.split()
    assert sorted(staged) == [
        "/etc/sermo/sermo.yml",
        "/etc/sermo/templates/default.yml",
        "/usr/share/polkit-1/actions/org.sermo.policy",
        "/usr/share/sermo/sermo.yml",
        "/usr/share/sermo/templates/default.yml",
    ]
    assert traces(host) == set()


def install_and_remove_with_meson(host, build, prefix, state):
    config = f"{prefix}/etc/sermo"
    host.run(
        "meson", "configure", f"--prefix={prefix}", "--sysconfdir=etc", f"--localstatedir={state}", build
    )
    host.run("meson", "install", "-C", build, timeout=600)
    host.write(f"{config}/services/nginx.yml", {**NGINX, "service": "nginx", "systemd": {"gate": True}})
    host.write(f"{config}/sermo.yml", SETTINGS)
    assert host.manager(user="nobody")["Version"]

    host.reboot()
    assert host.unit_property("sermod", "ActiveState") == "active"
    assert f"{prefix}/libexec/sermo/" in host.unit_property("nginx", "ExecCondition")
    assert "Sermo" in host.run("journalctl", "--list-catalog").stdout
    assert_serves_the_pages(host, cockpit="/usr/local/share/cockpit")
    host.grant("org.sermo.manage-services")
    host.run(f"{prefix}/bin/sermoctl", "restart", "nginx", user="nobody")
    host.run(f"{prefix}/bin/sermoctl", "config", "validate")
    host.systemctl("reload", "sermod")
    host.sh("rm /etc/polkit-1/rules.d/*sermo*")

    before = runs_of(host, "nginx")
    host.systemctl("stop", "sermod")
    host.run("ninja", "-C", build, "uninstall")
    host.systemctl("daemon-reload")
    assert runs_of(host, "nginx") == before
    assert host.unit_property("nginx", "ExecCondition") == ""
    kept = {f"{config}/{name}.yml" for name in ("sermo", "services/nginx", "templates/default")}
    kept |= state_files(state)
    assert traces(host) == kept
    host.run("rm", *kept)


@pytest.mark.full
def test_a_clone_installs_works_and_uninstalls_under_each_prefix(host, tmp_path):
    """One test, because the parts share one compilation."""
    clone(host.file("/srv/sermo.git"), "--bare")
    host.run("git", "clone", "file:///srv/sermo.git", SOURCE)
    fill_npm_cache(host, tmp_path)

    install_upgrade_and_remove_with_the_tools(host)
    build = host.sh("echo /var/cache/sermo-tools/builds/*/release").stdout.strip()
    stage_a_part(host, build)
    install_and_remove_with_meson(host, build, "/usr/local", "/var/local")
    install_and_remove_with_meson(host, build, "/opt/sermo", "/var/opt")
