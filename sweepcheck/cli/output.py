"""What a command prints, and the status it exits with."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import typer

from exact.budget import rough
from exact.errors import InputError, TooLarge
from sweepcheck.output.blocks import Block, Style
from sweepcheck.output.data import to_data
from sweepcheck.output.text import layout

if TYPE_CHECKING:
    from rich.status import Status

R = TypeVar("R")

EXIT_STATUS = {
    **dict.fromkeys(["exact", "never", "bracket", "holds", "exhausted", "valid", "proved"], 0),
    **dict.fromkeys(["fails", "found", "invalid", "refuted"], 1),
    "bad-input": 2,
    **dict.fromkeys(["undecided", "not-applicable", "incomplete", "too-large"], 3),
}


class Output:
    """Standard output of one command, and its progress line on a terminal."""

    def __init__(self) -> None:
        self.as_json = False
        self.style = Style()
        self.postponed: InputError | TooLarge | None = None
        self._written = False
        self._began = time.monotonic()
        self._status: Status | None = None

    def show(
        self,
        result: R,
        describe: Callable[[R, Style], Sequence[Block]],
        status: str = "exact",
        plot: Path | None = None,
    ) -> NoReturn:
        """Print a result as JSON or for people, and exit with the code for `status`."""
        self.save_plot(result, plot)
        if self.as_json:
            self.write_json(to_data(result))
        else:
            self.write(layout(describe(result, self.style)))
        raise typer.Exit(EXIT_STATUS[status])

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A file that cannot be made must not cost the user the answer, so its error waits until the end."""
        try:
            yield
        except (InputError, TooLarge) as error:
            self.postponed = error

    def save_plot(self, result: Any, path: Path | None) -> None:
        if path is not None:
            from sweepcheck.questions.pictures import save_plot

            with self.saving():
                save_plot(result, path)

    def write_json(self, data: Any) -> None:
        self.write(json.dumps(data, ensure_ascii=False) + "\n")

    def write(self, text: str) -> None:
        self.close()
        self._written = True
        try:
            sys.stdout.write(text)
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
        if self.as_json and not self._written:
            self.write_json({"status": status, "error": str(error)})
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
