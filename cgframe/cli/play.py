"""The `play` command."""

import sys
from math import inf
from typing import Any

import attrs
import click

from cgframe.analysis import explanation
from cgframe.analysis.analyst import Analyst
from cgframe.analysis.unproved_move import likely_move
from cgframe.cli import common, output
from cgframe.display import notation
from cgframe.errors import InputError, LimitError
from cgframe.game.cases import Case, player, standing
from cgframe.game.optional import Ties, may_repeat
from cgframe.game.rules import Rules, cycle_error
from cgframe.game.snapshots import hashable
from cgframe.runtime import watchdog
from cgframe.runtime.budget import Budget
from cgframe.runtime.clock import monotonic
from cgframe.runtime.frames import running_line
from cgframe.runtime.limits import Limits

_SECONDS_A_MOVE = 60
_LEAST_SECONDS = 1  # that the rules get for a step, however short the time to think is
_COMMANDS = "Type a move, or: moves, hint, undo, quit."


@click.command("play", epilog=common.GAME_HELP)
@common.input_options("Take the opening position, as without a FILE.")
@common.case_option
@click.option(
    "--as",
    "side",
    type=click.Choice(["first", "second"]),
    help="Your side.  [default: the one to move]",
)
@common.solver_option
@common.ties_option
@common.table_option
@common.limit_options(f"The time to think about each move.  [default: {_SECONDS_A_MOVE}]")
def command(
    inputs: common.Input,
    only: int | None,
    side: str | None,
    solver: str | None,
    ties: Ties | None,
    table: str | None,
    limits: Limits,
) -> None:
    """Play against perfect play.

    \b
    Examples:
      cgframe play triangle-war --as second
      cgframe play kalah --set seeds=3
    """
    chosen = common.choose_solver(solver, table)
    start = inputs.start or not inputs.file
    case = common.only_case(inputs._replace(start=start).cases(limits), only)
    clock = _Clock(_SECONDS_A_MOVE if limits.seconds is None else limits.seconds)
    with watchdog.Watchdog(limits, clock.overdue, output.last_words):
        analyst = Analyst(case.game, chosen, attrs.evolve(limits, seconds=None), ties)
        _Match(case, analyst, (side or case.to_move) == "first", clock).run()


class _Clock:
    """Times each step of a match for the watchdog. It stands still while the player types."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.restart()

    def restart(self) -> None:
        self._deadline = monotonic() + max(self.seconds, _LEAST_SECONDS)

    def overdue(self) -> LimitError | None:
        """Return an error if a plugin is stuck. A late solver stops by itself, and play goes on."""
        is_stuck = monotonic() >= self._deadline and running_line()
        return Limits(self.seconds).time_error() if is_stuck else None

    def ask(self, prompt: str) -> str | None:
        """Return what is typed, or `None` at the end of the input."""
        self._deadline = inf
        output.say(prompt, end="")
        line = sys.stdin.buffer.readline(10_000).decode(errors="replace") if sys.stdin else ""
        if not line or not sys.stdin.isatty():
            output.say(line.strip())
        self.restart()
        return line.strip() if line else None


class _Match:
    """One game between the user and the solver."""

    def __init__(self, case: Case, analyst: Analyst, human_is_first: bool, clock: _Clock) -> None:
        self._case, self._analyst, self._rules = case, analyst, Rules(case.game)
        self._human_is_first, self._clock, self._seconds = human_is_first, clock, clock.seconds
        self._before_own_moves: list[Case] = []
        self._may_guess = False

    def run(self) -> None:
        output.say(f"You are {player(self._human_is_first)}. {_COMMANDS}")
        in_this_turn: dict[Any, None] = {}
        while self._rules.moves(state := hashable(self._case.state)):
            if self._case.first_to_move != self._human_is_first:
                if state in in_this_turn:
                    if not may_repeat(self._case.game):
                        raise cycle_error([*in_this_turn, state])
                    name = player(self._case.first_to_move)
                    output.say(f"{name} would repeat these moves for ever.")
                    self._end(self._case.lead)
                    return
                in_this_turn[state] = None
                self._reply()
                continue
            in_this_turn = {}
            self._show()
            if not self._take_turn():
                return
        self._end(self._case.margin(self._rules.final_gain(state)))

    def _end(self, margin: int) -> None:
        self._show()
        verdict = "You win." if (margin > 0) == self._human_is_first else "You lose."
        output.say(f"Game over: {explanation.outcome(margin)}. {verdict if margin else ''}".strip())

    def _show(self) -> None:
        output.say(f"\n{notation.draw_text(self._case)}\n\n{standing(self._case)}")

    def _reply(self) -> None:
        output.status.restart()
        self._clock.restart()
        try:
            with self._thinking_time():
                move = self._analyst.reply(self._case)
        except LimitError as error:
            self._go_on_without_proof(error)
        else:
            self._play(move)

    def _go_on_without_proof(self, error: LimitError) -> None:
        watchdog.check()
        self._clock.restart()
        low, high, move = error.proved
        if move is not None and low == high:  # only the choice among best moves is left open
            self._play(move)
            return
        move = likely_move(self._case) if move is None else move
        if not self._may_guess:
            name = notation.format_move(self._case.game, self._case.state, move)
            output.say(
                f"This position is too large to solve within the limits ({self._seconds:g} s)."
            )
            answer = self._clock.ask(
                f"Go on with the best move so far, {name}, which is unproved? [Y/n] "
            )
            if answer is None or answer.lower() not in ("", "y", "yes"):
                raise LimitError(self._too_large(error)) from None
            self._may_guess = True
        self._play(move, " (unproved)")

    def _take_turn(self) -> bool:
        """Ask until the position changes. Returns false if the player leaves."""
        state = self._case.state
        names = [notation.format_move(self._case.game, state, m) for m in self._rules.moves(state)]
        while True:
            if (text := self._clock.ask("Your move> ")) is None:
                return False
            word = "" if text in names else text.lower()
            if word in ("quit", "q", "exit"):
                return False
            if word in ("undo", "u") and self._before_own_moves:
                self._case = self._before_own_moves.pop()
                return True
            if word in ("undo", "u"):
                output.say("There is nothing to undo.")
            elif word in ("hint", "h"):
                self._hint()
            elif word in ("moves", "help", "?") or not text:
                output.say(f"Legal moves: {'  '.join(names)}\n{_COMMANDS}")
            else:
                try:
                    move = notation.parse_move(self._case.game, state, text)
                except InputError as error:
                    output.say(f"No: {error}")
                else:
                    self._before_own_moves.append(self._case)
                    self._play(move)
                    return True

    def _play(self, move: Any, remark: str = "") -> None:
        self._clock.restart()
        case = self._case
        _, gain, extra_turn = self._rules.play(case.state, move)
        self._case = case.after(move)
        name = notation.format_move(case.game, case.state, move)
        again = extra_turn and self._rules.moves(self._case.state)
        output.say(
            f"{player(case.first_to_move)} plays {name}{remark}"
            + (f", scores {gain}" if gain else "")
            + (" and moves again." if again else ".")
        )

    def _hint(self) -> None:
        output.status.restart()
        self._clock.restart()
        try:
            with self._thinking_time():
                moves = self._analyst.moves(self._case)
        except LimitError as error:
            output.say(f"No hint: {self._too_large(error)}")
        else:
            output.say("\n".join(explanation.ranking(self._case, moves)))

    def _thinking_time(self) -> Budget:
        return Budget(seconds=self._seconds, raises=lambda: LimitError("the time ran out"))

    def _too_large(self, error: LimitError) -> str:
        return (
            f"this position is too large to solve in {self._seconds:g} s ({error}). "
            "Try a smaller game, a later position or a longer --time-limit"
        )
