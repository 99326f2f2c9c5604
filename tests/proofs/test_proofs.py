"""Proofs against an independent judge: true ones pass, and a mutant passes only if it is true."""

import copy
import json
from pathlib import Path
from random import Random

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import Case, Limits
from cgframe.proofs.build import build_proof
from cgframe.proofs.files import BadProofError, Proof, check_proof
from cgframe.proofs.verify import Entry
from cgframe.runtime.limits import Meter
from games import HUGE, SMALL, graphs, minimax
from helpers import GAMES, TESTS
from loopy import LoopyGraph, iterated_values, loopy_graphs

FOUR = "--set", "rows=3", "--set", "cols=4"


def value_of(game):
    return iterated_values(game)[0] if isinstance(game, LoopyGraph) else minimax(game, 0)


def built(game):
    solver = "retrograde" if isinstance(game, LoopyGraph) else "alpha-beta"
    return build_proof(Case.opening(game), "", solver, Limits())


def passes(proof, game):
    try:
        check_proof(proof, Case.opening(game), Meter(Limits()))
    except BadProofError:
        return False
    return True


def guarantee(game, entries, is_owners_turn):
    """The least that a strategy gains, by playing it out. It ignores the bounds that it claims."""

    def least(number, state, is_owners, path):
        sign, legal = 1 if is_owners else -1, game.legal_moves(state)
        if not legal:
            return sign * game.final_gain(state)
        if (here := (number, state, is_owners)) in path:
            return 0
        moves = entries[number].moves
        steps = [(str(m), game.play(state, m)) for m in legal if not is_owners or str(m) in moves]
        return min(
            sign * gain + least(moves[name], child, is_owners == extra, {*path, here})
            for name, (child, gain, extra) in steps
        )

    return least(1, 0, is_owners_turn, set())


def proves(proof, game):
    mover, opponent = proof.strategies.values()
    return guarantee(game, mover, True) >= proof.value >= -guarantee(game, opponent, False)


@given(graphs(HUGE) | loopy_graphs())
def test_a_built_proof_is_true(game):
    proof = built(game)
    assert proof.value == value_of(game) and passes(proof, game) and proves(proof, game)


@given(graphs(SMALL) | loopy_graphs(), st.integers().map(Random))
def test_a_mutant_passes_only_if_it_is_still_a_proof(game, random):
    original = built(game)
    for _ in range(30):
        proof = copy.deepcopy(original)
        for _ in range(random.randint(1, 3)):
            proof = mutated(proof, game, random)
        assert not passes(proof, game) or (proves(proof, game) and proof.value == value_of(game))


def mutated(proof, game, random):
    entries = proof.strategies[random.choice([*proof.strategies])]
    if not entries or (kind := random.randrange(7)) == 0:
        return proof._replace(value=proof.value + random.choice((-1, 1)))
    bound, moves = entries[number := random.choice([*entries])]
    name, anywhere = random.choice([*moves] or ["0"]), random.choice([None, *entries])
    if kind == 1:
        entries[number] = Entry(bound + random.choice((-1, 1)), moves)
    elif kind == 2:
        del entries[number]
    elif kind == 3:
        moves.pop(name, None)
    elif kind == 4:
        moves[name] = anywhere
    elif kind == 5:
        entries[number] = Entry(bound, {str(random.randrange(3)): anywhere})
    else:
        step = random.choice((-1, 1))
        for owner, sign in zip(proof.strategies.values(), (step, -step), strict=True):
            owner.update({n: Entry(entry.bound + sign, entry.moves) for n, entry in owner.items()})
        return proof._replace(value=proof.value + step)
    return proof


def test_a_strategy_must_make_progress():
    game = LoopyGraph((((1, 0, False), (2, 0, False)), ((0, 0, False),), ()), (0, 0, -1))
    proof = built(game)
    circling = {1: Entry(1, {"0": 2}), 2: Entry(1, {"0": 1})}
    assert proof.value == 1 and passes(proof, game)
    with pytest.raises(BadProofError, match="entry 2: 0 leads back"):
        proof = Proof(1, "", proof.strategies | {"mover": circling})
        check_proof(proof, Case.opening(game), Meter(Limits()))


@given(graphs(SMALL), st.data())
def test_false_hints_give_a_true_proof_or_none(game, data):
    if hasattr(game, "bounds"):
        bounds = [
            (low := data.draw(SMALL), low + data.draw(st.integers(0, 9))) for _ in game.bounds
        ]
        game = attrs.evolve(game, bounds=tuple(bounds))
    try:
        proof = built(game)
    except BadProofError as error:
        assert "value_bounds" in str(error) and "Moves:" in str(error)
    except Exception as error:
        assert "hints contradict" in str(error)
    else:
        assert proof.value == minimax(game, 0)


def test_the_commands(cli):
    built = cli("proof", "build", "connect-four", "four.proof", *FOUR, "--moves", "1")
    assert built[:2] == (0, "0\n") and "wrote four.proof" in built.err
    assert (
        cli("proof", "verify", "connect-four", "four.proof", *FOUR, "--moves", 1)[:2] == built[:2]
    )
    ran = cli("proof", "verify", "connect-four", "four.proof", *FOUR, "--moves", 2)
    assert ran[:2] == (1, "") and "fails at entry" in ran.err and "cols=4 --moves 1" in ran.err


def test_verifying_calls_no_hint_and_no_solver(cli, write, monkeypatch):
    cases = write("cases", "1 1 1 1 1\n3 2 2 3 2 3 1 3 1 2 3")
    assert cli("proof", "build", "gems-fight", "p", cases, "--case", 2).out == "-3\n"
    for name in ("subset_points", "value_bounds", "table_key", "candidate_moves"):
        monkeypatch.setattr(f"cgframe_gems_fight.GemsFight.{name}", pytest.fail, raising=False)
    monkeypatch.setattr("cgframe.Solver.__init__", pytest.fail)
    assert cli("proof", "verify", "gems-fight", "p", cases, "--case", 2)[:2] == (0, "-3\n")


def test_a_finished_game_needs_no_entry(cli):
    position = f"{GAMES}:Noughts", "p", "--moves", "0 3 1 4 2"
    assert cli("proof", "build", *position).out == cli("proof", "verify", *position).out == "-1\n"
    Path("p").write_text(Path("p").read_text().replace('"value": -1', '"value": 0'))
    assert cli("proof", "verify", *position).status == 1


def test_nothing_is_lost_or_left_half_done(cli, write):
    ran = cli("proof", "build", "gems-fight", cases := write("cases", "1 1 1 1 1"))
    assert ran.status == 2 and Path(cases).read_text() == "1 1 1 1 1"
    ran = cli("proof", "build", "connect-four", "p", *FOUR, "--max-positions", 50)
    assert ran.status == 3 and "over 50 positions" in ran.err and not Path("p").exists()


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"), 0),
        (lambda text: text[: len(text) * 3 // 4], 1),
        (lambda text: text + text.splitlines()[-1], 1),
        (lambda text: text.replace("null", "[]"), 1),
        (lambda text: "", 1),
        (lambda text: text.replace('"format": 1', '"format": 2'), 2),
    ],
)
def test_a_proof_of_format_1_as_it_may_be_saved(cli, change, status):
    text = (TESTS / "proof_v1.txt").read_text()
    assert json.loads(text.splitlines()[0])["value"] == 3
    Path("p").write_bytes(change(text).encode())
    assert cli("proof", "verify", "gems-fight", "p")[:2] == (status, "" if status else "3\n")
