from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from ._errors import WhetstoneError
from ._text import to_json
from ._types import Json

Kind: TypeAlias = Literal["executions", "feedback", "gaps"]

BATCH_RECORDS = 500
_BATCH_BYTES = 2**20
_TEXTS = ("input", "output", "comment", "correction", "metadata")
_OMITTED = {"omitted": "The texts and metadata were past a limit."}


@dataclass(eq=False)
class Item:
    """A record as it will be sent. Its id is in the text, so sending it again doubles nothing."""

    kind: Kind
    id: str
    body: bytes
    bare: bytes
    """The same without its texts. To drop it for its size would let one user's huge input void a rollout."""
    rollout: str | None
    number: int = 0
    """Records count from 1 in the order in which they were queued. Gaps have none."""


def item_of(kind: Kind, fields: Json, rollout: str | None = None) -> Item:
    record = {key: value for key, value in fields.items() if value is not None}
    body = to_json(record, kind).encode()
    rest = {key: value for key, value in record.items() if key not in _TEXTS}
    bare = to_json({**rest, "metadata": _OMITTED}, kind).encode() if len(rest) < len(record) else body
    return Item(kind, record["id"], body, bare, rollout)


def next_batch(queue: Sequence[Item], most: int) -> list[Item]:
    """The first items, as many as suit one request, and at least one. Gaps travel alone, to be stored first."""
    batch: list[Item] = []
    size = 0
    for item in queue[:most]:
        size += len(item.body)
        if batch and (size > _BATCH_BYTES or (batch[0].kind == "gaps" and item.kind != "gaps")):
            break
        batch.append(item)
    return batch


def body_of(batch: list[Item]) -> str:
    lists = ((kind, b",".join(item.body for item in batch if item.kind == kind)) for kind in get_args(Kind))
    return "{" + ",".join(f'"{kind}":[{items.decode()}]' for kind, items in lists) + "}"


def is_refusal(batch: list[Item], error: WhetstoneError) -> bool:
    """Whether the fault lies in the records, so that sending the same again is of no use."""
    if error.code == "NOT_FOUND":
        return batch[0].kind == "gaps"
    return error.status == 413 or (error.status == 400 and error.code != "SERVER_UNREACHABLE")


def culprit_in(batch: list[Item], error: WhetstoneError) -> Item | None:
    """The record that was refused, where that is known."""
    if len(batch) == 1:
        return batch[0]
    of_kind = [item for item in batch if error.place.get("field", "").startswith(item.kind)]
    row = error.place.get("row", 0)
    return of_kind[row - 1] if 0 < row <= len(of_kind) else None
