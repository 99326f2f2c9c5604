"""The generated module: each function that the rules reach, and the entry that the kernel calls."""

import ast
import inspect
import itertools
from types import FunctionType
from typing import Any

from cgframe.errors import UnsupportedGameError
from cgframe.game.rules import Rules
from cgframe.solvers.compiled import layout
from cgframe.solvers.compiled.shapes import Shape, word_count
from cgframe.solvers.compiled.translation import calls, loops, reflection, statements
from cgframe.solvers.compiled.translation.constants import Constants
from cgframe.solvers.compiled.translation.scope import Known, Scope


class Module:
    """The source of a game's compiled rules, with the place that each line came from."""

    def __init__(self, rules: Rules, state: Shape, key: Shape | None) -> None:
        self.constants = Constants()
        self.lines: list[tuple[str, reflection.Place]] = []
        self.counter = itertools.count()
        self._rules = rules
        self._translated: dict[tuple[Any, ...], tuple[str, bool] | None] = {}
        self._pinned: list[object] = []
        self._write_entry(state, key)
        self.source = "".join(f"{text}\n" for text, _ in self.lines)

    def pin(self, thing: object) -> object:
        """Keep an object alive, so that its id is never reused."""
        self._pinned.append(thing)
        return thing

    def add(self, name: str, parameters: list[str], scope: Scope) -> str:
        """Add a function, and return the name that it got."""
        name = f"f{len(self.lines)}_{name if name.isascii() else ''}"
        start = scope.lines[0][1]
        signature = ", ".join(["ctx", *(f"v_{parameter}" for parameter in parameters)])
        flags = [f"    has_{variable} = 0" for variable in sorted(scope.doubtful)]
        self.lines += [(text, start) for text in ("@jit", f"def {name}({signature}):", *flags)]
        self.lines += scope.lines
        return name

    def translated(
        self,
        function: FunctionType,
        objects: dict[str, Known],
        caller: reflection.Place,
        only_whether: bool = False,
    ) -> tuple[str, bool]:
        """The name of a function made for the given objects, and whether it gives an iterator."""
        identities = ((name, id(self.pin(known.value))) for name, known in objects.items())
        key = function, only_whether, *identities
        if key not in self._translated:
            self._translated[key] = None
            self._translated[key] = self._translate(function, objects, only_whether)
        if (result := self._translated[key]) is None:
            raise reflection.refusal(f"{function.__name__} is recursive; use a loop", caller)
        return result

    def _translate(
        self, function: FunctionType, objects: dict[str, Known], only_whether: bool
    ) -> tuple[str, bool]:
        node = reflection.definition(function)
        code = function.__code__
        scope = Scope(
            self, function, {*code.co_varnames, *code.co_cellvars} - objects.keys(), objects
        )
        if node.args.vararg or node.args.kwarg:
            raise scope.refuse(f"{function.__name__} takes *args or **kwargs")
        if changed := objects.keys() & reflection.names_in(node, ast.Store):
            raise scope.refuse(f"{changed.pop()} names an object, so it cannot be assigned")
        names = inspect.signature(function, follow_wrapped=False).parameters
        scope.parameters = [name for name in names if name not in objects]
        scope.assigned = set(scope.parameters)
        scope.variables &= {*scope.parameters, *reflection.local_names(node)}
        statements.Body(scope, node, only_whether=only_whether).write()
        if scope.returns_iterator and not only_whether:
            body, scope.lines, scope.line = scope.lines, [], node.lineno
            loops.require_unchanging(scope, scope.parameters)
            scope.lines += body
        return self.add(node.name, scope.parameters, scope), scope.returns_iterator

    def _method(
        self, name: str, *arguments: str, only_whether: bool = False
    ) -> tuple[str, reflection.Place]:
        """A call to one of the game's methods, and where that method is."""
        if not (found := calls.python_function(getattr(self._rules.game, name))):
            raise UnsupportedGameError(f"the rules do not compile: {name} is not a Python function")
        function, bound = found
        place = function.__code__.co_filename, function.__code__.co_firstlineno
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        objects = dict(zip(names, bound, strict=False))
        spare = names[len(bound) + len(arguments) :]
        defaults = zip(reversed(spare), reversed(function.__defaults__ or ()), strict=False)
        objects |= {name: Known(value) for name, value in (function.__kwdefaults__ or {}).items()}
        objects |= {name: Known(value) for name, value in defaults}
        callee, _ = self.translated(function, objects, place, only_whether)
        return f"{callee}(ctx, {', '.join(arguments)})", place

    def _write_entry(self, state: Shape, key: Shape | None) -> None:
        """See `layout.ASSESS` for what the entry does."""
        has = self._rules.has
        moves, in_moves = self._method(
            "candidate_moves" if has("candidate_moves") else "legal_moves", "state"
        )
        play, in_play = self._method("play", "state", "item(ctx, moves, index)")
        unfinished, in_legal = self._method("legal_moves", "state", only_whether=True)

        def optional(name: str, default: str) -> tuple[str, reflection.Place]:
            return self._method(name, "state") if has(name) else (default, in_play)

        final, in_final = optional("final_gain", "0")
        no_bounds = f"pack(ctx, ({-layout.INFINITY}, {layout.INFINITY}))"
        bounds, in_bounds = optional("value_bounds", no_bounds)
        table_key, in_key = optional("table_key", "state")
        key_at = layout.STATE + word_count(state)
        next_state = _stored(state, "step_field(step, 0)", "child", layout.STATE)
        keyed = [] if key is None else _stored(key, table_key, "record", key_at)
        sections = [
            (in_moves, [
                f"state = {_loaded(state, 'record', layout.STATE)}",
                "reset_arena(ctx, -1)",
                f"if room != {layout.ASSESS}:",
                f"    moves = {moves}",
                "    if length(moves) == 0: raise Exception",
                "    if length(moves) > room: return length(moves)",
                "    mark = arena_top(ctx)",
                "    for index in range(length(moves)):",
            ]),
            (in_play, [
                f"        step = {play}",
                f"        child = children + index * {8 * record_words(state, key)}",
                f"        store(child, {layout.GAIN}, step_field(step, 1), 'n')",
                f"        store(child, {layout.EXTRA_TURN}, step_field(step, 2), 'n')",
                *(f"        {line}" for line in next_state),
                "        reset_arena(ctx, mark)",
                "    return length(moves)",
            ]),
            (in_legal, [f"if not {unfinished}:"]),
            (in_final, [
                f"    final = {final}",
                f"    store(record, {layout.LOW}, final, 'n')",
                f"    store(record, {layout.HIGH}, final, 'n')",
                "    return 0",
            ]),
            (in_bounds, _stored((int, int), bounds, "record", layout.LOW)),
            (in_key, [*keyed, "return 1"]),
        ]  # fmt: skip
        self.lines += [("@jit", in_play), ("def entry(ctx, record, children, room):", in_play)]
        self.lines += [(f"    {line}", place) for place, lines in sections for line in lines]


def record_words(state: Shape, key: Shape | None) -> int:
    key_words = word_count(state if key is None else key)
    return layout.STATE + word_count(state) + (0 if key is None else key_words) + max(key_words, 1)


def _letter(shape: Shape) -> str:
    return "s" if shape is str else "n"


def _is_row(shape: Shape) -> bool:
    return isinstance(shape, tuple) and set(shape) in ({int}, {str}, set())


def _loaded(shape: Shape, address: str, at: int) -> str:
    if not isinstance(shape, tuple):
        return f"load({address}, {at}, {_letter(shape)!r})"
    if _is_row(shape):
        return f"row({address}, {at}, {len(shape)}, {_letter((*shape, int)[0])!r})"
    parts = (_loaded(part, address, at + word_count(shape[:i])) for i, part in enumerate(shape))
    return f"pack(ctx, ({', '.join(parts)},))"


def _stored(shape: Shape, value: str, address: str, at: int, name: str = "part") -> list[str]:
    if not isinstance(shape, tuple):
        return [f"store({address}, {at}, {value}, {_letter(shape)!r})"]
    lines = [f"{name}{at} = {value}", f"if length({name}{at}) != {len(shape)}: raise Exception"]
    if shape and _is_row(shape):
        element = f"item(ctx, {name}{at}, place), {_letter(shape[0])!r}"
        return [
            *lines,
            f"for place in range({len(shape)}): store({address}, {at} + place, {element})",
        ]
    for i, part in enumerate(shape):
        element = f"item(ctx, {name}{at}, {i})"
        lines += _stored(part, element, address, at + word_count(shape[:i]), f"{name}_")
    return lines
