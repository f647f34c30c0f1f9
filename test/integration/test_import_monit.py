"""`sermoctl import monit`, on the files of Debian's monit package and by the steps in docs/monit.md."""

import re
import subprocess
import textwrap

import pytest
import yaml

from harness import CHECKOUT, SCRATCH

pytestmark = pytest.mark.any_init

MANUAL = (CHECKOUT / "docs/monit.md").read_text()
SPLIT, INSTALL, END_DRY_RUN = map(textwrap.dedent, re.findall(r"```sh\n(.*?) *```", MANUAL, re.DOTALL))
START_UNDER_OPENRC = re.search("Under OpenRC, `(.*?)`", MANUAL)[1]

SHOP = f"""
    set daemon 1
    check process shop with pidfile /run/nginx.pid
      start program = "/usr/sbin/service nginx start"
      if failed port 80 protocol http request "/index.nginx-debian.html" for 2 cycles then restart
      if failed port 6379 send "AUTH swordfish\\r\\n" expect "OK" then alert
      if children < 1000 then alert
      if 3 restarts within 600 cycles then unmonitor
    check file flag with path {SCRATCH}/flag
      if exists then exec "/usr/bin/touch {SCRATCH}/${{name}}"
"""


@pytest.fixture
def debians_files(tmp_path):
    """Unpacking the package costs far less than a host image that has it."""
    download = "apt-get download monit"
    script = f"{download} || {{ apt-get update; {download}; }}; dpkg-deb --extract monit_*.deb ."
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True)
    return tmp_path / "etc/monit"


def follow_the_manual(host):
    """Returns what the import said on stderr."""
    host.sh(f"cd {SCRATCH}; rm -rf draft /etc/sermo/services/* /etc/sermo/watches\n{SPLIT}")
    install = INSTALL
    if host.init.name == "openrc":
        install = INSTALL.replace("sermoctl daemon reload", START_UNDER_OPENRC)
    host.sh(f"cd {SCRATCH}\n{install}", input="y\n")
    return host.read(f"{SCRATCH}/notes.txt")


def assert_imports_validly(host, monitrc):
    report = host.sermoctl_json("import", "monit", monitrc)
    tree = f"/etc/imported-{monitrc.rsplit('/')[-1]}"
    files = {f"{kind}/{item['name']}.yml": item for kind in ("services", "watches") for item in report[kind]}
    for name, document in {"sermo.yml": report["global"], **files}.items():
        path = host.file(f"{tree}/{name}")
        path.parent.mkdir(exist_ok=True)
        path.write_text(yaml.safe_dump(document))
    host.sermoctl("--config", f"{tree}/sermo.yml", "config", "validate")
    assert not [item for item in report["untranslated"] if re.search("refuses|unknown", item["reason"])]
    return report


def test_debians_configurations_validate_and_its_nginx_is_monitored(host, debians_files):
    host.copy_in(debians_files, "/etc/monit")
    available = sorted(path.name for path in (debians_files / "conf-available").iterdir())
    monitrc = (debians_files / "monitrc").read_text()
    assert "nginx" in available

    quoted_files = set()
    for name in available:
        report = assert_imports_validly(host, f"/etc/monit/conf-available/{name}")
        assert [service["dry_run"] for service in report["services"]] == [True]
        assert report["services"][0]["policy"]["max_actions"] > 0
        quoted_files |= {item["file"] for item in report["untranslated"]}
    assert {f"/etc/monit/templates/{path.name}" for path in debians_files.glob("templates/*")} <= quoted_files

    # Its prose has two hash signs, and its examples one.
    host.write("/etc/monit/examples", re.sub(r"(?m)^#(?!#)", "", monitrc))
    examples = assert_imports_validly(host, "/etc/monit/examples")
    assert [service["service"] for service in examples["services"]] == ["httpd"]
    assert {"load", "file", "icmp", "mysql", "net", "command"} <= {
        w["check"]["type"] for w in examples["watches"]
    }
    assert len(examples["global"]["notify"]) == 2
    printed = host.sermoctl("import", "monit", "/etc/monit/examples")
    documents = [examples["global"], *examples["services"], *examples["watches"]]
    assert list(yaml.safe_load_all(printed.stdout)) == documents
    assert not re.search("(admin|monit):monit", printed.stdout + printed.stderr)
    for item in examples["untranslated"]:
        assert f"{item['text']}\n    {item['reason']}\n" in printed.stderr

    host.sh("mkdir -p /etc/monit/conf-enabled; ln -s ../conf-available/nginx /etc/monit/conf-enabled/")
    assert "1 service and 4 watches" in follow_the_manual(host)
    host.wait_for_state("nginx", "monitored")


def test_an_import_only_reports_until_the_dry_run_ends(host):
    host.write("/etc/hosts", "127.0.0.1 localhost\n")
    host.write("/etc/monit/monitrc", SHOP)
    host.write("/etc/sermo/sermo.env", "MONIT_SHOP_SEND='CLIENT SETNAME sermo'\n", mode=0o600)
    notes = follow_the_manual(host)
    assert "MONIT_SHOP_SEND: from /etc/monit/monitrc:5" in notes
    assert "swordfish" not in notes + host.read(f"{SCRATCH}/imported.yml")
    host.wait_for_state("shop", "monitored")
    host.wait_for_event("process_count is", event="alert", service="shop")
    first_pid = host.main_pid("nginx")

    host.run("rm", "/var/www/html/index.nginx-debian.html")
    host.wait_for_event(event="dry-run", service="shop")
    assert host.main_pid("nginx") == first_pid

    other = "uses: redis\ndry_run: true\n"
    host.write("/etc/sermo/services/other.yml", other)
    host.sh(f"cd {SCRATCH}\n{END_DRY_RUN}")
    assert host.read("/etc/sermo/services/other.yml") == other
    host.wait_for_event(event="action", action="restart", result="ok", service="shop")
    assert host.main_pid("nginx") != first_pid
    assert [event for event in host.events(event="alert") if "send_expect" in event["MESSAGE"]] == []
    host.set_flag("flag")
    host.wait_for_flag("${name}")

    host.write("/etc/monit/monitrc", "set daemon 1\nchek process a")
    assert host.sermoctl_json("import", "monit", "/etc/monit/monitrc", status=78) == {
        "error": "/etc/monit/monitrc:2: expected 'set', 'check' or 'include'"
    }
    assert (
        "sermoctl: cannot read /etc/monit/none"
        in host.sermoctl("import", "monit", "/etc/monit/none", status=2).stderr
    )
