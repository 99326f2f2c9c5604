import io

import pytest

from cgframe import Case, InputError, Source, load_game, read_cases
from cgframe.errors import InputWarning
from cgframe.loading import decoding
from cgframe.loading.source import MOST_CASES
from cgframe_gems_fight import contest as gems
from cgframe_triangle_war import contest as triangles
from helpers import GAMES

COINS = f"{GAMES}:CoinRow"
FILES = {
    "triangle-war": (triangles.SAMPLE_INPUT, triangles.SAMPLE_OUTPUT),
    "gems-fight": (gems.SAMPLE_INPUT, gems.SAMPLE_OUTPUT),
    "dots-and-boxes": ("1x2 a1-b1 A2-a1\n2X2\n", "-2\n2\n"),
    "kalah": ("2 2 0 2 2 0\n1 0 5 0 1 2\n", "-2\n3\n"),
    "connect-four": ("445566 18\n4 4 5 5 6\n", "18\n-18\n"),
    "othello": ("d3 c3 b3d2e1d6d7e3f4\n", "64\n"),
    COINS: ('{"coins": [1, 5]}\n{}\n', "6\n-3\n"),
}
SAVED = {
    "clean": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
    "utf-16-be unmarked": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "comments": lambda text: ('# 5" x 2, by me\n' + text.replace("\n", " # 1 2\n")).encode(),
    "a comment in cp1252": lambda text: ("# café\n" + text).encode("cp1252"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "hard spaces": lambda text: text.replace(" ", " \xa0").encode(),
    "hard spaces in cp1252": lambda text: text.replace(" ", "\xa0").encode("cp1252"),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \n\n  ")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "ctrl-z": lambda text: (text + "\x1a").encode(),
    "ctrl-z after utf-16": lambda text: text.encode("utf-16") + b"\x1a",
}


@pytest.mark.parametrize("game", FILES, ids=lambda name: name[-12:])
@pytest.mark.parametrize("way", SAVED)
def test_however_a_file_is_saved(cli, game, way):
    text, answers = FILES[game]
    assert cli("solve", game, stdin=SAVED[way](text)) == (0, answers, "")


@pytest.mark.parametrize("game", ["triangle-war", "gems-fight"])
@pytest.mark.parametrize("gap", [" ", "\n"])
def test_contest_numbers_may_wrap_anyhow(cli, game, gap):
    text, answers = FILES[game]
    assert cli("solve", game, stdin=gap.join(text.split())).out == answers


@pytest.mark.parametrize(
    ("game", "text", "line", "cause"),
    [
        ("triangle-war", "1\n2\n1 2\n1 5\n", 4, "no line joins the dots 1 and 5"),
        ("triangle-war", "1\n2\n1 2\n1 11\n", 4, "no dot '11': they run from 1 to 10"),
        ("triangle-war", "1\n2\n1 2\n2 1\n", 4, "the line 2-1 is already drawn"),
        ("triangle-war", "1\n2\n1 2\n2 x\n", 4, "must be a whole number, not 'x'"),
        ("triangle-war", "1\n3\n1 2\n2 3\n", 4, "the file ends where a dot of game 1 should be"),
        ("triangle-war", "1\n1\n1 2\n\n7\n", 5, "unexpected '7' after the last game"),
        ("triangle-war", "1\n19\n", 2, "at most 18"),
        ("triangle-war", "99999999999\n", 1, "at most 1,000,000"),
        ("triangle-war", "2\n\n1\n1\n1 2\n\n1\n2\n1 2\n3 4\n", 10, "no line joins"),
        ("triangle-war", " \n", 1, "the file is empty"),
        ("gems-fight", "2 1 2\n1 3\n", 2, "a colour in bag 1 must be at most 2, not 3"),
        ("gems-fight", "2 1 2\n1 0\n", 2, "at least 1"),
        ("gems-fight", "2 1 0\n1 1\n", 1, "S, the gems in a stone, must be at least 1"),
        ("gems-fight", "2 33 2\n", 1, "at most 32"),
        ("gems-fight", "1 0 1\n1 1 1\n99999999999 1\n", 3, "the file ends"),
        ("gems-fight", "1 0 1\n0 0 0\n1 0 1\n", 3, "after the closing 0 0 0"),
        ("gems-fight", "1 0 1_0", 1, "whole number"),
        ("gems-fight", "1 0 " + "9" * 5000, 1, "limit of 1000 digits"),
        ("gems-fight", "1 0 1\n1\0", 2, "not text"),
        ("dots-and-boxes", "1x1\nbig\n", 2, "a size such as 2x3"),
        ("dots-and-boxes", "1x1\n0x3\n", 2, "rows must be 1 to 12"),
        ("dots-and-boxes", "2x3 a3-a4", 1, "no dot 'a4': they run from a1 to d3"),
        ("dots-and-boxes", "2x3 a1-b2", 1, "no line joins"),
        ("dots-and-boxes", "2x3 a1-b1 B1-a1", 1, "already drawn"),
        ("dots-and-boxes", "2x3 a1b1c1", 1, "write two dots"),
        ("kalah", "1 0 1 0\n1 2 3\n", 2, "this has 3"),
        ("kalah", "1 0 -1 0", 1, "at least 0"),
        ("kalah", "1 " * 999, 1, "this has more"),
        (COINS, '{}\n{"coins": [1, 2.9]}', 2, "must be of type tuple[int, ...]"),
        (COINS, '{"coin": [1]}', 1, "Did you mean 'coins'?"),
        (COINS, '{"coins": [1], "coins": [2]}', 1, "given twice"),
        (COINS, "[1, 2]", 1, "must be a JSON object"),
        (COINS, "[\n{},\n{}", 1, "has no ]"),
        (COINS, "[]", 1, "no JSON object"),
        (COINS, '[{},\n\n {\n"coin": [1]}]', 3, "Did you mean 'coins'?"),
        (COINS, '{}\n{\n "coins": [1,]\n}', 2, "not valid JSON at line 3, column"),
        ("kalah", "# nothing\n", 1, "only comments"),
        ("gems-fight", "[]", 1, "only punctuation"),
        ("gems-fight", "1 0 1\n1 0 1,000", 2, "'1,000' could be one number or two"),
        ("kalah", "1,500 0 1,500 0", 1, "'1,500' could be one number or two"),
        ("kalah", "1,,0,1,,0", 1, "a number is missing"),
        ("kalah", "4 4 4 4 4 4 0\n", 1, "as in 4 4 4 0 | 4 4 4 0"),
        ("kalah", "4 4 x 4", 1, "as in 4 4 4 0 | 4 4 4 0"),
        ("kalah", "<3,0,2,2,2,2,2,2>", 1, "as in <3,0,0,4,4,4,4,4,4>"),
        ("kalah", "moves 3 3", 1, "move 2 is '3', but must be one of"),
        ("kalah", "1 0 1 0 moves 1 1", 1, "move 2 comes after the end"),
        ("triangle-war", "1\n1\n1 -2", 3, "no dot '-2'"),
        ("dots-and-boxes", "2x2\na1-b1\n\na1b1", 4, "already drawn"),
        ("dots-and-boxes", "2x2 a1-b1-c1 c2", 1, "write two dots"),
        ("connect-four", "4,4,5 3", 1, "a column or a score"),
        ("connect-four", "44 53", 1, "'53' after the columns"),
        ("othello", "1. f5 d6\n2. c4 c3", 2, "numbered from 2"),
        (COINS, '{"coins": [1', 1, "not valid JSON at column"),
        (COINS, "[" * 100_000, 1, "nested too deeply"),
    ],
    ids=lambda value: str(value)[-20:].encode("unicode_escape").decode(),
)
def test_bad_input_names_the_place_and_the_cause(cli, write, game, text, line, cause):
    ran = cli("solve", game, path := write("bad.txt", text))
    assert (ran.status, ran.out) == (2, "")
    assert ran.err.startswith(f"cgframe: {path}, line {line}: ") and cause in ran.err


@pytest.mark.parametrize("path", ["missing.txt", "."])
def test_an_unreadable_file(cli, path):
    ran = cli("solve", "kalah", path)
    assert ran.status == 2 and ran.err.startswith(f"cgframe: {path}: cannot read it")


@pytest.mark.parametrize(
    ("game", "line"),
    [
        ("kalah", "1 0 1 0\n"),
        pytest.param(COINS, "{}\n", marks=pytest.mark.slow),
        pytest.param("gems-fight", "1 0 1\n", marks=pytest.mark.slow),
    ],
)
def test_too_many_cases(cli, game, line):
    ran = cli("solve", game, stdin=line * (MOST_CASES + 1))
    assert (ran.status, ran.out) == (2, "") and "over the limit of" in ran.err


@pytest.mark.parametrize("game", FILES, ids=lambda name: name[-12:])
def test_a_byte_that_is_not_utf_8_is_refused(cli, game):
    ran = cli("solve", game, stdin=b"# caf\xe9\n  \xe9" + FILES[game][0].encode())
    assert (ran.status, ran.out) == (2, "")
    assert "line 2: the byte 0xE9 in column 3" in ran.err and "Save the file as UTF-8" in ran.err


class Named:
    def __init__(self, name: str = ""):
        self.name = name


class NamedByItsFile(Named):
    @classmethod
    def read_cases(cls, source):
        yield Case(cls(source.text), 0)


@pytest.mark.parametrize(
    ("game", "data"),
    [
        (Named, b'{"name": "#caf\xe9"}'),
        (Named, b'{"name": "ol\xa0"}'),
        (NamedByItsFile, b"#.\xe9#"),
    ],
)
def test_a_stray_byte_never_reaches_the_rules(game, data):
    with pytest.raises(InputError, match=r"line 1: the byte .* is not UTF-8"):
        read_cases(game, Source.from_stream(io.BytesIO(data), "x"))


def test_a_stray_byte_in_a_remark_is_harmless(cli):
    ran = cli("solve", "othello", stdin=b"% F\xe9d\xe9ration\nd3c3b3d2e1d6d7e3f4; ferm\xe9")
    assert ran == (0, "64\n", "")
    assert cli("solve", "othello", stdin=b"d3; \xe9c3").status == 2


def test_a_plugins_reader_may_warn():
    with pytest.warns(InputWarning, match="x, line 1: the title is ignored"):
        Source("title", "x").warn("the title is ignored")


def test_broken_utf_16(cli):
    ran = cli("solve", "kalah", stdin="1 0 1 0\n1 0 1 10".encode("utf-16")[:-1])
    assert ran.status == 2 and "line 2: not valid UTF-16" in ran.err


def test_an_oversized_file():
    with pytest.raises(InputError, match="over the limit of 32 MB"):
        Source.from_stream(io.BytesIO(b" " * (decoding.MOST_BYTES + 1)), "big")


@pytest.mark.parametrize(
    ("game", "setting", "text"),
    [
        (COINS, "coins=1", '{"coins": [2]}'),
        ("dots-and-boxes", "rows=2", "1x2"),
        ("kalah", "pits=2", "1 0 1 0"),
    ],
)
def test_a_setting_may_not_contradict_the_file(cli, game, setting, text):
    ran = cli("solve", game, "--set", setting, stdin=text)
    assert ran.status == 2 and "line 1" in ran.err and "but was set to" in ran.err


def test_control_characters_do_not_reach_the_terminal(cli):
    ran = cli("solve", "kalah", "\x1b[2Jmissing")
    assert "\x1b" not in ran.err and "\\x1b[2Jmissing" in ran.err


def test_load_game_is_strict():
    with pytest.raises(InputError, match="rows must be 2 to 12"):
        load_game("triangle-war", rows=99)
    with pytest.raises(InputError, match="of type int"):
        load_game("triangle-war", rows="4")
