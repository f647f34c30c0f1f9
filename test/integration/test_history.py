"""What the history makes of real cycles, pauses and restarts of the daemon."""

import time

import pytest

from harness import BUS_NAME, SERVICE, flag_check, service_path, shell_check, wait_until

pytestmark = [pytest.mark.systemd_only, pytest.mark.idle_host]


def ask(host, service, method, **options):
    """As a user without any right."""
    words = [
        word
        for key, value in options.items()
        for word in (key, "s" if isinstance(value, str) else "t", str(value))
    ]
    return host.call_service(service, method, "a{sv}", str(len(options)), *words, user="nobody")[0]


def hour(host, service="app", **options):
    return ask(host, service, "GetSla", **options)["windows"]["hour"]


def microseconds():
    return time.time_ns() // 1000


def test_only_what_was_observed_counts_and_it_outlasts_the_daemon(host):
    began = microseconds()
    checks = {
        "web": flag_check("sick"),
        "extra": shell_check("false", optional=True),
        "queue": shell_check("echo 42.5 jobs", unit="jobs", reports="value"),
    }
    host.add_app(checks=checks, monitor="previous")
    host.add_app("serviced", maintenance=[{"from": "00:00", "to": "00:00"}])
    host.add_app("blind", checks={"lost": {"type": "command", "command": ["/no/such/program"]}})
    host.start_sermod()

    def report(service="app"):
        return ask(host, service, "GetSlaReport", **{"from": began, "to": microseconds()})

    def summary(**options):
        return ask(host, "app", "GetMetricSeries", **options)["summary"]

    host.wait_for_cycles("app")
    assert hour(host)["ratio"] == 1
    assert hour(host, check="extra")["ratio"] == 0
    assert "ratio" not in hour(host, check="queue")

    failed_after = microseconds()
    host.set_flag("sick")
    host.wait_for_cycles("app")
    assert report()["incidents"][0]["ongoing"]
    host.clear_flag("sick")
    host.wait_for_cycles("app")
    wait_until(lambda: summary(metric="cpu")["count"] > 0, "a second reading of the resources")
    own = host.call_manager("GetMetricSeries", "a{sv}", "1", "metric", "s", "memory", user="nobody")[0]
    assert (own["unit"], "service" in own) == ("bytes", False)
    assert own["summary"]["min"] > 1_000_000
    host.call_manager("GetMetricSeries", "a{sv}", "1", "metric", "s", "latency", status=1)

    host.sermoctl("unmonitor", "app")
    paused_at = microseconds()
    counted = hour(host)
    assert 0 < counted["up"] < counted["total"]
    assert counted["down_buckets"] in (1, 2)
    host.init.stop("sermod")
    host.start_sermod()
    assert host.sermoctl_json("state", "compact")["archives"] > 0

    whole = report()
    assert [whole[key] for key in ("up", "total")] == [counted["up"], counted["total"]]
    [incident] = whole["incidents"]
    assert incident["check"] == "web"
    assert "ongoing" not in incident
    assert failed_after < incident["start"] < incident["end"] < paused_at
    gaps = whole["unobserved"]
    assert gaps["down_usec"] > 0
    assert gaps["paused_usec"] > 0
    assert gaps["maintenance_usec"] == 0
    assert gaps["down_usec"] + gaps["paused_usec"] >= whole["to"] - paused_at - 10_000
    assert 0 < whole["coverage"] * (whole["to"] - whole["from"]) < paused_at - began
    assert sum(point["total"] for point in ask(host, "app", "GetSlaSeries")["series"]) == counted["total"]

    totals = {sla["service"]: sla["windows"]["year"]["total"] for sla in host.call_manager("ListSla")[0]}
    assert totals == {"app": counted["total"], "serviced": 0, "blind": 0}
    assert report("serviced")["unobserved"]["maintenance_usec"] > 0

    assert summary(check="queue", metric="value")["avg"] == 42.5
    assert summary()["max"] >= summary(check="web")["max"] > 0
    assert summary(metric="memory")["min"] > 0
    assert summary(metric="fds")["min"] >= 3
    for options, complaint in [
        (["check", "s", "wbe"], "no check called 'wbe'"),
        (["metric", "s", "heat"], "a service has latency, cpu"),
        (["since_usec", "t", str(2**64 - 1)], "at most 3660 days"),
    ]:
        call = ["busctl", "call", BUS_NAME, service_path("app"), SERVICE, "GetMetricSeries", "a{sv}", "1"]
        assert complaint in host.run(*call, *options, status=1).stderr
