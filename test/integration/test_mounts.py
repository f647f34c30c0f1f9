"""Mounting and unmounting by hand, on real entries of fstab."""

from pathlib import Path

import pytest

from fleet import configure_services
from harness import MANAGER_PATH, SCRATCH, wait_until
from web_client import ADMIN, GUEST, WEB, Client

pytestmark = pytest.mark.idle_host

DATA = "/mnt/data"
WATCH = "org.sermo.Manager1.Watch"


def start_with_mounts(host, services=None, **mount):
    host.sh(f"mkdir {DATA} /mnt/plain /mnt/unlisted")
    host.write("/etc/fstab", f"data {DATA} tmpfs noauto 0 0\nplain /mnt/plain/ tmpfs noauto 0 0\n")
    configure_services(host, **services or {})
    for name, path, keys in [
        ("data", DATA, mount),
        ("plain", "/mnt/plain", {"refcount": False}),
        ("root", "/", {}),
        ("unlisted", "/mnt/unlisted", {}),
    ]:
        check = {"type": "storage", "path": path, "mounted": True}
        host.write(f"/etc/sermo/watches/{name}.yml", {"interval": "200ms", "check": check, "mount": keys})
    host.start_sermod()


def is_mounted(host, path=DATA):
    return f" {path} " in host.run("cat", "/proc/1/mountinfo").stdout


def test_a_mount_is_counted_and_the_count_follows_reality(host):
    def count(*arguments):
        return host.sermoctl_json(*arguments)["refcount"]

    start_with_mounts(host)
    host.sermoctl("mount", "data", user="nobody", status=77)
    assert host.sermoctl("mount", "data").stdout == f"data ok: mounted {DATA}\n"
    assert count("mount", f"{DATA}/") == 2
    host.init.stop("sermod")
    host.start_sermod()
    status = {"name": "data", "path": DATA, "mounted": True, "refcount": 2, "state": "mounted"}
    assert host.sermoctl_json("mount", "status", DATA, user="nobody") == status
    assert status in host.sermoctl_json("mount", "list")
    assert count("umount", "data", "--lazy") == 1
    assert is_mounted(host)
    assert count("umount", "data") == 0
    assert not is_mounted(host)
    assert count("umount", "data") == 0
    host.wait_for_event(watch="data", action="umount", count=3)
    assert len(host.events(watch="data", action="mount")) == 2

    host.run("mount", DATA)
    assert count("mount", "data") == 2
    host.run("umount", "--lazy", DATA)
    wait_until(lambda: not host.run("ls", "/run/sermo/mounts").stdout, "a cycle to drop the count")
    host.run("mount", DATA)
    assert count("mount", "status", "data") == 1

    host.sh(f"mkdir {DATA}/inner; mount -t tmpfs inner {DATA}/inner")
    assert "beneath" in host.sermoctl("umount", "data", "--lazy", status=2).stdout
    assert [count(verb, "plain") for verb in ("mount", "mount", "umount")] == [1, 1, 0]
    assert "never unmounted" in host.sermoctl("umount", "/", "--force", "--lazy", status=2).stdout
    assert "/etc/fstab" in host.sermoctl("mount", "unlisted", status=2).stdout
    assert "mount list" in host.sermoctl("mount", "/mnt", status=2).stderr


@pytest.mark.systemd_only
def test_only_authorised_blockers_are_signalled_and_only_on_request(host):
    def umount(*flags, status=75):
        outcome = host.sermoctl_json("umount", "data", *flags, status=status)
        return outcome, {blocker["pid"]: blocker["holds"] for blocker in outcome["blockers"]}

    allowed = {"users": ["nobody"], "exe_any": ["/bin/sleep"]}
    sleeper = {"User": "nobody", "WorkingDirectory": DATA, "ExecStart": "/bin/sleep infinity"}
    units = {
        "meek": sleeper | {"PrivateTmp": "yes"},
        "stubborn": sleeper | {"ExecStart": "/usr/bin/env --ignore-signal=TERM /bin/sleep infinity"},
        "locked": sleeper,
        "other-user": {"ExecStart": "/bin/sleep infinity", "StandardInput": f"file:{DATA}/sleep"},
        "other-program": {"User": "nobody", "ExecStart": f"{DATA}/sleep infinity"},
    }
    for name, settings in (units | {"covered": sleeper}).items():
        host.init.write_unit(name, settings)
    host.init.rescan()
    start_with_mounts(
        host, {"locked": {}}, umount={"term_timeout": "500ms"}, stop_policy={"kill_only_if": allowed}
    )

    def start(unit):
        host.init.start(unit)
        pid = host.main_pid(unit)
        wait_until(lambda: host.run("readlink", f"/proc/{pid}/exe").stdout.endswith("/sleep\n"), unit)
        return pid

    covered = start("covered")
    host.sermoctl("mount", "data")
    host.run("cp", "/bin/sleep", DATA)
    meek, stubborn, locked, other_user, other_program = map(start, units)
    host.sermoctl("lock", "acquire", "locked", "--reason", "backup", "--ttl", "1h")
    spared = {locked: ["cwd"], other_user: ["file"], other_program: ["mapping"]}

    outcome, blockers = umount("--force")
    assert blockers == spared | {meek: ["cwd"], stubborn: ["cwd"]}
    assert (outcome["status"], outcome["signalled"], outcome["refcount"]) == ("blocked", [], 1)
    assert f"{DATA}/sleep" in host.sermoctl("umount", "data", status=75).stdout
    assert "mapping" in str(host.call(f"{MANAGER_PATH}/watch/data", WATCH, "GetBlockers"))

    outcome, blockers = umount("--kill-blockers")
    assert blockers == spared
    assert sorted(outcome["signalled"]) == sorted([meek, stubborn])
    for words in ("ended after SIGTERM", "ended after SIGKILL", "locked, which is locked"):
        assert words in outcome["message"]

    host.sermoctl("lock", "release", "locked")
    outcome, _ = umount("--kill-blockers", "--lazy", status=0)
    assert (outcome["signalled"], outcome["lazy"], outcome["forced"]) == ([locked], True, False)
    assert not is_mounted(host)
    assert {covered, other_user, other_program} <= set(host.pids("sleep"))
    host.wait_for_event("lazily", watch="data", action="umount")
    assert len(host.events(watch="data", action="umount")) == 4


@pytest.mark.any_init
def test_the_routes_list_alert_and_unmount(host):
    host.configure({"web": WEB})
    start_with_mounts(host)
    admin = Client(host, ADMIN)
    guest = admin.but(password=GUEST)
    admin.wait_until_ready()

    assert [admin.post("mounts/data/mount")["refcount"] for _ in range(2)] == [1, 2]
    assert guest.api("mounts") == guest.api("dashboard")["mounts"] == host.sermoctl_json("mount", "list")
    assert admin.post("mounts/data/umount")["mounted"]
    assert "nobody was alerted" in admin.post("mounts/data/alert")["message"]

    host.add_unit("dweller", WorkingDirectory=DATA)
    wait_until(lambda: admin.api("mounts/data/blockers"), "a blocker")
    assert "terminal" in admin.post("mounts/data/alert", 409)["message"]
    for name, directory in (("inside", DATA), ("outside", "/")):
        shell = f"cd {directory}; touch {SCRATCH}/{name}; exec sleep infinity"
        host.spawn("sh", "-c", f"sleep infinity | script -qfc '{shell}' {SCRATCH}/{name}.log")
        host.wait_for_flag(name)
    assert "but not" in admin.post("mounts/data/alert")["message"]
    wait_until(lambda: f"wants to unmount {DATA}" in host.read(f"{SCRATCH}/inside.log"), "the alert")
    assert "unmount" not in host.read(f"{SCRATCH}/outside.log")

    guest.api("mounts/data/blockers", 403)
    admin.api("mounts/none/blockers", 404)
    admin.post("mounts/data/umount?lazzy=1", 400)
    blocked = admin.post("mounts/data/umount?force=1&kill=1", 409)
    assert (blocked["status"], blocked["signalled"]) == ("blocked", [])
    assert blocked["blockers"] == admin.api("mounts/data/blockers")
    assert admin.post("mounts/data/umount?lazy=1")["lazy"]
    assert not is_mounted(host)


@pytest.mark.systemd_only
@pytest.mark.skipif(not Path("/dev/fuse").exists(), reason="this kernel has no FUSE")
def test_a_hung_mount_has_its_blockers_listed_and_can_be_detached(host):
    start_with_mounts(host)
    host.sermoctl("watch", "unmonitor", "data")
    host.write("/srv/sluggish_fs.py", (Path(__file__).parent / "fixtures/sluggish_fs.py").read_text())
    host.add_unit("sluggish", ExecStart=f"/usr/bin/python3 /srv/sluggish_fs.py {DATA} {SCRATCH}/hang")
    wait_until(lambda: is_mounted(host), "the mount")
    host.add_unit("dweller", Type="exec", WorkingDirectory=DATA)
    host.set_flag("hang")
    try:
        blockers = host.sermoctl_json("umount", "data", status=75)["blockers"]
        assert [blocker["pid"] for blocker in blockers] == [host.main_pid("dweller")]
        assert host.sermoctl_json("umount", "data", "--lazy")["lazy"]
    finally:
        host.clear_flag("hang")
