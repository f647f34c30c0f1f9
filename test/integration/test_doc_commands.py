"""The commands that the manual shows work as they are written."""

import re

import pytest

from harness import CHECKOUT, PATIENCE
from inboxes import open_inboxes

pytestmark = pytest.mark.systemd_only

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# test/package, test_elogind.py and test_remote.py do what these do. The last is a file's content.
NOT_FOR_THIS_HOST = re.compile(
    r"tools/|meson |ninja |apt-get|userdel|sermoctl -H|^REDIS_PASSWORD=", re.MULTILINE
)
NEVER_ENDS = re.compile(r"^(.*(?:--follow|busctl monitor).*?) *(#.*)?$", re.MULTILINE)
PASSWORD = "correct horse battery"


def scripts():
    """Yields the place and the commands of each block, the README's first."""
    for page in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]:
        text = page.read_text()
        for block in BLOCK.finditer(text):
            script = block[2] if block[1] == "sh" else "\n".join(re.findall(r"(?m)^\$ (.*)", block[2]))
            if script and not NOT_FOR_THIS_HOST.search(script):
                line = text.count("\n", 0, block.start()) + 1
                yield f"{page.name}:{line}", script


def provide_what_the_pages_assume(host):
    open_inboxes(host, "ops", web={"port": 9797, "password": PASSWORD})
    host.write("/usr/local/bin/sudo", '#!/bin/sh\nexec "$@"\n', mode=0o755)
    # By itself it gives sermod 2 seconds, which a loaded machine does not keep.
    patient = f'#!/bin/sh\nexec /usr/bin/sermoctl --timeout={PATIENCE}s "$@"\n'
    host.write("/usr/local/bin/sermoctl", patient, mode=0o755)
    host.run("chmod", "600", "/etc/sermo/sermo.yml")
    host.sh("mkdir /mnt/backup; echo 'backup /mnt/backup tmpfs noauto 0 0' >/etc/fstab")
    check = {"type": "storage", "path": "/mnt/backup", "mounted": True}
    host.write("/etc/sermo/watches/backup.yml", {"check": check, "mount": {}})


@pytest.mark.slow
def test_every_command_of_the_manual_succeeds_on_a_fresh_host(host):
    provide_what_the_pages_assume(host)
    failures = []
    places = []

    for place, script in scripts():
        script = NEVER_ENDS.sub(r"{ timeout --foreground 1 \1; } || test $? = 124", script)
        script = script.replace("hash-password |", "hash-password --stdin |")
        argv = ["env", f"password={PASSWORD}", "bash", "-e", "-o", "pipefail", "-c", script]
        result = host.run(*argv, input=f"{PASSWORD}\n", status=None)
        places.append(place)
        if result.returncode != 0:
            failures.append(f"{place}: exit {result.returncode}\n{result.stderr}")

    assert len(places) > 10
    assert not failures, "\n".join(failures)
