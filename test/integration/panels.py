"""Something for the dashboard's optional panels to show, on a host without OpenSSH, tmux or an engine."""

from pathlib import Path

from harness import SCRATCH

MOUNT = "/mnt/spare"

# It has one session, then none, and then no server.
MOCK_TMUX = f"""#!/bin/sh
case "$*" in
*list-sessions*) cat {SCRATCH}/tmux-sessions || {{ echo no server running >&2; exit 1; }};;
*kill-session*) : >{SCRATCH}/tmux-sessions;;
*kill-server*) rm {SCRATCH}/tmux-sessions;;
esac
"""


def add_sessions(host, name):
    """The service "login", with a session of SSH and one of tmux by that name."""
    host.write(f"{SCRATCH}/mock_sshd.py", (Path(__file__).parent / "fixtures/mock_sshd.py").read_text())
    host.run("cp", "/usr/bin/python3", f"{SCRATCH}/sshd")
    host.add_unit("login", ExecStart=f"{SCRATCH}/sshd {SCRATCH}/mock_sshd.py")
    host.write(f"{SCRATCH}/tmux", MOCK_TMUX, mode=0o755)
    host.write(f"{SCRATCH}/tmux-sessions", f"$7 0 99 1700000000 1700000000 1700000000 {name}\n")
    check = {"type": "terminal_sessions", "multiplexer": "tmux", "binary": f"{SCRATCH}/tmux", "user": "root"}
    check |= {"count": {"op": ">", "value": 9}}
    host.add_service("login", {"interval": "1h", "checks": {"terminals": check}})


def add_busy_mount(host):
    """The watch "spare", whose one blocker may be killed."""
    host.write("/etc/fstab", f"spare {MOUNT} tmpfs noauto 0 0\n")
    host.sh(f"mkdir {MOUNT}; mount {MOUNT}")
    host.add_unit("dweller", Type="exec", WorkingDirectory=MOUNT, ExecStart="/bin/sleep infinity")
    mount = {"stop_policy": {"kill_only_if": {"users": ["root"], "exe_any": ["/bin/sleep"]}}}
    check = {"type": "storage", "path": MOUNT, "mounted": True}
    host.write("/etc/sermo/watches/spare.yml", {"interval": "1h", "check": check, "mount": mount})


def add_controlled_services(host):
    """The container "crate" and the virtual machine "guest"."""
    absent = {"socket": f"{SCRATCH}/absent.sock"}
    controls = {
        "crate": {"type": "docker", "container": "crate"},
        "guest": {"type": "libvirt", "domain": "guest"},
    }
    for name, control in controls.items():
        host.add_service(name, {"interval": "1h", "monitor": "disabled", "control": control | absent})
