import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from harness import Host  # noqa: E402


@pytest.fixture(scope="session")
def stage():
    """The tree that `meson install --destdir` made."""
    directory = os.environ.get("SERMO_STAGE")
    if not directory or os.geteuid() != 0:
        pytest.exit("these tests need root and SERMO_STAGE; run: sudo tools/test integration", returncode=4)
    return Path(directory).resolve()


@pytest.fixture
def host(stage):
    """A fresh host. nginx and redis run; Sermo is installed, unconfigured and not yet started."""
    host = Host()
    try:
        host.boot(stage)
        yield host
        host.audit()
    finally:
        host.power_off()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    """Adds the end of the journal to a failure, because the host is gone before anyone can look."""
    report = (yield).get_result()
    host = item.funcargs.get("host")
    if host and report.when == "call" and report.failed:
        journal = host.run("journalctl", "--lines=60", "--no-hostname", "--output=short-precise", status=None)
        report.sections.append(("journal", journal.stdout))
