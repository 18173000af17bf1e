import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Final

from ._errors import WhetstoneError
from ._text import as_text, is_index, ordered_keys
from ._types import Variables

MISSING: Final = object()

# `re` has no Unicode categories, so what stands in braces is found first, and then spelt in classes of characters.
_BRACES = {"double": re.compile(r"\{\{[ \t]*([^{} \t]+)[ \t]*\}\}"), "single": re.compile(r"\{([^{}]+)\}")}
_NAME = re.compile("L[LNJ]*(?:S[LN]+)*")
_CLASSES = {"_": "L", "\u200c": "J", "\u200d": "J", "-": "S", ".": "S"}
_CATEGORIES = {"L": "L", "M": "N", "N": "N"}


def _is_name(text: str) -> bool:
    classes = (_CLASSES.get(char) or _CATEGORIES.get(unicodedata.category(char)[0], "?") for char in text)
    return _NAME.fullmatch("".join(classes)) is not None


@lru_cache(maxsize=4096)
def _pieces(text: str, syntax: str) -> tuple[str, ...]:
    """Text at even positions, and names at odd ones."""
    pieces: list[str] = []
    end = 0
    for match in _BRACES[syntax].finditer(text):
        if _is_name(match[1]):
            pieces += [text[end : match.start()], match[1]]
            end = match.end()
    return (*pieces, text[end:])


def names_in(text: str, syntax: str) -> tuple[str, ...]:
    return _pieces(text, syntax)[1::2]


def detect_syntax(texts: Iterable[str]) -> str:
    return "double" if any(names_in(text, "double") for text in texts) else "single"


def fill(text: str, syntax: str, values: Variables) -> str:
    """Renders in one pass: a value is never expanded again, escaped or trimmed."""
    pieces = list(_pieces(text, syntax))
    for at in range(1, len(pieces), 2):
        value = look_up(values, pieces[at])
        if value is MISSING:
            require(names_in(text, syntax), values)
        pieces[at] = as_text(value, pieces[at])
    return "".join(pieces)


def look_up(values: Variables, name: str) -> object:
    """`a.b` is the key "a.b" where there is one, otherwise field `b` of `a`."""
    if name in values:
        return values[name]
    value: object = values
    for key in name.split("."):
        if isinstance(value, Mapping) and key in value:
            value = value[key]
        elif isinstance(value, Mapping) and is_index(key) and int(key) in value:
            value = value[int(key)]
        elif isinstance(value, list | tuple) and key == "length":
            value = len(value)
        elif isinstance(value, list | tuple) and is_index(key) and int(key) < len(value):
            value = value[int(key)]
        else:
            return MISSING
    return value


def require(names: Iterable[str], values: Variables) -> None:
    missing = [name for name in dict.fromkeys(names) if look_up(values, name) is MISSING]
    if missing:
        given = _quoted(ordered_keys([str(key) for key in values]))
        hint = f"The values given are {given}." if given else None
        raise WhetstoneError("MISSING_VARIABLE", f"No value was given for {_quoted(missing)}.", hint=hint)


def _quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
