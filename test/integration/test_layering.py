"""tools/check-includes, which keeps the folders of src/ depending one way."""

import subprocess

from harness import CHECKOUT


def test_it_finds_each_include_that_points_backwards(tmp_path):
    files = {
        "meson.build": "foreach folder : [\n  'low',\n  'high',\n]\n",
        "high/fine.c": '#include "build-info.h"\n#include "high/fine.h"\n#include "low/deep/wrong.h"\n',
        "low/deep/wrong.h": '#include <stdio.h>\n#include "high/fine.h"\n#include "low/../high/fine.h"\n',
        "unlisted/new.c": "",
    }
    for name, text in files.items():
        (tmp_path / "src" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "src" / name).write_text(text)

    result = subprocess.run([CHECKOUT / "tools/check-includes", tmp_path], capture_output=True, text=True)

    assert result.returncode == 1
    places = [line.partition(": ")[0] for line in result.stdout.splitlines()]
    assert places == ["src/low/deep/wrong.h:2", "src/low/deep/wrong.h:3", "src/unlisted/new.c:1"]
