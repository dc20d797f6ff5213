"""Saving a verdict or a counterexample as a certificate, and checking one with the standalone verifier."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exact.budget import Limits
from exact.errors import InputError
from exact.shown import Shown
from sweepcheck import verifier
from sweepcheck.output.files import write_whole

if TYPE_CHECKING:
    from sweepcheck.searching.results import Search
    from symbolic.bounds.theorem import Check


@dataclass(frozen=True)
class Verification(Shown):
    """`verdict` is valid, invalid or too-large. `statement` is what has been verified, if anything."""

    verdict: str
    reason: str
    statement: dict[str, Any] | None
    certificate: dict[str, Any] = field(repr=False)


def verify(path: str | os.PathLike[str], limits: Limits | None = None) -> Verification:
    """Check a certificate without the engine. The effort in `limits` multiplies the verifier's budget."""
    limits = limits or Limits()
    try:
        data = verifier.load(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a certificate: {error}") from None
    verdict, reason = verifier.judge(data, _Watched(verifier.WORK * limits.effort, limits))
    return Verification(verdict, reason, data["statement"] if verdict == "valid" else None, data)


@dataclass
class _Watched(verifier.Work):
    limits: Limits = field(default_factory=Limits)

    def spend(self, amount: int) -> None:
        super().spend(amount)
        if self.limits.progress and amount > 100:
            self.limits.progress("replaying the certificate", 0)


def save_certificate(result: "Check | Search", path: str | os.PathLike[str]) -> None:
    """Save the verdict of `check`, or the counterexample of `search`, for `verify`."""
    from sweepcheck.certificates.evidence import certificate_of

    write_whole(path, "".join(_lines(certificate_of(result))) + "\n")


def _lines(data: dict[str, Any], indent: str = "") -> Iterator[str]:
    """JSON with a field on each line, and each list on one."""
    for i, (key, value) in enumerate(data.items()):
        yield f"{',' if i else '{'}\n{indent}  {json.dumps(key)}: "
        yield from _lines(value, indent + "  ") if isinstance(value, dict) else [json.dumps(value)]
    yield f"\n{indent}}}"
