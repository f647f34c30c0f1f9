"""Every YAML example in the manual is a valid configuration, as it stands."""

import re

from harness import CHECKOUT

EXAMPLE = re.compile(r"^```yaml\n(.*?)^```$", re.MULTILINE | re.DOTALL)
GLOBAL_SECTION = re.compile(r"^(defaults|emission|engine|paths):", re.MULTILINE)


def examples():
    """Yields each example's page and line, and its text."""
    for page in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]:
        text = page.read_text()
        for match in EXAMPLE.finditer(text):
            line = text.count("\n", 0, match.start(1)) + 1
            yield f"{page.relative_to(CHECKOUT)}:{line}", match[1]


def test_every_yaml_example_is_valid(host):
    results = {}
    for place, example in examples():
        is_global = GLOBAL_SECTION.search(example)
        host.configure(example if is_global else "")
        host.add_service("app", "" if is_global else example)
        results[place] = host.sermoctl("config", "validate", status=None)

    assert results, "no example was found"
    refused = [f"{place}\n{result.stderr}" for place, result in results.items() if result.returncode != 0]
    assert not refused, "\n".join(refused)
