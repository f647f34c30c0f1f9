"""/metrics and examples/prometheus, against Debian's Prometheus."""

import json

import pytest
import yaml

from harness import CHECKOUT, flag_check, wait_until
from inboxes import open_inboxes
from web_client import GUEST, SITE, WEB, Client, serve, start_proxy

pytestmark = [pytest.mark.systemd_only, pytest.mark.host_packages("prometheus")]

EXAMPLES = CHECKOUT / "examples/prometheus"
ODD = 'odd "é" {a=b},#'


def start_prometheus(host):
    """With the example's files, at a quicker pace. Both of its targets are this host."""
    config = yaml.safe_load((EXAMPLES / "prometheus.yml").read_text())
    targets = config["scrape_configs"][0]["static_configs"][0]["targets"]

    for path in EXAMPLES.iterdir():
        host.write(f"/etc/prometheus/{path.name}", path.read_text())
    host.write("/etc/prometheus/sermo-password", f"{GUEST}\n")
    host.sh("cd /etc/prometheus; promtool check config prometheus.yml; promtool check rules sermo-alerts.yml")
    host.sh("cd /etc/prometheus; promtool test rules sermo-alerts.test.yml")
    start_proxy(host, *targets)
    pace = {"scrape_interval": "2s", "evaluation_interval": "1s"}
    host.write("/etc/prometheus/prometheus.yml", config | {"global": pace})
    host.init.restart("prometheus")
    return targets


def test_prometheus_scrapes_it_and_an_example_alert_fires(host):
    def query(expression, *labels):
        """The values, by those labels."""
        url = "http://127.0.0.1:9090/api/v1/query"
        reply = host.run("curl", "-sf", "--data-urlencode", f"query={expression}", url, status=None).stdout
        samples = json.loads(reply)["data"]["result"] if reply else []
        return {
            " ".join(item["metric"][name] for name in labels): float(item["value"][1]) for item in samples
        }

    def scraped(metric, *labels):
        return query(f'last_over_time({metric}{{instance="{SITE}:443"}}[1m])', *labels)

    names = {"allowed_hosts": [SITE, "web2.example.com"], "trusted_proxies": ["127.0.0.1"]}
    open_inboxes(host, "ops", web=WEB | names)
    host.set_flag("ops-refuses")
    host.set_flag("sick")
    host.add_app(checks={ODD: flag_check("never")})
    lost = {"type": "command", "command": ["/nonexistent"]}
    host.add_app("sick", checks={"flag": flag_check("sick"), "lost": lost})
    host.write("/etc/sermo/watches/flag.yml", {"interval": "300ms", "check": flag_check("sick")})
    admin = serve(host)
    host.wait_for_event(event="firing", service="sick")
    host.sermoctl("restart", "app")
    host.wait_for_cycles("app", 1)

    Client(host).get("/metrics", 401)
    metrics = admin.get("/metrics")
    assert metrics.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    assert host.run("promtool", "check", "metrics", input=metrics.text).stderr == ""

    targets = start_prometheus(host)
    wait_until(
        lambda: list(query("up == 1", "instance")) == [f"{name}:443" for name in targets], "two scrapes"
    )
    states = {key for key, value in scraped("sermo_service_state", "service", "state").items() if value}
    assert states == {f"app {host.service('app')['State']}", "sick failed"}
    assert scraped("sermo_watch_state", "watch", "state")["flag failed"] == 1
    checks = {"app counter": 1, f"app {ODD}": 1, "sick counter": 1, "sick flag": 0, "sick lost": 0}
    assert scraped("sermo_check_ok", "service", "check") == checks
    assert scraped("sermo_check_unavailable", "service", "check") == dict.fromkeys(checks, 0) | {
        "sick lost": 1
    }
    assert 0 < scraped("sermo_check_latency_seconds", "service", "check")["app counter"] < 60
    ratios = scraped("sermo_sla_ratio", "service", "window")
    assert (ratios["app hour"], ratios["sick year"], len(ratios)) == (1, 0, 10)
    assert scraped("sermo_sla_coverage", "service", "window").keys() == ratios.keys()
    assert scraped("sermo_operations_total", "service", "action", "status")["app restart ok"] == 1
    assert scraped("sermo_outbox_pending", "notifier")["ops"] > 0
    assert scraped("sermo_panic") == {"": 0}

    host.sermoctl("panic", "on")
    wait_until(lambda: "SermoPanicMode firing" in query("ALERTS", "alertname", "alertstate"), "the alert")
    assert "SermoServiceFailed pending" in query("ALERTS", "alertname", "alertstate")
