"""sermoctl -H through a real sshd on the host's loopback, and -M into a container that machined knows."""

import json

import pytest

from harness import wait_until

pytestmark = [pytest.mark.systemd_only, pytest.mark.host_packages("openssh-server", "systemd-container")]

FAR = "127.0.0.1"
BOX_ROOT = "/var/lib/machines/box"
LOCK = ["app", "--reason", "backup", "--ttl", "1h"]


def start_sshd(host):
    """Root's key logs in as root, and as the unprivileged user "guest"."""
    host.sh(f"""
        useradd --create-home --password '*' guest
        install -d -m 700 /root/.ssh
        ssh-keygen -q -t ed25519 -N '' -f /root/.ssh/id_ed25519
        install -D /root/.ssh/id_ed25519.pub /root/.ssh/authorized_keys
        install -D /root/.ssh/id_ed25519.pub /home/guest/.ssh/authorized_keys
        echo "{FAR},::1 $(cat /etc/ssh/ssh_host_ed25519_key.pub)" >/root/.ssh/known_hosts
        systemctl start ssh
    """)


def boot_box(host):
    """A container with the host's /usr and a copy of its /etc as it is now."""
    host.sh(f"""
        mkdir -p {BOX_ROOT}/usr {BOX_ROOT}/var
        cp -a /etc /bin /sbin /lib* {BOX_ROOT}
        : >{BOX_ROOT}/etc/machine-id
        rm {BOX_ROOT}/etc/systemd/system/multi-user.target.wants/*
        systemd-run --quiet --unit=box --property=Delegate=yes --property=Type=notify \\
            systemd-nspawn --keep-unit --notify-ready=yes --directory={BOX_ROOT} --bind-ro=/usr \\
            --private-network --link-journal=no --resolv-conf=off --console=passive /sbin/init
    """)
    wait_until(lambda: host.succeeds("systemctl", "-M", "box", "is-active", "dbus"), "the container's bus")


def test_a_host_is_inspected_and_operated_over_ssh(host):
    host.add_app()
    start_sshd(host)
    first = host.main_pid("app")

    host.sermoctl("-H", FAR, "wait", "app")
    assert host.sermoctl("-H", f"root@{FAR}:22", "restart", "app").stdout == "app restart ok\n"
    assert host.main_pid("app") not in (0, first)

    host.sermoctl("--host=root@[::1]", "lock", "acquire", *LOCK)
    blocked = host.sermoctl("-H", FAR, "restart", "app", status=75)
    assert blocked.stderr.startswith(f"hint (on {FAR}): ")

    # The remote user counts, and not the local root.
    assert host.sermoctl_json("-H", f"guest@{FAR}", "locks", "app")["locks"][0]["state"] == "active"
    assert "connect as root" in host.sermoctl("-H", f"guest@{FAR}", "stop", "app", status=77).stderr
    host.grant("org.sermo.manage-locks", user="guest")
    assert host.sermoctl_json("-H", f"guest@{FAR}", "lock", "release", "app")["released"]


def test_a_host_out_of_reach_is_an_error_and_the_local_daemon_is_left_alone(host):
    host.add_app()
    host.start_sermod()
    first = host.main_pid("app")

    def failure(*arguments):
        result = host.run(*arguments, status=2)
        assert result.stdout == ""
        return result.stderr

    host.systemctl("stop", "ssh")
    for verb in ("status", "is-active", "restart"):
        refused = failure("sermoctl", "-H", FAR, verb, "app")
        assert "Connection refused" in refused
        assert f"sermoctl: cannot reach {FAR}: ssh failed" in refused
        assert "no container of that name runs" in failure("sermoctl", "-M", "box", verb, "app")
    assert "ssh, which is not installed" in failure("env", "PATH=/", "/usr/bin/sermoctl", "-H", FAR, "status")

    start_sshd(host)
    assert "Permission denied" in failure("sermoctl", "-H", f"stranger@{FAR}", "restart", "app")
    host.systemctl("kill", "--kill-whom=main", "--signal=STOP", "ssh")
    assert "no answer within 300ms" in failure("sermoctl", "-H", FAR, "--timeout", "300ms", "status")
    assert host.pids("-x", "ssh") == []
    host.systemctl("kill", "--kill-whom=main", "--signal=CONT", "ssh")

    # The private socket would still answer.
    host.systemctl("mask", "--now", "dbus.socket", "dbus.service")
    assert "no system bus there" in failure("sermoctl", "-H", FAR, "restart", "app")
    assert host.main_pid("app") == first


def test_a_container_is_reached_directly_and_over_ssh(host):
    host.add_unit("app", start=False)
    host.add_service("app", {"settle": "0"})
    boot_box(host)
    start_sshd(host)
    # The host's own configuration now differs, and shows when it is read.
    host.sh("""
        mount -t tmpfs -o strictatime,mode=755 tmpfs /etc/sermo
        echo 'paths: {runtime: /run/elsewhere}' >/etc/sermo/sermo.yml
        touch -a -d @1 /etc/sermo/sermo.yml
    """)

    def was_read():
        return host.run("stat", "-c", "%X", "/etc/sermo/sermo.yml").stdout != "1\n"

    def box(*arguments, **options):
        return host.run("env", "SERMO_BACKEND=none", "sermoctl", "-M", "box", *arguments, **options)

    assert box("is-active", "app", status=1).stdout == "inactive\n"
    box("start", "app")
    assert box("is-active", "app").stdout == "active\n"
    assert host.unit_property("app", "ActiveState") == "inactive"
    assert box("backend").stdout == "systemd\n"
    # Neither supervises nginx, and it runs on the host only.
    assert json.loads(box("--json", "status", "nginx").stdout)["state"] == "stopped"

    box("lock", "acquire", *LOCK)
    host.sermoctl("-H", f"{FAR}/box", "restart", "app", status=75)
    assert "no such container" in host.sermoctl("-H", f"{FAR}/crate", "status", status=2).stderr
    host.sermoctl("-M", "nobody@box", "lock", "release", "app", status=77)
    box("daemon", "reload")
    assert host.sermoctl("__complete", "-M", "b").stdout == "words\nbox\n"
    assert "only root may enter" in box("status", user="nobody", status=2).stderr

    # With another backend, the container's systemd is not asked.
    host.systemctl("-M", "box", "set-environment", "SERMO_BACKEND=none")
    host.systemctl("-M", "box", "restart", "sermod")
    assert box("is-active", "app", status=1).stdout == "unknown\n"
    assert "no service 'nginx' is configured" in box("status", "nginx", status=2).stderr

    host.systemctl("-M", "box", "mask", "--now", "sermod")
    assert "cannot reach sermod on box" in box("restart", "app", status=2).stderr
    assert box("is-active", "app").stdout == "active\n"
    # From inside, because a call over that bus would cut itself off halfway.
    leader = host.run("machinectl", "show", "--value", "--property", "Leader", "box").stdout.strip()
    host.run(
        "nsenter", "--all", "--target", leader, "systemctl", "mask", "--now", "dbus.socket", "dbus.service"
    )
    wait_until(lambda: "has no system bus" in box("status", status=2).stderr, "the container's bus to go")

    assert host.unit_property("sermod", "ActiveState") == "inactive"
    assert not was_read()
    host.sermoctl("backend")
    assert was_read()
