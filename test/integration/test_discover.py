"""sermoctl discover, from an unknown host to a supervised one."""

import json

import pytest
import yaml

from databases import POSTGRES, SQL_PACKAGES
from harness import wait_until

SERVICES = "/etc/sermo/services"
PASSWORD = "hunter2"
WRAPPER = '#!/bin/sh\ncd /srv/shop\npython3 /srv/shop/server.py "$@"\necho ended\n'
SERVER = """
    import signal, socket, sys
    server = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    signal.pause()
"""


def wait_for_port(host, port):
    wait_until(lambda: host.run("ss", "-Hltn", f"sport = {port}").stdout, f"port {port}")


def install_shop(host):
    host.write("/srv/shop/run", WRAPPER, mode=0o755)
    host.write("/srv/shop/server.py", SERVER)


def start_shop(host):
    install_shop(host)
    host.add_unit("shop", ExecStart=f"/srv/shop/run 8123 --password={PASSWORD}")
    wait_for_port(host, 8123)


def discover(host, *arguments, **options):
    """By unit, or else by the first port."""
    found = host.sermoctl_json("discover", *arguments, **options)["found"]
    return {item.get("unit", "").removesuffix(".service") or tuple(item["ports"]): item for item in found}


def service_files(host):
    return {path.stem: path.read_text() for path in host.file(SERVICES).iterdir()}


@pytest.mark.systemd_only
@pytest.mark.idle_host
@pytest.mark.host_packages(*SQL_PACKAGES)
def test_write_and_reload_bring_four_servers_to_monitored(host):
    host.init.start("nginx", "redis-server", POSTGRES)
    start_shop(host)

    host.sermoctl("discover", "--write")
    host.sermoctl("daemon", "reload")

    for name in ("nginx", "redis", "postgres-15", "shop"):
        host.wait_for_state(name, "monitored")
    assert host.service("postgres-15")["Unit"] == f"{POSTGRES}.service"
    assert yaml.safe_load(service_files(host)["postgres-15"]) == {"uses": "postgres-15", "dry_run": True}
    assert host.sermoctl("config", "validate").stderr == ""


def test_it_shows_what_runs_and_writes_each_file_once(host):
    start_shop(host)
    host.add_unit("cache", ExecStart="/usr/bin/redis-server --port 6390 --bind 127.0.0.2")
    host.add_service("nginx", "{service: dbus}  # Mine.\n")
    wait_for_port(host, 6390)
    host.start_sermod()

    found = discover(host)
    [python] = host.pids("--full", "server.py")
    assert found["shop"] == {
        "unit": host.init.full_name("shop"),
        "pid": python,
        "launcher_pid": host.main_pid("shop"),
        "exe": host.run("realpath", "/usr/bin/python3").stdout.strip(),
        "user": "root",
        "cwd": "/srv/shop",
        "ports": [8123],
    }
    assert (found["nginx"]["profile"], found["nginx"]["ports"]) == ("nginx", [80])
    assert not [item for item in found.values() if "sermo" in item["exe"]]
    assert list(discover(host, "--dir", "/srv/shop", "--exclude", "nothing")) == ["shop"]
    assert not {"shop", "nginx"} & set(discover(host, "--exclude", PASSWORD, "--exclude", "sbin/nginx"))

    limited = host.sermoctl("--json", "discover", user="nobody")
    assert "only root sees" in limited.stderr
    assert python in [item["pid"] for item in json.loads(limited.stdout)["found"] if item["exe"] == ""]
    assert "Permission denied" in host.sermoctl("discover", "--write", user="nobody", status=2).stderr
    assert list(service_files(host)) == ["nginx"]

    written = host.sermoctl("discover", "--write")
    files = service_files(host)
    assert "it is configured as 'nginx'" in written.stdout
    assert PASSWORD not in written.stdout + written.stderr + "".join(files.values())
    assert files.pop("nginx") == "{service: dbus}  # Mine.\n"
    assert all(yaml.safe_load(text)["dry_run"] and "kill" not in text for text in files.values())
    assert not [item for item in discover(host, "--write").values() if "file" in item]

    host.sermoctl("daemon", "reload")
    for name in ("nginx-2", "redis", "cache", "shop"):
        host.wait_for_state(name, "monitored")


@pytest.mark.any_init
@pytest.mark.idle_host
def test_without_an_init_system_the_programs_are_watched_all_the_same(host):
    def sermoctl(*arguments, **options):
        return host.run("env", "SERMO_INIT=none", "sermoctl", "--config", config, *arguments, **options)

    def states():
        status = json.loads(sermoctl("--json", "status", status=None).stdout)
        return {service["service"]: service["state"] for service in status.get("services", [])}

    config = "/srv/own/sermo.yml"
    paths = {"services": "mine", "runtime": "/run/own", "state": "/srv/own/state"}
    host.write(config, {"engine": {"interval": "300ms"}, "paths": paths})
    install_shop(host)
    host.spawn("/srv/shop/run", "8123")
    host.spawn("redis-server", "--port", "6390", "--bind", "127.0.0.1")
    host.sh(r"""odd=$(printf '/srv/${env:X}\033[2J'); mkdir "$odd"; cp /bin/sleep "$odd/app" """)
    host.spawn("sh", "-c", "exec /srv/*2J/app infinity")
    wait_for_port(host, 8123)
    wait_for_port(host, 6390)

    shown = sermoctl("discover", "--write").stdout
    assert "/srv/${env:X}" in shown
    assert "\x1b" not in shown
    assert "wrote" not in sermoctl("discover", "--write").stdout
    assert sorted(path.name for path in host.file("/srv/own/mine").iterdir()) == ["redis.yml", "shop.yml"]

    daemon = host.spawn("env", "SERMO_INIT=none", "sermod", "run", "--config", config)
    wait_until(lambda: states() == {"redis": "monitored", "shop": "monitored"}, "both to be monitored")
    host.run("kill", *host.pids("--full", "server.py"))
    wait_until(lambda: states() == {"redis": "monitored", "shop": "failed"}, "the end of shop to show")
    host.run("kill", host.read("/run/own/sermod.pid").strip())
    host.finish(daemon)
