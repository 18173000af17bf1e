"""Against the built `whetstone serve`, on loopback. The model and its users are simulated."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from whetstone_client import AsyncClient, Client, WhetstoneError

ROOT = Path(__file__).parents[3]
PATH = "/v1/prompts/team%2Ftriage"
NAME = "team/triage"


@pytest.fixture
def serving(tmp_path):
    command = ["node", ROOT / "apps/cli/bin/whetstone.js"]
    where = {"cwd": tmp_path, "env": {"PATH": os.environ["PATH"]}, "text": True}
    made = subprocess.check_output([*command, "keys", "create", "test", "--scope", "admin", "--json"], **where)
    key = json.loads(made)["secret"]
    with subprocess.Popen([*command, "serve", "--port", "0"], stdout=subprocess.PIPE, **where) as process:
        try:
            url = re.search(r"http://[\d.]+:\d+", process.stdout.readline())[0]
            admin = Client(url, key).request
            for prompt in ("Guess the team: {{text}}", "Read closely, then name the team: {{text}}"):
                admin("POST", f"{PATH}/versions", body={"prompt": prompt})
            admin("PUT", f"{PATH}/labels/production", body={"version": 1})
            yield SimpleNamespace(url=url, key=key, admin=admin, process=process)
        finally:
            process.terminate()


def test_feedback_decides_a_rollout_and_the_cache_outlasts_the_server_but_not_a_label(serving):
    errors = []
    app = Client(serving.url, serving.key, refresh_seconds=0, on_error=errors.append)

    def refreshed(**options):
        app.flush()
        app.resolve(NAME, **options)
        app.flush()
        return app.resolve(NAME, **options)

    def users_rate(version, liked):
        """Starts a rollout, in which users like the answers of the prompts that have `liked` in them."""
        body = {"name": NAME, "version": version, "windowSeconds": 1, "graceSeconds": 0}
        rollout = serving.admin("POST", "/v1/rollouts", body=body)
        assert refreshed(user="first").rollout == rollout["id"]
        for at in range(150):
            prompt = app.resolve(NAME, user=f"user-{at}")
            values = {"text": "I was charged twice."}
            is_right = liked in prompt.render(values).messages[0]["content"]
            execution = app.record(prompt, input=values, output="billing" if is_right else "sales")
            app.feedback(execution, "USER_POSITIVE" if is_right else "USER_NEGATIVE")
        app.flush()
        for _ in range(600):
            rollout = serving.admin("POST", f"/v1/rollouts/{rollout['id']}/check")
            if rollout["state"] != "running":
                break
            time.sleep(0.1)
        assert rollout["dropped"] == 0
        return rollout["state"]

    assert users_rate(2, liked="Guess") == "rolled-back"
    assert refreshed(user="u").number == 1
    assert users_rate(2, liked="Read closely") == "promoted"
    assert (refreshed(user="u").number, refreshed(user="u").rollout, errors) == (2, None, [])

    serving.admin("PUT", f"{PATH}/labels/staging", body={"version": 1})
    assert app.resolve(NAME, label="staging").number == 1
    serving.admin("DELETE", f"{PATH}/labels/staging")
    with pytest.raises(WhetstoneError) as caught:
        refreshed(label="staging")
    assert caught.value.code == "NOT_FOUND"

    serving.process.terminate()
    serving.process.wait()
    cached = refreshed(user="u", fallback="Spare")
    assert cached.render({"text": "Hi"}).messages[0]["content"] == "Read closely, then name the team: Hi"
    assert errors[-1].code == "SERVER_UNREACHABLE"
    assert app.resolve(NAME, label="staging", fallback="Spare").is_fallback


def test_the_server_renders_the_assigned_version_and_refuses_only_a_bad_record(serving):
    pool = [{"input": {"text": text}, "output": text.upper()} for text in ("red apple", "blue sky")]
    prompt = {"template": "{{text}}?", "examples": {"pool": pool, "nearest": {"retriever": "lexical", "count": 1}}}
    serving.admin("POST", f"{PATH}/versions", body={"prompt": prompt})
    rollout = serving.admin("POST", "/v1/rollouts", body={"name": NAME, "version": 3})

    async def answer(app, at):
        prompt = await app.resolve(NAME, user=f"user-{at}")
        request = await prompt.render({"text": "sky"})
        app.feedback(app.record(prompt), "USER_POSITIVE", score=2 if at == 7 else 1)
        return prompt.number, *(message["content"] for message in request.messages)

    async def main():
        async with AsyncClient(serving.url, serving.key, on_error=lambda _: None) as app:
            return set(await asyncio.gather(*(answer(app, at) for at in range(40)))), app

    seen, app = asyncio.run(main())
    assert seen == {(1, "Guess the team: sky"), (3, "blue sky?", "BLUE SKY", "sky?")}
    assert (app.report().written, app.report().dropped["refused"]) == (79, 1)
    assert serving.admin("POST", f"/v1/rollouts/{rollout['id']}/check")["dropped"] == 1


FORKING = """
import multiprocessing, os, sys
from whetstone_client import Client

app = Client(sys.argv[1], sys.argv[2], flush_seconds=60, refresh_seconds=0)
work = lambda who: app.record(app.resolve("team/triage"), output=who)
work("parent")
if os.fork() == 0:
    assert app.report().queued == 0
    work("child")
    sys.exit()
assert os.wait()[1] == 0
worker = multiprocessing.get_context("fork").Process(target=work, args=["worker"])
worker.start()
worker.join()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system cannot fork.")
def test_each_process_sends_its_own_records_when_it_ends(serving):
    env = {"PYTHONPATH": str(ROOT / "apps/python/src")}
    subprocess.run([sys.executable, "-c", FORKING, serving.url, serving.key], env=env, check=True, timeout=60)
    outputs = [execution["output"] for execution in serving.admin("GET", "/v1/executions")["items"]]
    assert sorted(outputs) == ["child", "parent", "worker"]


def test_a_schema_keeps_the_order_of_its_fields(serving):
    schema = {"type": "object", "properties": {"reasoning": {"type": "string"}, "answer": {"type": "string"}}}
    prompt = {"template": "{{text}}", "outputSchema": schema, "tools": [{"name": "reply", "parameters": schema}]}
    serving.admin("POST", "/v1/prompts/ordered/versions", body={"prompt": prompt})
    request = Client(serving.url, serving.key).resolve("ordered").render({"text": "Why?"})
    for sent in (request.output_schema, request.tools[0]["parameters"]):
        assert list(sent["properties"]) == ["reasoning", "answer"]
