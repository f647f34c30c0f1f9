"""Debian's nginx and redis under the catalog's own profiles."""

from harness import counting_check

# Longer than the window of any restart rule in the two profiles.
CYCLES_PAST_ANY_WINDOW = 5


def add_stock(host, profile, **keys):
    """Only the pace differs from what an administrator would write, and a check that counts cycles."""
    host.configure({"engine": {"default_timeout": "2s"}})
    checks = {"counter": counting_check(profile, timeout="30s"), **keys.pop("checks", {})}
    host.add_service(profile, {"uses": profile, "interval": "1s", "checks": checks, **keys})


def supervise_stock(host, profile, **keys):
    add_stock(host, profile, **keys)
    host.start_sermod()
    host.wait_for_state(profile, "monitored")


def nginx_serves(host):
    return host.succeeds("curl", "--fail", "--silent", "--max-time", "10", "http://127.0.0.1/")


def freeze_nginx(host):
    host.run("pkill", "-STOP", "--exact", "nginx")


def break_nginx_configuration(host):
    host.sh("echo 'no_such_directive on;' >>/etc/nginx/nginx.conf")
