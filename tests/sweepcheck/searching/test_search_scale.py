import contextlib
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import loky
import psutil
import pytest

import sweepcheck
from exact.budget import Budget
from sweepcheck.searching.quantities import QUANTITIES
from sweepcheck.workers import runner

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def eager(monkeypatch):
    """Hand every instance but the first two to the workers."""
    monkeypatch.setattr(runner, "PATIENCE", -1)
    monkeypatch.setattr(runner, "_ready", bool)


def lines(path):
    return path.read_bytes().splitlines(keepends=True)


def until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")


def test_a_search_that_ends_soon_starts_no_process(monkeypatch):
    monkeypatch.setattr(runner, "Processes", None)
    monkeypatch.setattr(runner, "PATIENCE", 600)
    assert sweepcheck.search("reversible", workers=2).status == "found"


@pytest.mark.parametrize("threads", [1, 2], ids=["forked", "spawned"])
def test_workers_never_show_in_the_result(eager, tmp_path, monkeypatch, threads):
    monkeypatch.setattr(threading, "active_count", lambda: threads)
    here, memory = os.getpid(), 2**31

    def claim(case):
        if case.k == 3 and os.getpid() != here:
            time.sleep(0.02)  # So that later counterexamples are found first.
        if case.q == 4 and case.limits.max_memory < memory:
            (tmp_path / "refused").touch()
            Budget(case.limits).require("this", memory=memory)
        if case.k == 4 and case.edges > 1:
            raise ZeroDivisionError("an error after the first counterexample does not matter")
        return case.k < 3 or (case.k == 3 and case.edges < 3)

    one, two = (sweepcheck.search(claim, workers=n, limits=sweepcheck.Limits(memory)) for n in (1, 2))
    assert one == two and (two.witness.graph6, two.witness.q, two.smallest) == ("Bw", 3, True)
    assert (tmp_path / "refused").exists()


def test_workers_share_the_limits_and_a_dead_one_loses_nothing(eager, tmp_path):
    here, memory = os.getpid(), 2**31

    def claim(case):
        if os.getpid() != here and (case.k, case.q) == (2, 4):
            os._exit(1)
        # Whatever was under way when the worker died is run again alone, with the whole limit.
        if case.limits.max_memory < memory / 2 and case.limits.threads == 1:
            (tmp_path / "shared").touch()
        return True

    result = sweepcheck.search(claim, max_vertices=3, max_q=12, workers=2, limits=sweepcheck.Limits(memory))
    assert (result.status, result.instances) == ("incomplete", 11 * 7 + 10 - 1)
    assert (tmp_path / "shared").exists()
    assert [(row.graph6, row.q, row.reason) for row in result.skipped] == [
        ("A_", 4, "the worker that ran it died")
    ]


def test_resume_from_a_file_cut_anywhere(tmp_path):
    path, options = tmp_path / "run", {"max_vertices": 3, "q": 3, "all": True, "workers": 1}
    whole = sweepcheck.search("tv(k) < 1/2", resume=path, **options)
    content, header = path.read_bytes(), len(lines(path)[0])
    assert whole == sweepcheck.search("tv(k) < 1/2", **options) and whole.status == "found"
    for cut in [0, header - 1, *range(header, len(content), 23), len(content) - 1, len(content)]:
        path.write_bytes(content[:cut])
        again = sweepcheck.search("tv(k) < 1/2", resume=path, **options)
        assert again == whole and path.read_bytes() == content
        assert again.resumed == max(content[:cut].count(b"\n") - 1, 0)
    path.write_bytes((content + content[header:]).replace(b"\n", b"\r\n"))
    assert sweepcheck.search("tv(k) < 1/2", resume=path, **options) == whole


def test_resume_after_a_kill_which_leaves_no_worker_behind(tmp_path):
    path, options = tmp_path / "run", {"max_vertices": 6, "max_q": 30}
    code = (
        "import sweepcheck; from sweepcheck.workers import runner; runner.PATIENCE = 0\n"
        f"sweepcheck.search('q > 1', workers=2, resume={str(path)!r}, **{options})"
    )
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as process:
        until(lambda: path.exists() and len(lines(path)) > 200)
        children = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGKILL)
    until(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))
    done = path.read_bytes().count(b"\n")
    result = sweepcheck.search("q > 1", workers=1, resume=path, **options)
    assert children and done < len(lines(path)) and result.resumed > 100
    assert result == sweepcheck.search("q > 1", workers=1, **options)
    assert [json.loads(line)[0] for line in lines(path)[1:]] == list(range(len(lines(path)) - 1))


def test_resume_refuses_a_different_search(tmp_path):
    def below(n):
        return lambda case: case.k < n

    for i, (ours, others) in enumerate(
        [
            (
                {"claim": "k < 9"},
                [
                    {"claim": "k < 8"},
                    {"where": "q > 2"},
                    {"max_q": 3},
                    {"graphs": ["K2"]},
                    {"connected": True},
                ],
            ),
            ({"claim": below(9)}, [{"claim": "k < 9"}, {"orders": "default"}]),
            ({"claim": "k < 9", "graphs": ["K2"]}, [{"graphs": ["K2", "K3"]}]),
            ({"claim": "order-independent"}, [{"eps": "1/5"}, {"claim": "more-colors-never-slow"}]),
        ]
    ):
        path = tmp_path / str(i)
        ours |= {"max_vertices": 2, "resume": path}
        sweepcheck.search(**ours)
        content = path.read_bytes()
        for change in others:
            with pytest.raises(sweepcheck.InputError, match="different search"):
                sweepcheck.search(**ours | change)
        assert sweepcheck.search(**ours).resumed > 0 and path.read_bytes() == content


def test_resume_leaves_other_files_alone(tmp_path):
    path = tmp_path / "run"
    sweepcheck.search("k < 9", max_vertices=2, resume=path)
    header, first, *rest = lines(path)
    for content, message in [
        (b"my notes", "not the file of a search"),
        (header.replace(b'"version": 1', b'"version": 2'), "version 2"),
        (b"".join([header, first[:9], b"\n", *rest]), "line 2 .* is damaged"),
        (header + first.replace(b"A_", b"Bw"), "different search"),
    ]:
        path.write_bytes(content)
        with pytest.raises(sweepcheck.InputError, match=message):
            sweepcheck.search("k < 9", max_vertices=2, resume=path)
        assert path.read_bytes() == content


def test_resume_with_more_effort_tries_the_skipped_again(tmp_path):
    options = {"max_vertices": 3, "q": 3, "resume": tmp_path / "run"}
    small = sweepcheck.Limits(effort=1e-9)
    first = sweepcheck.search("tv(9) < 1", limits=small, **options)
    assert first.skipped and sweepcheck.search("tv(9) < 1", limits=small, **options).resumed == len(
        first.skipped
    )
    assert sweepcheck.search("tv(9) < 1", **options).status == "exhausted"
    assert sweepcheck.search("tv(9) < 1", limits=small, **options).status == "exhausted"


def test_a_search_file_of_version_1_still_opens(tmp_path):
    path = tmp_path / "run"
    path.write_bytes((SAMPLES / "search-v1.jsonl").read_bytes())
    result = sweepcheck.search("tv(k) < 1/2", where="q >= d+2", max_vertices=3, all=True, resume=path)
    assert result.resumed == 5
    assert result == sweepcheck.search("tv(k) < 1/2", where="q >= d+2", max_vertices=3, all=True)


@pytest.fixture
def scheduler(tmp_path):
    """A scheduler in this process, and a function that starts a worker process which nothing restarts."""
    distributed = pytest.importorskip("distributed")
    local = distributed.LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        protocol="tcp",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        silence_logs=50,
    )
    command = [
        sys.executable,
        "-m",
        "distributed.cli.dask_worker",
        local.scheduler_address,
        "--host",
        "127.0.0.1",
    ]
    command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command += ["--local-directory", str(tmp_path)]
    workers = []

    def start(folder=None):
        workers.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=folder))
        return workers[-1]

    try:
        yield local, start
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
        local.close()


def test_a_cluster_survives_a_killed_worker_and_reports_a_lost_scheduler(scheduler, tmp_path):
    local, start = scheduler
    workers = [start(), start()]
    until(lambda: len(local.scheduler.workers) == 2)
    busy = tmp_path / "busy"

    def claim(case):
        if case.k == 4:
            with contextlib.suppress(FileExistsError):
                busy.symlink_to(str(os.getpid()))  # Only the first worker to get here stops.
                time.sleep(60)
        return case.k * case.q < 20

    def kill():
        until(busy.is_symlink)
        next(worker for worker in workers if str(worker.pid) == os.readlink(busy)).kill()

    killer = threading.Thread(target=kill)
    killer.start()
    result = sweepcheck.search(claim, all=True, orders="default", scheduler=local.scheduler_address)
    killer.join()
    until(lambda: {worker.poll() for worker in workers} == {None, -signal.SIGKILL})
    assert result == sweepcheck.search(claim, all=True, orders="default", workers=1) and result.witness

    for ask in (
        partial(sweepcheck.table, "mix", "path:2..3", "3..4"),
        partial(sweepcheck.search, maximize="d/k"),
    ):
        assert ask(scheduler=local.scheduler_address) == ask(workers=1)

    def stuck(case):
        busy.touch()
        time.sleep(60)

    busy.unlink()
    closer = threading.Thread(target=lambda: (until(busy.exists), local.close()))
    closer.start()
    with pytest.raises(sweepcheck.InputError, match="scheduler"):
        sweepcheck.search(stuck, scheduler=local.scheduler_address)
    closer.join()


def test_an_empty_scheduler_address_is_refused(cli):
    pytest.importorskip("distributed")
    run = cli("search", "reversible", "--scheduler", "")
    assert run.status == 2 and "empty" in run.err


@pytest.mark.parametrize("part", ["claim", "where"])
@pytest.mark.parametrize("starts", ["worst", "all"])
def test_resume_runs_a_changed_function_again(tmp_path, part, starts):
    def search(table, **options):
        functions = {
            "claim": {"claim": lambda c: c.q not in table[c.k - 2]},
            "where": {"claim": "k < 3", "where": lambda c: c.q in table[c.k - 2]},
        }
        return sweepcheck.search(**functions[part], max_vertices=3, starts=starts, workers=1, **options)

    for table in ([[4], []], [[], [5]], [[2], []]):
        resumed, fresh = search(table, resume=tmp_path / "run"), search(table)
        assert (resumed.status, resumed.witness, resumed.coverage) == (
            fresh.status,
            fresh.witness,
            fresh.coverage,
        )


def test_resume_runs_a_shipped_claim_s_condition_again(tmp_path):
    def search(where):
        return sweepcheck.search("irreducible-at-d+1", where=where, max_vertices=2, resume=tmp_path / "run")

    assert [search(where).status for where in (lambda c: c.q > 2, lambda c: c.q > 1, lambda c: c.q > 2)] == [
        *["exhausted", "found", "exhausted"]
    ]


def test_a_resumed_function_gets_the_recorded_quantities(tmp_path, monkeypatch):
    def search(bound):
        def claim(c):
            return c.t_mix("1/4") <= bound or c.tv(2) > 1 or not c.irreducible or c.t_rel > 99

        return sweepcheck.search(claim, max_vertices=3, q=4, all=True, workers=1, resume=tmp_path / "run")

    first = search(0)
    header, *rest = lines(tmp_path / "run")
    (tmp_path / "run").write_bytes(b"".join([header.replace(b"Python", b"Python 0123456789abcdef"), *rest]))
    for name, quantity in QUANTITIES.items():
        monkeypatch.setitem(QUANTITIES, name, replace(quantity, compute=None))
    again = search(0)
    assert again.rows == first.rows and again.resumed == first.instances > 5
    assert (first.status, search(99).status) == ("found", "exhausted")


@pytest.mark.parametrize("pool", ["multiprocessing", "loky"])
def test_a_search_runs_inside_another_pool_s_worker(pool):
    job = "__import__('sweepcheck').search('q > 1', max_vertices=3, workers=2).instances"
    start = {
        "initializer": exec,
        "initargs": ("from sweepcheck.workers import runner; runner.PATIENCE = -1",),
    }
    if pool == "loky":
        with loky.ProcessPoolExecutor(1, **start) as executor:
            assert executor.submit(eval, job).result() == 13
    else:
        with multiprocessing.get_context("spawn").Pool(1, **start) as workers:
            assert workers.apply(eval, [job]) == 13


@pytest.mark.parametrize("fault", ["source files differ", "No module named"])
def test_a_worker_needs_this_release_and_the_wait_for_one_is_told(scheduler, tmp_path, caplog, fault):
    for package in ("exact", "symbolic", "sweepcheck"):
        source = Path(sweepcheck.__file__).parents[1] / package
        shutil.copytree(source, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    with (tmp_path / "sweepcheck" / "__init__.py").open("a") as file:
        file.write("LATER = 1" if fault == "source files differ" else "import a_missing_package")
    local, start = scheduler
    starter = threading.Thread(
        target=lambda: (until(lambda: "has no worker" in caplog.text), start(tmp_path))
    )
    starter.start()
    with pytest.raises(sweepcheck.InputError, match=f"does not have this release.*{fault}"):
        sweepcheck.search("k > 1", scheduler=local.scheduler_address)
    starter.join()
