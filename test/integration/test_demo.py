"""tools/demo, which fails by itself if a command does not end as its story says."""

import os
import subprocess

import pytest

from harness import CHECKOUT, SANITIZER_REPORT


@pytest.mark.slow
def test_the_demo_tells_its_story_on_systemd(stage):
    demo = subprocess.run(
        [CHECKOUT / "tools/demo"],
        env={**os.environ, "SERMO_STAGE": str(stage)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )

    assert demo.returncode == 0, demo.stdout
    assert not SANITIZER_REPORT.search(demo.stdout), demo.stdout
    for word in ("restart ok", "BLOCKED", "preflight_failed", "Defined-By: Sermo"):
        assert word in demo.stdout


@pytest.mark.systemd_only
def test_the_demo_runs_locally_where_containers_cannot_start(host, stage):
    host.copy_in(CHECKOUT / "tools", "/srv/sermo/tools")
    without_namespaces = ["setpriv", "--bounding-set=-sys_admin"]

    demo = host.run(*without_namespaces, "env", "SERMO_STAGE=/", "/srv/sermo/tools/demo")

    assert "cannot start" in demo.stdout
    assert "none" in demo.stdout
    assert host.pids("^sermo|^python") == []
    assert host.run("find", "/var/cache/sermo-tools", "/var/lib/sermo", "-type", "f").stdout == ""
    assert host.unit_property("sermod", "ActiveState") == "inactive"
