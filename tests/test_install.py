import pytest

from cgframe_gems_fight import contest as gems
from cgframe_triangle_war import contest as triangles


def test_the_wheel_solves_both_samples(shell, write):
    for name, contest in (("triangle-war", triangles), ("gems-fight", gems)):
        write("sample.in", contest.SAMPLE_INPUT)
        assert shell(f"cgframe solve {name} sample.in") == (0, contest.SAMPLE_OUTPUT, "")
    assert "environment" in shell("python -c 'import cgframe_kalah as k; print(k.__file__)'").out


@pytest.mark.slow
def test_outside_plugins_join_in_and_broken_ones_harm_no_other(shell, write):
    write("site/outside-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: outside\nVersion: 1\n")
    write("site/bad.py", "import no_such_module\n")
    write("site/good.py", "from cgframe.solvers.memo import Memo\nclass Good(Memo): ...\n")
    write(
        "site/outside-1.dist-info/entry_points.txt",
        "[cgframe.games]\nbad = bad:Game\n"
        "[cgframe.solvers]\nworse = bad:Solver\ngood = good:Good\n",
    )
    command = "PYTHONPATH=site cgframe"
    assert "BROKEN" in shell(f"{command} list").out
    ran = shell(f"{command} solve bad --start")
    assert ran.status == 2 and "'bad' (bad:Game)" in ran.err and "bad.py, line 1" in ran.err
    ran = shell(f"{command} compare gems-fight --start")
    rows = [line.split()[:2] for line in ran.out.splitlines()]
    assert ran.status == 0 and ["good", "3"] in rows and ["worse", "declined"] in rows


def test_a_bare_import_reaches_the_protocol(shell):
    ran = shell("python -c 'import cgframe; print(cgframe.Step is cgframe.Step)'")
    assert ran.out == "True\n"
