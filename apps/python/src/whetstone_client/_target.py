"""Which prompt is asked for, and who gets which version of it."""

import hashlib
import re
from urllib.parse import quote

from ._errors import invalid
from ._template import detect_syntax
from ._text import code_units, paired
from ._types import Fallback, Json

_LONGEST_KEY = 255
_BROKEN = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def check_key(value: object, field: str) -> None:
    """Refuses now what the server would refuse later, when a record's sender is no longer there to hear it."""
    if value is None:
        return
    if not isinstance(value, str) or not 0 < len(code_units(value)) <= _LONGEST_KEY or _BROKEN.search(value):
        raise invalid(field, f"This must be text of 1 to {_LONGEST_KEY} characters, with no control characters.")


def prompt_path(name: str) -> str:
    return f"/v1/prompts/{quote(name, safe='')}"


def served_path(name: str, label: str | None, version: int | str | None) -> str:
    """The address of what is served, which is also its key in the cache."""
    check_key(name or "", "name")
    check_key(label, "label")
    if "@" in name:
        raise invalid("name", 'A name holds no "@". Give "label" or "version" as an option.')
    if name in (".", ".."):
        raise invalid("name", "An address cannot hold this name.")
    path = f"{prompt_path(name)}/served"
    if version is None:
        return path if label is None else f"{path}?label={quote(label, safe='')}"
    if label is not None:
        raise invalid("version", 'Give "label" or "version", not both.')
    if type(version) is not int:
        check_key(version, "version")
    elif version < 1:
        raise invalid("version", "Versions count from 1.")
    return f"{path}?version={quote(str(version), safe='')}"


def gets_candidate(rollout: Json, user: str) -> bool:
    digest = hashlib.sha256(paired(f"{rollout['id']}:{user}", lone="replace").encode()).digest()
    return int.from_bytes(digest[:4], "big") < float(rollout["share"]) * 2**32


def fallback_prompt(fallback: Fallback) -> Json:
    given = [{"role": "user", "content": fallback}] if isinstance(fallback, str) else fallback
    hint = 'A fallback is a text, or a list like [{"role": "system", "content": "..."}, {"slot": "history"}].'
    if not isinstance(given, list | tuple):
        raise invalid("fallback", "This is no prompt.", hint)
    sections: list[Json] = []
    for at, section in enumerate(given):
        match section:
            case {"role": "system" | "user" | "assistant", "content": str(), **rest} if not rest:
                sections.append(dict(section))
            case {"slot": str(slot), **rest} if slot and not rest:
                sections.append(dict(section))
            case _:
                raise invalid(f"fallback.{at}", "This is neither a message nor a slot.", hint)
    if not any("slot" in section or section["content"].strip() for section in sections):
        raise invalid("fallback", "The prompt is empty.")
    return {"syntax": detect_syntax(section.get("content", "") for section in sections), "sections": sections}
