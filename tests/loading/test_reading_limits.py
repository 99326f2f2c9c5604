"""Reading stops at a limit, whoever wrote the reader. The clock and the memory are pretended."""

import sys

import pytest

from cgframe.runtime import limits, resources

RULES = """
    import spending
    from cgframe import Case
    from games import CoinRow

    class ByLine(CoinRow):
        @classmethod
        def read_cases(cls, source):
            for _ in source.lines():
                spending.spend()
            return [Case.opening(cls())]

    class ByCase(CoinRow):
        @classmethod
        def read_cases(cls, source):
            for _ in source.text.split():
                spending.spend()
                yield Case.opening(cls())
"""
COMMANDS = [
    "solve GAME FILE",
    "analyze GAME FILE",
    "values GAME FILE",
    "play GAME FILE",
    "compare GAME FILE",
    "table build GAME folder FILE",
    "table verify GAME folder FILE",
]


class Spending:
    """Each step takes a second and a megabyte."""

    steps = 0

    def spend(self):
        self.steps += 1


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("reader", ["ByLine", "ByCase"])
@pytest.mark.parametrize(("limit", "amount"), [("time", "20"), ("memory", "20M")])
def test_reading_stops(cli, write, monkeypatch, command, reader, limit, amount):
    monkeypatch.setitem(sys.modules, "spending", spending := Spending())
    monkeypatch.setattr(limits, "monotonic", lambda: 1 + spending.steps)
    monkeypatch.setattr(resources, "resident_bytes", lambda: spending.steps << 20)
    names = {"GAME": f"{write('slow.py', RULES)}:{reader}", "FILE": write("in.txt", "1\n" * 100)}
    ran = cli(*(names.get(word, word) for word in command.split()), f"--{limit}-limit", amount)
    assert (ran.status, ran.out) == (3, "") and f"in.txt: the {limit} limit" in ran.err
    assert spending.steps <= 21


def test_a_large_file_is_not_loaded_beyond_the_memory_limit(cli, monkeypatch):
    monkeypatch.setattr(resources, "resident_bytes", lambda: 0)
    ran = cli("solve", "kalah", "--memory-limit", "2M", stdin=b" " * (4 << 20))
    assert ran.status == 3 and "reading standard input needs" in ran.err


def test_play_has_time_to_read_however_short_a_move_is(cli, write):
    assert cli("play", "kalah", write("in.txt", "1 0 1 0"), "--time-limit", 0).status == 0
