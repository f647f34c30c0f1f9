"""The files that Sermo deletes after a stop and for a repair, and all those that it must not."""

import pytest

from harness import wait_until
from rig import Puppet, Rig, stop_policy

pytestmark = pytest.mark.idle_host

DEAD_PID = 4194303


@pytest.fixture
def rig(host):
    return Rig(host)


def make(host, *paths):
    host.sh("; ".join(f"install -D /dev/null {path}" for path in paths))


def existing(host, *paths):
    return host.run("ls", "-dU", *paths, status=None).stdout.split()


def test_leftover_files_are_warned_of_and_deleted_only_with_clean_after_stop(host, rig):
    def files(name):
        return [f"/run/{name}/{file}" for file in ("pid", "a.sock", "cache/deep/file", "x.tmp", "empty")]

    for name, cleans in ("warned", False), ("cleaned", True), ("orphaned", True):
        tree = {"path": f"/run/{name}/cache", "recursive": True}
        policy = stop_policy(
            pidfile_absent=True,
            files_absent=[f"/run/{name}/*.sock"],
            clean_on_stop=[tree, f"/run/{name}/*.tmp", f"/run/{name}/empty"],
            clean_after_stop=cleans,
        )
        children = {"worker": Puppet()} if name == "orphaned" else {}
        rig.add(name, children, pidfile=f"/run/{name}/pid", stop_policy=policy)
        make(host, *files(name)[:-1], f"/run/{name}/keep")
        host.sh(f"mkdir /run/{name}/empty; echo {DEAD_PID} >/run/{name}/pid")
    rig.start()

    warnings = " ".join(rig.operate("stop", "warned", "ok")["warnings"])
    assert "/run/warned/pid " in warnings
    assert "/run/warned/a.sock " in warnings
    assert existing(host, *files("warned")) == files("warned")

    assert "warnings" not in rig.operate("restart", "cleaned", "ok")
    assert host.run("ls", "-A", "/run/cleaned").stdout.split() == ["keep"]

    # A process that is still there may be using them.
    rig.operate("stop", "orphaned", "orphan_processes")
    assert existing(host, *files("orphaned")) == files("orphaned")


def test_a_clean_up_follows_no_link_enters_no_mount_and_spares_sermos_files(host, rig):
    def tree(path):
        return {"path": path, "recursive": True}

    refused = {
        "parent": tree("/run/app/link/data"),
        "glob": "/run/app/link/data/*",
        "tmpfs": tree("/run/app/a"),
        "bind": tree("/run/app/b"),
        "full": "/run/app/full",
        "runtime": tree("/run/sermo"),
        "locks": "/run/sermo/*/*",
        "state": "/var/lib/sermo/sermo.db",
    }
    allowed = {"inside": tree("/run/app/c"), "itself": tree("/run/app/d"), "dots": "/run/app/e/.*"}
    for name, entry in (refused | allowed).items():
        rig.add(name, stop_policy={"clean_after_stop": True, "clean_on_stop": [entry]})
    host.sh("""
        mkdir -p /srv/precious/data /run/bound /run/app/a/mount /run/app/b/mount /run/app/c /run/app/e
        ln -s /srv/precious /run/app/link
        ln -s /srv/precious /run/app/c/link
        ln -s /srv/precious /run/app/d
        mount -t tmpfs tmpfs /run/app/a/mount
        mount --bind /run/bound /run/app/b/mount
    """)
    precious = ["/srv/precious/data/file", "/run/app/a/mount/file", "/run/bound/file", "/run/app/full/file"]
    make(host, *precious)
    rig.start()

    for name in refused:
        assert "was not deleted" in rig.operate("stop", name, "ok")["message"], name
    for name in allowed:
        assert "warnings" not in rig.operate("stop", name, "ok"), name

    precious += ["/run/app/e", "/run/sermo/sermod.pid", "/var/lib/sermo/sermo.db"]
    assert existing(host, *precious) == precious
    assert existing(host, "/run/app/c", "/run/app/d") == []


def test_a_dangerous_path_to_delete_is_a_configuration_error(host, rig):
    trees = ["/", "/run", "/run/", "/var/lib/app", "/run/../etc", "/running/app", "/run/app/*", "run/app"]
    globs = ["/*", "/etc/*", "/var/lib/app/*.db", "/run/../etc/*", "/run*/app", "/tmp/*/../../etc", "app.pid"]
    policies = [{"clean_on_stop": [{"path": path, "recursive": True}]} for path in trees]
    policies += [{key: [path]} for path in globs for key in ("clean_on_stop", "files_absent")]
    for number, policy in enumerate(policies):
        rig.configure(f"bad{number}", stop_policy={"clean_after_stop": True, **policy})
    fine = ["/var/lib/app/postmaster.pid", "/dev/shm/app.*", {"path": "/var/cache/app", "recursive": True}]
    rig.configure("fine", stop_policy={"clean_after_stop": True, "clean_on_stop": fine})

    errors = host.sermoctl_json("config", "validate", status=78)["errors"]

    files = {error["file"].rpartition("/")[2] for error in errors}
    assert files == {f"bad{number}.yml" for number in range(len(policies))}


def test_a_repair_deletes_only_a_dead_pidfile_under_run_and_then_starts(host, rig):
    refused = {
        "live": "/run/live.pid",
        "garbage": "/run/garbage.pid",
        "outside": "/srv/outside.pid",
        "link": "/run/link.pid",
        "beyond": "/run/beyond/app.pid",
    }
    allowed = {"dead": "/run/dead.pid", "aliased": "/var/run/aliased.pid", "missing": "/run/missing.pid"}
    for name, pidfile in (refused | allowed).items():
        rig.add(name, pidfile=pidfile)
    rig.add("running", pidfile="/run/running.pid")
    pids = rig.start()
    host.sh(f"""
        mkdir /srv/beyond
        ln -s /srv/beyond /run/beyond
        ln -s /run/target.pid /run/link.pid
        echo {DEAD_PID} | tee /srv/outside.pid /run/target.pid /run/beyond/app.pid /run/dead.pid
        echo {DEAD_PID} | tee /run/aliased.pid /run/running.pid
        echo {pids["running"]} >/run/live.pid
        echo nonsense >/run/garbage.pid
    """)
    host.run("kill", "-KILL", *(pids[name] for name in refused | allowed))
    wait_until(lambda: "active" not in host.init.states(*refused, *allowed), "the units to fail")

    for name in allowed:
        rig.operate("repair", name, "ok")
        assert rig.is_active(name)
    assert existing(host, *allowed.values()) == []

    for name in [*refused, "running"]:
        rig.operate("repair", name, "failed")
        assert rig.starts(name) == 1, name
    kept = [*refused.values(), "/run/target.pid", "/run/running.pid"]
    assert existing(host, *kept) == kept
