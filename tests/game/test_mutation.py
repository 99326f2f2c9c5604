import pytest

from cgframe import GameError, Step, solve


class Board:
    def __init__(self, heaps):
        self.heaps = heaps

    def __repr__(self):
        return f"Board({self.heaps})"


class HashedBoard(Board):
    def __hash__(self):
        return hash(tuple(self.heaps))

    def __eq__(self, other):
        return self.heaps == other.heaps


@pytest.mark.parametrize("cls", [Board, HashedBoard])
@pytest.mark.parametrize("copies", [False, True])
@pytest.mark.parametrize("solver", ["memo", "bottom-up", "retrograde", "auto"])
def test_a_changed_state_is_named_as_the_fault(cls, copies, solver):
    class Careless:
        def initial_state(self):
            return cls([2, 3])

        def legal_moves(self, board):
            return [at for at, heap in enumerate(board.heaps) if heap > 0]

        def play(self, board, at):
            board.heaps[at] -= 1
            return Step(cls(list(board.heaps)) if copies else board, 1)

    with pytest.raises(GameError, match=r"^play\(Board\(\[2, 3\]\), 0\) changed the state"):
        solve(Careless(), solver=solver)


def test_a_state_may_keep_a_cache():
    class Cached:
        def initial_state(self):
            return Board(3)

        def legal_moves(self, board):
            return range(min(board.heaps, 2))

        def play(self, board, move):
            board.children = getattr(board, "children", {})
            return Step(board.children.setdefault(move, Board(board.heaps - 1 - move)), 1)

    assert solve(Cached(), solver="memo").value == 0


@pytest.mark.parametrize(("solver", "kind"), [("bottom-up", "states"), ("alpha-beta", "moves")])
def test_what_does_not_compare_by_value_is_named(solver, kind):
    class Fresh:
        def initial_state(self):
            return Board(2)

        def legal_moves(self, board):
            return [Board(1)] * board.heaps

        def play(self, board, move):
            return Step(Board(board.heaps - move.heaps))

    with pytest.raises(GameError, match=f"{kind} must compare by value"):
        solve(Fresh(), solver=solver)
