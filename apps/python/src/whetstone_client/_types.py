from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypedDict

Variables: TypeAlias = Mapping[str, object]
Json: TypeAlias = Mapping[str, Any]
"""An object in the form that the server sends."""

Fallback: TypeAlias = str | Sequence[Mapping[str, str]]

FeedbackType: TypeAlias = Literal[
    "USER_POSITIVE",
    "USER_NEGATIVE",
    "HALLUCINATION_DETECTED",
    "TIMEOUT",
    "PARSE_ERROR",
    "VALIDATION_FAILED",
    "CONTEXT_MISSING",
    "AMBIGUOUS_OUTPUT",
    "SECURITY_ISSUE",
    "PERFORMANCE_ISSUE",
]


class _Text(TypedDict):
    role: Literal["system", "user", "assistant", "tool"]
    content: str


class Message(_Text, total=False):
    toolCalls: list[dict[str, Any]]
    toolCallId: str


@dataclass(frozen=True)
class ModelRequest:
    """All that a prompt asks of a model. The keys within are the server's, such as `maxTokens`."""

    messages: list[Message]
    settings: dict[str, Any] | None = None
    tools: list[dict[str, Any]] | None = None
    output_schema: dict[str, Any] | None = None


@dataclass(frozen=True)
class RecordingReport:
    """Counts of executions and feedback together. `dropped` has the keys full, refused, closed and fallback."""

    queued: int
    written: int
    dropped: Mapping[str, int]
