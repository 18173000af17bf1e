import json
import pathlib

import pytest

from whetstone_client import WhetstoneError, evaluate, improve

COMMAND = pathlib.Path(__file__).parents[2] / "cli" / "bin" / "whetstone.js"


def shout(input):
    return input["text"].upper()


def is_loud(output, expected):
    return {"score": float(output == expected), "scores": {"loud": float(output.isupper())}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHETSTONE_COMMAND", str(COMMAND))
    monkeypatch.setenv("PYTHONPATH", str(pathlib.Path(__file__).parents[1] / "src"))
    (tmp_path / "p.txt").write_text("{{text}}")
    rows = [{"text": "a", "expected": "A"}, {"text": "b", "expected": "no"}]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))


def test_a_function_is_the_task_and_another_the_scorer():
    result = evaluate("p.txt", pathlib.Path("rows.jsonl"), task=shout, scorer=is_loud, fail_on="below:0.9")
    assert result["score"] == 0.5
    assert result["gates"][0]["failure"]


def test_a_fault_of_the_run_is_raised_with_its_code():
    with pytest.raises(WhetstoneError) as raised:
        improve("p.txt", "rows.jsonl", task=shout)
    assert raised.value.code == "TOO_FEW_ROWS"


def test_a_function_that_no_other_process_can_find_is_refused():
    with pytest.raises(WhetstoneError, match="top level"):
        evaluate("p.txt", "rows.jsonl", task=lambda input: "")
