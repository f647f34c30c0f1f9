"""Runs each test on every platform that suits it. pyproject.toml lists the markers that say which."""

import contextlib
import fcntl
import zlib
from typing import NamedTuple

import pytest

pytest.register_assert_rewrite("harness", "probing")

from harness import Host, stages  # noqa: E402


class Platform(NamedTuple):
    init: str
    build: str


# Only the sanitized build has the OpenRC backend, so the two cover both values of that option.
PLATFORMS = [Platform("systemd", "normal"), Platform("systemd", "sanitized"), Platform("openrc", "sanitized")]


def runs_in_one_build(test):
    has_no_sermo = test.get_closest_marker("bare_host") and "stage" not in test.fixturenames
    return has_no_sermo or test.get_closest_marker("one_build")


def pytest_generate_tests(metafunc):
    if "platform" not in metafunc.fixturenames:
        return
    platforms = [platform for platform in PLATFORMS if (stages() / platform.build).exists()]
    if runs_in_one_build(metafunc.definition):
        platforms = list({platform.init: platform for platform in reversed(platforms)}.values())
    metafunc.parametrize("platform", platforms, ids="-".join)


def suits_openrc(item):
    return "host" in item.fixturenames and not item.get_closest_marker("systemd_only")


def suits_its_platform(item):
    if "platform" not in item.fixturenames:
        return True
    if item.callspec.params["platform"].init == "openrc":
        return suits_openrc(item)
    return not item.get_closest_marker("openrc_only")


def adds_little(item):
    """Whether other runs of this test already show it under the sanitizers, and on each init that matters."""
    if "platform" not in item.fixturenames or item.get_closest_marker("openrc_only"):
        return False
    if runs_in_one_build(item) or not all((stages() / platform.build).exists() for platform in PLATFORMS):
        return False
    is_for_both_inits = suits_openrc(item) and not item.get_closest_marker("any_init")
    return (item.callspec.params["platform"] == Platform("systemd", "sanitized")) == is_for_both_inits


def shares_a_host(item):
    return item.path.parent.name == "checks"


def place_in_the_run(item):
    """A worker takes a run of neighbours at a time, so the long tests must be apart, and none at the end."""
    if group := item.get_closest_marker("xdist_group"):
        return zlib.crc32(group.args[0].encode()) // 2
    anywhere = zlib.crc32(item.nodeid.encode())
    is_long = item.get_closest_marker("slow") or item.get_closest_marker("host_packages")
    return anywhere // 2 if is_long else anywhere


# Before xdist and -m, which read these markers.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in filter(shares_a_host, items):
        item.add_marker(pytest.mark.xdist_group(item.path.stem))
    for item in filter(adds_little, items):
        item.add_marker(pytest.mark.full)
    items[:] = sorted(filter(suits_its_platform, items), key=place_in_the_run)


@pytest.fixture
def stage(platform):
    return stages() / platform.build


def installed_layer(platform, directory):
    """What installing Sermo on a running host changes. The first worker to need it makes it for all."""
    layer = directory / "-".join(platform)
    with open(f"{layer}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not layer.exists():
            host = Host(platform.init)
            try:
                host.boot()
                host.install(stages() / platform.build)
                host.init.trim()
                host.save(layer)
            finally:
                host.power_off()
    return layer


@pytest.fixture
def host(request, platform, tmp_path_factory, worker_id):
    """A fresh host. nginx and redis run; Sermo is installed, unconfigured and not yet started."""
    packages = {name for mark in request.node.iter_markers("host_packages") for name in mark.args}
    idle = bool(request.node.get_closest_marker("idle_host"))
    own_directory = tmp_path_factory.getbasetemp()
    common_directory = own_directory if worker_id == "master" else own_directory.parent

    host = Host(platform.init)
    try:
        if request.node.get_closest_marker("bare_host"):
            host.boot(packages, idle=idle)
        elif packages:
            host.boot(
                packages, idle=idle, containers=bool(request.node.get_closest_marker("runs_containers"))
            )
            host.install(stages() / platform.build)
        else:
            host.boot(layer=installed_layer(platform, common_directory), idle=idle)
        yield host
        host.audit()
    finally:
        host.power_off()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    """Adds the end of the log to a failure, because the host is gone before anyone can look."""
    report = (yield).get_result()
    host = item.funcargs.get("host")
    if host and report.when == "call" and report.failed:
        # The host may be off, and an exception here would end the whole run.
        with contextlib.suppress(Exception):
            report.sections.append(("log", "\n".join(host.init.whole_log().splitlines()[-60:])))
