import asyncio
from copy import deepcopy
from dataclasses import dataclass, field

from ._assemble import assemble
from ._conversation import refuse_system_turns
from ._errors import WhetstoneError
from ._http import Http
from ._records import Records
from ._target import prompt_path
from ._text import to_json
from ._types import Json, ModelRequest, Variables
from ._variants import depends_on_model


@dataclass(frozen=True)
class Chosen:
    """The version of a prompt that one user gets."""

    name: str
    version: str | None
    """The version's whole id. A fallback has none."""
    number: int | None
    user: str | None
    rollout: str | None
    """The id of the rollout that chose the version."""
    prompt: Json = field(repr=False)
    """Shared with the cache, so not to be changed."""
    _model: str | None = field(repr=False)
    _trusted: tuple[str, ...] = field(repr=False)
    _http: Http = field(repr=False)
    _records: Records = field(repr=False)

    @property
    def is_fallback(self) -> bool:
        return self.version is None

    def _needs_server(self) -> bool:
        is_special = any(key in self.prompt for key in ("dotprompt", "context", "roles"))
        return is_special or "nearest" in self.prompt.get("examples", {})

    def _render(self, variables: Variables | None) -> ModelRequest:
        try:
            return self._request(variables or {})
        except WhetstoneError as error:
            # A rollout has to learn of a candidate that cannot be rendered.
            error.execution_id = self._records.record(self, error=error)
            raise

    def _request(self, variables: Variables) -> ModelRequest:
        if depends_on_model(self.prompt):
            problem = "This prompt has variants, so its text depends on the model."
            hint = 'Give resolve the "model" that you will call, such as "openai:gpt-5.4-mini".'
            raise WhetstoneError("INVALID_ARGUMENT", problem, hint=hint)
        refuse_system_turns(self.prompt, variables, self._trusted)
        if strategy := self.prompt.get("strategy"):
            problem = f'This prompt is run by the strategy "{strategy["name"]}", not by one request.'
            hint = "Have the server run it: POST /v1/prompts/{name}/execute."
            raise WhetstoneError("INVALID_ARGUMENT", problem, hint=hint)
        if self._needs_server():
            # By version: the label may have moved, and under a rollout it names only the baseline.
            options = {key: value for key, value in (("model", self._model), ("trusted", self._trusted)) if value}
            body = {"version": self.version, "variables": variables, **options}
            source = self._http.send("POST", f"{prompt_path(self.name)}/render", json=to_json(body, "variables")).data
            messages = source["messages"]
        else:
            source, messages = self.prompt, assemble(self.prompt, variables)
        return ModelRequest(messages, *(deepcopy(source.get(key)) for key in ("settings", "tools", "outputSchema")))


class Resolved(Chosen):
    def render(self, variables: Variables | None = None) -> ModelRequest:
        """Renders here, or on the server what needs a retriever or dotprompt. A failure is recorded."""
        return self._render(variables)


class AsyncResolved(Chosen):
    async def render(self, variables: Variables | None = None) -> ModelRequest:
        """Renders here, or on the server what needs a retriever or dotprompt. A failure is recorded."""
        return await asyncio.to_thread(self._render, variables) if self._needs_server() else self._render(variables)
