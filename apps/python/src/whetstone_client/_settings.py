import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, field

from ._errors import WhetstoneError, invalid

_log = logging.getLogger("whetstone_client")


@dataclass(frozen=True)
class Settings:
    timeout: float
    refresh_seconds: float
    max_prompts: int
    flush_seconds: float
    max_records: int
    max_bytes: int
    on_error: Callable[[WhetstoneError], object] | None
    clock: Callable[[], float]
    redact: Callable[[str], str] | None = None
    _warned_at: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("max_prompts", "max_records", "max_bytes"):
            if not getattr(self, name) >= 1:
                raise invalid(name, "This must be at least 1.")
        if not 0 < self.timeout < math.inf:
            raise invalid("timeout", "This must be a number above 0.")
        if not self.refresh_seconds >= 0:
            raise invalid("refresh_seconds", "This must be at least 0.")
        if not 0 <= self.flush_seconds <= 60:
            raise invalid("flush_seconds", "This must be from 0 to 60.")

    def tell(self, error: WhetstoneError) -> None:
        """Reports what failed in the background. Call it with no lock held."""
        if self.on_error:
            try:
                self.on_error(error)
            except Exception:
                _log.exception("on_error raised.")
        elif self.clock() - self._warned_at.get(error.code, -math.inf) >= 60:
            self._warned_at[error.code] = self.clock()
            _log.warning("%s", error)
