import linecache
import runpy

import pytest

from cgframe.compiler.functions import compile_function
from cgframe.compiler.translation import NotCompiledError

TOP = """\
import logging, random, re, time
LOG, total = [0], 0
class Board(list):
    pass
def tree(n):
    return (tree(n - 1),) if n else ()
def main(a):
"""


def reasons(write, *lines):
    module = runpy.run_path(write("module.py", TOP + "".join(f"    {line}\n" for line in lines)))
    with pytest.raises(NotCompiledError) as refused:
        compile_function(module["main"], (0,))
    return {line - TOP.count("\n"): why for (_, line), why in refused.value.reasons.items()}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("LOG.append(a)", "outlives the call; change a copy"),
        ("global total; total = a", "`total` is outside the rules"),
        ("Board.size = a", "`size` belongs to something that outlives the call"),
        ("return Board()", "keep a list in an attribute"),
        ("logging.disable(a)", "set it up outside the rules"),
        ("return time.time()", "the same answer every time; remove it"),
        ("return random.randrange(a)", "randrange` does not compile"),
        ("return a**0.5", "math.isqrt"),
        ("return (a > 0 or a) is True", "know a bool from an integer"),
        ("return (a, 1) is (a, 1)", "compare with =="),
        ("return [(n for n in LOG)]", "cannot be kept in a container"),
        ("return sorted([{a}, {1}])", "sets have no order"),
        ("return {a / 2}", "a float does not compile in a set"),
        ("return str({a: 1})", "compile as text"),
    ],
)
def test_a_refusal_names_its_line_and_a_remedy(write, line, reason):
    ((number, why),) = reasons(write, "a += 1", line).items()
    assert number == 2 and reason in why


def test_every_blocking_line_is_listed_and_no_other(write):
    found = reasons(
        write,
        "match = re.match('a', 'b' * a)",
        "if match:",
        "    time.sleep(a)",
        "for letter in match.group():",
        "    LOG.append(1)",
        "try:",
        "    a = random.randrange(3)",
        "finally:",
        "    pass",
        "return a + len(match)",
    )
    assert list(found) == [1, 3, 5, 7]


def test_a_value_that_nests_without_end(write):
    (why,) = reasons(write, "return tree(a)").values()
    assert "flat" in why


def with_asserts(a):
    assert a != 3, "pytest rewrites this line"
    for _ in range(2):
        assert a < 100
    return a + 1


def test_a_function_whose_asserts_pytest_has_rewritten():
    assert "@pytest_ar" in with_asserts.__code__.co_names
    assert compile_function(with_asserts, (0,))(4) == 5


def test_source_in_a_notebook_cell_or_nowhere(monkeypatch):
    text, names = "import math\ndef root(a):\n    return math.isqrt(a)\n", {}
    exec(compile(text, "<cell 1>", "exec"), names)
    with pytest.raises(NotCompiledError, match="not in a file or a notebook cell"):
        compile_function(names["root"], (0,))
    monkeypatch.setitem(linecache.cache, "<cell 1>", (0, None, text.splitlines(True), "<cell 1>"))
    assert compile_function(names["root"], (0,))(17) == 4
