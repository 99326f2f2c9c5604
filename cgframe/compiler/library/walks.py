"""Write code that visits all that a value holds, although its objects may link up in a cycle."""

from collections.abc import Callable, Hashable
from contextlib import suppress

from cgframe.compiler.front.context import Context, Value
from cgframe.compiler.front.values import integer
from cgframe.compiler.ir import workspace
from cgframe.compiler.ir.blocks import Function, Operand, Terminator
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.ir.types import POINTER, WORD, Type, contents_of, has_identity, kind_of
from cgframe.compiler.library.memos import new_memo, recall, remember

Visitor = Callable[[Value], Operand]  # it writes the code for one object, which gives a word


class Walk:
    """A walk is the code of one visit to a value, with a memo of the objects that it has met."""

    def __init__(self, t: Context, typ: Type) -> None:
        self._t = t
        self._open: list[Hashable] = []
        self._functions: dict[Hashable, Function] = {}
        if any(map(has_identity, contents_of(typ, t.inference.item_of))):
            self._memo = t.use(new_memo)

    def _recall(self, obj: Value) -> Operand:
        """Return the word that was remembered for an object, or 0."""
        return self._t.use(recall, self._memo, self._address_of(obj)).parts[0]

    def _remember(self, obj: Value, word: Operand) -> None:
        self._t.use(remember, self._memo, self._address_of(obj), integer(word))

    def _address_of(self, obj: Value) -> Value:
        return integer(self._t.op("to_address", obj.parts[0]))

    def _visit(self, obj: Value, visitor: Visitor, manner: Hashable = None) -> Operand:
        """Visit a container or an instance: inline, or by a call if it lies within its own kind."""
        if (key := (kind_of(obj.type), manner)) not in self._open:
            self._open.append(key)
            try:
                return visitor(obj)
            finally:
                self._open.pop()
        if key not in self._functions:
            self._write_function(key, obj.type, visitor)
        return self._t.emit("call", WORD, obj.parts[0], detail=self._functions[key])

    def _write_function(self, key: Hashable, typ: Type, visitor: Visitor) -> None:
        t, function = self._t, Function("visit", (POINTER,))
        self._functions[key], function.result_bits, function.is_recursive = function, (WORD,), True
        before, t.block = t.block, function.start
        with suppress(UnreachableError):
            t.stop_if(t.op("gt", t.emit("depth", WORD), workspace.MAX_DEPTH), "RecursionError")
            word = visitor(Value(typ, function.parameters))
            t.block.terminator = Terminator("return", (word,))
        t.block = before
