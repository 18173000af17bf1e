"""What a client does when its process forks or ends."""

import atexit
import os
import sys
from collections.abc import Callable
from functools import cache
from threading import Thread
from typing import Protocol
from weakref import WeakSet


class Forkable(Protocol):
    def start_afresh(self) -> None:
        """Replaces locks, connections and work under way, which belong to the parent."""


class Leaving(Protocol):
    def before_exit(self) -> None: ...


forkable: WeakSet[Forkable] = WeakSet()
_leaving: WeakSet[Leaving] = WeakSet()


def at_exit(part: Leaving) -> None:
    _leaving.add(part)
    _watch_worker(os.getpid())


@cache
def _watch_worker(_pid: int) -> None:
    """A worker of `multiprocessing` ends without running `atexit`."""
    if "multiprocessing" in sys.modules:
        from multiprocessing import parent_process, util

        if parent_process():
            util.Finalize(None, _leave, exitpriority=0)


def _leave() -> None:
    for part in list(_leaving):
        part.before_exit()


def _forked() -> None:
    for part in list(forkable):
        part.start_afresh()


def in_background(work: Callable[[], None]) -> bool:
    """False where no thread can be started, as while the interpreter shuts down."""
    try:
        Thread(target=work, name="whetstone-client", daemon=True).start()
    except RuntimeError:
        return False
    return True


atexit.register(_leave)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forked)
