import secrets
from collections import Counter

from ._batch import BATCH_RECORDS, Item, culprit_in, item_of, next_batch
from ._errors import WhetstoneError, explained
from ._settings import Settings
from ._types import RecordingReport

_RECORD_BYTES = 4 * 2**20


class Outbox:
    """The bounded queue of records. One leaves it only once it is stored or refused. Its caller holds the lock."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._queue: list[Item] = []
        self._missed: Counter[str] = Counter()
        self._dropped = dict.fromkeys(("full", "refused", "closed", "fallback"), 0)
        self._queued = self._written = self._bytes = 0
        self._most = BATCH_RECORDS
        self.added = 0

    def drop(self, reason: str, rollout: str | None = None) -> None:
        self._dropped[reason] += 1
        if rollout:
            self._missed[rollout] += 1

    def add(self, item: Item) -> WhetstoneError | None:
        if len(item.body) > _RECORD_BYTES:
            item.body = item.bare
        if self._queued >= self._settings.max_records or self._bytes + len(item.body) > self._settings.max_bytes:
            self.drop("full", item.rollout)
            return WhetstoneError("LIMIT_EXCEEDED", "The queue of records is full, so new ones are dropped.")
        self.added += 1
        item.number = self.added
        self._queue.append(item)
        self._queued += 1
        self._bytes += len(item.body)
        return None

    def holds(self, last: int) -> bool:
        """Whether a gap or one of the first `last` records is still queued."""
        return bool(self._queue) and self._queue[0].number <= last

    def has_misses(self) -> bool:
        """Whether a rollout has drops that are in no gap yet."""
        return bool(self._missed)

    def is_empty(self) -> bool:
        return not self._queue and not self._missed

    def has_batch(self) -> bool:
        crowded = self._queued * 2 >= self._settings.max_records or self._bytes * 2 >= self._settings.max_bytes
        return crowded or self._queued >= BATCH_RECORDS

    def batch(self) -> list[Item]:
        # Gaps go first, so that a rollout is not judged on what is left of its records.
        # None is made while one waits, or they would pile up during an outage.
        if not self.holds(0):
            for rollout, count in self._missed.items():
                gap = {"id": secrets.token_hex(16), "rollout": rollout, "dropped": count}
                self._queue.insert(0, item_of("gaps", gap))
            self._missed.clear()
        return next_batch(self._queue, self._most)

    def stored(self, batch: list[Item]) -> None:
        self._written += len(self._remove(batch))
        self._most = min(BATCH_RECORDS, self._most * 2)

    def refused(self, batch: list[Item], error: WhetstoneError) -> WhetstoneError | None:
        """Narrows the fault down, and returns the error to report once a record is dropped."""
        item = culprit_in(batch, error)
        if item is None:
            self._most = (len(batch) + 1) // 2
        elif error.status == 413 and item.body != item.bare:
            self._bytes += len(item.bare) - len(item.body)
            item.body = item.bare
        else:
            for record in self._remove([item]):
                self.drop("refused", record.rollout)
            told = explained(f"The record {item.id} was refused, and is dropped.", error)
            told.place.pop("row", None)
            return told
        return None

    def abandon(self) -> int:
        """Drops every record, and says how many."""
        lost = self._remove(self._queue)
        self._dropped["closed"] += len(lost)
        self._missed.clear()
        return len(lost)

    def report(self) -> RecordingReport:
        return RecordingReport(self._queued, self._written, dict(self._dropped))

    def _remove(self, items: list[Item]) -> list[Item]:
        """Returns the records among them."""
        leaving = set(items)
        records = [item for item in self._queue if item in leaving and item.kind != "gaps"]
        self._queue = [item for item in self._queue if item not in leaving]
        self._queued -= len(records)
        self._bytes -= sum(len(item.body) for item in records)
        return records
