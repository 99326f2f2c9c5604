"""A piece of code is compiled once, whoever asks for it and however they are interrupted."""

import itertools
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unittest.mock import Mock

import pytest

from cgframe import Limits, UnsupportedGameError, solve
from cgframe.runtime import children, native
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled import building
from games import CoinRow

SEVEN = "define i64 @seven() { ret i64 7 }"


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("CGFRAME_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(building, "_builds", {})


def test_eight_threads_start_one_compiler_for_each_piece(empty_cache, monkeypatch):
    monkeypatch.setattr("cgframe.solvers.compiled.linking.Linked.tailor", lambda _: False)
    monkeypatch.setattr(children, "start_python", starter := Mock(wraps=children.start_python))
    together = threading.Barrier(8)

    def value(_):
        together.wait()
        return solve(CoinRow(), solver="compiled").value

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(value, range(8))) == {solve(CoinRow(), solver="memo").value}
    assert starter.call_count == 2  # for the rules and for the kernel


def test_an_interrupt_anywhere_leaves_a_build_usable(empty_cache, monkeypatch):
    compiler = Mock(receive=Mock(return_value=native.compiled(SEVEN)))
    monkeypatch.setattr(children, "start_python", starter := Mock(return_value=compiler))

    def seven(text):
        return building.build_of(text).start().code(Meter(Limits(60))).function("seven", 0)()

    def interrupt(frame, event, _):
        """Python looks for signals as a function starts, and as a built-in one returns."""
        is_watched = frame.f_code.co_filename in (building.__file__, threading.__file__)
        if is_watched and event in ("call", "c_return") and next(events) == moment:
            raise KeyboardInterrupt

    for moment in range(60):
        events, text = itertools.count(), f"{SEVEN} ; {moment}"
        with suppress(KeyboardInterrupt, RuntimeError):  # the second is from `Thread.start`
            sys.setprofile(interrupt)
            seven(text)
        sys.setprofile(None)
        assert seven(text) == 7 and starter.call_count == moment + 1


def test_a_failed_compile_says_why(empty_cache):
    with pytest.raises(UnsupportedGameError, match=r"compiler failed: .*(\^|parsing)"):
        building.build_of("nonsense").code(Meter(Limits()))
    assert not building._builds
