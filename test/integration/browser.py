"""Runs a file of test/browser against a host. test/browser/rig.mjs is the other half."""

import contextlib
import json
import os
import signal
import subprocess

from harness import CHECKOUT
from waiting import PATIENCE


def run_in_browser(host, file, **given):
    """The host's loopback is Chromium's too. The file gets the keyword arguments as `given`."""
    __tracebackhide__ = True
    rig = {"command_line": host.command_line(), "patience": PATIENCE, "given": given}
    node = subprocess.Popen(
        host.network_command_line("node", "--test", "--test-reporter=spec", CHECKOUT / "test/browser" / file),
        env=os.environ | {"SERMO_RIG": json.dumps(rig)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    try:
        output, _ = node.communicate(timeout=10 * PATIENCE)
    finally:
        # Chromium ends when its pipe closes.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(node.pid, signal.SIGKILL)
        node.wait()
    print(output)
    assert node.returncode == 0, f"{file} failed; its output is below"
