"""Hex."""

from collections import deque
from copy import deepcopy

from cgframe import Step


class HexBoard:
    EMPTY = 0
    RED = 1  # top to bottom
    BLUE = 2  # left to right

    def __init__(self, height, width):
        self.height = height
        self.width = width
        self.cells = {}
        for x in range(width):
            for y in range(height):
                self.cells[x, y] = HexBoard.EMPTY
        self.to_play = HexBoard.RED
        self.game_over = False

    def get_neighbors(self, coordinates):
        x, y = coordinates
        around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1), (x - 1, y + 1), (x + 1, y - 1)]
        return [n for n in around if n in self.cells]

    def check_win(self, color):
        if color == HexBoard.RED:
            start = [(x, 0) for x in range(self.width)]
        else:
            start = [(0, y) for y in range(self.height)]
        queue = deque(c for c in start if self.cells[c] == color)
        visited = set(queue)
        while queue:
            x, y = queue.popleft()
            if color == HexBoard.RED and y == self.height - 1:
                return True
            if color == HexBoard.BLUE and x == self.width - 1:
                return True
            for n in self.get_neighbors((x, y)):
                if n not in visited and self.cells[n] == color:
                    visited.add(n)
                    queue.append(n)
        return False

    def place(self, coordinates):
        assert self.cells[coordinates] == HexBoard.EMPTY, "cell is taken"
        self.cells[coordinates] = self.to_play
        if self.check_win(self.to_play):
            self.game_over = True
        self.to_play = HexBoard.BLUE if self.to_play == HexBoard.RED else HexBoard.RED

    def __eq__(self, other):
        return self.cells == other.cells

    def __hash__(self):
        return hash(tuple(self.cells.values()))


class Hex:
    def __init__(self, height=3, width=3):
        self.height = height
        self.width = width

    def initial_state(self):
        return HexBoard(self.height, self.width)

    def legal_moves(self, board):
        if board.game_over:
            return []
        return [c for c, color in board.cells.items() if color == HexBoard.EMPTY]

    def play(self, board, move):
        board = deepcopy(board)
        board.place(move)
        return Step(board)

    def final_gain(self, board):
        return -1


TRUTH = [
    ({"height": 2, "width": 2}, 1),
    ({"height": 2, "width": 3}, 1),
    ({"height": 3, "width": 2}, -1),
]
LARGE = {"height": 3, "width": 5}
