"""Each type of notifier: email to Exim, tty and wall to real terminals, and the others to stand-ins."""

import email
import email.policy
import json
import re

import pytest

from harness import CHECKOUT, SCRATCH, shell_check
from waiting import wait_until

pytestmark = pytest.mark.systemd_only

SECRET = "hunter2-secret"
STAND_IN = "http://127.0.0.1:8099"
HOOKS = {
    **{
        name: {"type": name, "webhook": f"{STAND_IN}/{name}/{SECRET}"}
        for name in ("slack", "teams", "discord", "ntfy", "webhook")
    },
    "gotify": {"type": "gotify", "webhook": f"{STAND_IN}/gotify", "token": SECRET},
    "telegram": {
        "type": "telegram",
        "api_url": f"{STAND_IN}/telegram",
        "token": f"1:{SECRET}",
        "chat_id": -5,
        "parse_mode": "MarkdownV2",
    },
}

# What a service might print to be taken for more than text.
HOSTILE = (
    "\r\nBcc: eve@localhost\r\n.\r\n\033[2J\033]0;x\a\x9b @everyone <!channel> <at>Al</at> ``` *b* _i_"
    " [a](http://x.test) {{DATE(0)}} \\ the-end"
)

# Port 2526 offers AUTH without TLS, so a client that is willing would give its password away.
EXIM = f"""
primary_hostname = localhost
keep_environment =
local_interfaces = 127.0.0.1
daemon_smtp_ports = 25 : 465 : 587 : 2526
tls_on_connect_ports = 465
tls_certificate = /etc/exim4/cert.pem
tls_privatekey = /etc/exim4/key.pem
tls_advertise_hosts = ${{if eq{{$received_port}}{{2526}}{{}}{{*}}}}
acl_smtp_rcpt = recipient
begin acl
recipient:
  deny local_parts = gone
       message = no such user
  accept
begin routers
all:
  driver = accept
  transport = box
begin transports
box:
  driver = appendfile
  directory = {SCRATCH}/mail
  maildir_format
  user = nobody
begin authenticators
PLAIN:
  driver = plaintext
  server_prompts = :
  server_condition = ${{if eq{{$auth2 $auth3}}{{me@home {SECRET}}}}}
"""


def start_fixture(host, name, *arguments):
    host.write(f"/opt/{name}", (CHECKOUT / "test/integration/fixtures" / name).read_text())
    host.spawn("python3", "-IS", f"/opt/{name}", *arguments)


def log_in(host, user, flag, *stopped):
    start_fixture(host, "login.py", user, f"{SCRATCH}/{flag}", *stopped)
    host.wait_for_flag(flag)


def wait_for_text(host, flag, part):
    def text():
        return host.flag(flag).read_bytes().decode(errors="replace") if host.flag(flag).exists() else ""

    wait_until(lambda: part in text(), f"'{part}' to reach {flag}")
    return text()


def refusal(host, notifier):
    return host.sermoctl("notifier", "test", notifier, status=2).stderr


def add_hostile_service(host, notifiers):
    host.write(f"{SCRATCH}/hostile", HOSTILE)
    host.add_app(checks={"loud": shell_check(f"cat {SCRATCH}/hostile; exit 1")}, notify=notifiers)
    host.sermoctl("daemon", "reload")


def assert_is_inert(text):
    assert "the-end" in text
    assert not re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)", text)


def start_exim(host):
    host.sh(
        "cd /etc/exim4; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mail"
        " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem;"
        " chmod 644 key.pem; install -m 600 cert.pem /root/ca.pem"
    )
    host.write("/etc/exim4/exim4.conf", EXIM)
    host.spawn("exim4", "-bdf")
    wait_until(lambda: host.run("ss", "-Hltn", "sport = 2526").stdout, "Exim to listen")


def take_mail(host):
    (path,) = wait_until(lambda: list(host.flag("mail").glob("new/*")), "a mail")
    mail = email.message_from_bytes(path.read_bytes(), policy=email.policy.strict)
    path.unlink()
    return mail


def mailer(dsn, **keys):
    return {"type": "email", "dsn": dsn, "from": "Zoë <sermo@localhost>", "to": "ops@localhost", **keys}


def test_each_provider_accepts_a_test_message_and_hostile_output(host):
    start_fixture(host, "providers.py", SCRATCH)
    host.wait_for_flag("listening")
    others = {"lost": {"type": "slack", "webhook": f"{STAND_IN}/lost/{SECRET}"}, "off": {"enabled": False}}
    host.configure({"notifiers": HOOKS | others})
    host.write("/etc/sermo/notifiers/a.yml", {"notifiers": {"a": HOOKS["gotify"] | {"template": "default"}}})
    host.start_sermod()

    for name in HOOKS:
        assert host.sermoctl_json("notifier", "test", name) == {"ok": True, "target": name}
        assert "TEST: This is a test" in host.flag(name).read_text()
    host.sermoctl("notifier", "test", "a")
    assert re.search(
        r"notifier a was asked for by root\.\n\nSERMO_HOST: .+\nSERMO_TEST: 1\n$",
        host.flag("gotify").read_text(),
    )
    assert host.pids("--exact", "sermo-worker", "--uid", "sermo")

    assert refusal(host, "lost").endswith("lost: 127.0.0.1:8099 answered with status 400\n")
    assert "it is disabled" in refusal(host, "off")
    assert "there are a, discord, " in refusal(host, "absent")
    host.sermoctl("notifier", "test", "slack", user="nobody", status=77)

    add_hostile_service(host, list(HOOKS))
    for name in HOOKS:
        assert_is_inert(wait_for_text(host, name, "the-end"))
    assert SECRET not in host.init.whole_log()


def test_terminals_get_their_message_though_one_is_stopped(host):
    host.configure({"notifiers": {"ann": {"type": "tty", "users": ["ann"]}}})
    host.start_sermod()
    assert "nobody is logged in" in refusal(host, "wall")

    log_in(host, "sam", "stopped", "stopped")
    assert "stopped, full or gone: pts/" in refusal(host, "tty")
    log_in(host, "ann", "ann")
    log_in(host, "bob", "bob")
    assert host.sermoctl("notifier", "test", "ann").stderr == ""
    assert "stopped, full or gone: pts/" in host.sermoctl("notifier", "test", "wall").stderr

    assert wait_for_text(host, "ann", "wall was asked for by root.\r\n").count("TEST") == 2
    assert wait_for_text(host, "bob", "wall was asked for by root.\r\n").count("TEST") == 1

    add_hostile_service(host, ["ann", "tty"])
    assert_is_inert(wait_for_text(host, "ann", "the-end"))
    assert "Output" not in wait_for_text(host, "bob", "sermoctl explain app\r\n")


@pytest.mark.host_packages("exim4-daemon-light", "openssl")
def test_mail_reaches_a_real_server_and_a_password_goes_only_over_tls(host):
    start_exim(host)
    login = f"me%40home:{SECRET}@127.0.0.1"
    trust = {"ca_file": "/root/ca.pem"}
    subject = "Größe 😀 " * 12 + "=?UTF-8?Q?x?="
    body = "é" * 100 + "\n.\n.. \n= end"
    template = json.dumps({"subject": subject, "body": body}, ensure_ascii=False)
    host.write("/etc/sermo/templates/odd.yml", template)
    # Exim notes S for TLS and A for authentication.
    protocols = {
        "esmtp": mailer("smtp://127.0.0.1:2526", template="odd"),
        "esmtps": mailer("smtp://127.0.0.1", **trust),
        "esmtpsa": mailer(f"smtp://{login}", **trust),
    }
    others = {
        "smtps": mailer(f"smtps://{login}", tls="skip-verify"),
        "some": mailer("smtp://127.0.0.1", tls=False, to=["gone@localhost", "ops@localhost"]),
        "gone": mailer("smtp://127.0.0.1:2526", to="gone@localhost"),
        "clear": mailer(f"smtp://{login}:2526"),
        "untrusted": mailer(f"smtp://{login}"),
        "misnamed": mailer("smtps://localhost", **trust),
        "wrong": mailer("smtp://me:wrong@127.0.0.1", **trust),
    }
    secure_hook = {"https": {"type": "webhook", "webhook": "https://127.0.0.1:8099/webhook"}}
    host.configure({"notifiers": protocols | others | secure_hook})
    host.start_sermod()

    mails = {}
    for name in [*protocols, "smtps"]:
        assert host.sermoctl("notifier", "test", name).stderr == ""
        mails[name] = take_mail(host)
        assert f"with {name if name in protocols else 'esmtpsa'} " in mails[name]["Received"]
    assert (mails["esmtp"]["Subject"], mails["esmtp"].get_content()) == (subject, body + "\n")
    assert mails["esmtp"]["From"] == "Zoë <sermo@localhost>"
    assert len({mail["Message-ID"] for mail in mails.values() if mail["Date"].datetime}) == len(mails)

    assert "550 no such user" in host.sermoctl("notifier", "test", "some").stderr
    assert "with esmtp " in take_mail(host)["Received"]
    assert "refused the mail: 550 no such user" in refusal(host, "gone")
    assert "does not offer STARTTLS, which a password needs" in refusal(host, "clear")
    assert "is untrusted" in refusal(host, "untrusted")
    assert "for another name" in refusal(host, "misnamed")
    assert "refused the user name or password" in refusal(host, "wrong")

    # HTTPS is tried here because this host has a certificate.
    start_fixture(host, "providers.py", SCRATCH, "/etc/exim4/cert.pem", "/etc/exim4/key.pem")
    host.wait_for_flag("listening")
    assert "is untrusted" in refusal(host, "https")
    host.sh("cat /root/ca.pem >>/etc/ssl/certs/ca-certificates.crt")
    host.sermoctl("notifier", "test", "https")

    add_hostile_service(host, ["esmtpsa"])
    mail = take_mail(host)
    assert mail.keys() == mails["esmtpsa"].keys()
    assert_is_inert(mail["Subject"] + mail.get_content())
    assert SECRET not in host.init.whole_log()
