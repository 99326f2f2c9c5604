"""A piece of code is compiled once, whoever asks for it and however they are interrupted."""

import itertools
import os
import queue
import sys
import threading
import time
import weakref
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unittest.mock import Mock

import pytest

from cgframe import Limits, UnsupportedGameError, solve
from cgframe.runtime import children, native
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.alpha_beta.solver import Compiled
from cgframe.solvers.compiled.bridge import code_cache, compile_process
from cgframe.solvers.compiled.bridge.linking import LinkedCode
from games import CoinRow

SEVEN = "define i64 @seven() { ret i64 7 }"


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("CGFRAME_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(code_cache, "_builds", weakref.WeakValueDictionary())
    monkeypatch.setattr(code_cache, "_recent", deque(maxlen=code_cache._recent.maxlen))
    until(lambda: not code_cache._running)  # those of earlier tests


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class User:
    pass


class HeldCompiler:
    """A compiler that replies only when it is told to."""

    last_words = ""

    def __init__(self):
        self.replies, self.has_ended = queue.SimpleQueue(), False

    def send(self, request):
        self.request = request

    def receive(self):
        if (reply := self.replies.get()) is None:
            raise EOFError
        return reply

    def end(self):
        self.has_ended = True
        self.replies.put(None)

    close = end


@pytest.fixture
def compilers(empty_cache, monkeypatch):
    started = []

    def start(*_, **__):
        started.append(compiler := HeldCompiler())
        return compiler

    monkeypatch.setattr(children, "start_python", start)
    yield started
    for compiler in started:
        compiler.end()
    until(lambda: not code_cache._running)


@pytest.mark.slow
def test_eight_threads_start_one_compiler_for_each_piece(empty_cache, monkeypatch):
    monkeypatch.setattr(LinkedCode, "specialize", lambda _: False)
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
        return code_cache.build_of(text).start().code(Meter(Limits(60))).function("seven", 0)()

    def interrupt(frame, event, _):
        """Python looks for signals as a function starts, and as a built-in one returns."""
        is_watched = frame.f_code.co_filename in (code_cache.__file__, threading.__file__)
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
        code_cache.build_of("nonsense").code(Meter(Limits()))
    assert not code_cache._builds


def test_few_compile_at_once_and_specialized_code_leaves_room_for_general_code(compilers):
    user = User()
    specialized = [code_cache.build_of(f"{n}", Compiled.kernel, [n], user=user) for n in range(4)]
    general = [code_cache.build_of(f"{n}", user=user) for n in range(4)]
    for count, builds in enumerate((specialized, general), 1):
        for build in builds:
            build.start()
            until(lambda: len(compilers) == count)  # noqa: B023
    assert not any(build._may_start() for build in (*specialized, *general))
    compilers[1].replies.put(native.compiled(SEVEN))
    until(lambda: general[1].start() and len(compilers) == 3)
    assert code_cache._running == {specialized[0], general[1]}


def test_a_compile_that_nobody_needs_is_ended_and_can_begin_again(compilers, monkeypatch):
    monkeypatch.setattr(code_cache, "_GENERAL_LINGER", 0)
    stays, leaves = User(), User()
    code_cache.build_of("kept", user=stays).start()
    until(lambda: len(compilers) == 1)
    dropped = code_cache.build_of(SEVEN, user=leaves).start()
    until(lambda: len(compilers) == 2)
    del leaves
    until(lambda: dropped not in code_cache._running)
    assert [each.has_ended for each in compilers] == [False, True] and not dropped.is_ready()
    code_cache.build_of(SEVEN, user=stays).start()
    until(lambda: len(compilers) == 3)
    compilers[2].replies.put(native.compiled(SEVEN))
    assert dropped.code(Meter(Limits(60))).function("seven", 0)() == 7


def test_a_later_game_finds_the_compile_that_an_earlier_one_began(compilers, monkeypatch):
    monkeypatch.setattr(code_cache, "_GENERAL_LINGER", 600)
    code_cache.build_of(SEVEN, user=User()).start()
    until(lambda: compilers)
    later = code_cache.build_of(SEVEN, user=(_user := User())).start()
    compilers[0].replies.put(native.compiled(SEVEN))
    assert later.code(Meter(Limits(60))).function("seven", 0)() == 7 and len(compilers) == 1


def test_only_recent_builds_and_those_in_use_stay_in_memory(empty_cache):
    in_use = code_cache.build_of("in use")
    for number in range(200):
        code_cache.build_of(str(number))
    assert len(code_cache._builds) <= 65 and code_cache.build_of("in use") is in_use


def test_code_is_not_cached_under_the_name_of_other_sources(empty_cache, monkeypatch, tmp_path):
    monkeypatch.setattr(native, "source_digest", lambda: "as they were at the start")
    with pytest.raises(UnsupportedGameError, match="own files have changed"):
        code_cache.build_of(SEVEN).code(Meter(Limits(60)))
    assert not os.listdir(tmp_path)


def test_a_kernel_is_translated_once(monkeypatch):
    text = compile_process.kernel_text(Compiled.kernel)
    monkeypatch.setattr("cgframe.compiler.translation.translate", None)
    assert compile_process.kernel_text(Compiled.kernel) == text and "@solve(" in text
