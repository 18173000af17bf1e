"""Which models and inputs an override or an add-on is for."""

import re
import unicodedata

from ._template import MISSING, look_up
from ._text import as_text, code_units, paired, trim
from ._types import Json, Variables

_PROTOCOL = re.compile(r"\A(?:openai|anthropic|local)[\w.-]*:", re.ASCII)
_DIGITS = frozenset("0123456789")


def names_model(match: Json) -> bool:
    return any(key in match for key in ("model", "family", "tier"))


def rank_of(match: Json, model: str) -> tuple[int, ...] | None:
    """How narrowly `match` fits a model, or None where it does not. The greater rank wins."""
    name = code_units(_PROTOCOL.sub("", model).lower())

    def longest(words: str | list[str] | None) -> int:
        if words is None:
            return 0
        return max((len(code_units(word)) for word in _listed(words) if _has_word(name, word)), default=-1)

    family, tier = longest(match.get("family")), longest(match.get("tier"))
    if match.get("model", model) != model or family < 0 or tier < 0:
        return None
    return "model" in match, family > 0, tier > 0, family, tier


def _has_word(name: str, given: str) -> bool:
    """In "qwen2.5-7b" stands the word "qwen", but not "5-7b"; "mini" is no word of "gemini"."""
    word = code_units(given.lower())
    at = name.find(word)
    while at >= 0:
        before, after = name[max(at - 1, 0) : at], name[at + len(word) :][:1]
        joins_before = before.isalpha() or (word[0] in _DIGITS and (before in _DIGITS or before == "."))
        joins_after = after.isalpha() or (word[-1] in _DIGITS and after in _DIGITS)
        if not joins_before and not joins_after:
            return True
        at = name.find(word, at + 1)
    return False


def input_meets(when: Json, variables: Variables) -> bool:
    if "variable" not in when:
        return True
    given = look_up(variables, when["variable"])
    value = _plain("" if given is None or given is MISSING else as_text(given, when["variable"]))
    if "equals" in when:
        return value == _plain(as_text(when["equals"], "equals"))
    if "contains" in when:
        return any(code_units(_plain(piece)) in code_units(value) for piece in _listed(when["contains"]))
    return value not in ("", "false", "0", "no", "[]", "{}")


def _plain(text: str) -> str:
    return trim(unicodedata.normalize("NFKC", paired(text))).lower()


def _listed(words: str | list[str]) -> list[str]:
    return [words] if isinstance(words, str) else words
