"""The fields that a class's own `__eq__` ignores are read from its source."""

import runpy
from dataclasses import dataclass

import pytest

from cgframe.compiler.objects.equality import key_fields

FIELDS = ("at", "turn", "ply")
CLASS = """\
class Position:
    def __init__(self, at, turn, ply):
        self.at, self.turn, self.ply = at, turn, ply
    def __hash__(self):
        return 0
    def key(self):
        return self.at, self.turn
    @property
    def place(self):
        return self.at
    def __eq__(a, b):
"""


def ignored_fields(cls):
    return set(FIELDS) - key_fields(cls, FIELDS, is_whole=False).keys()


@pytest.mark.parametrize(
    ("lines", "ignored"),
    [
        (["return a.at == b.at and b.turn == a.turn"], {"ply"}),
        (["return isinstance(b, Position) and a.key() == b.key()"], {"ply"}),
        (["return type(a) is type(b) and vars(a) == vars(b)"], set()),
        (["if a is b: return True", "return a.place == b.place"], {"turn", "ply"}),
        (["if a.at != b.at or a.ply != b.ply: return False", "return a.turn == b.turn"], set()),
        (
            ["if not isinstance(b, type(a)): return NotImplemented", "return a.at == b.at"],
            {"turn", "ply"},
        ),
        (["if isinstance(b, Position): return a.key() == b.key()", "return False"], {"ply"}),
        (["return a.at == b.turn"], {"ply"}),
        (["return a.at == a.at"], {"turn", "ply"}),
        (["return (a.at, a.turn) == (b.turn, b.at)"], {"ply"}),
        (["return a.at == b.at or a.turn == b.turn"], {"ply"}),
        (["return a.at % 3 == b.at % 3"], {"turn", "ply"}),
        (["if a.at == b.at: return True", "return a.turn == b.turn"], {"ply"}),
        (["return repr(a) == repr(b)"], set()),
    ],
)
def test_the_ignored_fields(write, lines, ignored):
    source = CLASS + "".join(f"        {line}\n" for line in lines)
    assert ignored_fields(runpy.run_path(write("position.py", source))["Position"]) == ignored


@dataclass(frozen=True)
class HashedWhole:
    at: int
    turn: int
    ply: int

    def __eq__(self, other):
        return self.at == other.at


class HashedByMethod(HashedWhole):
    def parity(self):
        return self.turn % 2

    def __hash__(self):
        return hash((self.at, self.parity()))


class HashedAsText(HashedWhole):
    def __hash__(self):
        return hash(repr(self))


def test_a_field_that_the_hash_reads_is_not_ignored():
    assert ignored_fields(HashedWhole) == ignored_fields(HashedAsText) == set()
    assert ignored_fields(HashedByMethod) == {"ply"}
