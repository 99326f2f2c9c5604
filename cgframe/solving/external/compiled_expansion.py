"""Expand states with the rules as machine code.

Python expands any state at which that code stops. It also audits each state that takes a new
branch of the rules, and a sample of the others.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
from typing_extensions import override

from cgframe.compiler.ir.precision import PRECISIONS, Precision
from cgframe.compiler.ir.stops import OVERFLOW
from cgframe.compiler.objects.catalogue import Catalogue, retyping
from cgframe.compiler.running import Workspace
from cgframe.compiler.translation import translate
from cgframe.errors import UnsupportedGameError
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.bridge.audit import disagreement
from cgframe.solvers.compiled.bridge.code_cache import build_of
from cgframe.solvers.compiled.bridge.samples import Samples
from cgframe.solvers.support.playouts import nearest_states
from cgframe.solving.external.expansion import GOES_ON, Expander, Expansion
from cgframe.solving.external.expansion_kernel import Batch, KeyedGame, expand
from cgframe.solving.external.frames import Columns, constant, keys_in, length, select
from cgframe.solving.keys.bits import keys_from_words, words_of
from cgframe.solving.keys.codecs import LayoutCodec

_STATES_A_CALL, _CHILDREN_A_CALL = 1 << 16, 1 << 17
_MOST_USUAL_MOVES = 1 << 12
_SAMPLES = 50  # states, which show the classes that the rules make
_STATES_AN_AUDIT = 1 << 17


class _Code:
    """The kernel and the rules, for integers of one precision."""

    def __init__(
        self, rules: Rules, codec: LayoutCodec, precision: Precision, meter: Meter
    ) -> None:
        samples = Samples(rules, hinted=False)
        for state in nearest_states(rules, rules.initial_state(), _SAMPLES, meter)[0][:_SAMPLES]:
            samples.add(state)
        entry = partial(expand, KeyedGame(rules.game, codec))
        catalogue = Catalogue(rules.game, is_made=samples.is_made)
        try:
            module = retyping(partial(translate, {"expand": entry}, catalogue, precision))
        except Exception as error:  # whatever stops the compiler, Python can do the work
            first = str(error).partition("\n")[0]
            raise UnsupportedGameError(f"the rules do not compile: {first}") from error
        self.module = module
        text = module.specialized_text()
        self.expand = build_of(text, user=self, effort="full").code(meter).function("expand", 3)
        self._of_thread = threading.local()

    def workspace(self) -> Workspace:
        if not hasattr(self._of_thread, "workspace"):
            self._of_thread.workspace = Workspace(self.module)
        workspace: Workspace = self._of_thread.workspace
        return workspace


class CompiledExpander(Expander):
    """Expands states in machine code. It raises `UnsupportedGameError` if it cannot be made."""

    def __init__(
        self, rules: Rules, codec: LayoutCodec, check: Callable[[], None], meter: Meter
    ) -> None:
        super().__init__(rules, codec, check)
        self._compile = partial(_Code, rules, codec, meter=meter)
        self._code, self._unaudited = self._compile(PRECISIONS[0]), 0

    @override
    def expand(self, states: Columns) -> Iterator[Expansion]:
        start, stretch = 0, 0
        while start < length(states):
            self._check()
            found, has_stopped = self._call(select(states, slice(start, start + _STATES_A_CALL)))
            if len(found.moves):
                yield found
            start += len(found.moves)
            # Where the code keeps stopping, Python takes ever more states in a row.
            stretch = (1 if len(found.moves) else 2 * stretch or 1) if has_stopped else 0
            yield from super().expand(select(states, slice(start, start + stretch)))
            start += stretch

    def _call(self, states: Columns) -> tuple[Expansion, bool]:
        """Expand the first states, and return whether Python must expand the next."""
        code, count = self._code, length(states)
        room = min(count * _MOST_USUAL_MOVES, _CHILDREN_A_CALL)
        parents = {name: np.ascontiguousarray(words_of(keys)) for name, keys in states.items()}
        words = {name: np.empty((room, each.shape[1]), np.uint64) for name, each in parents.items()}
        (moves, final), (codes, endings) = (np.empty((2, n), np.int64) for n in (count, room))
        workspace, memory = code.workspace(), np.zeros(Batch.SIZE // 8, np.int64)
        batch, coverage = Batch(memory.ctypes.data), workspace.coverage
        batch.workspace, batch.last_state, batch.last_child = workspace.address, count, room
        batch.keys, batch.rests = _addresses(parents)
        batch.child_keys, batch.child_rests = _addresses(words)
        batch.moves, batch.final = moves.ctypes.data, final.ctypes.data
        batch.codes, batch.child_finals = codes.ctypes.data, endings.ctypes.data
        status = code.expand(workspace.address, int(batch), 0)

        children = {name: keys_from_words(each[: batch.child]) for name, each in words.items()}
        children["code"] = (
            codes[: batch.child] if codes[: batch.child].any() else constant(0, batch.child)
        )
        children["final"] = endings[: batch.child]
        found = Expansion(moves[: batch.state], final[: batch.state], children)
        self._unaudited += batch.state
        if batch.began == batch.state:  # what a state that was left has covered is not audited
            workspace.coverage = coverage
        if workspace.take_new_coverage() or (batch.state and self._unaudited > _STATES_AN_AUDIT):
            self._audit(select(states, slice(batch.state - 1, batch.state)), found)
        if code.module.stops[status] == OVERFLOW and code.module.precision != PRECISIONS[-1]:
            with self._lock, suppress(UnsupportedGameError):
                if self._code is code:
                    self._code = self._compile(
                        PRECISIONS[PRECISIONS.index(code.module.precision) + 1]
                    )
        return found, bool(status) or not batch.state

    def _audit(self, state: Columns, found: Expansion) -> None:
        """Compare the last state of an expansion with what Python makes of it."""
        self._unaudited, (wanted,) = 0, super().expand(state)
        with self._lock:
            rules, children = self._rules, self._codec.decode(*keys_in(wanted.children).values())
            endings = [
                GOES_ON if rules.moves(each) else rules.final_gain(each) for each in children
            ]
        wanted.children["final"] = np.array(endings, object)
        if _last_outcome(found) != _last_outcome(wanted):
            (shown,) = self._codec.decode(*state.values())
            raise disagreement(shown, "its moves have other results")


def _addresses(words: Columns) -> tuple[int, int]:
    return words["key"].ctypes.data, words.get("rest", words["key"]).ctypes.data


def _last_outcome(found: Expansion) -> object:
    """Return the last state's moves, in any order, and its final gain."""
    last = select(found.children, slice(length(found.children) - found.moves[-1], None))
    return Counter(zip(*(column.tolist() for column in last.values()), strict=True)), found.final[
        -1
    ]
