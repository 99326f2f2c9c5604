import pytest

from cgframe import LimitError, Limits
from cgframe.runtime.budget import Budget
from cgframe.runtime.limits import Meter


def count_for_ever(meter):
    while True:
        meter.tick()


def test_positions_are_counted_exactly_and_each_budget_ends_its_own_block():
    meter, counts = Meter(Limits()), []
    with Budget(positions=25, meter=meter):
        while True:
            with Budget(positions=10, meter=meter):
                count_for_ever(meter)
            counts.append(meter.positions)
    assert (counts, meter.positions) == ([10, 20], 25)
    meter.tick(100)


def test_time_and_a_question_stop_any_meter():
    with Budget(seconds=0):
        count_for_ever(Meter(Limits()))
    meter = Meter(Limits())
    with Budget(until=lambda: meter.tick(0) or meter.positions > 5):
        count_for_ever(meter)
    assert meter.positions > 5


def test_an_error_of_its_own_is_raised_through_inner_budgets():
    outer = Budget(seconds=0, raises=lambda: LimitError("too late"))
    with pytest.raises(LimitError, match="too late"), outer, Budget(seconds=0):
        count_for_ever(Meter(Limits()))
