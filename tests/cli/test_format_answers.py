import json

import pytest

RULES = """
    from cgframe import Case, Example, Step

    class Take:
        examples = (Example("0 1 2 3", "L W\\nW L\\n"),)

        def initial_state(self):
            return 3

        def legal_moves(self, heap):
            return [take for take in (1, 2) if take <= heap]

        def play(self, heap, take):
            return Step(heap - take, 1 // (heap != 9) - 1)

        def final_gain(self, heap):
            return -1

        @classmethod
        def read_cases(cls, source):
            return [Case(cls(), int(word)) for word in source.text.split()]

        @classmethod
        def format_answers(cls, answers):
            BODY
"""
MATRIX = """letters = ("LW"[result.margin > 0] for _, result in answers)
            yield from map(" ".join, zip(letters, letters))"""
CARELESS = """try:
                for _, result in answers:
                    yield str(result.margin)
            except Exception:
                yield "done" """


@pytest.fixture
def rules(write):
    return lambda body: write("take.py", RULES.replace("BODY", body))


def test_a_matrix_of_answers(cli, rules):
    assert cli("solve", rules(MATRIX), stdin="0 1 2 3") == (0, "L W\nW L\n", "")
    records = cli("solve", rules(MATRIX), "--json", stdin="0 1").out.splitlines()
    assert [json.loads(record)["margin"] for record in records] == [-1, 1]


@pytest.mark.slow
def test_check_runs_examples_through_it(cli, rules):
    assert cli("check", rules(MATRIX)).status == 0
    ran = cli("check", rules(MATRIX.replace('"LW"', '"WL"')))
    assert ran.status == 1 and "FAILED examples" in ran.out


def test_it_cannot_hide_an_error_in_a_later_case(cli, rules):
    ran = cli("solve", rules(CARELESS), stdin="1 9")
    assert (ran.status, ran.out) == (1, "1\n") and "ZeroDivisionError" in ran.err


@pytest.mark.parametrize(("body", "said"), [("yield 3", "not a string"), ("{}[0]", "KeyError")])
def test_its_own_mistakes_are_named(cli, rules, body, said):
    ran = cli("solve", rules(body), stdin="1")
    assert ran.status == 1 and said in ran.err and "format_answers" in ran.err
