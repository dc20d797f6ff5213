"""Compiled code is never stale, needs no writable folder, obeys the thread limit and stops at Ctrl-C."""

import ast
import os
import signal
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

from exact import machine
from exact.budget import Limits
from sweepcheck.workers.pools import local_workers

ROOT = Path(machine.__file__).parents[1]


@pytest.fixture
def digest(tmp_path, monkeypatch):
    """The digest of exact.top, among the files given."""

    def forget():
        machine._source.cache_clear()
        machine.source_digest.cache_clear()

    def of(files):
        for name, text in files.items():
            (tmp_path / "exact" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "exact" / name).write_text(text)
        forget()
        return machine.source_digest("exact.top")

    monkeypatch.setattr(machine, "_ROOT", tmp_path)
    yield of
    forget()


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("from exact.deep.sizes import LANES", "deep/sizes.py"),
        ("from exact.deep import (\n    other,\n    sizes,\n)", "deep/sizes.py"),
        ("from exact.deep import LANES", "deep/__init__.py"),
    ],
)
def test_the_digest_follows_a_constant_through_imports(digest, line, file):
    first = digest({"top.py": "from exact.middle import helper", "middle.py": line, file: "LANES = 8"})
    assert digest({"unrelated.py": "LANES = 4"}) == first
    assert digest({file: "LANES = 4"}) != first


def test_the_digest_sees_every_import_behind_our_kernels():
    """It finds them by a pattern, so Python's own parser checks that none is written in another way."""
    files = [*ROOT.glob("exact/**/*.py"), *ROOT.glob("symbolic/**/*.py")]
    texts = {
        ".".join(file.relative_to(ROOT).with_suffix("").parts): file.read_text("utf-8") for file in files
    }
    modules = [name for name, text in texts.items() if "@kernel" in text]
    for module in modules:
        for node in ast.parse(texts[module]).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), module
                stem = getattr(node, "module", "")
                ours = {stem, *(f"{stem}.{alias.name}".lstrip(".") for alias in node.names)} & texts.keys()
                assert ours <= set(machine._source(module)[1]), module
                modules += ours - set(modules)
    assert "exact.arithmetic.instructions" in modules


def run_kernel(folder, **environment):
    """Call a kernel in a new process, from a module in that folder."""
    (folder / "twice.py").write_text("from exact.machine import kernel\n@kernel\ndef twice(n): return 2 * n")
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": "", **environment}
    line = [sys.executable, "-c", "from twice import twice; print(twice(21))"]
    return subprocess.check_output(line, cwd=folder, env=environment, text=True)


def test_code_is_cached_under_the_digest(tmp_path):
    assert run_kernel(tmp_path) == "42\n"
    assert list(tmp_path.glob(f"__pycache__/*{machine.source_digest('twice')}*.nbi"))


def test_no_folder_has_to_be_writable(tmp_path):
    """A file in each folder's place stops root too."""
    (blocked := tmp_path / "__pycache__").touch()
    assert run_kernel(tmp_path, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == "42\n"


def test_numba_num_threads_is_the_default_for_threads_and_workers(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 1)
    monkeypatch.setattr("multiprocessing.parent_process", lambda: None)
    assert [machine.thread_count(Limits(threads=n)) for n in (None, 3)] == [1, 3]
    assert [local_workers(n, 2**40) for n in (None, 3)] == [1, 3]


def test_ctrl_c_in_a_kernel_is_a_keyboard_interrupt():
    send = numba.types.ExternalFunction("raise", numba.intc(numba.intc))

    @machine.kernel
    def interrupted(number):
        send(number)
        return np.zeros(1), np.zeros(1)

    interrupted(0)  # Sends nothing.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    try:
        with pytest.raises(KeyboardInterrupt):
            interrupted(int(signal.SIGINT))
    finally:
        signal.signal(signal.SIGINT, before)
