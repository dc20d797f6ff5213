"""How much memory a question may use unless the user says otherwise."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

_LIBRARIES = 250 * 2**20
"""About what Python and its libraries hold once they are loaded."""
_MAPPED = 700 * 2**20
"""The address space that they and their threads reserve, which is what `ulimit -v` counts."""
_LEAST = 2**24


def cgroup_limits(
    membership: Path = Path("/proc/self/cgroup"), root: Path = Path("/sys/fs/cgroup")
) -> list[int]:
    """The memory limits of this process's control groups and their ancestors, in versions 2 and 1."""
    limits = []
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, path = line.split(":", 2)  # Version 2 names no controllers.
        group, name = Path(path.lstrip("/")), "memory.limit_in_bytes" if controllers else "memory.max"
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # The file is absent, or says "max".
                limits.append(int((root / controllers / folder / name).read_text()))
    return limits


@cache
def default_memory() -> int:
    """Half of the machine's memory, or of what a container or `ulimit -v` leaves."""
    room = [psutil.virtual_memory().total, *(limit - _LIBRARIES for limit in cgroup_limits())]
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        if (limit := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            room.append(limit - max(process.memory_info().vms, _MAPPED))
    return max(int(min(room)) // 2, _LEAST)
