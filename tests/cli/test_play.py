from clocks import WorkClock
from helpers import GAMES

COINS = f"{GAMES}:CoinRow"


def test_a_whole_game_without_drawings(cli):
    ran = cli("play", COINS, stdin="0\n2\n3\n")
    assert "B plays 1, scores 9." in ran.out and "A plays 2, scores 1 and moves again." in ran.out
    assert ran.status == 0 and ran.out.endswith("Game over: B wins by 3. You lose.\n")


def test_as_the_second_player(cli):
    ran = cli("play", COINS, "--as", "second", stdin="1\n")
    assert ran.out.endswith("Game over: B wins by 3. You win.\n")


def test_wrong_moves_hint_undo_and_quit(cli):
    typed = "undo\na1-c1\nnonsense\nhint\nb1-b2\nB2 b1\nundo\nmoves\nquit\nunread\n"
    out = cli("play", "dots-and-boxes", "--set", "rows=1", "--set", "cols=2", stdin=typed).out
    for said in (
        "nothing to undo",
        "no line joins",
        "is not a move",
        "best  0  b1-b2",
        "already drawn",
    ):
        assert said in out
    assert "Legal moves: a1-b1  a1-a2  b1-c1  b1-b2  c1-c2  a2-b2  b2-c2" in out
    assert "unread" not in out


def test_a_position_too_large_is_not_guessed_at(cli, monkeypatch):
    WorkClock(monkeypatch)
    ran = cli("play", "kalah", "--solver", "memo", "--time-limit", 0.2, stdin="hint\n9\n1\n")
    assert (
        "No hint: this position is too large" in ran.out and "legal moves are: 1  2  3" in ran.out
    )
    assert ran.status == 3 and "too large" in ran.err and "B plays" not in ran.out
