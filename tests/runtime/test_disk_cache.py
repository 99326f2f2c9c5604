import os

import pytest

from cgframe.runtime import disk_cache


@pytest.fixture(autouse=True)
def small_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("CGFRAME_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(disk_cache, "MOST_BYTES", 4000)


def name(number):
    return f"{number:040x}"


def test_the_least_recently_used_code_goes_first(tmp_path):
    for number in (1, 2, 3):
        disk_cache.write(name(number), bytes(1000))
        os.utime(tmp_path / name(number), (number, number))
    assert disk_cache.read(name(1)) == bytes(1000)
    disk_cache.write(name(4), bytes(1000))
    assert sorted(os.listdir(tmp_path)) == [name(1), name(3), name(4)]


def test_other_files_stay_and_stale_partial_files_go(tmp_path):
    theirs = ["notes.txt", "film.partial", name(100), f".picture.svg.{'0' * 12}.partial"]
    stale = [f".{name(1)}.{'a' * 12}.partial", f"{name(2)}.{'b' * 12}.partial"]
    for each in (*theirs, *stale):
        (tmp_path / each).write_bytes(bytes(3000))
        os.utime(tmp_path / each, (1, 1))
    (tmp_path / name(101)).mkdir()
    (tmp_path / (fresh := f".{name(3)}.{'c' * 12}.partial")).touch()
    for number in range(10):
        disk_cache.write(name(number), bytes(1000))
    ours = set(os.listdir(tmp_path)) - {*theirs, name(101), fresh}
    assert len(ours) == 3 and name(9) in ours and len(os.listdir(tmp_path)) == 9
