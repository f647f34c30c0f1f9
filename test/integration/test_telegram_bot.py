"""The Telegram bot, against a stand-in for the Bot API."""

import json
import re
from pathlib import Path

import pytest

from harness import SCRATCH, shell_check, wait_until

pytestmark = [pytest.mark.systemd_only, pytest.mark.idle_host]

PORT = 8081
SECRET = "AAH-secret_of-the-bot"
TOKEN = f"123456:{SECRET}"
OPERATOR, GROUP, STRANGER = 7, -1001234567890, 666


class Telegram:
    def __init__(self, host):
        self.host = host
        host.set_flag("inbox")
        host.write("/opt/bot_api.py", (Path(__file__).parent / "fixtures/bot_api.py").read_text())
        host.add_unit("bot-api", ExecStart=f"python3 /opt/bot_api.py {PORT} {TOKEN} {SCRATCH}")
        host.wait_for_flag("calls")

    def configure(self, engine=None, **keys):
        bot = {"token": TOKEN, "allowed_chats": [OPERATOR, GROUP], "poll_interval": "10m", **keys}
        bot["api_url"] = f"http://127.0.0.1:{PORT}"
        self.host.configure({"telegram_bot": bot, "engine": engine or {}})

    def calls(self, method, refused=None):
        calls = map(json.loads, self.host.flag("calls").read_text().split("\n")[:-1])
        return [call for call in calls if call["method"] == method and call["refused"] == refused]

    def refuse(self, method, *refusals):
        self.host.flag("refusals").write_text(json.dumps(refusals))
        self.host.flag("refusals").rename(self.host.flag(f"refuse-{method}"))

    def write(self, chat=OPERATOR, **message):
        with self.host.flag("inbox").open("a") as inbox:
            inbox.write(json.dumps({"chat": {"id": chat}, **message}) + "\n")

    def wait_for_long_poll(self, after=0):
        def is_polling():
            return any(call["timeout"] > 0 for call in self.calls("getUpdates")[after:])

        wait_until(is_polling, "a long poll")

    def ask(self, text, **message):
        """The messages that answer it. The bot polls again only when it has sent them all."""
        sent, polls = len(self.calls("sendMessage")), len(self.calls("getUpdates"))
        self.write(text=text, **message)
        wait_until(lambda: len(self.calls("sendMessage")) > sent, f"an answer to {text}")
        answered_at = self.calls("sendMessage")[sent]["at"]
        wait_until(lambda: any(call["at"] > answered_at for call in self.calls("getUpdates")[polls:]))
        return self.calls("sendMessage")[sent:]

    def answer(self, text):
        (message,) = self.ask(text)
        return message["text"]


def bot_log(host):
    host.run("journalctl", "--sync")
    return [entry["MESSAGE"] for entry in host.init.daemon_log() if "Telegram bot" in entry["MESSAGE"]]


def test_the_bot_reports_to_allowed_chats_and_takes_nothing_from_the_checks(host):
    telegram = Telegram(host)
    telegram.configure(engine={"max_workers": 1, "max_parallel_checks": 1})
    host.add_app()
    host.add_app("sick", checks={"probe": shell_check("echo private-output; exit 3")})
    host.add_app("idle", monitor="disabled")
    telegram.write(text="/status")
    telegram.write(text="/events")
    host.start_sermod()
    telegram.wait_for_long_poll()
    host.wait_for_cycles("app")
    assert telegram.calls("sendMessage") == []
    pollers = host.run("ss", "-Htnp", "dport", "=", PORT).stdout
    (worker,) = re.findall(r"pid=(\d+)", pollers)
    assert host.run("ps", "-o", "user=", worker).stdout.strip() == "sermo"

    telegram.write(STRANGER, text="/status")
    telegram.write(STRANGER, text="/help")
    telegram.write(sticker={})
    status = telegram.answer("/status")
    assert "Services: 1 healthy, 1 failing\nMonitoring: 2 monitored, 1 paused\n" in status
    assert "\nsick: failed for " in status
    assert sum(f"ignores chat {STRANGER}," in line for line in bot_log(host)) == 1

    assert re.findall(r"^\w+: \w+", telegram.answer("SERVICES"), re.MULTILINE) == [
        "sick: failed",
        "app: monitored",
        "idle: started",
    ]
    assert "\nprobe failed: " in telegram.answer("/Services@our_bot  sick")
    assert "Did you mean sick?" in telegram.answer("/services sik")
    assert "@admin" not in telegram.answer("/sla @admin")
    assert re.search(
        r"\nhour: 100% \(.+ observed\)\nday.*\nweek.*\nmonth.*\nyear", telegram.answer("/sla app")
    )
    assert "hour: n/a" in telegram.answer("/sla idle")
    assert telegram.answer("/watches") == "No host watches are configured."
    assert "takes a number" in telegram.answer("/events -1")

    main_pid = host.main_pid("app")
    (message,) = telegram.ask("/restart app", chat=GROUP, is_topic_message=True, message_thread_id=5)
    assert (message["chat_id"], message["message_thread_id"]) == (GROUP, 5)
    assert message["text"] == telegram.answer("/help")
    assert host.main_pid("app") == main_pid

    host.add_service("broken", {"é" * 200: 1})
    host.sh("for i in $(seq 55); do sermoctl daemon reload || true; done")
    assert telegram.answer("/status").count("configuration was refused") == 3
    parts = [message["text"] for message in telegram.ask("/events 99")]
    assert len(parts) > 1
    assert sum(len(part.splitlines()) for part in parts) + left_out(parts[-1]) == 50

    sent = telegram.calls("sendMessage")
    assert {message["chat_id"] for message in sent} == {OPERATOR, GROUP}
    assert "private-output" not in str(sent)
    assert telegram.calls("sendMessage", refused=400) == []

    # The poll has ten minutes to go. The audit fails a sermod that systemd had to kill.
    host.init.stop("sermod")
    assert host.pids("^sermo") == []


def left_out(text):
    """How many more lines the text stands for than it has."""
    note = re.search(r"… and (\d+) more lines?$", text)
    return int(note[1]) - 1 if note else 0


def test_the_bot_backs_off_logs_once_and_follows_reloads(host):
    telegram = Telegram(host)
    telegram.configure(token="")
    host.start_sermod()

    telegram.configure(token=f"{TOKEN}-revoked")
    host.sermoctl("daemon", "reload")
    first, second, third = wait_until(lambda: (calls := telegram.calls("getUpdates", 401))[2:] and calls[:3])
    assert second["at"] - first["at"] >= 1
    assert third["at"] - second["at"] >= 2
    (complaint,) = bot_log(host)
    assert "HTTP 401" in complaint
    assert "Check telegram_bot.token" in complaint

    telegram.refuse("getUpdates", {"code": 409, "description": "Conflict: webhook is active"})
    telegram.configure()
    host.sermoctl("daemon", "reload")
    telegram.wait_for_long_poll()
    assert "each host needs a bot of its own" in bot_log(host)[1]

    flood = {"code": 429, "description": "Too Many Requests", "parameters": {"retry_after": 2}}
    telegram.refuse("sendMessage", flood)
    (message,) = telegram.ask("/services")
    assert message["at"] - telegram.calls("sendMessage", 429)[0]["at"] >= 2

    telegram.refuse("sendMessage", {"code": 403, "description": "Forbidden: bot was blocked by the user"})
    telegram.write(text="/help")
    assert telegram.answer("/services") == "No services are configured."

    telegram.configure(allowed_chats=STRANGER)
    host.sermoctl("daemon", "reload")
    telegram.write(OPERATOR, text="/help")
    assert [message["chat_id"] for message in telegram.ask("/help", chat=STRANGER)] == [STRANGER]

    telegram.configure(enabled=False)
    host.sermoctl("daemon", "reload")
    wait_until(
        lambda: not host.run("ss", "-Htnp", "dport", "=", PORT).stdout.count("pid="), "the poll to end"
    )
    assert bot_log(host)[-1] == "The Telegram bot is off."
    assert SECRET not in host.init.whole_log()
