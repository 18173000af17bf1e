from ._match import names_model, rank_of
from ._types import Json


def depends_on_model(prompt: Json) -> bool:
    variants = prompt.get("variants", {})
    return "overrides" in variants or any(names_model(each.get("when", {})) for each in variants.get("addOns", []))


def for_model(prompt: Json, model: str | None) -> Json:
    """The prompt as this model gets it. Add-ons that depend on the input stay in it, for rendering to decide."""
    if model is None or not depends_on_model(prompt):
        return prompt
    variants = prompt["variants"]
    ranked = [(rank, layer) for layer in variants.get("overrides", []) if (rank := rank_of(layer, model))]
    layers = [layer for _, layer in sorted(ranked, key=lambda pair: pair[0], reverse=True)]
    add_ons = [
        {**add_on, "when": {key: when[key] for key in ("variable", "equals", "contains") if key in when}}
        for add_on in variants.get("addOns", [])
        if rank_of(when := add_on.get("when", {}), model)
    ]
    chosen = {**prompt, "sections": _sections(prompt["sections"], layers), "variants": {"addOns": add_ons}}
    for part in ("examples", "settings", "strategy"):
        value: Json = next((source[part] for source in (*layers, prompt) if part in source), {})
        chosen[part] = value
        # An override takes a part away by giving an empty one.
        if not value or value.get("pool") == [] or value.get("name") == "simple":
            del chosen[part]
    return chosen


def _sections(sections: list[Json], layers: list[Json]) -> list[Json]:
    for layer in layers:
        if "sections" in layer:
            return list(layer["sections"])
    for role in ("system", "user"):
        if giver := next((layer for layer in layers if role in layer), None):
            sections = _replaced(sections, role, giver[role], f"{giver['name']}/{role}")
    return sections


def _replaced(sections: list[Json], role: str, content: str, name: str) -> list[Json]:
    """Puts `content` in the place of the open sections of the opening system messages, or of the last user message."""
    start, end = _range_of(sections, role)
    old = sections[start:end]
    first_open = next((section for section in old if not section.get("frozen")), None)
    # A name makes it join the frozen text before it, in one message.
    joining = first_open.get("name") if first_open else name if old else None
    added: list[Json] = (
        [{"role": role, "content": content, **({"name": joining} if joining else {})}] if content else []
    )
    kept: list[Json] = []
    for section in old:
        kept += added if section is first_open else [section] if section.get("frozen") else []
    return [*sections[:start], *kept, *([] if first_open else added), *sections[end:]]


def _range_of(sections: list[Json], role: str) -> tuple[int, int]:
    fits = [section.get("role") == role for section in sections]
    if role == "system":
        return 0, [*fits, False].index(False)
    if not any(fits):
        return len(sections), len(sections)
    start = last = max(at for at, fit in enumerate(fits) if fit)
    while start > 0 and "name" in sections[start] and fits[start - 1]:
        start -= 1
    return start, last + 1
