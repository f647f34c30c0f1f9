"""The event log: filters, following, the file of JSON lines, expiry and deletion."""

import json

import pytest

from harness import SCRATCH
from waiting import wait_until

pytestmark = [pytest.mark.systemd_only, pytest.mark.idle_host]

LOG = "/var/log/sermo-events.jsonl"


def lines_of(host, path):
    whole_lines = host.file(path).read_text().split("\n")[:-1] if host.file(path).exists() else []
    return [json.loads(line) for line in whole_lines]


def actions(host, *arguments):
    return [event.get("action") for event in host.sermoctl_json("events", *arguments)]


def test_events_are_filtered_paged_cleared_and_expire(host):
    host.add_app()
    host.start_sermod()
    host.sermoctl("restart", "app")
    host.sermoctl("lock", "acquire", "app", "--reason", "backup", "--ttl", "1h")
    host.sermoctl("stop", "app", status=75)
    host.sermoctl("panic", "on")

    assert actions(host, "app", "--kind", "action") == ["lock", "restart"]
    assert actions(host, "--kind", "suppressed", "--since", "1h") == ["stop"]
    assert actions(host, "--until", "1h") == []
    assert "there are action, " in host.sermoctl("events", "--kind", "eror", status=64).stderr
    page = host.sermoctl_json("events", "--ids", "--limit", "2")
    assert actions(host, "--before-id", str(page[-1]["id"])) == ["lock", "restart"]

    host.sermoctl("events", "clear", "--no-ask-password", user="nobody", status=77)
    host.sermoctl("state", "compact", "--no-ask-password", user="nobody", status=77)
    assert host.sermoctl_json("activity", "clear", "--before", "1970-01-01T00:00:00Z") == {"pruned": 0}
    assert host.sermoctl_json("events", "clear") == {"pruned": 5}
    assert actions(host) == ["clear-events"]

    wait_until(lambda: host.sermoctl_json("state", "compact")["archives"] > 0, "samples to be rolled up")
    assert "clear-events" in actions(host)
    compacted = host.sermoctl_json("state", "compact", "--before", "1ms")
    assert compacted.keys() == {"pruned", "before", "rolled", "archives", "events", "vacuum"}
    assert compacted["events"] >= 1
    last = host.sermoctl_json("events", "--ids")[0]

    host.configure({"engine": {"retention_events": "1s"}})
    host.start_sermod()
    wait_until(lambda: actions(host) == [], "the events to expire")
    host.configure({})
    host.start_sermod()
    assert host.manager()["Panic"]
    host.sermoctl("panic", "off")
    assert host.sermoctl_json("events", "--ids")[0]["id"] == last["id"] + 1


def test_followers_and_the_file_get_every_event_once_across_a_restart_and_a_rotation(host):
    host.configure({"engine": {"events": LOG}})
    host.add_app()
    host.start_sermod()
    host.sermoctl("restart", "app")
    host.sermoctl("panic", "on")
    followed = f"{SCRATCH}/followed"
    host.spawn("sh", "-c", f"exec sermoctl events --follow --json --ids >{followed} 2>{followed}.err")
    wait_until(lambda: len(lines_of(host, followed)) == 2 == len(lines_of(host, LOG)), "the first events")

    host.run("mv", LOG, f"{LOG}.1")
    host.sh("for i in $(seq 10); do sermoctl unmonitor app; sermoctl monitor app; done")
    host.systemctl("stop", "sermod")
    wait_until(lambda: "waiting for sermod" in host.read(f"{followed}.err"), "the follower to notice")
    assert host.init.state("sermod") == "inactive"
    host.start_sermod()
    host.sermoctl("panic", "off")

    stored = host.sermoctl_json("events", "--ids")[::-1]
    assert [event["id"] for event in stored] == list(range(1, 24))
    wait_until(lambda: lines_of(host, followed) == stored, "the follower to catch up")
    wait_until(lambda: lines_of(host, f"{LOG}.1") + lines_of(host, LOG) == stored, "the file to catch up")
    assert host.file(LOG).stat().st_mode & 0o077 == 0

    host.sh(f"rm {LOG}; mkdir {LOG}; sermoctl panic on; sermoctl panic off")
    host.wait_for_event("engine.events is missing lines", event="error")
    host.sermoctl("panic", "on")
    assert len(host.events(event="error")) == 1
