"""Each page's examples run in turn, in an empty folder, against the installed wheel.

A block with a title is a file to write. A `console` block is commands with their output, in which
`...` stands for anything. A page's `python` blocks run as one program, in place of the last.
"""

import doctest
import re

import pytest

from cgframe.protocol import OptionalMethods
from helpers import ROOT

BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PAGES = [
    pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.name != "README.md"))
    for page in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")))
    if re.search("^```(python|console)", page.read_text(encoding="utf-8"), re.MULTILINE)
]


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, shell, write):
    blocks = list(BLOCK.finditer(page.read_text(encoding="utf-8")))
    program = [block for block in blocks if block[1] == "python" and not block[2]]
    for block in blocks:
        language, title, text = block.groups()
        if title:
            write(title, text)
        elif language == "console":
            for command, expected in COMMAND.findall(text):
                check_command(shell, command, expected)
        elif block in program[-1:]:
            script = write("page_example.py", "".join(part[3] for part in program))
            ran = shell(f"python '{script}'")
            assert ran.status == 0, ran.err


def check_command(shell, command, expected):
    if "--time-limit" not in command:  # a slow machine might run into these commands' defaults
        command = re.sub("cgframe (analyze|compare)", r"\g<0> --time-limit 600", command)
    ran = shell(f"{{ {command}; }} 2>&1")
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    if expected:
        assert doctest.OutputChecker().check_output(expected, ran.out, flags), ran.out
    assert ran.status == 0 or re.search("cgframe: |FAILED", expected), ran.out


def test_the_page_of_optional_methods_lists_exactly_those():
    page = (ROOT / "docs" / "optional.md").read_text(encoding="utf-8")
    names = {
        name
        for owner in OptionalMethods.__mro__
        if owner.__module__.startswith("cgframe.")
        for name in (*vars(owner), *owner.__annotations__)
        if not name.startswith("_")
    }
    assert sorted(re.findall(r"^### `(\w+)`$", page, re.MULTILINE)) == sorted(names)
