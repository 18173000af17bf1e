import json
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from ._errors import invalid
from ._template import look_up
from ._text import trim
from ._types import Json, Message, Variables

_ROLES = ("system", "user", "assistant", "tool")


def read_conversation(value: object, slot: str) -> list[Message]:
    """The messages that fill a slot: a list, or its JSON. Blank text is none."""
    return [_message(item, f"{slot}.{at}") for at, item in enumerate(_list(_parsed(value), slot))]


def holds_messages(value: object) -> bool:
    items = _parsed(value)
    return isinstance(items, list | tuple) and any(
        isinstance(item, Mapping) and isinstance(item.get("role"), str) for item in items
    )


def refuse_system_turns(prompt: Json, variables: Variables, trusted: Sequence[str]) -> None:
    """A system message in a conversation would give a user the prompt's voice."""
    slots = [section["slot"] for section in prompt["sections"] if "slot" in section]
    if "history" in prompt.get("dotprompt", {}).get("variables", ()):
        slots.append("history")
    for slot in slots:
        items = None if slot in trusted else _parsed(look_up(variables, slot))
        for at, item in enumerate(items if isinstance(items, list | tuple) else ()):
            if isinstance(item, Mapping) and item.get("role") == "system":
                hint = f'Leave it out. If your own code writes it, list "{slot}" in the option "trusted".'
                raise invalid(f"{slot}.{at}.role", "A conversation may not hold a system message.", hint)


def _message(value: object, field: str) -> Message:
    given = _mapping(value, field)
    if given.get("role") not in _ROLES:
        _refuse(f"{field}.role", f"one of {', '.join(_ROLES)}")
    message: Message = {"role": given["role"], "content": _text(given, "content", field)}
    if "toolCalls" in given:
        calls = _list(given["toolCalls"], f"{field}.toolCalls")
        message["toolCalls"] = [_tool_call(call, f"{field}.toolCalls.{at}") for at, call in enumerate(calls)]
    if "toolCallId" in given:
        message["toolCallId"] = _text(given, "toolCallId", field)
    return message


def _tool_call(value: object, field: str) -> dict[str, Any]:
    given = _mapping(value, field)
    call = {key: _text(given, key, field) for key in ("id", "name")}
    if "arguments" not in given:
        _refuse(f"{field}.arguments", "given")
    signed = {"signature": _text(given, "signature", field)} if "signature" in given else {}
    return {**call, "arguments": given["arguments"], **signed}


def _list(value: object, field: str) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else _refuse(field, "a list")


def _mapping(value: object, field: str) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else _refuse(field, "a mapping")


def _text(given: Mapping[str, object], key: str, field: str) -> str:
    value = given.get(key)
    return value if isinstance(value, str) else _refuse(f"{field}.{key}", "text")


def _refuse(field: str, wanted: str) -> NoReturn:
    hint = 'A conversation is a list like [{"role": "user", "content": "Hello"}].'
    raise invalid(field, f"This must be {wanted}.", hint)


def _parsed(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        # `int` refuses NaN and Infinity, which are no JSON.
        return json.loads(trim(value) or "[]", parse_constant=int)
    except (ValueError, RecursionError):
        return value
