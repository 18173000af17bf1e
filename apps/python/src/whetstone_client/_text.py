"""Text and JSON as JavaScript makes them, since a prompt was proven on those bytes."""

import json
import math
import re
import struct
from collections.abc import Mapping
from decimal import Decimal

from ._errors import invalid

_SURROGATE = re.compile("[\ud800-\udfff]")
_INDEX = re.compile("0|[1-9][0-9]{0,9}")
_SPACES = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))


def trim(text: str) -> str:
    return text.strip(_SPACES)


def code_units(text: str) -> str:
    """The text with one character for each UTF-16 code unit."""
    if text.isascii():
        return text
    return "".join(chr(unit) for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le", "surrogatepass")))


def paired(text: str, lone: str = "surrogatepass") -> str:
    """Joins surrogates that stand side by side into the character that they spell."""
    if text.isascii() or not _SURROGATE.search(text):
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", lone)


def is_index(key: str) -> bool:
    return _INDEX.fullmatch(key) is not None and int(key) < 2**32 - 1


def ordered_keys(keys: list[str]) -> list[str]:
    """Keys that could index an array come first, by value."""
    indexes = sorted(filter(is_index, keys), key=int)
    return indexes + [key for key in keys if not is_index(key)] if indexes else keys


def as_text(value: object, field: str) -> str:
    """A value as a prompt shows it: text as it is, anything else as JSON."""
    if isinstance(value, str):
        return value
    return _number(value) if isinstance(value, float) else to_json(value, field)


def to_json(value: object, field: str) -> str:
    try:
        return _write(value)
    except RecursionError:
        raise invalid(field, "This value cannot be written as JSON: it holds itself, or is nested too deep.") from None
    except (TypeError, ValueError) as error:
        raise invalid(field, f"This value cannot be written as JSON: {error}.") from None


def _write(value: object) -> str:
    if isinstance(value, str):
        quoted = json.dumps(paired(value), ensure_ascii=False)
        return quoted if quoted.isascii() else _SURROGATE.sub(lambda lone: f"\\u{ord(lone[0]):04x}", quoted)
    if value is None or isinstance(value, int):
        return json.dumps(value)
    if isinstance(value, float):
        return _number(value) if math.isfinite(value) else "null"
    if isinstance(value, list | tuple):
        return f"[{','.join([_write(item) for item in value])}]"
    if isinstance(value, Mapping):
        fields = {_key(key): item for key, item in value.items()}
        return "{" + ",".join([f"{_write(key)}:{_write(fields[key])}" for key in ordered_keys(list(fields))]) + "}"
    raise TypeError(f"it holds a value of type {type(value).__name__}")


def _key(key: object) -> str:
    if isinstance(key, str):
        return key
    if isinstance(key, int):
        return json.dumps(key)
    raise TypeError(f"it holds a key of type {type(key).__name__}")


def _number(value: float) -> str:
    """Both languages pick the same shortest digits, but place the point and the exponent differently."""
    if not math.isfinite(value):
        return json.dumps(value)
    if value == 0:
        return "0"
    shortest = Decimal(float.__repr__(value))
    if -7 < shortest.adjusted() < 21:
        return f"{shortest:f}".removesuffix(".0")
    return f"{shortest:e}"
