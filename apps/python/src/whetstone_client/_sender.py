import time
from threading import Condition, RLock

from ._batch import Item, body_of, is_refusal
from ._errors import WhetstoneError, explained
from ._http import Http, foreign
from ._outbox import Outbox
from ._process import at_exit, forkable, in_background
from ._settings import Settings
from ._types import RecordingReport

_FLUSH_ATTEMPTS = 3
_LONGEST_RETRY = 10.0


class Sender:
    """Decides when the outbox sends: one request at a time, and more rarely while they fail."""

    def __init__(self, http: Http, settings: Settings) -> None:
        self._http = http
        self._settings = settings
        self._closed = False
        self._pause: tuple[float, WhetstoneError] | None = None
        self.start_afresh()
        forkable.add(self)

    def start_afresh(self) -> None:
        """What the parent had queued is the parent's to send."""
        self._outbox = Outbox(self._settings)
        self._changed = Condition()
        self._sending = RLock()
        self._has_thread = False
        self._failures = 0

    def add(self, item: Item) -> None:
        with self._changed:
            if self._closed:
                self._outbox.drop("closed")
                error: WhetstoneError | None = WhetstoneError(
                    "CANCELLED", "A record came after close(), and is dropped."
                )
            else:
                error = self._outbox.add(item)
                if not self._has_thread:
                    at_exit(self)
                    self._has_thread = in_background(self._work)
                elif self._is_due():
                    self._changed.notify()
        if error:
            self._settings.tell(error)

    def pass_over_fallback(self) -> None:
        with self._changed:
            self._outbox.drop("fallback")

    def report(self) -> RecordingReport:
        with self._changed:
            return self._outbox.report()

    def flush(self) -> None:
        last, gap_rounds, failed = self._outbox.added, 2, 0
        deadline = self._settings.clock() + self._settings.timeout
        while True:
            with self._changed:
                if not self._outbox.holds(last):
                    # Not for ever: a queue that stays full makes new gaps as fast as they are sent.
                    if not self._outbox.has_misses() or gap_rounds == 0:
                        return
                    gap_rounds -= 1
            if self._pause and self._pause[0] > deadline:
                raise explained("Records wait to be sent.", self._pause[1])
            time.sleep(max(self._pause_left(), 0.1 * failed))
            try:
                self._send_next()
                failed, deadline = 0, self._settings.clock() + self._settings.timeout
            except WhetstoneError:
                failed += 1
                if failed == _FLUSH_ATTEMPTS or self._settings.clock() >= deadline:
                    raise

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        try:
            self.flush()
        except WhetstoneError as error:
            with self._changed:
                lost = self._outbox.abandon()
            raise explained(f"{lost} records were not sent by close().", error) from error

    def before_exit(self) -> None:
        try:
            self.flush()
        except WhetstoneError as error:
            with self._changed:
                lost = self._outbox.abandon()
            self._settings.tell(WhetstoneError("CANCELLED", f"{lost} records were not sent by the exit. {error}"))

    def _is_due(self) -> bool:
        return self._closed or (self._failures == 0 and self._outbox.has_batch())

    def _pause_left(self) -> float:
        return max(0, self._pause[0] - self._settings.clock()) if self._pause else 0

    def _work(self) -> None:
        """The thread lives only while something is queued, so a client that is let go leaves none behind."""
        while True:
            with self._changed:
                retry = min(_LONGEST_RETRY, 0.1 * 2 ** min(self._failures, 10))
                wait = retry if self._failures else self._settings.flush_seconds
                self._changed.wait_for(self._is_due, max(wait, self._pause_left()))
                if self._closed or self._outbox.is_empty():
                    self._has_thread = False
                    return
            try:
                self._send_next()
            except WhetstoneError as error:
                self._settings.tell(explained("Records wait to be sent.", error))

    def _send_next(self) -> None:
        """Makes at most one request. It raises where the same is worth trying later."""
        told = None
        with self._sending:
            with self._changed:
                # Another thread may have met a pause while this one waited for its turn.
                batch = [] if self._pause_left() else self._outbox.batch()
            if not batch:
                return
            try:
                receipt = self._http.send("POST", "/v1/records", json=body_of(batch)).data
                if not isinstance(receipt, dict) or "executions" not in receipt:
                    raise foreign("The answer is no receipt.")
                with self._changed:
                    self._outbox.stored(batch)
            except WhetstoneError as error:
                if not is_refusal(batch, error):
                    self._failures += 1
                    if error.retry_after:
                        self._pause = self._settings.clock() + error.retry_after, error
                    raise
                with self._changed:
                    told = self._outbox.refused(batch, error)
            self._failures = 0
        if told:
            self._settings.tell(told)
