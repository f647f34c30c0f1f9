"""What the manual shows is valid, and the pages and tests that it names exist."""

import json
import re
from collections import Counter

import pytest
import yaml

from harness import CHECKOUT

SCHEMA = "/usr/share/sermo/schema/sermo.schema.json"
EXAMPLE = re.compile(r"^```yaml\n(.*?)^```$", re.MULTILINE | re.DOTALL)
GLOBAL_SECTION = re.compile(r"^(defaults|emission|engine|notifiers|paths|telegram_bot|web):", re.MULTILINE)
PAGES = [*sorted(CHECKOUT.glob("*.md")), *sorted(CHECKOUT.glob("docs/*.md"))]
CODE_BLOCK = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)


def examples():
    """Yields each example's page and line, and its text."""
    for page in PAGES:
        text = page.read_text()
        for match in EXAMPLE.finditer(text):
            line = text.count("\n", 0, match.start(1)) + 1
            yield f"{page.relative_to(CHECKOUT)}:{line}", match[1]


@pytest.mark.any_init
def test_every_yaml_example_is_valid(host):
    results = {}
    host.write("/etc/sermo/sermo.env", "SLACK_URL=http://127.0.0.1/\nSMTP_PASSWORD=secret\n", mode=0o600)
    host.write("/etc/sermo/web-admins", "secret\n", mode=0o600)
    for place, example in examples():
        if example.startswith("subject:"):
            host.write("/etc/sermo/templates/example.yml", example)
            example = "notifiers: {example: {type: tty, template: example}}"
        if re.search(r"(?m)^check:", example):
            host.write("/etc/sermo/watches/example.yml", example)
            example = ""
        is_global = GLOBAL_SECTION.search(example)
        host.configure(example if is_global else "")
        host.add_service("app", "" if is_global else example)
        results[place] = host.sermoctl("config", "validate", status=None)
        host.run("rm", "-f", "/etc/sermo/watches/example.yml")

    assert results, "no example was found"
    refused = [f"{place}\n{result.stderr}" for place, result in results.items() if result.returncode != 0]
    assert not refused, "\n".join(refused)


@pytest.mark.any_init
def test_the_example_files_are_valid_and_can_be_shown(host):
    host.run("rm", "-r", "/etc/sermo")
    host.copy_in(CHECKOUT / "examples/complete", "/etc/sermo")
    host.run("chmod", "-R", "go-w", "/etc/sermo")
    host.run("chmod", "600", "/etc/sermo/sermo.env")
    for path in [*CHECKOUT.glob("examples/services/*.yml"), *CHECKOUT.glob("examples/watches/*.yml")]:
        host.write(f"/etc/sermo/{path.parent.name}/single-{path.name}", path.read_text())

    assert host.sermoctl_json("config", "validate")["valid"]
    shown = host.sermoctl("config", "show", "nginx").stdout
    assert re.search(r"port: 8080 +# /etc/sermo/services.local/nginx.yml:4\n", shown)
    assert yaml.safe_load(shown) == host.sermoctl_json("config", "show", "nginx")
    for user in (None, "nobody"):
        assert host.sermoctl_json("config", "show", "redis", user=user)["variables"]["password"] == "***"
    assert "did you mean 'redis'" in host.sermoctl("config", "show", "redsi", status=2).stderr
    assert host.sermoctl_json("config", "schema") == json.loads(host.read(SCHEMA))

    host.add_service("redis", "{uses: redis, pasword: mine}")
    assert host.sermoctl("config", "show", "redis", status=78).stdout == ""


def test_every_test_that_the_safety_page_names_exists():
    page = (CHECKOUT / "docs/safety.md").read_text()
    tests = "".join(path.read_text() for path in CHECKOUT.glob("test/integration/test_*.py"))
    unit_tests = "".join(path.read_text() for path in CHECKOUT.glob("test/unit/*/*.c"))

    on_hosts = re.findall(r"`(test_\w+)`", page)
    in_units = re.findall(r"`safety::(\w+)`", page)

    assert on_hosts
    assert in_units
    assert [name for name in on_hosts if f"def {name}(" not in tests] == []
    assert [name for name in in_units if f"Test(safety, {name}" not in unit_tests] == []


def prose(page):
    return CODE_BLOCK.sub("", page.read_text())


def anchors(page):
    """As GitHub derives them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    counts = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def test_every_relative_link_leads_somewhere():
    anchors_of = {page: anchors(page) for page in PAGES}

    def leads_somewhere(page, link):
        path, _, anchor = link.partition("#")
        target = (page.parent / path).resolve() if path else page
        return target.exists() and (not anchor or anchor in (anchors_of.get(target) or anchors(target)))

    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!\w+:)(\S+?)\)", prose(page))]

    assert links
    assert [f"{page.name}: {link}" for page, link in links if not leads_somewhere(page, link)] == []
