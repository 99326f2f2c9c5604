import dataclasses
import shlex
from typing import Literal

import pytest

from cgframe import InputError
from cgframe.loading.options import convert, parse_settings


@dataclasses.dataclass
class Everything:
    count: int = 0
    flag: bool = False
    word: str = ""
    ratio: float = 0.0
    row: tuple[int, ...] = ()
    names: tuple[str, ...] = ()
    pair: tuple[int, str] = (0, "")
    grid: "tuple[tuple[int, ...], ...]" = ()
    mode: Literal["a", "b", 1] = "a"
    cap: int | None = None
    group: frozenset[int] = frozenset()


class Untyped:
    def __init__(self, size=3, row=(1, 2), anything=None): ...


@pytest.mark.parametrize(
    ("cls", "setting", "value"),
    [
        (Everything, "count=-3", -3),
        (Everything, "flag=false", False),
        (Everything, "flag=True", True),
        (Everything, "word=12", "12"),
        (Everything, "word=a,b", "a,b"),
        (Everything, 'word="x"', "x"),
        (Everything, "ratio=2", 2.0),
        (Everything, "row=3", (3,)),
        (Everything, "row=3, 9,", (3, 9)),
        (Everything, "row=[3,9]", (3, 9)),
        (Everything, "row=", ()),
        (Everything, "names=ab", ("ab",)),
        (Everything, "names=1,b", ("1", "b")),
        (Everything, "pair=1,b", (1, "b")),
        (Everything, "grid=[[1],[]]", ((1,), ())),
        (Everything, "mode=b", "b"),
        (Everything, "cap=null", None),
        (Everything, "cap=4", 4),
        (Everything, "group=1,2", frozenset({1, 2})),
        (Everything, "row=(3, 9, 1)", (3, 9, 1)),
        (Everything, "row=(3,)", (3,)),
        (Everything, "grid=((1,), [])", ((1,), ())),
        (Everything, "names=('a,b', 'c')", ("a,b", "c")),
        (Everything, "group={1, 2}", frozenset({1, 2})),
        (Everything, "cap=None", None),
        (Everything, "word=None", "None"),
        (Everything, "word=(1, 2)", "(1, 2)"),
        (Untyped, "anything=((1, 2), (3,))", ((1, 2), (3,))),
        (Untyped, "row=3", (3,)),
        (Untyped, "anything=1,2", (1, 2)),
        (Untyped, "anything=[[1]]", ((1,),)),
    ],
)
def test_settings(cls, setting, value):
    (found,) = parse_settings(cls, [setting]).values()
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    "options",
    [
        {"count": 2.9}, {"count": 2.0}, {"count": "2"}, {"count": True}, {"flag": "false"},
        {"flag": 1}, {"word": 1}, {"row": "12"}, {"row": 3}, {"row": [True]}, {"row": {"1": 2}},
        {"pair": [1]}, {"grid": [[1.5]]}, {"mode": True}, {"mode": "c"}, {"cap": "4"}, {"cuont": 1},
    ],
    ids=str,
)  # fmt: skip
def test_nothing_is_coerced(options):
    with pytest.raises(InputError, match=next(iter(options))):
        convert(Everything, options)


@pytest.mark.parametrize("settings", [["size"], ["size=x"], ["size=1", "size=2"]])
def test_bad_settings(settings):
    with pytest.raises(InputError):
        parse_settings(Untyped, settings)


@pytest.mark.parametrize("name", ["count", "flag", "ratio", "row", "pair", "grid", "mode", "group"])
def test_an_error_shows_a_form_that_works(name):
    with pytest.raises(InputError, match="write it as in --set ") as raised:
        parse_settings(Everything, [f"{name}={{?"])
    shown = shlex.split(str(raised.value).partition("--set ")[2])
    assert list(parse_settings(Everything, shown)) == [name]


def test_a_setting_runs_no_code():
    with pytest.raises(InputError):
        parse_settings(Everything, ["row=(len('ab'), 1)"])
