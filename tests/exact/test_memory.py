"""The default memory limit heeds containers and `ulimit -v`, and the estimates cover what is used."""

import subprocess
import sys
import tracemalloc

import psutil
import pytest

from exact import memory
from sweepcheck import Chain, Limits, TooLarge, audit

M, G = 2**20, 2**30


@pytest.mark.parametrize(
    ("membership", "files", "limits"),
    [
        ("0::/", {"memory.max": G}, {G}),
        ("0::/", {"memory.max": "max"}, set()),
        ("0::/job/step", {"job/step/memory.max": "max", "job/memory.max": G, "other/memory.max": M}, {G}),
        ("0::/job/a:b", {"job/a:b/memory.max": 2 * G, "job/memory.max": G}, {G, 2 * G}),
        ("5:cpu,cpuacct:/\n4:memory:/job", {"memory/job/memory.limit_in_bytes": G}, {G}),
        # Docker names the host's group, and mounts that group as the root.
        ("4:memory:/docker/abc", {"memory/memory.limit_in_bytes": G}, {G}),
        # The group for another controller says nothing of our memory.
        ("5:cpu:/other\n4:memory:/job", {"memory/other/memory.limit_in_bytes": M}, set()),
        (None, {"memory.max": G}, set()),
    ],
)
def test_control_groups(tmp_path, membership, files, limits):
    if membership:
        (tmp_path / "cgroup").write_text(membership + "\n")
    for name, value in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    assert set(memory.cgroup_limits(tmp_path / "cgroup", tmp_path)) == limits


def test_the_default_is_half_of_what_the_least_limit_leaves(monkeypatch):
    monkeypatch.setattr(memory, "cgroup_limits", lambda: [2**63, 650 * M])
    assert memory.default_memory.__wrapped__() == 200 * M


@pytest.mark.parametrize(("graph", "q"), [("path:8", 3), ("star:7", 3), ("cycle:5", 9)])
def test_an_audit_is_refused_less_memory_than_it_uses(graph, q):
    audit(Chain(graph, q), sweeps=1)  # Loads the kernels.
    tracemalloc.start()
    try:
        audit(Chain(graph, q), sweeps=2)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    with pytest.raises(TooLarge, match="memory"):
        audit(Chain(graph, q, limits=Limits(max_memory=peak)), sweeps=2)


@pytest.mark.parametrize(
    ("graph", "size", "cause"), [("path:11", "530M", "memory"), ("path:12", "8G", "budget")]
)
def test_a_large_audit_is_refused_before_it_starts(graph, size, cause):
    with pytest.raises(TooLarge, match=f"orbits of pairs.*{cause}"):
        audit(Chain(graph, 3, limits=Limits(max_memory=size)))


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_AS"), reason="ulimit -v is not enforced here")
@pytest.mark.parametrize(
    ("megabytes", "line", "status", "text"),
    [
        (1500, "mix path:24 -q 3 --start first --effort 0.1", 0, "at least"),
        (900, "matrix cycle:4 -q 7 --power 30", 3, "of memory"),
    ],
)
def test_under_ulimit(megabytes, line, status, text):
    script = f'ulimit -v {megabytes * 1024}; OPENBLAS_NUM_THREADS=1 "$0" -m sweepcheck {line} 2>&1'
    done = subprocess.run(["bash", "-c", script, sys.executable], capture_output=True, encoding="utf-8")
    assert (done.returncode, text in done.stdout) == (status, True), done.stdout
