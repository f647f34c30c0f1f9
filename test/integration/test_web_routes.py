"""What each route of sermo-web answers, and to whom."""

import json
import re
from urllib.parse import quote

import pytest

from harness import SCRATCH, flag_check, restart_rule, shell_check, stalling_check, wait_until
from inboxes import messages, open_inboxes
from web_client import GUEST, WEB, serve

pytestmark = [pytest.mark.any_init, pytest.mark.idle_host]

TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")
ODD = "50% é+?#:x"
ACCESS_LOG = "/var/log/sermo-access.jsonl"
SERVICE_FIELDS = """name display_name category backend unit state status enabled monitored monitor_source
    check_health checks_failing observability_ready observability_missing active_locks operation_active
    remediation_state can_reload"""
DASHBOARD_FIELDS = """generation services notifiers daemon daemon_metrics locks activity ready live monitoring
    host_metrics mounts sessions"""
READS = """whoami dashboard?since=1h changes?cursor= services services/app services/sick services/app/sla
    services/app/metrics services/app/runtime services/sick/events daemon/metrics
    daemon/metrics/series?metric=fds events watches watches/noisy/sla watches/noisy/metrics applications
    libraries catalog applications/tool/events notifiers locks host daemon activity monitoring mounts
    sessions"""
BUTTONS = {
    "say": {"command": ["echo", "$HOME; true"]},
    "fail": {"command": ["sh", "-c", "echo $SERMO_SERVICE $SERMO_BUTTON; exit 3"]},
    "hang": {"command": ["sleep", "infinity"], "timeout": "100ms"},
    "absent": {"command": ["/no/such/program"]},
    "stall": {"command": stalling_check("button")["command"]},
}


def assert_has(document, fields):
    __tracebackhide__ = True
    assert set(fields.split()) - document.keys() == set(), document


def by_name(items):
    return {item["name"]: item for item in items}


def supervise_with_things_to_hide(host):
    """What starts with "hush-" is a secret. What starts with "private-" is for administrators."""
    host.write(f"{SCRATCH}/output", "private-output\n")
    noisy = shell_check(f"cat {SCRATCH}/output; false private-check-argument", env={"TOKEN": "hush-env"})
    version = {"command": ["sh", "-c", f"echo tool 1.2 $(cat {SCRATCH}/output)"]}
    tool = {"name": "tool", "variables": {"binary": "/bin/sh"}, "commands": {"version": version}}
    host.write("/opt/catalog/apps/tool.yml", tool)
    host.write("/opt/catalog/libs/c.yml", {"name": "c", "variables": {"binary": ["/usr/lib/*/libc.so.6"]}})
    host.write("/etc/sermo/watches/noisy.yml", {"interval": "300ms", "check": noisy | {"sla": True}})
    host.add_unit("app", ExecStart="/bin/sh -c 'sleep infinity; true private-process-argument'")
    host.configure_app(apps=["tool"], checks={"up": flag_check("down")}, rules={"heal": restart_rule("up")})
    url = "http://me:hush-url@127.0.0.1:1/"
    checks = {"noisy": noisy, "web": {"type": "http", "url": url, "headers": {"X-Key": "hush-header"}}}
    buttons = {
        "tell": {"command": ["echo", "private-button-argument"]},
        "key": {"command": ["echo", "--token=hush-arg"]},
    }
    host.add_app("sick", checks=checks, preflight={"config": noisy}, buttons=buttons)
    notifiers = {"chat": {"type": "slack", "webhook": "http://127.0.0.1:1/hush-webhook"}}
    host.configure(
        {"web": WEB, "paths": {"catalog": "/opt/catalog"}, "notifiers": notifiers, "notify": ["chat"]}
    )

    admin = serve(host)
    host.wait_for_state("sick", "failed")
    host.sermoctl("restart", "sick", status=1)
    host.sermoctl("restart", "app")
    for button in buttons:
        admin.post(f"services/sick/button/{button}")
    host.sermoctl("lock", "acquire", "sick", "--name", "backup", "--reason", "nightly", "--ttl", "1h")
    admin.post("notifiers/chat/test", 409)
    wait_until(lambda: admin.api("services/app/metrics?metric=cpu")["points"], "a reading of the resources")
    return admin


def see_services(host, admin):
    services = by_name(admin.api("services"))
    assert list(services) == ["app", "sick"]
    assert_has(services["app"], f"{SERVICE_FIELDS} last_event memory fds")
    assert (services["app"]["status"], services["app"]["check_health"]) == ("active", "ok")
    sick = services["sick"]
    assert (sick["state"], sick["checks_failing"], sick["active_locks"]) == ("failed", 2, ["backup"])
    assert TIME.fullmatch(sick["last_event"]["time"])

    app = admin.api("services/app")
    assert_has(app, f"{SERVICE_FIELDS} checks locks processes process_totals remediation rules")
    assert {check["check"]: check["ok"] for check in app["checks"]} == {"counter": True, "up": True}
    assert host.main_pid("app") in [process["pid"] for process in app["processes"]]
    assert [(rule["name"], rule["firing"]) for rule in app["rules"]] == [("heal", False)]
    [lock] = admin.api("locks")
    assert (lock["service"], lock["reason"], lock["state"]) == ("sick", "nightly", "active")
    assert admin.api("services/sick")["locks"] == [lock]


def see_history(admin):
    for path, ratio in {
        "services/app/sla?since=1h": 1,
        "services/sick/sla": 0,
        "services/sick/sla?check=counter&since=3600s": 1,
        "watches/noisy/sla?since=720h": 0,
    }.items():
        series = admin.api(path)
        assert 0 <= series["coverage"] <= 1
        counted = [point for point in series["points"] if point["total"]]
        assert_has(counted[0], "start ratio up total down_buckets")
        assert (counted[0]["ratio"], bool(TIME.fullmatch(counted[0]["start"]))) == (ratio, True), path
    for path, unit in {
        "services/app/metrics?check=up": "ms",
        "services/app/metrics?metric=memory&since=1h": "bytes",
        "watches/noisy/metrics": "ms",
        "daemon/metrics/series?metric=fds": "descriptors",
    }.items():
        series = admin.api(path)
        assert series["unit"] == unit
        assert 0 < series["summary"]["min"] <= series["summary"]["max"]
        assert series["points"][0].keys() == {"start", "n", "avg", "min", "max"}
    for path in ("services/app/runtime", "daemon/metrics?since=1h"):
        assert_has(admin.api(path), "since current cpu memory io")
        assert admin.api(path)["current"]["memory"] > 0


def see_events(admin):
    def events(path):
        return admin.api(path)["events"]

    ids = [event["id"] for event in events("events?limit=1000")]
    assert ids == sorted(ids, reverse=True)
    first = admin.api(f"events?limit=2&before_id={ids[0]}")
    assert ([event["id"] for event in first["events"]], first["has_more"]) == (ids[1:3], True)
    rest = admin.api(f"events?before_id={first['next_before_id']}")
    assert ([event["id"] for event in rest["events"]], rest["has_more"]) == (ids[3:], False)

    for path in ("events?service=app", "services/app/events", "applications/tool/events", "events?app=tool"):
        assert {event["service"] for event in events(path)} == {"app"}, path
    assert {event["watch"] for event in events("events?watch=noisy")} == {"noisy"}
    assert {event["kind"] for event in events("events?kind=firing")} == {"firing"}
    assert [event["service"] for event in events("events?status=preflight_failed")] == ["sick"]
    assert 0 < len(events("events?only_errors=1")) < len(ids)
    assert events("events?since=1h")
    assert events("events?service=app&since=1ms") == []


def see_panels(host, admin):
    dashboard = admin.api("dashboard")
    assert_has(dashboard, DASHBOARD_FIELDS)
    assert dashboard["generation"] == host.manager()["Generation"]
    assert list(by_name(dashboard["services"])) == ["app", "sick"]
    assert by_name(admin.api("watches"))["noisy"]["state"] == "failed"
    assert by_name(admin.api("applications"))["tool"]["version_short"] == "1.2"
    assert list(by_name(admin.api("libraries"))) == ["c"]
    assert by_name(admin.api("notifiers"))["chat"]["type"] == "slack"
    assert admin.api("host")["hostname"] == host.run("uname", "-n").stdout.strip()
    assert admin.api("daemon")["pid"] == host.manager()["PID"]
    assert admin.api("monitoring") == {"total": 2, "monitored": 2, "paused": 0}

    changes = admin.api("changes?cursor=")
    assert (changes["full"], len(changes["services"])) == (True, 2)
    host.sermoctl("unmonitor", "app")
    changes = admin.api(f"changes?cursor={quote(changes['cursor'])}")
    assert (changes["full"], by_name(changes["services"])["app"]["monitored"]) == (False, False)
    host.sermoctl("monitor", "app")


def see_refusals(admin):
    unknown = """nothing services/none services/none/sla services/none/events services/none/runtime
        watches/none/sla services/app/sla?check=none services/app/metrics?metric=none
        services/app/metrics?check=none watches/noisy/metrics?metric=none applications/none/events
        services/..%2f.."""
    malformed = """events?limit=0 events?limit=many events?before_id=-1 events?since=yesterday
        events?kind=%ff services/app/sla?since=0 services/app/sla?since=99999999h dashboard?since=soon
        services/%ff services/app%00x events?service=app%00x"""

    answers = {path: admin.get(f"/api/{path}", None) for path in unknown.split() + malformed.split()}
    assert {path: answers[path].status for path in unknown.split()} == dict.fromkeys(unknown.split(), 404)
    assert {path: answers[path].status for path in malformed.split()} == dict.fromkeys(malformed.split(), 400)
    assert all(answer.json["ok"] is False and answer.json["message"] for answer in answers.values())
    for path in ("/../../etc/passwd", "/%2e%2e/sermo.yml", "/app.js/"):
        admin.get(path, 404)


def test_every_reading_route_and_what_a_guest_sees_of_it(host):
    admin = supervise_with_things_to_hide(host)

    see_services(host, admin)
    see_history(admin)
    see_events(admin)
    see_panels(host, admin)
    see_refusals(admin)

    guest = admin.but(password=GUEST, received=[])
    for client in (admin, guest):
        for path in READS.split():
            response = client.get(f"/api/{path}")
            assert response.headers["X-Sermo-Generation"] == str(host.manager()["Generation"]), path
        for path in ("/metrics", "/livez?verbose", "/readyz?verbose"):
            client.get(path)
    assert guest.ask("HEAD", "/api/services").text == ""
    for private in ("private-output", "private-process-argument", "private-button-argument"):
        assert private in admin.transcript()
    assert re.findall(r".{0,80}private-\w+", guest.transcript()) == []
    assert re.findall(r".{0,80}hush-\w+", admin.transcript() + guest.transcript()) == []


def see_guards(host, admin):
    """Nothing here may change anything."""
    pid = host.main_pid("app")
    targeted = ["services/app/restart", "watches/idle/unmonitor", "notifiers/ops/test", "locks/app/release"]
    targeted += ["services/app/button/say", "mounts/idle/umount"]

    for path in [*targeted, "panic/on", "reload", "events/clear", "state/compact", "services/app/preflight"]:
        admin.but(password=GUEST).post(path, 403)
        admin.post(path, 403, X_Sermo_Csrf=None)
    admin.post("panic/on", 403, X_Sermo_Csrf="")
    admin.but(password=GUEST).post("services/app/explain", 403)
    admin.but(password=None).post("panic/on", 401)
    for method in ("PUT", "DELETE", "OPTIONS"):
        admin.ask(
            method, "/api/panic/on", 403, Origin="http://other.test", Access_Control_Request_Method="POST"
        )
        assert admin.ask(method, "/api/panic/on", None, X_Sermo_Csrf="1").status in (404, 405)
    assert admin.get("/api/panic/on", None).status in (404, 405)
    assert "access-control" not in admin.transcript().lower()

    outdated = admin.post_headers()
    assert admin.post("reload", X_Sermo_Generation=None)["ok"]
    for path in targeted:
        admin.post(path, 428, X_Sermo_Generation=None)
        admin.post(path, 400, X_Sermo_Generation="1x")
        admin.post(path, 412, **outdated)
    for path in (
        "services/none/restart",
        "services/app/explode",
        "watches/none/probe",
        "notifiers/none/test",
        "services/app/button/none",
        "mounts/idle/mount",
    ):
        admin.post(path, 404)
    admin.post("events/clear?before=yesterday", 400)
    admin.post("services/app/restart?no_cascade=perhaps", 400)
    assert (host.main_pid("app"), host.manager()["Panic"], messages(host, "ops")) == (pid, False, [])


def see_operations(host, admin):
    def pause():
        service = admin.api("services/app")
        return None if service["monitored"] else service["monitor_source"]

    app, helper = host.main_pid("app"), host.main_pid("helper")
    assert admin.post("services/app/restart?no_cascade=1")["ok"]
    assert (host.main_pid("app") == app, host.main_pid("helper") == helper) == (False, True)
    assert [target["service"] for target in admin.post("services/app/restart")["cascade"]] == ["helper"]
    assert host.main_pid("helper") != helper
    for action in ("reload", "reap", "unmonitor"):
        assert_has(admin.post(f"services/app/{action}"), "ok message")
    assert (host.flag("reloaded").exists(), pause()) == (True, "web")
    admin.post("services/app/monitor")
    assert pause() is None
    admin.post("services/app/stop")
    assert (host.init.states("app", "helper"), pause()) == (["inactive"] * 2, "web-manual-stop")
    admin.post("services/helper/repair")
    admin.post("services/app/start")
    assert (host.init.states("app", "helper"), pause()) == (["active"] * 2, None)

    host.set_flag("misconfigured")
    preflight = admin.post("services/app/preflight")
    assert (preflight["ok"], [check["ok"] for check in preflight["checks"]]) == (False, [False])
    assert not all(gate["ok"] for gate in admin.post("services/app/explain")["gates"])
    assert admin.post("services/app/restart", 409)["status"] == "preflight_failed"
    host.clear_flag("misconfigured")


def see_buttons(host, admin):
    def press(name, status=200):
        return admin.post(f"services/app/button/{name}", status)

    assert press("say")["output"] == "$HOME; true"
    assert press("fail", 409).items() >= {"message": "fail: exit status 3", "output": "app fail"}.items()
    assert "did not finish within 100ms" in press("hang", 409)["message"]
    absent = press("absent", 409)
    assert ("/no/such" in absent["message"], "/no/such" in absent["output"]) == (False, True)
    event = host.wait_for_event(service="app", action="button", result="ok")
    assert "web admin at 127.0.0.1" in str(event)
    host.call_service("app", "RunButton", "s", "say", user="nobody", status=1)

    connection = admin.send("POST", "/api/services/app/button/stall", **admin.post_headers())
    host.wait_for_flag("button-reached")
    connection.close()
    assert press("say", 409)["status"] == admin.post("services/app/restart", 409)["status"] == "blocked"
    host.set_flag("button-released")
    host.wait_for_event("stall", service="app", action="button", result="ok")


def see_locks(host, admin):
    for name, ttl in (("live", "1h"), ("old", "1s")):
        host.sermoctl("lock", "acquire", "app", "--name", name, "--reason", "backup", "--ttl", ttl)
    assert admin.post("services/app/stop", 409)["status"] == "blocked"
    assert admin.post("services/app/button/say", 409)["status"] == "blocked"
    admin.post("locks/app/release?name=live", 409)
    wait_until(lambda: by_name(admin.api("locks"))["old"]["state"] == "expired", "the lock to expire")
    admin.post("locks/app/release?name=old")
    assert list(by_name(admin.api("locks"))) == ["live"]


def see_the_other_actions(host, admin):
    admin.post(f"services/{quote(ODD)}/unmonitor")
    assert admin.api(f"services/{quote(ODD)}").items() >= {"name": ODD, "monitored": False}.items()
    assert admin.post("watches/idle/probe")["ok"]
    admin.post("watches/idle/unmonitor")
    idle = by_name(admin.api("watches"))["idle"]
    assert (idle["monitored"], idle["monitor_source"]) == (False, "web")
    admin.post("watches/idle/monitor")
    assert by_name(admin.api("watches"))["idle"]["monitored"]
    for action in ("expand", "replication-start", "pause", "resume"):
        admin.post(f"watches/idle/{action}", 409, X_Sermo_Confirm="md0")

    admin.post("notifiers/ops/test")
    assert any("test" in message["subject"].lower() for message in messages(host, "ops"))
    admin.post("panic/on")
    assert (host.manager()["Panic"], host.manager()["PanicSource"]) == (True, "web")
    admin.post("panic/off")
    assert not host.manager()["Panic"]
    admin.post("state/compact?before=2000-01-01T00:00:00Z")
    admin.post("events/clear?before=2000-01-01T00:00:00Z")
    assert admin.api("services/app/events")["events"]
    admin.post("events/clear")
    assert admin.api("events?service=app&kind=action")["events"] == []
    host.add_service("broken", "{intervall: 1s}")
    assert "intervall" in admin.post("reload", 409)["message"]


def see_an_operation_outlive_its_connection(host, admin):
    pid = host.main_pid("slow")
    connection = admin.send("POST", "/api/services/slow/restart", **admin.post_headers())
    host.wait_for_flag("gate-reached")
    connection.close()
    assert admin.api("services/slow")["operation_active"]
    admin.post("services/slow/restart", 409)
    host.run("kill", "-KILL", *host.pids("--exact", "sermo-web"))
    host.set_flag("gate-released")
    host.wait_for_event(event="action", service="slow", result="ok")
    assert host.main_pid("slow") != pid


def test_every_action_and_what_guards_it(host):
    open_inboxes(host, "ops", web=WEB, engine={"access": ACCESS_LOG})
    host.add_service("odd", {"name": ODD, "service": "helper", "interval": "1h"})
    host.write("/etc/sermo/watches/idle.yml", {"interval": "1h", "check": flag_check("never")})
    host.add_unit("app", ExecReload=f"/bin/touch {SCRATCH}/reloaded")
    host.configure_app(
        also_apply=["helper"], preflight={"config": flag_check("misconfigured")}, buttons=BUTTONS
    )
    host.add_app("helper")
    host.add_app("slow", preflight={"gate": stalling_check("gate")})
    admin = serve(host)

    see_guards(host, admin)
    see_operations(host, admin)
    see_buttons(host, admin)
    see_locks(host, admin)
    see_the_other_actions(host, admin)
    see_an_operation_outlive_its_connection(host, admin)

    host.init.stop("sermod")
    log = host.read(ACCESS_LOG)
    lines = [line for line in map(json.loads, log.splitlines()) if line["source"] == "web"]
    assert all(
        line.keys() == {"time", "source", "actor", "command", "target", "status", "message"} for line in lines
    )
    assert {(line["command"], line["target"], line["status"]) for line in lines} >= {
        ("restart", "app", "ok"),
        ("POST", "/api/services/app/restart", "denied"),
        ("restart", "app", "preflight_failed"),
        ("stop", "app", "blocked"),
        ("button", "app", "ok"),
        ("unmonitor", "idle", "ok"),
        ("panic", "", "ok"),
    }
    assert all("127.0.0.1" in line["actor"] for line in lines)
    assert "hush-" not in log + host.init.whole_log()
