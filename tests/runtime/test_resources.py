import os
import subprocess
import sys

import pytest

from cgframe.runtime import resources

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these limits")


def test_shared_memory_and_the_high_mark_count(write, tmp_path):
    write("groups", "0::/new\n4:memory:/old\n")
    write("new/memory.max", "1000\n")
    write("new/memory.high", "800\n")
    write("new/memory.stat", "anon 300\nfile 500\nshmem 200\n")
    write("memory/old/memory.limit_in_bytes", "90\n")
    write("memory/old/memory.stat", "shmem 1\ntotal_cache 45\ntotal_rss 40\ntotal_shmem 30\n")
    assert list(resources.container_room(tmp_path, tmp_path / "groups")) == [500, 300, 20]


def test_cpu_quotas_of_both_versions_at_every_level(write, tmp_path):
    write("groups", "0::/outer/inner\n5:cpuset:/other\n3:cpu,cpuacct:/docker/old\n")
    write("outer/inner/cpu.max", "max 100000\n")
    write("outer/cpu.max", "250000 100000\n")
    write("cpu.max", "5000 100000\n")
    for folder, quota in (("cpu/docker", -1), ("cpu", 100000), ("cpu/other", 1)):
        write(f"{folder}/cpu.cfs_quota_us", f"{quota}\n")
        write(f"{folder}/cpu.cfs_period_us", "50000\n")
    assert resources.container_cores(tmp_path, tmp_path / "groups") == (3, 1, 2)
    assert resources.container_cores(tmp_path, tmp_path / "absent") == ()


@pytest.mark.parametrize(("quotas", "cores"), [((), 64), ((8, 2), 2), ((100,), 64)])
def test_the_least_quota_bounds_the_cores(monkeypatch, quotas, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(resources, "container_cores", lambda: quotas)
    assert resources.core_count() == cores


@linux
@pytest.mark.parametrize(("limit", "taken"), [("RLIMIT_AS", "vms"), ("RLIMIT_DATA", "data")])
def test_a_ulimit_bounds_the_memory(limit, taken):
    program = f"""if True:
        import psutil
        from cgframe.runtime.resources import available_bytes
        process = psutil.Process()
        process.rlimit(psutil.{limit}, [process.memory_info().{taken} + (32 << 20)] * 2)
        print(available_bytes() >> 20)
    """
    assert 16 <= int(subprocess.check_output([sys.executable, "-c", program])) <= 40


def test_container_limits_of_both_versions(write, tmp_path):
    write("groups", "0::/outer/inner\n4:memory:/old\n3:cpu:/other\n")
    for folder, limit in (("outer", "1000"), ("outer/inner", "max")):
        write(f"{folder}/memory.max", limit)
        write(f"{folder}/memory.stat", "anon 300\nfile 500\n")
    write("memory/old/memory.limit_in_bytes", "90")
    write("memory/old/memory.stat", "total_rss 40\n")
    assert list(resources.container_room(tmp_path, tmp_path / "groups")) == [700, 50]
