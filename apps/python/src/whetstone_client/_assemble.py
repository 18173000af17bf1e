"""Makes the messages of a prompt. The shared test vectors hold this to what `@x/core` gives."""

from ._conversation import holds_messages, read_conversation
from ._errors import WhetstoneError
from ._match import input_meets
from ._template import fill, look_up, names_in, require
from ._text import as_text, paired
from ._types import Json, Message, Variables


def assemble(prompt: Json, variables: Variables) -> list[Message]:
    syntax = prompt["syntax"]
    add_ons: list[Json] = prompt.get("variants", {}).get("addOns", [])
    _check(prompt, add_ons, variables)
    turns = _turns(prompt["sections"])
    asking = next((turn for turn in reversed(turns) if turn[0].get("role") == "user"), None)
    shows_examples = next((turn for turn in turns if turn is asking or "slot" in turn[0]), None)
    messages: list[Message] = []

    def message(turn: list[Json], values: Variables) -> Message:
        content = "\n\n".join([fill(section["content"], syntax, values) for section in turn])
        return {"role": turn[0]["role"], "content": paired(content)}

    def extend(at: int, role: str) -> None:
        """Closes the message at `at` with the add-ons if it has the role, and otherwise puts them there."""
        met = [each for each in add_ons if each.get("role", "user") == role and input_meets(_when(each), variables)]
        if not met:
            return
        added = message([{**each, "role": role} for each in met], variables)
        if at < len(messages) and messages[at]["role"] == role:
            added["content"] = f"{messages.pop(at)['content']}\n\n{added['content']}"
        messages.insert(at, added)

    for turn in turns:
        if asking and turn is shows_examples:
            for position, example in enumerate(prompt.get("examples", {}).get("pool", [])):
                messages += [message(asking, example["input"]), *_replies(example, position)]
        if slot := turn[0].get("slot"):
            messages += read_conversation(look_up(variables, slot), slot)
        else:
            messages.append(message(turn, variables))
        if turn is asking:
            extend(len(messages) - 1, "user")
    if not asking:
        extend(len(messages), "user")
    extend(0, "system")
    return messages


def _turns(sections: list[Json]) -> list[list[Json]]:
    """A named section joins the one before it when both have the same role."""
    turns: list[list[Json]] = []
    for section in sections:
        if "name" in section and turns and turns[-1][0].get("role") == section["role"]:
            turns[-1].append(section)
        else:
            turns.append([section])
    return turns


def _check(prompt: Json, add_ons: list[Json], variables: Variables) -> None:
    needed: list[str] = []
    for section in prompt["sections"]:
        needed += [section["slot"]] if "slot" in section else names_in(section["content"], prompt["syntax"])
    tested = [_when(each).get("variable") for each in add_ons]
    for add_on, own in zip(add_ons, tested, strict=True):
        needed += [name for name in names_in(add_on["content"], prompt["syntax"]) if name != own]
    require(needed, variables)
    if "history" not in needed and "history" not in tested and holds_messages(variables.get("history")):
        hint = "Add a slot of that name, or {{history}} in a .prompt file."
        raise WhetstoneError("INVALID_PROMPT", 'The prompt has no place for the "history" given.', hint=hint)


def _when(add_on: Json) -> Json:
    when: Json = add_on.get("when", {})
    return when


def _replies(example: Json, position: int) -> list[Message]:
    """What follows an example's question: its calls of tools, their results, and its answer."""
    given = example.get("toolCalls", ())
    calls: list[Json] = [{**call, "id": f"ex{position:04}{at:03}"} for at, call in enumerate(given)]
    rounds: list[list[Json]] = []
    for call in calls:
        if rounds and call.get("parallel"):
            rounds[-1].append(call)
        else:
            rounds.append([call])
    messages: list[Message] = []
    for made in rounds:
        shown = [{key: call[key] for key in ("name", "arguments", "id")} for call in made]
        messages.append({"role": "assistant", "content": "", "toolCalls": shown})
        for call in made:
            result = as_text(call.get("result", "Done."), "result")
            messages.append({"role": "tool", "toolCallId": call["id"], "content": result})
    if example["output"] or not calls:
        messages.append({"role": "assistant", "content": example["output"]})
    return messages
