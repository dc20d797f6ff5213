"""Output files, written whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

from exact.errors import InputError

_STREAMS = (Path("/dev"), Path("/dev/fd"))


def require_writable(path: Path) -> None:
    """Refuse a path before the work, which may take long, and not after it."""
    folder = path.resolve().parent
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.exists() and not os.access(folder, os.W_OK):
        raise InputError(
            f"cannot write {path}: {'permission denied' if folder.is_dir() else 'no such folder'}"
        )


def write_whole(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file at `path` in one move. Text is saved as UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    try:
        target = Path(path)
        # A pipe, a device, or the log that /dev/stdout stands for must be written to, never replaced.
        if target.exists() and (not target.is_file() or target.parent in _STREAMS):
            with target.open("ab") as stream:
                stream.write(data)
            return
        target = target.resolve()
        draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
