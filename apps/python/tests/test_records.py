import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest
from conftest import failure

from whetstone_client import WhetstoneError

RESOLVED = SimpleNamespace(name="p", version="id-1", user="u", rollout="r1")


def test_records_go_in_the_background_as_they_were_when_they_were_made(server, connect):
    client = connect(max_records=4, clock=lambda: 12.3456)
    values = {"text": "before"}
    execution = client.record(RESOLVED, input=values, input_tokens=3, error=TimeoutError())
    values["text"] = "after"
    assert server.requests == []
    client.feedback(execution, "USER_NEGATIVE")
    assert server.received.wait(30)
    expected = {"id": execution, "at": 12345, "input": {"text": "before"}, "inputTokens": 3, "error": "TimeoutError"}
    assert server.stored["executions"] == {execution: {**vars(RESOLVED), **expected}}
    assert [each["executionId"] for each in server.stored["feedback"].values()] == [execution]


def test_many_threads_lose_nothing(server, connect):
    client = connect()
    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(lambda at: client.record(RESOLVED) if at % 400 else client.flush(), range(2000)))
    client.close()
    assert set(server.stored["executions"]) == set(ids) - {None}
    assert client.report().written == 1995
    assert max(len(json.loads(request.content)["executions"]) for request in server.requests) <= 500


def test_a_lost_answer_is_retried_under_the_same_ids(server, connect):
    def lose_once(request):
        if len(server.requests) == 1:
            server.answer(request)
            raise httpx.ReadError("reset")

    server.intercept = lose_once
    client = connect()
    client.record(RESOLVED)
    client.flush()
    assert (len(server.requests), len(server.stored["executions"]), client.report().written) == (2, 1, 1)


def test_nothing_is_sent_before_retry_after(server, connect):
    now = [0]
    client = connect(clock=lambda: now[0])
    server.intercept = lambda _: failure(429, "RATE_LIMITED", retry_after="60") if now[0] == 0 else None
    client.record(RESOLVED)
    for _ in range(2):
        with pytest.raises(WhetstoneError, match="Records wait"):
            client.flush()
    assert len(server.requests) == 1
    now[0] = 60
    client.flush()
    assert client.report().written == 1


@pytest.mark.parametrize("named", [True, False])
def test_a_refused_record_is_dropped_alone_and_is_a_gap(server, connect, errors, named):
    def refuse(request):
        for row, feedback in enumerate(json.loads(request.content)["feedback"], 1):
            if feedback["score"] > 1:
                return failure(400, "INVALID_ARGUMENT", {"row": row, "field": "feedback.score"} if named else None)

    server.intercept = refuse
    client = connect()
    for at in range(20):
        execution = client.record(RESOLVED, id="own" if at == 3 else None)
        client.feedback(execution, "USER_POSITIVE", score=5 if at in (3, 11) else 1)
    client.flush()
    assert (len(server.stored["executions"]), len(server.stored["feedback"]), len(errors)) == (20, 18, 2)
    assert [(gap["rollout"], gap["dropped"]) for gap in server.stored["gaps"].values()] == [("r1", 1)] * 2


def test_a_record_past_a_limit_loses_its_texts_and_still_counts(server, connect):
    server.intercept = lambda request: failure(413, "LIMIT_EXCEEDED") if b"deep" in request.content else None
    client = connect()
    for outcome in ({"output": "x" * 5_000_000}, {"input": {"deep": []}}, {"output": "kept"}):
        client.record(RESOLVED, **outcome)
    client.flush()
    kept = [(each.get("output"), "metadata" in each) for each in server.stored["executions"].values()]
    assert kept == [(None, True), (None, True), ("kept", False)]


def test_a_full_queue_drops_and_each_drop_is_reported_once(server, connect):
    from_elsewhere = connect().record(RESOLVED)
    server.intercept = lambda request: server.answer(request) and failure(503, "STORE_FAILED")
    client = connect(max_records=3)
    for _ in range(5):
        client.record(RESOLVED)
    client.record(SimpleNamespace(name="p", version="id-1", user=None, rollout=None))
    client.feedback(from_elsewhere, "USER_POSITIVE")
    with pytest.raises(WhetstoneError):
        client.flush()
    server.intercept = lambda _: None
    client.flush()
    assert sum(gap["dropped"] for gap in server.stored["gaps"].values()) == 3
    assert (client.report().written, client.report().dropped["full"]) == (3, 4)


def test_close_says_what_is_lost(server, connect):
    server.intercept = lambda _: failure(401, "UNAUTHENTICATED")
    client = connect()
    client.record(RESOLVED)
    with pytest.raises(WhetstoneError, match="1 records were not sent"):
        client.close()
    client.record(RESOLVED)
    assert (client.report().queued, client.report().dropped["closed"]) == (0, 2)
