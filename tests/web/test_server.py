import signal
import socket
import subprocess
import sys
from zipfile import ZipFile

import psutil
import pytest

from cgframe import Case, analyze, load_game, search_tree
from cgframe.errors import Proved
from cgframe.game.cases import margin_bounds
from cgframe.web.secret import kept_secret
from games import CoinRow
from helpers import ROOT, not_on_windows

ENDLESS = {"settings": ["trouble=endless"]}


def margins_in(answers):
    return {each["move"]: int(each["margin"]) for each in answers if "move" in each}


def progress_in(answers):
    return (each["progress"] for each in answers if "progress" in each)


def test_margins_and_mistakes_are_those_of_analyze(explore):
    server = explore("kalah", "--set", "pits=3", "--set", "seeds=2")
    analysis = analyze(Case.opening(load_game("kalah", pits=3, seeds=2)).after(0, 2))
    answers = server.ask("margins", moves=["1", "3"])
    assert margins_in(answers) == {move.name: move.margin for move in analysis.moves}
    assert [each["is_best"] for each in answers[1:-1]] == [move.is_best for move in analysis.moves]
    review = server.ask("review", moves=["1", "3"])[::-1]
    assert any(move.loss for move in analysis.review)
    for move, told in zip(analysis.review, review, strict=True):
        assert f"away {move.loss} point" in told["mistake"] if move.loss else not told["mistake"]


def test_huge_margins_are_exact(explore):
    answers = explore("Stones").ask("margins", settings=[f"prize={10**30 + 1}"])
    assert answers[3] == {"move": "4", "margin": f"+{10**30 + 1}", "is_best": True}


def test_a_sum(explore):
    margins = margins_in(explore("Sum").ask("margins"))
    assert margins == {"(0, 1)": -1, "(0, 2)": 1, "(1, 1)": 1, "(1, 2)": -1}


def test_bounds_are_turned_round_for_the_second_player():
    assert margin_bounds(Case(CoinRow(), 0, 3), Proved(1, 5)) == "from 4 to 8"
    assert margin_bounds(Case(CoinRow(), 0, 3, False), Proved(1, 5)) == "from -2 to 2"
    assert margin_bounds(Case(CoinRow(), 0, 3, False), Proved(1, None)) == "at most 2"


def test_every_solver_is_walked_to_its_true_count(explore):
    server = explore("kalah", "--set", "pits=2", "--set", "seeds=2")
    for solver, _ in server.ask("view")[0]["solvers"]:
        (walk,) = server.ask("tree", solver=solver, depth=3)
        tree = search_tree(load_game("kalah", pits=2, seeds=2), solver=solver, depth=3)
        counts = [step["positions"] for step in walk["steps"]]
        assert counts == sorted(counts) and counts[-1] == tree.solution.stats.positions, solver
        nodes = [node for root in tree.passes for node in root.walk()]
        visited = {at for at, node in enumerate(nodes) if node.visits or not tree.moments}
        assert visited <= {step["row"] for step in walk["steps"]} <= set(range(len(nodes)))
        assert walk["steps"][-1]["cut_offs"] == tree.cut_offs


def test_only_its_own_page_is_answered(explore):
    server = explore("Stones")
    sockets = psutil.Process(server.process.pid)
    listening = [
        each.laddr.ip
        for process in (sockets, *sockets.children())
        for each in process.net_connections()
        if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    for headers, status in [
        ({}, 200),
        ({"Host": f"localhost:{server.port}", "Origin": f"http://localhost:{server.port}"}, 200),
        ({"Host": f"example.invalid:{server.port}"}, 403),
        ({"Origin": "http://example.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ]:
        for path, body in ("/", None), ("/api/view", "{}"):
            with server.request(path, body, headers) as response:
                assert response.status == status, headers
    for path in "/../routes.py", "/..%2Froutes.py", "/routes.py":
        with server.request(path) as response:
            assert response.status == 404


def test_every_request_needs_the_secret(explore):
    server = explore("Stones")
    for root in "", "/" + "0" * 32, server.root[:-1], server.root + "0", "/%C3%A9", "/%ff":
        for path, body in (
            ("/", None),
            ("/main.js", None),
            ("/api/view", "{}"),
            ("/api/reply", "{}"),
        ):
            with server.request(path, body, root=root) as response:
                assert response.status == 403 and server.root.encode() not in response.read()
    with server.request("/") as response:
        assert response.status == 200 and not response.getheader("Set-Cookie")


def test_the_secret_is_kept_between_runs(explore, secret_file):
    assert explore("Stones").root == explore("Stones").root == f"/{secret_file.read_text()}"


@not_on_windows("has no such permissions")
def test_a_secret_that_others_could_read_or_that_is_damaged_is_replaced(secret_file):
    seen = kept_secret()
    assert secret_file.stat().st_mode & 0o777 == 0o600
    secret_file.chmod(0o644)
    assert seen != kept_secret() == kept_secret()
    secret_file.write_text("")
    assert len(kept_secret()) == 32 and secret_file.stat().st_mode & 0o777 == 0o600
    assert [*secret_file.parent.iterdir()] == [secret_file]


@pytest.mark.slow
def test_a_secret_that_cannot_be_kept_serves_for_one_run(explore, secret_file):
    secret_file.parent.write_text("a file where the folder should be")
    first, second = explore("Stones"), explore("Stones")
    assert first.root != second.root and first.ask("view")[0]["text"] == "State: 6"
    assert "will not work in a later run" in first.process.stderr.readline()


def test_it_takes_no_code_and_no_path(explore, write):
    server = explore("Opener")
    write("notes.txt", "")
    for setting in "file=x", "name=a/b", "name=notes.txt", "name=exit()":
        assert "use --set" in server.ask("view", settings=[setting])[0]["error"]
    (view,) = server.ask("view", settings=["name=fancy", "pairs=1"])
    assert [field["is_fixed"] for field in view["options"]] == [False, True, False]
    assert view["text"] == "State: 2"
    solver = write("solver.py", "raise SystemExit('it ran')")
    assert "no tree to show" in server.ask("tree", solver=solver)[0]["error"]


def test_bad_requests_get_plain_messages(explore):
    server = explore("Stones")
    for request, words in [
        ({"moves": ["1", "2"]}, "move 2, '2', is not legal"),
        ({"moves": "1"}, "does not describe"),
        ({"rules": "kalah"}, "does not describe"),
        ({"game": "kalah"}, "made for another game"),
        ({"case": 2}, "there is no case 2"),
        ({"settings": ["stones=many"]}, "must be of type int"),
    ]:
        for question in "view", "margins":
            assert words in server.ask(question, **request)[0]["error"]


def test_hanging_up_cancels_and_a_view_never_waits(explore):
    server = explore("Troubled", "--solver", "alpha-beta")
    with server.asking("margins", **ENDLESS) as answers:
        assert any(told["bounds"] == "from -2 to 5" for told in progress_in(answers))
        assert server.ask("view")[0]["text"] == "State: 6"
        with server.asking("margins") as waiting:
            assert next(waiting) == {"pulse": "queued"}
    assert margins_in(server.ask("margins")) == {"1": -1, "3": -1, "4": 1}


@pytest.mark.slow
@pytest.mark.parametrize("trouble", ["endless", "stuck"])
def test_it_goes_on_after_the_time_limit(explore, trouble):
    server = explore("Late", "--solver", "memo", "--time-limit", "100")
    (answer,) = server.ask("margins", settings=[f"trouble={trouble}"])
    assert "time limit of 100 s" in answer["error"]
    assert server.ask("reply", settings=["stones=1"]) == [{"reply": "1"}]


@pytest.mark.slow
def test_the_time_limit_stops_a_drawing(explore):
    server = explore("Undrawable", "--set=trouble=stuck", "--time-limit=0")
    (answer,) = server.ask("view", moves=["4"])
    assert answer["error"].startswith("at rules.py, line") and "time limit" in answer["error"]


@pytest.mark.slow
def test_a_move_whose_name_keeps_changing_gets_a_message(explore):
    assert "another name each time" in explore("Fickle").ask("view")[0]["error"]


def test_values_are_kept_between_questions(explore, write):
    solver = write(
        "once.py",
        """
        from cgframe.solvers.memo import Memo
        class Once(Memo):
            def search(self, state):
                assert state == 6 or self.table, "it has forgotten"
                return super().search(state)
        """,
    )
    server = explore("Stones", "--solver", solver)
    server.ask("reply", settings=["prize=2"])
    assert margins_in(server.ask("margins", settings=["prize=2"], moves=["1"]))


@not_on_windows("cannot send Ctrl-C to one process")
def test_ctrl_c_ends_it_during_a_search(explore):
    server = explore("Troubled")
    with server.asking("margins", **ENDLESS) as answers:
        next(progress_in(answers))
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 130


def test_mistakes_on_the_command_line(cli, write):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("explore", "kalah", "--port", taken.getsockname()[1])
    assert ran.status == 2 and "try --port 0" in ran.err and not ran.out
    assert "holds no case" in cli("explore", "gems-fight", write("none.txt", "0 0 0")).err


def test_a_missing_extra_is_named():
    code = "import sys; sys.modules['uvicorn'] = None; from cgframe.cli import main; main()"
    command = [sys.executable, "-c", code, "explore", "kalah"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 2 and 'pip install ".[web]"' in ran.stderr


def test_the_wheel_holds_the_page(wheel):
    files = {f"cgframe/web/page/{path.name}" for path in (ROOT / "cgframe/web/page").iterdir()}
    assert files <= set(ZipFile(wheel).namelist())
