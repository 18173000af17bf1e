import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import httpx

from ._errors import WhetstoneError, invalid
from ._process import forkable

Query: TypeAlias = Mapping[str, str | int | float | bool | None]


@dataclass(frozen=True)
class Answer:
    data: Any
    """None where there is no body: a 204, or a 304 to an ETag."""
    etag: str | None


class Http:
    def __init__(self, url: str, key: str | None, timeout: float, transport: httpx.BaseTransport | None) -> None:
        # Checked here because the errors of httpx quote a header or an address that it refuses.
        if not isinstance(url, str) or not re.fullmatch(r"(?i)https?://[^/@?#\s]+(/[^?#]*)?", url):
            raise invalid("url", 'The address must look like "http://HOST:PORT", with no password or query.')
        key = (key or "").strip()
        if not re.fullmatch("[!-~]*", key):
            raise invalid("key", "The key has a character that no key has.")
        self.url = url.rstrip("/")
        self._headers = httpx.Headers({"accept": "application/json"})
        if key:
            self._headers["authorization"] = f"Bearer {key}"
        self._timeout = timeout
        self._transport = transport
        self._tls = httpx.create_ssl_context()
        self.start_afresh()
        forkable.add(self)

    def start_afresh(self) -> None:
        self._client = httpx.Client(
            headers=self._headers,
            timeout=self._timeout,
            transport=self._transport,
            verify=self._tls,
            follow_redirects=False,
        )

    def send(
        self, method: str, path: str, *, query: Query | None = None, json: str | None = None, etag: str | None = None
    ) -> Answer:
        # Anything else could run on into the host's name, and take the key elsewhere.
        if not re.match(r"/[^/\\\s]", path):
            raise invalid("path", 'A path starts with one slash, as "/v1/prompts" does.')
        if self._client.is_closed:
            raise WhetstoneError("CANCELLED", "This client is closed.")
        headers = {"if-none-match": etag} if etag else {}
        if json is not None:
            headers["content-type"] = "application/json"
        params = {name: value for name, value in (query or {}).items() if value is not None} or None
        try:
            response = self._client.request(method, self.url + path, params=params, content=json, headers=headers)
        except Exception as cause:  # A transport may raise anything, and a cached prompt has to outlast it.
            late = isinstance(cause, httpx.TimeoutException)
            what = f"did not answer within {self._timeout} s" if late else "cannot be reached"
            raise WhetstoneError("SERVER_UNREACHABLE", f"The server at {self.url} {what}.") from cause
        if response.status_code == 204 or (response.status_code == 304 and etag):
            return Answer(None, etag)
        try:
            data = response.json()
        except (ValueError, RecursionError):
            data = None
        if not response.is_success or data is None:
            raise _error_of(response, data)
        return Answer(data, response.headers.get("etag"))

    def close(self) -> None:
        self._client.close()


def foreign(problem: str) -> WhetstoneError:
    """For an answer that is not the server's own, such as a proxy's."""
    return WhetstoneError("SERVER_UNREACHABLE", problem, hint='Check the "url".')


def _error_of(response: httpx.Response, data: object) -> WhetstoneError:
    match data:
        case {"error": {"code": str(code), "message": str(message), **rest}}:
            details: dict[Any, Any] = rest
            error = WhetstoneError(code, message, details.get("place"), details.get("hint"))
        case _ if response.is_redirect:
            error = foreign("The answer is a redirect, which is not followed.")
        case _:
            error = foreign(f"The answer, with status {response.status_code}, is not that of a Whetstone server.")
    error.status = response.status_code
    if re.fullmatch("[0-9]{1,9}", seconds := response.headers.get("retry-after", "")):
        error.retry_after = int(seconds)
    return error
