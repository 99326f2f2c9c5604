import pytest


@pytest.mark.slow
def test_a_new_plugin_works_unedited(shell):
    assert shell("cgframe new my-game && pip install ./my-game").status == 0
    assert "my-game" in shell("cgframe list").out
    assert shell("cgframe solve my-game --start --solver compiled").out == "-3\n"
    assert shell("cgframe solve my-game my-game/example.txt").out == "-3\n6\n-2\n"
    assert shell("cgframe check my-game").status == 0
    assert "2 passed" in shell("cd my-game && pytest").out


@pytest.mark.parametrize("name", ["2048", "my game", "../up", "class", "Caps", "a--b", "kalah", ""])
def test_new_refuses_a_bad_name(cli, tmp_path, name):
    assert cli("new", name).status == 2 and not list(tmp_path.iterdir())


def test_new_overwrites_nothing(cli, write, tmp_path):
    write("mine/notes.txt", "keep")
    assert cli("new", "mine").status == 2
    assert [path.name for path in (tmp_path / "mine").iterdir()] == ["notes.txt"]


def test_new_takes_a_folder_with_only_a_file_browsers_files(cli, write, tmp_path):
    write("mine/.DS_Store", "keep")
    assert cli("new", "mine").status == 0
    assert {".DS_Store", "pyproject.toml"} < {path.name for path in (tmp_path / "mine").iterdir()}
