"""One message of a conversation, as Whetstone, OpenAI and the AI SDK write it."""

import json
import re
from collections.abc import Mapping
from typing import Any, NoReturn

from ._errors import invalid
from ._text import as_text
from ._types import Message

_ROLES = ("system", "developer", "user", "assistant", "tool")
_WRAPPERS = ("text", "json", "error-text", "error-json", "content")
# These say nothing to the model in a later turn.
_UNSENT = re.compile(r"reasoning|step-start|source-.*|data-.*")


def messages_of(value: object, field: str) -> list[Message]:
    """A message whose parts hold results of tools becomes several."""
    given = _mapping(value, field)
    if given.get("role") not in _ROLES:
        _refuse(f"{field}.role", f"one of {', '.join(_ROLES)}")
    own: Message = {"role": "system" if given["role"] == "developer" else given["role"], "content": ""}
    if "toolCalls" in given:
        calls = list_at(given["toolCalls"], f"{field}.toolCalls")
        own["toolCalls"] = [_own_call(call, f"{field}.toolCalls.{at}") for at, call in enumerate(calls)]
    elif given.get("tool_calls"):
        calls = list_at(given["tool_calls"], f"{field}.tool_calls")
        own["toolCalls"] = [_openai_call(call, f"{field}.tool_calls.{at}") for at, call in enumerate(calls)]
    if "toolCallId" in given:
        own["toolCallId"] = _text(given, "toolCallId", field)
    elif given.get("tool_call_id") is not None:
        own["toolCallId"] = _text(given, "tool_call_id", field)

    key = next((key for key in ("parts", "content", "refusal") if given.get(key) is not None), "content")
    content = given.get(key)
    if content is None and "toolCalls" in own:
        return [own]
    if isinstance(content, str):
        return [{**own, "content": content}]
    return _from_parts(own, list_at(content, f"{field}.{key}"), f"{field}.{key}")


def _from_parts(own: Message, parts: list[object], field: str) -> list[Message]:
    messages: list[Message] = []
    texts: list[str] = []
    calls = list(own.get("toolCalls", ()))
    results: list[Message] = []

    def end_step() -> None:
        if texts or calls:
            message: Message = {**own, "content": "\n".join(texts)}
            if calls:
                message["toolCalls"] = calls.copy()
            messages.append(message)
        messages.extend(results)
        for each in (texts, calls, results):
            each.clear()

    for at, item in enumerate(parts):
        place = f"{field}.{at}"
        part = _mapping(item, place)
        kind = _text(part, "type", place)
        if kind in ("text", "input_text", "output_text"):
            # What the model says after a result is its next reply.
            if results:
                end_step()
            texts.append(_text(part, "text", place))
        elif kind.startswith("tool-") or kind == "dynamic-tool":
            call_id = _text(part, "toolCallId", place)
            if kind != "tool-result":
                name = part.get("toolName", kind.removeprefix("tool-"))
                calls.append({"id": call_id, "name": name, "arguments": part.get("input", {})})
            if "errorText" in part or "output" in part:
                results.append({"role": "tool", "toolCallId": call_id, "content": as_text(_result(part), place)})
        elif not _UNSENT.fullmatch(kind):
            _refuse(place, "text or a call of a tool, and no image or file")
    end_step()
    return messages


def _result(part: Mapping[str, Any]) -> object:
    output = part.get("errorText", part.get("output"))
    is_wrapped = part["type"] == "tool-result" and isinstance(output, Mapping) and output.get("type") in _WRAPPERS
    return output.get("value", output) if is_wrapped else output


def _own_call(value: object, field: str) -> dict[str, Any]:
    given = _mapping(value, field)
    call = {key: _text(given, key, field) for key in ("id", "name")}
    if "arguments" not in given:
        _refuse(f"{field}.arguments", "given")
    signed = {"signature": _text(given, "signature", field)} if "signature" in given else {}
    return {**call, "arguments": given["arguments"], **signed}


def _openai_call(value: object, field: str) -> dict[str, Any]:
    given = _mapping(value, field)
    call = _own_call({**_mapping(given.get("function"), f"{field}.function"), "id": given.get("id")}, field)
    try:
        return {**call, "arguments": json.loads(call["arguments"], parse_constant=int)}
    except (TypeError, ValueError, RecursionError):
        # Where the model wrote no JSON, the arguments stay text.
        return call


def list_at(value: object, field: str) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else _refuse(field, "a list")


def _mapping(value: object, field: str) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else _refuse(field, "a mapping")


def _text(given: Mapping[str, object], key: str, field: str) -> str:
    value = given.get(key)
    return value if isinstance(value, str) else _refuse(f"{field}.{key}", "text")


def _refuse(field: str, wanted: str) -> NoReturn:
    hint = 'A conversation is a list like [{"role": "user", "content": "Hello"}].'
    raise invalid(field, f"This must be {wanted}.", hint)
