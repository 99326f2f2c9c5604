"""Oware on a short board, stopped after a fixed number of moves."""

import logging

from cgframe import Step

log = logging.getLogger("oware")


class OwareBoard:
    __slots__ = ("houses", "captured", "side", "moves_left")

    def __init__(self, houses, captured, side, moves_left):
        self.houses = houses
        self.captured = captured
        self.side = side
        self.moves_left = moves_left

    def copy(self):
        return self.__class__(self.houses[:], self.captured[:], self.side, self.moves_left)

    def owner(self, house):
        return house // (len(self.houses) // 2)

    def seeds_of(self, side):
        return sum(n for house, n in enumerate(self.houses) if self.owner(house) == side)

    def sow(self, start):
        seeds = self.houses[start]
        self.houses[start] = 0
        house = start
        while seeds > 0:
            house = (house + 1) % len(self.houses)
            if house != start:
                self.houses[house] += 1
                seeds -= 1
        return house

    def harvest(self, house):
        while house >= 0 and self.owner(house) != self.side and self.houses[house] in (2, 3):
            log.debug(f"side {self.side} takes {self.houses[house]} from house {house}")
            self.captured[self.side] += self.houses[house]
            self.houses[house] = 0
            house -= 1

    def __eq__(self, other):
        return all(getattr(self, name) == getattr(other, name) for name in self.__slots__)

    def __hash__(self):
        return hash((*self.houses, *self.captured, self.side, self.moves_left))


class Oware:
    def __init__(self, houses=3, seeds=2, limit=8):
        self.houses = houses
        self.seeds = seeds
        self.limit = limit

    def initial_state(self):
        return OwareBoard([self.seeds] * (2 * self.houses), [0, 0], 0, self.limit)

    def feeds(self, board, house):
        trial = board.copy()
        trial.sow(house)
        return trial.seeds_of(1 - board.side) > 0

    def legal_moves(self, board):
        if not board.moves_left:
            return []
        moves = [h for h, n in enumerate(board.houses) if n and board.owner(h) == board.side]
        if board.seeds_of(1 - board.side) == 0:
            moves = list(filter(lambda h: self.feeds(board, h), moves))
        return moves

    def play(self, board, house):
        board = board.copy()
        board.harvest(board.sow(house))
        board.side = 1 - board.side
        board.moves_left -= 1
        return Step(board)

    def final_gain(self, board):
        return board.captured[board.side] - board.captured[1 - board.side]


TRUTH = [({}, 3), ({"seeds": 3, "limit": 9}, 0), ({"houses": 4, "limit": 7}, 0)]
LARGE = {"houses": 6, "seeds": 4, "limit": 13}
