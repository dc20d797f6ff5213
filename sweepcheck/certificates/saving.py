"""Saving a verdict or a counterexample as a certificate, and checking one with the standalone verifier."""

import json
import os
import warnings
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
    from exact.analyses.mixing import MixingTime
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
    try:
        data = verifier.load(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a certificate: {error}") from None
    return _verify(data, limits or Limits())


def _verify(data: Any, limits: Limits) -> Verification:
    verdict, reason = verifier.judge(data, _Watched(verifier.WORK * limits.effort, limits))
    return Verification(verdict, reason, data["statement"] if verdict == "valid" else None, data)


@dataclass
class _Watched(verifier.Work):
    limits: Limits = field(default_factory=Limits)

    def spend(self, amount: int) -> None:
        super().spend(amount)
        if self.limits.progress and amount > 100:
            self.limits.progress("replaying the certificate", 0)


def save_certificate(result: "Check | MixingTime | Search", path: str | os.PathLike[str]) -> Verification:
    """Save the verdict of `check`, a mixing time, or the counterexample of `search`. It returns what `verify`
    says of the file, and warns unless that is valid."""
    from sweepcheck.certificates.evidence import certificate_of

    content = "".join(_lines(certificate_of(result))) + "\n"
    write_whole(path, content)
    found = _verify(json.loads(content), Limits())
    if found.verdict != "valid":
        outcome = "too large" if found.verdict == "too-large" else "invalid"
        warnings.warn(f"{path} is saved, but `verify` will find it {outcome}: {found.reason}.", stacklevel=2)
    return found


def _lines(data: dict[str, Any], indent: str = "") -> Iterator[str]:
    """JSON with a field on each line, and each list on one."""
    for i, (key, value) in enumerate(data.items()):
        yield f"{',' if i else '{'}\n{indent}  {json.dumps(key)}: "
        yield from _lines(value, indent + "  ") if isinstance(value, dict) else [json.dumps(value)]
    yield f"\n{indent}}}"
