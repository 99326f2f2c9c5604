"""Clobber."""

from cgframe import Step

KIERUNKI = ((0, 1), (1, 0), (0, -1), (-1, 0))


def przeciwnik(gracz):
    return "W" if gracz == "B" else "B"


def generuj_ruchy(plansza, gracz):
    ruchy = []
    for i in range(len(plansza)):
        for j in range(len(plansza[0])):
            if plansza[i][j] == gracz:
                for di, dj in KIERUNKI:
                    ni, nj = i + di, j + dj
                    if 0 <= ni < len(plansza) and 0 <= nj < len(plansza[0]):
                        if plansza[ni][nj] == przeciwnik(gracz):
                            ruchy.append((i, j, ni, nj))
    return ruchy


def wykonaj_ruch(plansza, ruch):
    i, j, ni, nj = ruch
    nowa = [list(wiersz) for wiersz in plansza]
    nowa[ni][nj], nowa[i][j] = nowa[i][j], "_"
    return nowa


class Clobber:
    def __init__(self, n=3, m=4):
        self.n = n
        self.m = m

    def initial_state(self):
        plansza = [["B" if (i + j) % 2 == 0 else "W" for j in range(self.m)] for i in range(self.n)]
        return plansza, "B"

    def legal_moves(self, state):
        return generuj_ruchy(*state)

    def play(self, state, move):
        plansza, gracz = state
        return Step((wykonaj_ruch(plansza, move), przeciwnik(gracz)))

    def final_gain(self, state):
        return -1


TRUTH = [
    ({"n": 2, "m": 3}, -1),
    ({"n": 3, "m": 3}, 1),
    ({"n": 2, "m": 4}, 1),
]
LARGE = {"n": 3, "m": 6}
