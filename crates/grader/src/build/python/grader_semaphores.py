"""Replaces the locks of `multiprocessing` with locks that are built on pipes.

The usual locks need /dev/shm. All programs share that folder, so the sandbox blocks it.
"""

from __future__ import annotations

import array
import multiprocessing
import multiprocessing.context
import multiprocessing.heap
import os
import select
import sys
import threading
import time

import _multiprocessing  # type: ignore[import-not-found]

RECURSIVE = 0


class PipeSemaphore:
    """Replaces `_multiprocessing.SemLock`. The semaphore's value is the bytes left in a pipe."""

    SEM_VALUE_MAX = 4096

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        self.kind = kind
        self.maxvalue = maxvalue
        self.name = None
        self.handle, self._writer = os.pipe()
        self._held = 0
        self._owner = 0
        os.set_blocking(self.handle, False)
        os.write(self._writer, bytes(min(value, self.SEM_VALUE_MAX)))

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        is_reentry = self.kind == RECURSIVE and self._is_mine()
        if not is_reentry and not self._take(timeout if block else 0):
            return False
        self._held += 1
        self._owner = threading.get_ident()
        return True

    def _take(self, timeout: float | None) -> bool:
        end = None if timeout is None else time.monotonic() + timeout
        while select.select([self.handle], [], [], end and max(end - time.monotonic(), 0))[0]:
            try:
                return bool(os.read(self.handle, 1))
            except BlockingIOError:
                # Another process read the byte first, so wait again.
                continue
        return False

    def release(self) -> None:
        self._held -= 1
        if self.kind != RECURSIVE or self._held == 0:
            os.write(self._writer, bytes(1))

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *exception: object) -> None:
        self.release()

    def _count(self) -> int:
        return self._held

    def _is_mine(self) -> bool:
        return self._held > 0 and self._owner == threading.get_ident()

    def _get_value(self) -> int:
        import fcntl
        import termios

        waiting = array.array("i", [0])
        fcntl.ioctl(self.handle, termios.FIONREAD, waiting)
        return waiting[0]

    def _is_zero(self) -> bool:
        return self._get_value() == 0

    def _after_fork(self) -> None:
        self._held = 0


if sys.platform == "linux":
    vars(_multiprocessing)["SemLock"] = PipeSemaphore
    # Store shared arrays in the program's own temporary folder, and not in /dev/shm.
    setattr(multiprocessing.heap.Arena, "_dir_candidates", [])
    # A child process inherits the pipes only through a fork, so make "fork" the default start
    # method. A program may still choose another.
    defaults = vars(multiprocessing.context)["_default_context"]
    defaults._default_context = multiprocessing.get_context("fork")
