"""Each page's examples run in turn, in an empty folder, against the installed wheel.

A block with a title is a file to write, a `python` block is run after the page's earlier ones,
and a `console` block is commands with their output, in which `...` stands for anything.
"""

import doctest
import re

import pytest

from helpers import ROOT

BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")))
    if re.search("^```(python|console)", page.read_text(encoding="utf-8"), re.MULTILINE)
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, shell, write):
    script = ""
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            write(title, text)
        elif language == "python":
            script += text
            ran = shell(f"python {write('page_example.py', script)}")
            assert ran.status == 0, ran.err
        elif language == "console":
            for command, expected in re.findall(
                r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE
            ):
                ran = shell(f"{{ {command}; }} 2>&1")
                flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
                if expected:
                    assert doctest.OutputChecker().check_output(expected, ran.out, flags), ran.out
                assert ran.status == 0 or re.search("cgframe: |FAILED", expected), ran.out
