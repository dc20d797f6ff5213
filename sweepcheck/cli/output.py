"""What a command prints, and the status it exits with."""

import os
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import typer

from exact.budget import rough
from exact.errors import InputError, TooLarge
from sweepcheck import results
from sweepcheck.cli import CRASHED, report_crash
from sweepcheck.output import text
from sweepcheck.output.data import as_json
from sweepcheck.output.files import require_writable, write_whole
from sweepcheck.output.page import Page
from sweepcheck.output.words import Style

if TYPE_CHECKING:
    from rich.status import Status

EXIT_STATUS = {
    **dict.fromkeys(["exact", "never", "bracket", "holds", "exhausted", "valid", "proved", "complete"], 0),
    **dict.fromkeys(["fails", "found", "invalid", "refuted"], 1),
    "bad-input": 2,
    **dict.fromkeys(["undecided", "not-applicable", "incomplete", "too-large"], 3),
    "internal-error": CRASHED,
}
_SPELLINGS = {"txt": "text", "table": "text", "md": "markdown", "tex": "latex", "htm": "html"}


class Output:
    """Standard output of one command, and its progress line on a terminal."""

    def __init__(self) -> None:
        self.form = "text"
        self.file: Path | None = None
        self.style = Style()
        self.postponed: InputError | TooLarge | None = None
        self._written = False
        self._began = time.monotonic()
        self._status: Status | None = None

    def choose(self, asked: str | None, file: Path | None, forms: Sequence[str]) -> None:
        """Settle the form of the output, from --format, --json or the file's ending."""
        written = asked or ("json" if self.form == "json" else file and file.suffix[1:]) or "text"
        form = _SPELLINGS.get(written.lower(), written.lower())
        if form not in forms:
            raise InputError(
                f"cannot write {written!r}: choose --format {', '.join(forms[:-1])} or {forms[-1]}"
            )
        if self.form == "json" != form:
            raise InputError(f"--json and --format {asked} ask for different things")
        self.form, self.file = form, file
        if file:
            require_writable(file)

    def show(
        self, result: Any, status: str = "exact", plot: Path | None = None, page: Page | None = None
    ) -> NoReturn:
        """Write a result and its picture, and exit with the code for `status`. `page` replaces its own."""
        self.save_plot(result, plot)
        if self.form == "json":
            written = as_json(result)
        else:
            written = text.write(page) if page else results.convert(result, self.form, self.style)
        if self.file:
            write_whole(self.file, written)
        else:
            self.write(written)
        raise typer.Exit(EXIT_STATUS[status])

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A file that cannot be made must not cost the user the answer, so its error waits until the end."""
        with warnings.catch_warnings(record=True) as notes:
            try:
                yield
            except (InputError, TooLarge) as error:
                self.postponed = error
        self.close()
        for note in notes:
            print(f"Warning: {note.message}", file=sys.stderr)

    def save_plot(self, result: Any, path: Path | None) -> None:
        if path is not None:
            with self.saving():
                results.save_plot(result, path)

    def write(self, content: str) -> None:
        self.close()
        self._written = True
        try:
            sys.stdout.write(content)
            sys.stdout.flush()
        except OSError as error:
            # Or Python would fail again at exit, on what is left in the buffer.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            # When a reader such as head has had enough, the status is still that of the answer.
            if not isinstance(error, BrokenPipeError):
                self.refuse(InputError(f"cannot write to standard output: {error.strerror}"))

    def refuse(self, error: InputError | TooLarge) -> NoReturn:
        self.close()
        status, heading = (
            ("too-large", "Too large") if isinstance(error, TooLarge) else ("bad-input", "Error")
        )
        print(f"{heading}: {error}", file=sys.stderr)
        self._fail(status, error)

    def crash(self, error: Exception) -> NoReturn:
        self.close()
        report_crash()
        self._fail("internal-error", error)

    def _fail(self, status: str, error: Exception) -> NoReturn:
        if self.form == "json" and not self._written:
            self.write(as_json({"status": status, "error": str(error)}))
        raise typer.Exit(EXIT_STATUS[status])

    def progress(self, task: str, operations: int) -> None:
        """Show what is being done, once the work has lasted long enough to wonder."""
        elapsed = time.monotonic() - self._began
        if elapsed < 1 or not sys.stderr.isatty():
            return
        from rich.console import Console
        from rich.text import Text

        if self._status is None:
            self._status = Console(stderr=True).status("")
            self._status.start()
        work = f"{rough(operations)} operations, " if operations else ""
        self._status.update(Text(f"{task} ({work}{elapsed:.0f} s; Ctrl-C stops)"))

    def close(self) -> None:
        if self._status is not None:
            self._status.stop()
            self._status = None
