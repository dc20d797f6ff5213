"""Memory for the many middle-sized arrays that a space keeps.

The first write to a page can cost more than all the work on it. numpy asks for huge pages, but only for large
arrays, so smaller ones are cut from a large one.
"""

import threading
from typing import Any

import numpy as np

from exact.machine import Array

_BLOCK = 2**23


class Arena:
    def __init__(self) -> None:
        self._left, self._lock = np.empty(0, np.uint8), threading.Lock()
        self._asked = 0

    def empty(self, count: int, dtype: Any = np.int32) -> Array:
        size = count * np.dtype(dtype).itemsize
        self._asked += size
        if not 2**15 < size < _BLOCK // 2 or self._asked < _BLOCK:
            return np.empty(count, dtype)
        with self._lock:
            if len(self._left) < size:
                self._left = np.empty(_BLOCK, np.uint8)
            taken, self._left = self._left[:size], self._left[-size // 64 * -64 :]
        array: Array = taken.view(dtype)
        return array

    def __reduce__(self) -> tuple[Any, ...]:
        return Arena, ()
