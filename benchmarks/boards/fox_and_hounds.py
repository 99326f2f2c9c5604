"""Fox and Hounds."""

from cgframe import Step


class Joc:
    FOX = "F"
    HOUND = "H"
    GOL = "#"

    def __init__(self, tabla, jucator):
        self.matr = tabla
        self.jucator = jucator

    def pozitii(self, simbol):
        return [
            (i, j)
            for i in range(len(self.matr))
            for j in range(len(self.matr[i]))
            if self.matr[i][j] == simbol
        ]

    def vulpea_a_scapat(self):
        # the fox is free once no hound is in front of it
        return self.pozitii(Joc.FOX)[0][0] <= min(i for i, _ in self.pozitii(Joc.HOUND))

    def mutari(self):
        l_mutari = []
        directii = [(1, -1), (1, 1)]
        if self.jucator == self.__class__.FOX:
            directii = [(-1, -1), (-1, 1)] + directii
        for i, j in self.pozitii(self.jucator):
            for di, dj in directii:
                if i + di in range(len(self.matr)) and j + dj in range(len(self.matr[0])):
                    if self.matr[i + di][j + dj] == Joc.GOL:
                        l_mutari.append(((i, j), (i + di, j + dj)))
        return l_mutari

    def muta(self, sursa, dest):
        copie = [linie.copy() for linie in self.matr]
        copie[sursa[0]][sursa[1]] = Joc.GOL
        copie[dest[0]][dest[1]] = self.jucator
        return Joc(copie, Joc.HOUND if self.jucator == Joc.FOX else Joc.FOX)

    def __str__(self):
        sir = ""
        for linie in self.matr:
            sir += " ".join(linie) + "\n"
        return sir + self.jucator

    def __eq__(self, other):
        return str(self) == str(other)

    def __hash__(self):
        return hash(str(self))


class FoxAndHounds:
    def __init__(self, rows=4, cols=4):
        self.rows = rows
        self.cols = cols

    def initial_state(self):
        tabla = [[Joc.GOL] * self.cols for _ in range(self.rows)]
        for j in range(1, self.cols, 2):
            tabla[0][j] = Joc.HOUND
        tabla[-1][self.rows % 2] = Joc.FOX
        return Joc(tabla, Joc.FOX)

    def legal_moves(self, state):
        return [] if state.vulpea_a_scapat() else state.mutari()

    def play(self, state, move):
        return Step(state.muta(*move))

    def final_gain(self, state):
        if state.vulpea_a_scapat() and state.jucator == Joc.FOX:
            return 1
        return -1


TRUTH = [
    ({"rows": 4, "cols": 4}, -1),
    ({"rows": 5, "cols": 4}, -1),
    ({"rows": 4, "cols": 5}, 1),
]
LARGE = {"rows": 12, "cols": 6}
