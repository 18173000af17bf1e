import math
from collections import OrderedDict
from concurrent.futures import Future, wait
from dataclasses import dataclass
from threading import Lock
from typing import TypeAlias

from ._errors import WhetstoneError
from ._http import Http, foreign
from ._process import forkable, in_background
from ._settings import Settings
from ._types import Json

Found: TypeAlias = Json | WhetstoneError

_QUIET_SECONDS = 60
"""After this long without a request, the next waits for the refresh: the prompt may have been rolled back meanwhile."""
_LONGEST_WAIT = 1.0


@dataclass
class _Entry:
    served: Json | None = None
    etag: str | None = None
    error: WhetstoneError | None = None
    asked_at: float = -math.inf
    fresh_seconds: float = 0


def _shared_future() -> Future[Found]:
    """One that no caller can cancel for the others."""
    future: Future[Found] = Future()
    future.set_running_or_notify_cancel()
    return future


def _briefly(asking: Future[Found], entry: _Entry, known: Found) -> Found | Future[Found]:
    result = _shared_future()

    def settle() -> None:
        wait([asking], _LONGEST_WAIT)
        result.set_result(entry.served or entry.error or known)

    return result if in_background(settle) else known


class Cache:
    """Requests run on threads and answer through futures, which threads and coroutines alike can wait for."""

    def __init__(self, http: Http, settings: Settings) -> None:
        self._http = http
        self._settings = settings
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self.start_afresh()
        forkable.add(self)

    def start_afresh(self) -> None:
        self._lock = Lock()
        self._asking: dict[str, Future[Found]] = {}

    def get(self, path: str, has_fallback: bool) -> Found | Future[Found]:
        """A future where nothing is cached, or after a quiet time. With a fallback, a failure is not waited for again."""
        with self._lock:
            entry = self._entries.setdefault(path, _Entry())
            self._entries.move_to_end(path)
            if len(self._entries) > self._settings.max_prompts:
                self._entries.popitem(last=False)
            age = self._settings.clock() - entry.asked_at
            is_stale = not 0 <= age < entry.fresh_seconds
            is_paused = entry.error is not None and entry.error.retry_after > 0 and not is_stale
            known = entry.served or (entry.error if has_fallback or is_paused else None)
            if known and not is_stale:
                return known
            was_quiet = entry.error is None and age >= entry.fresh_seconds + _QUIET_SECONDS
            is_asked = path in self._asking
            asking = self._asking[path] = self._asking.get(path) or _shared_future()
        if not is_asked and not in_background(lambda: self._ask(path, entry, asking)):
            self._ask(path, entry, asking)
        if not known:
            return asking
        return _briefly(asking, entry, known) if was_quiet else known

    def under_way(self) -> list[Future[Found]]:
        with self._lock:
            return list(self._asking.values())

    def _ask(self, path: str, entry: _Entry, asking: Future[Found]) -> None:
        found, etag = self._fetch(path, entry)
        error = found if isinstance(found, WhetstoneError) else None
        if error and entry.served:
            self._settings.tell(error)
        with self._lock:
            if not isinstance(found, WhetstoneError):
                entry.served, entry.etag = found, etag
            elif found.code == "NOT_FOUND":  # A proxy's 404 has another code, and does not evict.
                entry.served = entry.etag = None
            entry.error = error
            entry.asked_at = self._settings.clock()
            entry.fresh_seconds = max(self._settings.refresh_seconds, error.retry_after if error else 0)
            self._asking.pop(path, None)
        asking.set_result(found)

    def _fetch(self, path: str, entry: _Entry) -> tuple[Found, str | None]:
        try:
            answer = self._http.send("GET", path, etag=entry.etag)
        except WhetstoneError as error:
            return error, None
        served: Json = (entry.served or {}) if answer.data is None else answer.data
        match served:
            case {"version": {"prompt": {"sections": list()}}}:
                return served, answer.etag
        return foreign("The answer is not a prompt."), None
