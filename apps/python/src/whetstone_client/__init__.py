"""Gets prompts from a Whetstone server, renders them, and records what came of them."""

from ._client import AsyncClient, Client
from ._errors import Place, WhetstoneError
from ._records import Recordable
from ._resolved import AsyncResolved, Resolved
from ._runs import evaluate, improve
from ._types import FeedbackType, Message, ModelRequest, RecordingReport

__all__ = [
    "AsyncClient",
    "AsyncResolved",
    "Client",
    "FeedbackType",
    "Message",
    "ModelRequest",
    "Place",
    "Recordable",
    "RecordingReport",
    "Resolved",
    "WhetstoneError",
    "evaluate",
    "improve",
]
