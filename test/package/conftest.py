import pytest

pytest.register_assert_rewrite("harness", "steps")

from harness import Host  # noqa: E402


@pytest.fixture
def host(request):
    """A fresh systemd host without Sermo, and with the PACKAGES that the test's module names."""
    host = Host()
    try:
        host.boot(request.module.PACKAGES)
        yield host
        host.audit()
    finally:
        host.power_off()
