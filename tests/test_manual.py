"""The manual's examples run as printed, and its links and reference are complete."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import sweepcheck
from sweepcheck.cli.root import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def examples(page):
    return re.findall(r"^```(pycon|console)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run_console(text):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        done = subprocess.run(["bash", "-c", command], env={**os.environ, "PATH": path}, **options)
        assert "Traceback" not in done.stdout, done.stdout
        if expected.strip():
            assert doctest.OutputChecker().check_output(expected, done.stdout, FLAGS), done.stdout
        else:
            assert done.returncode in (0, 1, 3), done.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in examples(page):
        if language == "console":
            run_console(text)
        else:
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert (
                not doctest.DocTestRunner(verbose=False, optionflags=FLAGS)
                .run(test, clear_globs=False)
                .failed
            )
            names = test.globs


def test_links_lead_somewhere_and_every_page_is_listed():
    links = {page: re.findall(r"\]\((?!http)([^)#\s]+\.\w+)", page.read_text("utf-8")) for page in PAGES}
    assert [(page.name, to) for page in PAGES for to in links[page] if not (page.parent / to).exists()] == []
    assert set(PAGES[1:]) <= {ROOT / to for to in links[PAGES[0]]}


def test_the_reference_names_every_command_and_function():
    commands, python = ((ROOT / "docs" / name).read_text("utf-8") for name in ("cli.md", "python.md"))
    assert [
        c.callback.__name__ for c in app.registered_commands if f"`{c.callback.__name__}`" not in commands
    ] == []
    assert [
        name for name in sweepcheck.__all__ if f"`{name}" not in python or not getattr(sweepcheck, name)
    ] == []
