"""What an installation must withstand, however it was made."""

import os
import subprocess
import tempfile

from harness import CHECKOUT, SCRATCH, wait_until
from stock import freeze_nginx, nginx_serves

NGINX = {"uses": "nginx", "interval": "300ms", "settle": "0"}
SETTINGS = {"engine": {"default_timeout": "2s"}, "web": {"port": 9797}}


def run(*argv, **options):
    """Runs a command on this machine, and returns what it printed."""
    __tracebackhide__ = True
    result = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert result.returncode == 0, result.stdout
    return result.stdout


def clone(target, *options):
    """The checkout's last commit. It may belong to somebody else than root, which git must be told."""
    with tempfile.NamedTemporaryFile("w") as settings:
        print("[safe]\ndirectory = *", file=settings, flush=True)
        environment = os.environ | {"GIT_CONFIG_GLOBAL": settings.name}
        run("git", "clone", "--depth=1", *options, CHECKOUT.as_uri(), target, env=environment)


def runs_of(host, *units):
    """Differs as soon as one of these units has been stopped or started."""
    return host.systemctl("show", "--property=ActiveState,InvocationID,MainPID", *units).stdout


def assert_sermod_is_left_alone(host):
    assert host.unit_property("sermod", "ActiveState") == "inactive"
    assert not host.file("/etc/systemd/system/multi-user.target.wants/sermod.service").is_symlink()


def assert_rescues_nginx(host):
    host.wait_for_state("nginx", "monitored")
    frozen = host.main_pid("nginx")
    freeze_nginx(host)

    host.wait_for_event(service="nginx", action="restart", result="ok")
    assert host.main_pid("nginx") != frozen
    assert nginx_serves(host)


def assert_serves_the_pages(host, cockpit="/usr/share/cockpit"):
    wait_until(lambda: host.succeeds("curl", "--fail", "http://localhost:9797/livez"), "the web server")
    assert "app.js" in host.run("curl", "--fail", "http://localhost:9797/").stdout
    script = host.run("curl", "--fail", "--compressed", "http://localhost:9797/app.js").stdout
    assert "/*! preact\n\nThe MIT License" in script
    assert host.pids("--exact", "--uid=sermo-web", "sermo-web")
    page = host.run("ls", f"{cockpit}/sermo").stdout.split()
    assert page == ["app.css", "app.js", "index.html", "manifest.json"]


def add_slow_unit(host, name):
    """Its stop sets the flag NAME-stopping, and lasts until the test sets NAME-released."""
    wait = f"until test -e {SCRATCH}/{name}-released; do sleep 0.05; done"
    host.add_unit(name, ExecStop=f"/bin/sh -c 'touch {SCRATCH}/{name}-stopping; {wait}'")


def begin_slow_restart(host, name):
    restart = host.spawn("sermoctl", "restart", name)
    host.wait_for_flag(f"{name}-stopping")
    return restart


def begin_and_see_it_wait(host, *argv):
    """Starts an upgrade or a removal, and returns once that waits for sermod, which it has not stopped."""
    daemon = host.main_pid("sermod")
    process = host.spawn(*argv)
    wait_until(lambda: process.poll() is not None or host.pids("await-operation"), "it to wait")
    assert process.poll() is None, process.communicate()
    assert host.main_pid("sermod") == daemon
    return process


def assert_removal_harms_no_unit(host, *argv):
    """Removes Sermo during a restart, and while a lock holds the gate of redis shut."""
    add_slow_unit(host, "slow")
    host.add_service("slow", {"settle": "0"})
    host.add_service("redis", {"service": "redis-server", "systemd": {"gate": True}})
    host.sermoctl("daemon", "reload")
    host.sermoctl("lock", "acquire", "redis", "--reason", "test", "--ttl", "1h")
    assert "sermo-helper" in host.unit_property("redis-server", "ExecCondition")
    before = runs_of(host, "nginx", "redis-server")

    restart = begin_slow_restart(host, "slow")
    removal = begin_and_see_it_wait(host, *argv)
    host.set_flag("slow-released")
    host.finish(restart)
    host.finish(removal)

    assert host.pids("--exact", "sermod") == []
    assert host.unit_property("slow", "ActiveState") == "active"
    assert runs_of(host, "nginx", "redis-server") == before
    host.systemctl("restart", "redis-server")
    assert host.unit_property("redis-server", "ActiveState") == "active"


def traces(host):
    """The files and links with Sermo's name in their path, outside the sources and the builds."""
    places = ["/etc", "/opt", "/usr", "/var/lib", "/var/local", "/var/opt"]
    found = host.run("find", *places, "-regex", ".*[/._]sermo.*", "-not", "-type", "d").stdout.splitlines()
    # SQLite's side files come and go.
    return {path for path in found if not path.endswith(("-wal", "-shm"))}
