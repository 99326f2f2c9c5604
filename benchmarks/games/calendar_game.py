"""The calendar game: a very long game with few states, whose rules do not compile."""

from contextlib import suppress
from datetime import date, timedelta

import attrs

from cgframe import Step

GOAL = date(2001, 11, 4)


@attrs.frozen
class CalendarGame:
    """Go on by a day, or to the same day of the next month. Whoever reaches the goal wins."""

    year: int = 1700

    def initial_state(self) -> date:
        return date(self.year, 1, 2)

    def legal_moves(self, today: date) -> list[date]:
        days = [today + timedelta(days=1)]
        with suppress(ValueError):  # the next month may have no such day
            days.append(date(today.year + today.month // 12, today.month % 12 + 1, today.day))
        return [day for day in days if day <= GOAL]

    def play(self, today: date, day: date) -> Step[date]:
        return Step(day)

    def final_gain(self, today: date) -> int:
        return -1
