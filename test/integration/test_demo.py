"""tools/demo, which fails by itself if a command does not end as its story says."""

import re
import subprocess

import pytest

from harness import CHECKOUT, SANITIZER_REPORT, Host, wait_until

INVITATION = re.compile(r"  (http://127\.0\.0\.1:(\d+)/)\n  Password: (\w+)\n.*Your turn", re.DOTALL)


def visit_the_dashboard(argv, host, log):
    """Runs the demo, and visits it from the host while its shell waits. Returns its output and its port."""

    with log.open("w") as output:
        demo = subprocess.Popen(
            [*argv, "--shell"],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        wait_until(lambda: demo.poll() is not None or INVITATION.search(log.read_text()), "a shell", 300)
        assert demo.poll() is None, log.read_text()
        url, port, password = INVITATION.search(log.read_text()).groups()
        assert "app.js" in host.run("curl", "--user", f":{password}", url).stdout
        assert '"admin"' in host.run("curl", "--user", f":{password}", f"{url}api/whoami").stdout
        assert "401" in host.run("curl", "--head", f"{url}api/services").stdout.splitlines()[0]
    finally:
        demo.communicate(timeout=300)

    story = log.read_text()
    assert demo.returncode == 0, story
    assert not SANITIZER_REPORT.search(story), story
    return story, int(port)


@pytest.fixture
def outside():
    host = Host()
    try:
        host.boot(idle=True)
        yield host
    finally:
        host.power_off()


@pytest.mark.slow
def test_the_demo_tells_its_story_on_systemd(stage, outside, tmp_path):
    # Its own loopback stands in for the machine's, where two runs of this test would vie for the port.
    demo = outside.network_command_line("env", f"SERMO_STAGE={stage}", CHECKOUT / "tools/demo")

    story, port = visit_the_dashboard(demo, outside, tmp_path / "log")

    for word in ("restart ok", "BLOCKED", "preflight_failed", "Defined-By: Sermo"):
        assert word in story
    assert port == 9797
    assert outside.run("ss", "--no-header", "--listening", "--tcp").stdout == ""


@pytest.mark.systemd_only
def test_the_demo_runs_locally_where_containers_cannot_start(host, tmp_path):
    host.copy_in(CHECKOUT / "tools", "/srv/sermo/tools")
    # As on a machine that has only the build.
    host.sh("cd /; mkdir -m 700 /srv/stage; cp -a --parents usr/*bin/sermo* usr/*/sermo /srv/stage")
    host.sh("rm -r /usr/libexec/sermo /usr/share/sermo")
    host.spawn("python3", "-m", "http.server", "--bind=127.0.0.1", "9797")
    wait_until(lambda: host.succeeds("curl", "http://127.0.0.1:9797/"), "the usual port to be taken")
    without_namespaces = ["setpriv", "--bounding-set=-sys_admin"]
    demo = host.command_line(*without_namespaces, "env", "SERMO_STAGE=/srv/stage", "/srv/sermo/tools/demo")

    story, port = visit_the_dashboard(demo, host, tmp_path / "log")

    assert "cannot start" in story
    assert "none" in story
    assert port != 9797
    assert host.pids("^sermo") == []
    assert len(host.pids("^python")) == 1
    assert host.run("find", "/var/cache/sermo-tools", "/var/lib/sermo", "-type", "f").stdout == ""
    assert host.unit_property("sermod", "ActiveState") == "inactive"
