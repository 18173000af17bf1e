"""What a client does when its process forks or ends."""

import atexit
import os
import signal
import sys
from collections.abc import Callable
from functools import cache
from threading import Event, Thread, current_thread, main_thread
from typing import Protocol
from weakref import WeakSet


class Forkable(Protocol):
    def start_afresh(self) -> None:
        """Replaces locks, connections and work under way, which belong to the parent."""


class Leaving(Protocol):
    def before_exit(self) -> None: ...


_SIGNAL_WAIT = 2.0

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


def watch_sigterm() -> None:
    """SIGTERM ends a process without `atexit`. A host that handles it decides for itself how to end."""
    if current_thread() is main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, _on_sigterm)


def _on_sigterm(number: int, _frame: object) -> None:
    # A handler that took this one's place may pass the signal on, and the process is then that one's to end.
    if signal.getsignal(number) is not _on_sigterm:
        return
    signal.signal(number, signal.SIG_DFL)
    # On a thread, since the code that was interrupted may hold a lock that sending needs.
    done = Event()

    def leave() -> None:
        try:
            _leave()
        finally:
            done.set()

    if in_background(leave):
        done.wait(_SIGNAL_WAIT)
    os.kill(os.getpid(), number)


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
