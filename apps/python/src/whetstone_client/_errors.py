from typing import TypedDict


class Place(TypedDict, total=False):
    """Where a fault lies. Lines and rows count from 1."""

    line: int
    row: int
    field: str


class WhetstoneError(Exception):
    """The one error that the client raises. Its `code` is stable, and its text reads "place: problem hint"."""

    def __init__(self, code: str, problem: str, place: Place | None = None, hint: str | None = None) -> None:
        super().__init__(code, problem, place, hint)
        self.code = code
        self.problem = problem
        self.place: Place = place or {}
        self.hint = hint
        self.status: int | None = None
        """That of the HTTP answer, where there was one."""
        self.retry_after: float = 0
        """The seconds for which the server asked to be left alone."""
        self.execution_id: str | None = None
        """The id under which a failure to render was recorded."""

    def __str__(self) -> str:
        where = ", ".join(f'field "{at}"' if kind == "field" else f"{kind} {at}" for kind, at in self.place.items())
        return " ".join(part for part in (where and f"{where}:", self.problem, self.hint) if part)


def invalid(field: str, problem: str, hint: str | None = None) -> WhetstoneError:
    return WhetstoneError("INVALID_ARGUMENT", problem, {"field": field}, hint)


def explained(what: str, cause: WhetstoneError) -> WhetstoneError:
    return WhetstoneError(cause.code, f"{what} {cause.problem}", cause.place, cause.hint)
