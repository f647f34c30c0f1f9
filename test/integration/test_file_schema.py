"""The JSON Schema of whole files accepts what Sermo does, layer by layer, and points at mistakes."""

import json
import re

import pytest
import yaml
from jsonschema import Draft202012Validator

from harness import CHECKOUT
from test_docs import examples

SCHEMA = json.loads((CHECKOUT / "schema/sermo.schema.json").read_text())
MODELINE = re.compile(r"# yaml-language-server: \$schema=/usr/share/sermo/schema/(\S+)\n")


class Loader(yaml.CSafeLoader):
    """Editors read YAML 1.2, in which the key `on` is no boolean."""

    def construct_mapping(self, node, deep=False):
        for key, _ in node.value:
            key.tag = key.tag.replace(":bool", ":str")
        return super().construct_mapping(node, deep)


def mistakes(kind, text):
    validator = Draft202012Validator({"$ref": f"#/$defs/{kind}", "$defs": SCHEMA["$defs"]})
    errors = validator.iter_errors(yaml.load(text, Loader))
    return {".".join(map(str, error.absolute_path)): error.message for error in errors}


def test_it_is_a_schema():
    Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize(
    ("folder", "kind"),
    [
        ("services", "profile"),
        ("traits", "profile"),
        ("apps", "app"),
        ("libs", "lib"),
        ("patterns", "patterns"),
    ],
)
def test_it_accepts_the_catalog(folder, kind):
    found = {path.name: mistakes(kind, path.read_text()) for path in CHECKOUT.glob(f"catalog/{folder}/*.yml")}

    assert found
    assert {name: errors for name, errors in found.items() if errors} == {}


def test_it_accepts_the_manual():
    validator = Draft202012Validator(SCHEMA)
    documents = {
        place: yaml.load(text, Loader) for place, text in examples() if not text.startswith("subject:")
    }

    assert documents
    assert [place for place, document in documents.items() if not validator.is_valid(document)] == []


def test_each_example_fits_the_schema_that_it_names():
    paths = [
        path
        for path in CHECKOUT.glob("examples/**/*.yml")
        if path.parent.name not in ("prometheus", "templates")
    ]

    assert paths
    for path in paths:
        named = json.loads((CHECKOUT / "schema" / MODELINE.match(path.read_text())[1]).read_text())
        assert mistakes(named["$ref"].removeprefix("sermo.schema.json#/$defs/"), path.read_text()) == {}, path


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("service", "{uses: nginx, watches: {http: {check: {timeout: 3s}}, port: {delete: true}}}"),
        ("service", "{checks: {a: {type: tcp}, x-note: 1}, rules: {r: {for: {cycles: '${n}'}}}, pidfile: }"),
        ("service", "{checks: {a: {type: '${kind}', port: '${port}', enable_if: {file: /a, key: b}}}}"),
        ("service", "{pidfile: {os: {alpine: /run/q.pid, default: [/run/q/q.pid]}}, os: {arch: {port: 1}}}"),
        ("service", "{checks: {a: {type: command, command: {os: {debian: [a]}}, os: {arch: {user: b}}}}}"),
        ("service", "{variables: {os: {debian: {a: 1}}, b: {os: {arch: x}}}, interval: {os: {arch: 1s}}}"),
        ("watch", "{name: disk, delete: true}"),
        ("notifier-file", "{notifiers: {ops: {to: [a@example.org]}}}"),
    ],
)
def test_it_accepts(kind, text):
    assert mistakes(kind, text) == {}


@pytest.mark.parametrize(
    ("kind", "text", "where"),
    [
        ("global", "{engine: {intervall: 5s}}", "engine"),
        ("global", "{defaults: {policy: {cooldown: 5}}}", "defaults.policy.cooldown"),
        ("global", "{watches: {w: {check: {type: service}}}}", "watches.w.check.type"),
        ("service", "{use: nginx}", ""),
        ("service", "{interval: {debian: 1s}}", "interval"),
        ("service", "{os: {debian: {dry_run: maybe}}}", "os.debian.dry_run"),
        ("service", "{checks: {a: {type: tcp, url: 'http://a/'}}}", "checks.a"),
        ("service", "{watches: {a: {check: {timeuot: 3s}}}}", "watches.a.check"),
        ("service", "{watches: {a: {then: {action: reboot}}}}", "watches.a.then.action"),
        ("service", "{rules: {r: {if: {not: {faild: {check: a}}}}}}", "rules.r.if.not"),
        ("service", "{processes: {p: {port: 70000}}}", "processes.p.port"),
        ("watch", "{then: {hook: {command: ls -l}}}", "then.hook.command"),
        ("watch", "{then: {action: restart}}", "then"),
        ("notifier-file", "{notifiers: {ops: {type: slack, to: a}}}", "notifiers.ops"),
        ("app", "{name: a, commands: {version: {comand: [a]}}}", "commands.version"),
    ],
)
def test_it_refuses(kind, text, where):
    assert list(mistakes(kind, text)) == [where]
