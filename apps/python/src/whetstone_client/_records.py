import asyncio
import re
import secrets
from collections import OrderedDict
from threading import Lock
from typing import Protocol, get_args

from ._batch import Kind, item_of
from ._errors import WhetstoneError, invalid
from ._process import forkable
from ._redaction import redacted
from ._sender import Sender
from ._settings import Settings
from ._target import check_key
from ._types import FeedbackType, Json, RecordingReport, Variables

_FALLBACK = "fallback"
"""Stands in the place of a rollout's id for the executions of a fallback."""
_NAMES_ORIGIN = re.compile("[0-9a-f]{32}~(.+)")
_LONGEST_ERROR = 2000


class Recordable(Protocol):
    """All that `record` needs of what `resolve` gave."""

    @property
    def name(self) -> str: ...
    @property
    def version(self) -> str | None: ...
    @property
    def user(self) -> str | None: ...
    @property
    def rollout(self) -> str | None: ...


class Records:
    """What both clients record with. Nothing here waits for the server."""

    def __init__(self, sender: Sender, settings: Settings) -> None:
        self._sender = sender
        self._settings = settings
        # Of recent executions whose ids the caller chose.
        self._origins = _Origins(settings.max_records)

    def record(
        self,
        resolved: Recordable,
        *,
        input: Variables | None = None,
        output: str | None = None,
        error: BaseException | str | None = None,
        stopped: bool | None = None,
        model: str | None = None,
        input_tokens: int | None = None,
        output_tokens: int | None = None,
        cost: float | None = None,
        latency_ms: float | None = None,
        metadata: Variables | None = None,
        id: str | None = None,
    ) -> str:
        """Queues the record of your call to a model, and returns its id. The cost is in US dollars.

        `stopped` says that you stopped the call, or its reader left. A cancellation as `error` says so too.
        """
        if isinstance(error, WhetstoneError) and error.execution_id:
            return error.execution_id
        check_key(id, "id")
        origin = _FALLBACK if resolved.version is None else resolved.rollout
        if id is None:
            # It names the rollout, so that any process that has to drop feedback on it can report the gap.
            id = secrets.token_hex(16) + (f"~{origin}" if origin else "")
        elif origin:
            self._origins.remember(id, origin)
        if stopped is None:
            stopped = isinstance(error, asyncio.CancelledError | GeneratorExit)
        message = None if error is None or stopped else (str(error) or type(error).__name__)[:_LONGEST_ERROR]
        who = {"name": resolved.name, "version": resolved.version, "user": resolved.user, "rollout": resolved.rollout}
        texts = {"input": input, "output": output, "error": message, "model": model, "metadata": metadata}
        figures = {"inputTokens": input_tokens, "outputTokens": output_tokens, "cost": cost, "latencyMs": latency_ms}
        self._add("executions", {"id": id, "stopped": stopped or None, **who, **texts, **figures}, origin)
        return id

    def feedback(
        self,
        execution_id: str,
        type: FeedbackType,
        *,
        score: float | None = None,
        severity: float | None = None,
        correction: str | None = None,
        comment: str | None = None,
        user: str | None = None,
        metadata: Variables | None = None,
        id: str | None = None,
    ) -> str:
        """Queues feedback on an execution, and returns the feedback's id. Score and severity run from 0 to 1."""
        check_key(execution_id or "", "execution_id")
        check_key(id, "id")
        if type not in get_args(FeedbackType):
            raise invalid("type", f"This must be one of {', '.join(get_args(FeedbackType))}.")
        id = id or secrets.token_hex(16)
        named = _NAMES_ORIGIN.fullmatch(execution_id)
        texts = {"correction": correction, "comment": comment, "user": user, "metadata": metadata}
        record = {"id": id, "executionId": execution_id, "type": type, "score": score, "severity": severity, **texts}
        self._add("feedback", record, named[1] if named else self._origins.known.get(execution_id))
        return id

    def report(self) -> RecordingReport:
        return self._sender.report()

    def _add(self, kind: Kind, record: Json, origin: str | None) -> None:
        if origin == _FALLBACK:
            self._sender.pass_over_fallback()
        else:
            kept = redacted(record, self._settings.redact) if self._settings.redact else record
            self._sender.add(item_of(kind, {**kept, "at": int(self._settings.clock() * 1000)}, origin))


class _Origins:
    def __init__(self, most: int) -> None:
        self.known: OrderedDict[str, str] = OrderedDict()
        self._most = most
        self.start_afresh()
        forkable.add(self)

    def start_afresh(self) -> None:
        self._lock = Lock()

    def remember(self, execution_id: str, origin: str) -> None:
        with self._lock:
            self.known[execution_id] = origin
            if len(self.known) > self._most:
                self.known.popitem(last=False)
