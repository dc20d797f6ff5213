"""The command line. Each command is a thin call of one public function."""

import atexit
import gc
import sys
from pkgutil import resolve_name

CRASHED = 4
"""The exit status after an uncaught error. Python's own is 1, which here means that a claim is refuted."""


def report_crash() -> None:
    import traceback

    traceback.print_exc()
    print("Internal error: sweepcheck failed, so this is no answer to the question.", file=sys.stderr)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Loading the libraries makes many lasting objects, and sweeping them took a fifth of a short run.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
    sys.set_int_max_str_digits(0)
    try:
        resolve_name("sweepcheck.cli.root:app")(prog_name="sweepcheck")
    except Exception:  # Such as a library that cannot be loaded.
        report_crash()
        sys.exit(CRASHED)
