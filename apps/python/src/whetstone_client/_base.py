import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from copy import copy
from typing import Any, TypeVar

import httpx

from ._cache import Cache, Found
from ._errors import WhetstoneError, explained, invalid
from ._http import Http, Query
from ._process import watch_sigterm
from ._records import Records
from ._redaction import PersonalData, Redact, redactor
from ._resolved import Chosen
from ._sender import Sender
from ._settings import Settings
from ._target import check_key, fallback_prompt, gets_candidate, served_path
from ._text import to_json
from ._types import Fallback
from ._variants import for_model

T = TypeVar("T", bound=Chosen)


class BaseClient(Records):
    """All that the two clients do. They differ only in how they wait."""

    def __init__(
        self,
        url: str,
        key: str | None = None,
        *,
        timeout: float = 10,
        refresh_seconds: float = 5,
        max_prompts: int = 1000,
        flush_seconds: float = 1,
        max_records: int = 10_000,
        max_bytes: int = 64 * 2**20,
        on_error: Callable[[WhetstoneError], object] | None = None,
        redact: Sequence[PersonalData] | Redact | None = None,
        transport: httpx.BaseTransport | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        """`url` is where the server is, without `/v1`. Times are in seconds.

        `on_error` gets what fails in the background, on any thread. Without it, that is logged as a warning.
        `redact` names what to take out of records before they are sent, or is a function of each text.
        """
        hook = None if redact is None else redactor(redact)
        settings = Settings(
            timeout, refresh_seconds, max_prompts, flush_seconds, max_records, max_bytes, on_error, clock, hook
        )
        self._http = Http(url, key, timeout, transport)
        self._cache = Cache(self._http, settings)
        self._closed = False
        watch_sigterm()
        super().__init__(Sender(self._http, settings), settings)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._http.url!r})"

    def _resolve(
        self,
        kind: type[T],
        name: str,
        label: str | None,
        version: int | str | None,
        user: str | None,
        model: str | None,
        fallback: Fallback | None,
        trusted: Sequence[str],
    ) -> tuple[Found | Future[Found], Callable[[Found], T]]:
        """What to wait for, and what to make of it."""
        if self._closed:
            raise WhetstoneError("CANCELLED", "This client is closed.")
        check_key(user, "user")
        check_key(model, "model")
        if isinstance(trusted, str):
            raise invalid("trusted", "This must be a list of variables' names.")
        allowed = tuple(trusted)
        # Checked even when it is not needed, or its fault would first show during an outage.
        spare = None if fallback is None else fallback_prompt(fallback)

        def choose(served: Found) -> T:
            if isinstance(served, WhetstoneError):
                if spare is None:
                    # A copy, since each raise adds to an error's traceback.
                    raise copy(served) from served.__cause__
                self._settings.tell(explained(f'The fallback for "{name}" is used.', served))
                return kind(name, None, None, user, None, spare, model, allowed, self._http, self)
            chosen, rollout = served["version"], None
            # Without a user there is no side: the baseline is served, and counts for neither.
            if user is not None and (live := served.get("rollout")):
                chosen, rollout = live["candidate"] if gets_candidate(live, user) else chosen, live["id"]
            prompt = for_model(chosen["prompt"], model)
            return kind(
                served["name"], chosen["id"], chosen["number"], user, rollout, prompt, model, allowed, self._http, self
            )

        return self._cache.get(served_path(name, label, version), spare is not None), choose

    def _request(self, method: str, path: str, query: Query | None, body: object) -> Any:
        return self._http.send(method, path, query=query, json=None if body is None else to_json(body, "body")).data

    def _flush(self) -> None:
        try:
            self._sender.flush()
        finally:
            wait(self._cache.under_way(), self._settings.timeout)

    def _close(self) -> None:
        self._closed = True
        try:
            self._sender.close()
        finally:
            self._http.close()
