"""Takes personal data out of records. The rules are those of the TypeScript client, and the same vectors check both."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

from ._errors import WhetstoneError, invalid
from ._text import to_json
from ._types import Json

PersonalData: TypeAlias = Literal["email", "card", "phone"]
Redact: TypeAlias = Callable[[str], str]

_DIGITS = "0-9\u0660-\u0669\u06f0-\u06f9\uff10-\uff19"
_D = f"[{_DIGITS}]"
_LETTERS = "A-Za-z0-9_\u00c0-\u024f"
_GAPS = r" \t\u00a0\u2002-\u200f\u202a-\u202f\u2066-\u2069\u3000\u2010-\u2015\u2212\uff0d./\-"
_START, _END = f"(?<!{_D})", f"(?!{_D})"
_HEX = "[0-9A-Fa-f]"
_ID = f"(?<![0-9A-Za-z])(?=[0-9-]{{0,40}}[A-Fa-f])(?:{_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}|{_HEX}{{24,}})"
_GROUPS = rf"{_D}{{4}}([{_GAPS}]{{1,3}})(?:{_D}{{4}}\1{_D}{{4}}\1{_D}{{4}}|{_D}{{6}}\1{_D}{{4,5}})"
_DATE = r"(?:19|20)\d\d[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d"
_FREE_TEXT = ("input", "output", "correction", "comment", "error", "metadata")


def _is_card(text: str) -> bool:
    if re.search("[A-Fa-f]", text):
        return False
    if not text.isdecimal():
        return True
    terms = (sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(reversed(text)))
    return sum(terms) % 10 == 0


def _is_phone(text: str) -> bool:
    if re.search("[A-Fa-f]", text) or re.fullmatch(rf"\(?(?:{_DATE}|\d+\.\d+)", text, re.ASCII):
        return False
    is_marked = re.match(r"\(?\+|\(?\d{3}[-\u2010-\u2015]\d{4}$|\(\d+\)", text, re.ASCII)
    return len(re.findall(_D, text)) >= 9 or bool(is_marked)


_RULES: dict[PersonalData, tuple[str, Callable[[str], bool]]] = {
    "email": (rf"(?<![{_LETTERS}.%+-])[{_LETTERS}.%+-]+@[{_LETTERS}-]+(?:\.[{_LETTERS}-]+)+", bool),
    "card": (f"{_ID}|{_START}(?:{_GROUPS}|{_D}{{13,19}}){_END}", _is_card),
    "phone": (rf"{_ID}|{_START}(?:\(?(?:{_DATE})|[+(]{{0,2}}{_D}(?:[(){_GAPS}]{{0,3}}{_D}){{6,40}}){_END}", _is_phone),
}


def redactor(given: Sequence[PersonalData] | Redact) -> Redact:
    if callable(given):
        return given
    if isinstance(given, str) or not set(given) <= set(_RULES):
        raise invalid("redact", f"This must be a list of {', '.join(_RULES)}.")
    chosen = [kind for kind in _RULES if kind in given]

    def redact(text: str) -> str:
        for kind in chosen:
            text = _without(kind, text)
        return text

    return redact


def _without(kind: PersonalData, text: str) -> str:
    pattern, is_one = _RULES[kind]
    return re.sub(pattern, lambda found: f"[{kind}]" if is_one(found[0]) else found[0], text, flags=re.ASCII)


def redacted(record: Json, redact: Redact) -> Json:
    def visit(value: object, field: str) -> object:
        if isinstance(value, dict):
            return {key: visit(part, f"{field}.{key}") for key, part in value.items()}
        if isinstance(value, list):
            return [visit(part, f"{field}.{at}") for at, part in enumerate(value)]
        if not isinstance(value, str):
            return value
        try:
            result = redact(value)
        except Exception as cause:
            raise WhetstoneError("REDACTION_FAILED", "The redaction hook raised an error.", {"field": field}) from cause
        if not isinstance(result, str):
            raise WhetstoneError("REDACTION_FAILED", "The redaction hook returned no text.", {"field": field})
        return result

    return {
        key: visit(json.loads(to_json([value], key))[0], key) if key in _FREE_TEXT else value
        for key, value in record.items()
    }
