"""Tic tac toe where you can pick the size of the board and how many in a row you need."""

from cgframe import Step


class TicTacToe:
    def __init__(self, rows=3, cols=3, need=3):
        self.rows = rows
        self.cols = cols
        self.need = need

    def initial_state(self):
        board = []
        for i in range(self.rows):
            row = []
            for j in range(self.cols):
                row.append(" ")
            board.append(tuple(row))
        return (tuple(board), "X")

    def check_winner(self, board, player):
        for i in range(self.rows):
            for j in range(self.cols):
                if board[i][j] != player:
                    continue
                for direction in [[0, 1], [1, 0], [1, 1], [1, -1]]:
                    count = 0
                    x = i
                    y = j
                    while x < self.rows and y >= 0 and y < self.cols and board[x][y] == player:
                        count = count + 1
                        x = x + direction[0]
                        y = y + direction[1]
                    if count >= self.need:
                        return True
        return False

    def other(self, player):
        if player == "X":
            return "O"
        else:
            return "X"

    def legal_moves(self, state):
        board = state[0]
        moves = []
        if self.check_winner(board, self.other(state[1])) == True:
            return moves
        for i in range(len(board)):
            for j in range(len(board[i])):
                if board[i][j] == " ":
                    moves.append((i, j))
        return moves

    def play(self, state, move):
        new_board = []
        for row in state[0]:
            new_board.append(list(row))
        new_board[move[0]][move[1]] = state[1]
        # it has to be tuples again or it says unhashable
        for i in range(len(new_board)):
            new_board[i] = tuple(new_board[i])
        return Step((tuple(new_board), self.other(state[1])))

    def final_gain(self, state):
        if self.check_winner(state[0], self.other(state[1])):
            return -1
        return 0


TRUTH = [({}, 0, "memo")]
LARGE = {"rows": 4, "cols": 4, "need": 4}
