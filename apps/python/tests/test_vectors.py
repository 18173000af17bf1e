import hashlib
import json
import os
from pathlib import Path

import pytest

from whetstone_client import WhetstoneError
from whetstone_client._target import gets_candidate
from whetstone_client._text import as_text, to_json

COMMITTED = Path(__file__).parents[3] / "packages/client/fixtures/vectors.json"
VECTORS = json.loads(Path(os.environ.get("WHETSTONE_VECTORS", COMMITTED)).read_text())


def outcome_of(resolved, variables):
    try:
        request = resolved.render(json.loads(variables))
    except WhetstoneError as error:
        return f"{error.code} {error.problem if error.code == 'MISSING_VARIABLE' else error.place.get('field', '')}"
    text = to_json([request.messages, request.settings, request.tools, request.output_schema], "request")
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def test_values_are_written_as_javascript_writes_them():
    assert len(VECTORS["values"]) > 100
    assert [[text, as_text(json.loads(text), "v")] for text, _ in VECTORS["values"]] == VECTORS["values"]


def test_prompts_render_to_the_same_bytes(server, connect):
    client = connect()
    assert len(VECTORS["renderings"]) > 100
    for at, (prompt, cases) in enumerate(VECTORS["renderings"]):
        server.serve(f"p{at}", prompt)
        for variables, model, expected in cases:
            resolved = client.resolve(f"p{at}", model=model, trusted=list(json.loads(variables)))
            assert outcome_of(resolved, variables) == expected, (prompt, variables, model)


def test_users_get_the_same_side():
    assert VECTORS["assignments"]
    for rollout, users, sides in VECTORS["assignments"]:
        assert "".join(str(int(gets_candidate(rollout, user))) for user in users) == sides


def test_values_that_only_python_has(server, connect):
    server.serve("p", "{{v}} {{w.1}}")
    resolved = connect().resolve("p")

    def text_of(value):
        return resolved.render({"v": value, "w": {1: "one"}}).messages[0]["content"]

    assert text_of(({"b": 1, 2: float("nan")}, 10**25)) == '[{"2":null,"b":1},10000000000000000000000000] one'
    assert text_of("\ud83d" + "\ude00").encode() == "😀 one".encode()
    circle = []
    circle.append(circle)
    for value in ({1, 2}, b"bytes", {None: 1}, circle):
        with pytest.raises(WhetstoneError, match='field "v": This value cannot be written as JSON'):
            text_of(value)
