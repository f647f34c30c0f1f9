"""The dashboard in Debian's Cockpit. test/browser/cockpit.test.mjs does the clicking."""

import pytest

from browser import run_in_browser
from harness import flag_check, restart_rule
from panels import add_busy_mount, add_sessions

PASSWORD = "correct-horse-7"
# Such a name needs escaping in an object's path.
GRANTED = "1st-app"


def add_administrator(host, name):
    host.run("useradd", "--create-home", "--groups=sudo", name)
    host.run("chpasswd", input=f"{name}:{PASSWORD}\n")
    # sudo looks the host's name up.
    host.sh('echo "127.0.1.1 $(hostname)" >>/etc/hosts')
    return host.run("id", "--user", name).stdout.strip()


def configure(host):
    host.configure(
        {
            "notifiers": {"nowhere": {"type": "webhook", "webhook": "http://127.0.0.1:1/"}},
            "watches": {
                "root-disk": {"interval": "1s", "check": {"type": "storage", "path": "/", "mounted": True}}
            },
        }
    )
    host.add_app(GRANTED, interval="1s")
    host.add_app("archive", interval="1s", buttons={"greet": {"command": ["expr", "600", "+", "66"]}})
    add_sessions(host, "work")
    add_busy_mount(host)
    host.add_unit("shop", ExecStart="/bin/sleep 86399")
    rule = restart_rule("stock", **{"for": {"cycles": 1000}})
    host.configure_app(
        "shop", interval="1s", checks={"stock": flag_check("sold-out")}, rules={"revive": rule}
    )
    host.start_sermod()
    host.sermoctl("lock", "acquire", "archive", "--name=backup", "--reason=nightly dump", "--ttl=1s")


@pytest.mark.systemd_only
@pytest.mark.one_build
@pytest.mark.slow
@pytest.mark.idle_host
@pytest.mark.host_packages("cockpit-system", "cockpit-ws", "sudo")
def test_the_page_in_cockpit_acts_only_with_administrative_access_and_in_the_users_name(host):
    uid = add_administrator(host, "alice")
    host.grant("org.sermo.manage-services", "alice", service=GRANTED, verb="restart")
    configure(host)
    host.systemctl("start", "cockpit.socket")

    run_in_browser(host, "cockpit.test.mjs", user="alice", password=PASSWORD, granted=GRANTED)

    restarts = [
        (event["SERMO_SERVICE"], event["SERMO_RESULT"], event["SERMO_CALLER"], event["SERMO_CALLER_UID"])
        for event in host.events(event="action", action="restart")
    ]
    assert restarts == [(GRANTED, "ok", "alice", uid), ("shop", "ok", "alice (as root)", "0")]
    log = host.init.whole_log()
    assert f"{GRANTED}: beginning a restart for alice\n" in log
    assert "shop: beginning a restart for alice (as root)\n" in log
    assert "FAILED to authenticate" not in log
