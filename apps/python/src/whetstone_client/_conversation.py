import json
from collections.abc import Mapping, Sequence

from ._errors import invalid
from ._message_shapes import list_at, messages_of
from ._template import look_up
from ._text import trim
from ._types import Json, Message, Variables


def read_conversation(value: object, slot: str) -> list[Message]:
    """The messages that fill a slot: a list, or its JSON. Blank text is none."""
    items = list_at(_parsed(value), slot)
    return [message for at, item in enumerate(items) for message in messages_of(item, f"{slot}.{at}")]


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
            if isinstance(item, Mapping) and item.get("role") in ("system", "developer"):
                hint = f'Leave it out. If your own code writes it, list "{slot}" in the option "trusted".'
                raise invalid(f"{slot}.{at}.role", "A conversation may not hold a system message.", hint)


def _parsed(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        # `int` refuses NaN and Infinity, which are no JSON.
        return json.loads(trim(value) or "[]", parse_constant=int)
    except (ValueError, RecursionError):
        return value
