"""Checks of the optional methods, and of the solvers, against the explored graph."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cgframe.analysis.explanation import board_picture
from cgframe.display import notation
from cgframe.display.notation import counted
from cgframe.errors import CgframeError, FalseHintError, LimitError, brief
from cgframe.game.cases import Case, Example
from cgframe.game.moves import find_move
from cgframe.game.optional import find_optional
from cgframe.game.snapshots import hashable, unboxed
from cgframe.loading import options
from cgframe.loading.case_files import cases_in
from cgframe.loading.registry import DEFAULT_SOLVER
from cgframe.loading.source import Source
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits
from cgframe.solving.batch.scheduler import solve_cases
from cgframe.testing.findings import HINTS, CheckFailedError, SkipError, changed_input
from cgframe.testing.graph import StateGraph
from cgframe.testing.inheritance import from_other_rules
from cgframe.testing.nodes import StateNode
from cgframe.validation import CrossChecker

_SECONDS_A_CHECK = 2
_SOLVER_SECONDS = 20  # for one call, which may include compiling
_SOLVED_BY_ALL = 8
_MOST_MOVES_READ = 100


@contextmanager
def failing_as(check: str, node: StateNode | None = None) -> Iterator[None]:
    try:
        yield
    except LimitError:
        raise
    except CgframeError as error:
        raise CheckFailedError(check, as_sentence(error), node) from None
    if node and hash(hashable(unboxed(node.state))) != node.state_hash:
        raise changed_input(HINTS.get(check, f"A method in the {check} check"), node)


def as_sentence(error: CgframeError) -> str:
    """Return an error's message as a sentence, since that of a false hint is only a clause."""
    text = str(error)
    if not isinstance(error, FalseHintError):
        return text
    return (text if text.startswith(error.hint or " ") else text[0].upper() + text[1:]) + "."


def require(graph: StateGraph, *methods: str) -> None:
    if not any(map(graph.rules.has, methods)):
        raise SkipError(f"no {' or '.join(methods)}")


def in_time(nodes: list[StateNode]) -> Iterator[StateNode]:
    deadline = monotonic() + _SECONDS_A_CHECK
    return (node for node in nodes if monotonic() < deadline)


def sample_of(graph: StateGraph, count: int) -> list[StateNode]:
    """Return the opening, a whole game, and some others."""
    nodes = list(graph.nodes.values())
    line = graph.playouts[0] if graph.playouts else []
    others = graph.random.sample(nodes, min(count, len(nodes)))
    return list(dict.fromkeys([graph.root, *line[-count:], *others]))


def move_notation(graph: StateGraph) -> str:
    game, count = graph.rules.game, 0
    for node in in_time(sample_of(graph, 100)):
        for move in _moves_to_name(graph, node):
            with failing_as("notation", node):
                name = notation.format_move(game, node.state, move)
                parsed = notation.parse_move(game, node.state, name.strip())
            if find_move(graph.rules, node.state, parsed, [move]) is None:
                detail = (
                    f"The move {brief(move)} is written {name!r}, which reads as {brief(parsed)}."
                )
                raise CheckFailedError("notation", detail, node)
            count += 1
    return f"{counted(count, 'move')} written and read back"


def _moves_to_name(graph: StateGraph, node: StateNode) -> list[Any]:
    """Return the moves to read back. Reading one may cost a listing of all, so many are sampled."""
    if len(node.moves) <= _MOST_MOVES_READ:
        return node.moves
    with failing_as("notation", node):
        names = [notation.format_move(graph.rules.game, node.state, move) for move in node.moves]
    counts, moves = Counter(names), node.moves
    alike = [move for move, name in zip(moves, names, strict=True) if counts[name] > 1]
    return [*alike[:2], moves[0], moves[-1], *graph.random.sample(moves, 4)]


def drawings(graph: StateGraph) -> str:
    require(graph, "draw_text", "draw_picture")
    count = 0
    for node in in_time(sample_of(graph, 3)):
        case = Case.opening(graph.rules.game).after(*(move for _, move in graph.path_to(node)))
        with failing_as("drawings", node):
            notation.draw_text(case)
            board_picture(case).svg()
        count += 1
    return f"{counted(count, 'position')} drawn"


def examples(graph: StateGraph) -> str:
    cls = type(graph.rules.game)
    if not (listed := find_optional(graph.rules.game, "examples")):
        raise SkipError("no examples")
    if origin := from_other_rules(graph.rules.game, "examples"):
        raise SkipError(origin)
    if not isinstance(listed, tuple | list) or not all(isinstance(x, Example) for x in listed):
        raise CheckFailedError(
            "examples", f"examples must be a tuple of Example, not {brief(listed)}."
        )
    for number, example in enumerate(listed, 1):
        with failing_as("examples"):
            source = Source(example.input, f"example {number}")
            cases = cases_in(source, cls, options.convert(cls, example.options))
            results = solve_cases(cases, DEFAULT_SOLVER, Limits(_SOLVER_SECONDS))
            answers = zip(cases, results, strict=True)
            printed = "\n".join(notation.answer_lines(answers, cases[0].game if cases else cls))
        if printed.strip() != example.output.strip():
            wanted = example.output.strip()
            detail = f"Example {number} expects {wanted!r}, but gets {printed.strip()!r}."
            raise CheckFailedError("examples", detail)
    return counted(len(listed), "example")


def solvers(graph: StateGraph, notes: list[str]) -> str:
    roots = [node for node in dict.fromkeys(graph.solved_roots) if node.moves][:_SOLVED_BY_ALL]
    if graph.root.is_closed:
        roots += sample_of(graph, _SOLVED_BY_ALL)[1:]
    if not roots:
        raise SkipError("no unfinished state is near enough to the end")
    with failing_as("solvers"):
        checker = CrossChecker(graph.rules.game, None, Limits(_SOLVER_SECONDS))
    for node in roots:
        with failing_as("solvers", node):
            checker.examine(node.state)
    for why in dict.fromkeys(checker.declined.values()):
        names = [name for name, reason in checker.declined.items() if reason == why]
        notes.append(f"Not for the solver{'s' * (len(names) > 1)} {', '.join(names)}: {why}")
    if len(checker.solvers) == 1:
        return f"only {', '.join(checker.solvers)} ran; its moves collect its values"
    return f"{', '.join(checker.solvers)} agree on {counted(len(roots), 'state')}"
