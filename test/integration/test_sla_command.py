"""What `sermoctl sla` prints, in a pipe and on a terminal."""

import re

import pytest

from harness import flag_check
from terminal import Terminal

pytestmark = pytest.mark.idle_host

TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"
WINDOWS = ["hour", "day", "week", "month", "year"]
SLA = {"up", "total", "down_buckets", "ratio", "coverage"}


@pytest.mark.systemd_only
def test_an_outage_shows_in_every_form(host):
    host.add_app(checks={"probe": flag_check("sick")})
    host.add_app("idle", monitor="disabled")
    host.start_sermod()
    host.wait_for_cycles("app")
    host.set_flag("sick")
    host.wait_for_cycles("app", 1)
    host.clear_flag("sick")
    host.wait_for_cycles("app", 1)

    app, idle = host.sermoctl_json("sla", user="nobody")["sla"]
    assert app.keys() == {"service", "windows"}
    assert list(app["windows"]) == WINDOWS
    assert all(sla.keys() == SLA and 0 < sla["ratio"] < 1 for sla in app["windows"].values())
    assert idle["windows"]["year"] == {"up": 0, "total": 0, "down_buckets": 0, "ratio": None, "coverage": 0}

    series = host.sermoctl_json("sla", "--series", "app", "--since", "1h")
    assert series.keys() == {"service", "since", "series"}
    assert all(point.keys() == SLA | {"start"} for point in series["series"])
    assert re.fullmatch(TIME, series["since"])
    assert re.search(rf"\n{TIME} +\d\d?\.\d\d% ", host.sermoctl("sla", "--series", "app").stdout)

    (report,) = host.sermoctl_json("sla", "app", "--from", "1h")["sla"]
    assert report.keys() == SLA | {"service", "from", "to", "incidents", "unobserved"}
    (incident,) = report["incidents"]
    assert report["from"] <= incident["start"] <= incident["end"] <= report["to"]
    monthly = host.sermoctl("sla", "--month", incident["start"][:7]).stdout
    assert re.search(rf"\n  {incident['start']} .* probe: ", monthly)
    assert re.search(r"\nidle from .*\n  Available: +n/a\n(.*\n)+  Unobserved: .* paused", monthly)

    piped = host.sermoctl("sla", "app").stdout
    assert piped.isascii()
    assert re.search(r"\nhour +\d+\.\d\d% +\S+% +[12]\n", piped)
    assert re.search(r"\ncounter +100%\* .*\nprobe +\d+\.\d\d%\* ", piped)

    wide = Terminal(host, "sla", "app", columns=80).finish().screen
    assert re.search(r"\nday .* ·+[▇▅▃▂▁]{1,2}\n", wide)
    assert re.search(r"\nday .*ms +·+[▁-█]{1,2}\n", wide)
    assert max(map(len, wide.splitlines())) == 80

    plain = Terminal(host, "sla", columns=72, LANG="C", NO_COLOR="1").finish().text
    assert plain.isascii()
    assert "\x1b" not in plain
    assert re.search(r"\napp .* \.+[=1-4]{1,2}\nidle +(n/a +){5}\.+\n", plain)
    assert max(map(len, plain.splitlines())) == 72

    assert "·" not in Terminal(host, "sla", "app", columns=45).finish().screen
    assert "did you mean 'app'" in host.sermoctl("sla", "apq", status=2).stderr
