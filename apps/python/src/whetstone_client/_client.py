import asyncio
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from ._base import BaseClient
from ._http import Query
from ._resolved import AsyncResolved, Resolved
from ._types import Fallback


class Client(BaseClient):
    """One serves a whole process: it is safe among threads, and goes on working after a fork."""

    def resolve(
        self,
        name: str,
        *,
        label: str | None = None,
        version: int | str | None = None,
        user: str | None = None,
        model: str | None = None,
        fallback: Fallback | None = None,
        trusted: Sequence[str] = (),
    ) -> Resolved:
        """The version that a user gets. It waits for the server only where nothing is cached, or after a quiet time.

        `model` is the id of the model that you will call, which a prompt with variants needs. `fallback` is a
        template or a list of messages, used where the server gives no prompt and none is cached. `trusted` names the
        conversations that may hold system messages.
        """
        found, choose = self._resolve(Resolved, name, label, version, user, model, fallback, trusted)
        return choose(found.result() if isinstance(found, Future) else found)

    def request(self, method: str, path: str, *, query: Query | None = None, body: object = None) -> Any:
        """Calls any route once, and returns its JSON."""
        return self._request(method, path, query, body)

    def flush(self) -> None:
        """Sends what is queued now and waits for refreshes. Where the server fails, it raises and keeps the records."""
        self._flush()

    def close(self) -> None:
        """Sends what is queued and stops. It raises if records are lost."""
        self._close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(BaseClient):
    """`Client` for asyncio. It never blocks the event loop, and is tied to none."""

    async def resolve(
        self,
        name: str,
        *,
        label: str | None = None,
        version: int | str | None = None,
        user: str | None = None,
        model: str | None = None,
        fallback: Fallback | None = None,
        trusted: Sequence[str] = (),
    ) -> AsyncResolved:
        found, choose = self._resolve(AsyncResolved, name, label, version, user, model, fallback, trusted)
        return choose(await asyncio.wrap_future(found) if isinstance(found, Future) else found)

    async def request(self, method: str, path: str, *, query: Query | None = None, body: object = None) -> Any:
        return await asyncio.to_thread(self._request, method, path, query, body)

    async def flush(self) -> None:
        await asyncio.to_thread(self._flush)

    async def close(self) -> None:
        await asyncio.to_thread(self._close)

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
