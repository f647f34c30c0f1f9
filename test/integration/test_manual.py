"""The installed manual pages and the bus's XML leave out nothing that the sources declare."""

import re
import xml.etree.ElementTree as ElementTree

import pytest

from harness import CHECKOUT, SHELLS_AND_MAN

PAGES = ["sermod.8", "sermoctl.1", "sermo.yml.5", "sermo-generator.8", "org.sermo.Manager1.5"]

# The key in FIELD(Struct, key, …) and FIELD_NESTED(…), and in the forms that give it as a string.
KEY = r'\bFIELD(?:_NESTED)?\(\w+, (\w+),|\bFIELD_(?:NAMED|NAMED_NESTED|ELSEWHERE)\("(\w+)"'
# These belong to checks that only Sermo itself can write.
KEYS_OF_THE_LOADER = {"files", "masked", "once", "quiet"}


def declared(pattern, *globs):
    """What the pattern's groups match in those source files."""
    text = "".join(path.read_text() for glob in globs for path in CHECKOUT.glob(glob))
    found = {match[match.lastindex] for match in re.finditer(pattern, text)}
    assert found, f"{pattern} no longer fits {globs}"
    return found


def missing(names, text, before=r"(?<![\w-])", after=r"(?![\w-])"):
    return sorted(name for name in names if not re.search(before + re.escape(name) + after, text))


def exit_statuses(folder):
    used = declared(r"\b(EXIT_[A-Z]+)\b", f"src/{folder}/**/*.c")
    return declared(rf"(?:{'|'.join(used)}) = (\d+)", "src/base/error.h")


@pytest.mark.systemd_only
@pytest.mark.one_build
@pytest.mark.host_packages(*SHELLS_AND_MAN)
def test_the_pages_render_cleanly_and_are_complete(host):
    pages = {}
    for page in PAGES:
        result = host.run("env", "MANWIDTH=80", "man", "--warnings=w", page)
        assert result.stderr == "", page
        assert not re.search(r"@\w+@|\*\w+\*|; include", result.stdout), page
        host.sh(f"lexgrog $(man --where {page})")
        pages[page] = result.stdout

    def missing_entries(names, page):
        return missing(names, pages[page], before=r"(?m)^ {7}(-\w, )?")

    assert missing_entries(declared(r'\.name = "(.+)"', "src/ctl/verbs.c"), "sermoctl.1") == []
    assert missing_entries(declared(r'\{ "(--[\w-]+)"', "src/ctl/invocation.c"), "sermoctl.1") == []
    assert missing_entries(exit_statuses("ctl"), "sermoctl.1") == []

    options = {f"--{name}" for name in declared(r'\{ "([\w-]+)", \w+_argument', "src/daemon/arguments.c")}
    assert missing_entries(options | declared(r'".{7}sermod (\w+)', "src/daemon/main.c"), "sermod.8") == []
    assert missing_entries(exit_statuses("daemon"), "sermod.8") == []

    members = declared(r'<(?:method|signal|property) name="(\w+)"', "dbus/*.xml")
    assert missing_entries(members, "org.sermo.Manager1.5") == []

    # Keys are bold, which tells them from the same words in a sentence.
    roff = host.sh("cat $(man --where sermo.yml)").stdout
    bold = " ".join(re.findall(r"\\fB(.*?)\\fR", roff))
    assert missing(declared(KEY, "src/**/*.c", "src/check/**/*.h") - KEYS_OF_THE_LOADER, bold) == []
    assert missing(declared(r'\{ "(\w+)", SCOPE_', "src/check/service/metric.c"), bold) == []

    assert missing(declared(KEY, "src/dropin/*.c"), pages["sermo-generator.8"]) == []

    named_paths = set(re.findall(r"(?<!\S)/(?:usr|etc|var/lib)/[\w./-]*[\w/]", "".join(pages.values())))
    absent = host.sh(f"for path in {' '.join(named_paths)}; do test -e $path || echo $path; done").stdout
    left_to_the_administrator = ["apps/", "notifiers/", "sermo.env", "services/app.yml", "services/nginx.yml"]
    assert sorted(absent.split()) == [f"/etc/sermo/{name}" for name in left_to_the_administrator]


@pytest.mark.parametrize("path", sorted(CHECKOUT.glob("dbus/*.xml")), ids=lambda path: path.name)
def test_every_bus_member_and_argument_has_a_comment(path):
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    nodes = list(ElementTree.parse(path, parser).find("interface"))

    for comment, member in zip(nodes[::2], nodes[1::2], strict=True):
        assert re.match(rf"\s*{member.get('name')}:\s+\S", comment.text)
        described = re.findall(r"(?m)^ *@(\w+): \S", comment.text)
        assert described == [argument.get("name") for argument in member.findall("arg")], comment.text


def test_the_bus_documents_exactly_the_keys_that_the_daemon_reads_and_writes():
    options = declared(r"""\{ "(\w+)", '\w', offsetof""", "src/daemon/bus/*.c")
    written = declared(r'\bput_\w+\(&?\w+, "(\w+)"', "src/daemon/bus/*.c")
    # These only sermo-web ever sees.
    written -= {"entry", "ticket", "retry_after", "has_admin"}

    assert declared(r"(?m)^ *- (\w+)\?? \(\S+\): ", "dbus/*.xml") == options | written
