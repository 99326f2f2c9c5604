"""Three Musketeers."""

from cgframe import Step

board = []


def set_board(new_board):
    global board
    board = new_board


def at(location):
    return board[location[0]][location[1]]


def all_locations():
    return [(r, c) for r in range(len(board)) for c in range(len(board[0]))]


def adjacent_location(location, direction):
    (row, column) = location
    if direction == "up":
        return (row - 1, column)
    elif direction == "down":
        return (row + 1, column)
    elif direction == "left":
        return (row, column - 1)
    elif direction == "right":
        return (row, column + 1)


def is_legal_move(location, direction):
    row, column = adjacent_location(location, direction)
    if not (0 <= row < len(board) and 0 <= column < len(board[0])):
        return False
    if at(location) == "M":
        return at((row, column)) == "R"
    return at((row, column)) == "-"


def all_moves_for(player):
    moves = []
    for location in all_locations():
        if at(location) == player:
            for direction in ["up", "down", "left", "right"]:
                if is_legal_move(location, direction):
                    moves.append((location, direction))
    return moves


def make_move(location, direction):
    row, column = adjacent_location(location, direction)
    board[row][column] = at(location)
    board[location[0]][location[1]] = "-"


def is_enemy_win():
    musketeers = [location for location in all_locations() if at(location) == "M"]
    return len({r for r, c in musketeers}) == 1 or len({c for r, c in musketeers}) == 1


class ThreeMusketeers:
    def __init__(self, rows=3, columns=3):
        self.rows = rows
        self.columns = columns

    def initial_state(self):
        start = [["R"] * self.columns for i in range(self.rows)]
        start[0][-1] = "M"
        start[self.rows // 2][self.columns // 2] = "M"
        start[-1][0] = "M"
        return (start, "M")

    def legal_moves(self, state):
        set_board(state[0])
        if is_enemy_win():
            return []
        return all_moves_for(state[1])

    def play(self, state, move):
        set_board([row[:] for row in state[0]])
        make_move(move[0], move[1])
        return Step((board, "R" if state[1] == "M" else "M"))

    def final_gain(self, state):
        set_board(state[0])
        winner = "R" if is_enemy_win() else "M"
        return 1 if winner == state[1] else -1


TRUTH = [
    ({"rows": 2, "columns": 4}, 1),
    ({"rows": 2, "columns": 3}, 1),
    ({"rows": 3, "columns": 2}, 1),
]
LARGE = {"rows": 3, "columns": 5}
