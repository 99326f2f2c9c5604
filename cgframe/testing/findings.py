"""The checks' names and advice, and the report of a run."""

import textwrap
from typing import Literal

import attrs

from cgframe.display import markup
from cgframe.solvers.hint_checks.failures import REMEDIES

# The hints, by the check that tests each.
HINTS = {
    "value-bounds": "value_bounds",
    "table-key": "table_key",
    "candidate-moves": "candidate_moves",
    "independent-parts": "independent_parts",
    "claim-game": "subset_points",
}
# In the order that they are reported.
ADVICE = {
    "methods": "Define initial_state(self), legal_moves(self, state) and play(self, state, move).",
    "method-names": "Rename it, or start its name with _ if it is your own helper.",
    "exceptions": "Mend the line shown. The rules are only given states and moves of their own.",
    "return-types": "legal_moves returns an iterable without None, play returns "
    "Step(state, gain, extra_turn), and gains are integers.",
    "hashable-states": "Build states from numbers, strings, containers, arrays and dataclasses, or "
    "give their class __eq__ and __hash__.",
    "distinct-moves": "List each move once.",
    "unchanged-input": "Build a new state, and leave the state and move that you were given alone.",
    "repeatable": "Depend on the arguments and the game's fields alone: no randomness, no "
    "counters, and states that compare by value.",
    "equal-states": "Make all that the rules read from a state count in its == and hash.",
    "no-cycles": "If play may go on for ever, set positions_may_repeat = True, and let no move on "
    "a cycle gain. Otherwise count passes or repetitions in the state, and end the game when they "
    "run out.",
    **{check: REMEDIES[hint] for check, hint in HINTS.items()},
    "notation": "Give each legal move its own name, which parse_move turns back into that move.",
    "drawings": "draw_text returns a string, and draw_picture a Picture, for any reachable case.",
    "examples": "Mend the rules, the reader or the example.",
    "solvers": "If the other checks pass, the fault is in the solver whose value is wrong.",
}


@attrs.frozen
class Outcome:
    """The result of one check.

    Attributes:
        check: The check's name.
        status: `passed`, `failed`, or `skipped` if it does not apply or could not run.
        detail: What it covered, what is wrong, or why it was skipped.
        moves: For a failure at a state, a shortest found sequence of moves to it.
        state: That state's repr, from before any rule was given it.
    """

    check: str
    status: Literal["passed", "failed", "skipped"]
    detail: str = ""
    moves: tuple[str, ...] | None = None
    state: str | None = None

    def __str__(self) -> str:
        word = {"passed": "ok", "failed": "FAILED", "skipped": "-"}[self.status]
        if self.status != "failed":
            return f"{word:7}{self.check:19}{self.detail}".rstrip()
        return f"{word:7}{self.check}\n" + textwrap.indent(self._account(), " " * 9)

    def _account(self) -> str:
        """Return the detail; and for a failure, where it happens and how to mend it."""
        if self.status != "failed":
            return self.detail
        lines = [self.detail]
        if self.moves is not None:
            shown = " ".join(self.moves[:100]) + " ..." * (len(self.moves) > 100)
            lines += [f"Moves: {shown or '(none: the opening)'}", f"State: {self.state}"]
        lines += textwrap.wrap(f"To mend: {ADVICE[self.check]}", 80)
        return "\n".join(lines)


@attrs.frozen
class Report:
    """The results of all checks. It prints as `cgframe check` does, and is a table in a notebook.

    Attributes:
        outcomes: One for each check.
        notes: What was covered, and remarks that are not failures.
    """

    outcomes: tuple[Outcome, ...]
    notes: tuple[str, ...]

    @property
    def failures(self) -> tuple[Outcome, ...]:
        """The checks that failed."""
        return tuple(outcome for outcome in self.outcomes if outcome.status == "failed")

    def __str__(self) -> str:
        return "\n".join([*map(str, self.outcomes), "", *self.notes, self._ending()])

    def _repr_html_(self) -> str:
        rows = [(each.check, each.status, each._account()) for each in self.outcomes]
        table = markup.table("", ("Check", "Result", "Detail"), rows, "lll")
        return table + markup.paragraphs([*self.notes, self._ending()])

    def _ending(self) -> str:
        passed = sum(outcome.status == "passed" for outcome in self.outcomes)
        failed = ", ".join(outcome.check for outcome in self.failures)
        return f"Failed: {failed}." if failed else f"All {passed} checks that apply passed."


class CheckFailedError(Exception):
    """A failed check, perhaps at a node of the explored graph."""

    def __init__(self, check: str, detail: str, node: object = None) -> None:
        super().__init__(detail)
        self.check, self.detail, self.node = check, detail, node


class SkipError(Exception):
    """A check does not apply."""


def changed_input(culprit: str, node: object, what: str = "state") -> CheckFailedError:
    detail = f"{culprit} changed the {what} that it was given."
    return CheckFailedError("unchanged-input", detail, node)
