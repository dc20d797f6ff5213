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

ROOT = Path(__file__).resolve().parent.parent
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


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(page):
    """Each local link, as its file and its anchor."""
    found = re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    """The anchors that GitHub gives to the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [(file, anchor) for file, anchor in links(page) if anchor and anchor not in anchors(file)] == []


def test_every_page_is_listed_and_every_picture_shown():
    assert set(PAGES[1:]) <= {file for file, _ in links(PAGES[0])}
    assert set(ROOT.glob("docs/img/*")) <= {file for page in PAGES for file, _ in links(page)}


def test_the_reference_names_every_command_and_function():
    commands, python = ((ROOT / "docs" / name).read_text("utf-8") for name in ("cli.md", "python.md"))
    assert [
        c.callback.__name__ for c in app.registered_commands if f"`{c.callback.__name__}`" not in commands
    ] == []
    assert [
        name for name in sweepcheck.__all__ if f"`{name}" not in python or not getattr(sweepcheck, name)
    ] == []
