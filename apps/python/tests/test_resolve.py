import asyncio
import pickle
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from conftest import failure

from whetstone_client import AsyncClient, Client, WhetstoneError


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


def held(server):
    """Keeps every answer back until the event is set."""
    release = threading.Event()
    server.intercept = lambda request: release.wait(30) and None
    return release


def test_threads_share_one_request(server, connect, clock):
    server.serve("p", "Hi")
    client = connect(clock=clock)
    release = held(server)
    with ThreadPoolExecutor(8) as pool:
        waiting = [pool.submit(client.resolve, "p") for _ in range(32)]
        release.set()
    assert {each.result().number for each in waiting} == {1}
    assert len(server.requests) == 1


def test_tasks_share_one_request_which_blocks_no_loop_and_outlives_a_cancelled_task(server, connect):
    server.serve("p", "Hi {{a}}")
    release = held(server)

    async def main():
        async with connect(AsyncClient) as client:
            first, *others = [asyncio.create_task(client.resolve("p")) for _ in range(100)]
            await asyncio.sleep(0)
            first.cancel()
            await asyncio.wait([first])
            release.set()
            resolved, *_ = await asyncio.gather(*others)
            assert len(server.requests) == 1
            client.record(resolved)
            return await resolved.render({"a": 1.0})

    assert asyncio.run(main()).messages == [{"role": "user", "content": "Hi 1"}]
    assert len(server.stored["executions"]) == 1


def test_a_stale_prompt_is_served_while_it_is_refreshed_by_its_etag(server, connect, clock):
    client = connect(clock=clock)
    server.serve("p", "Old")
    for step in (0, 4, 1):
        clock.now += step
        client.resolve("p")
        client.flush()
    assert [request.headers.get("if-none-match") for request in server.requests] == [None, '"id-1"']
    server.serve("p", "New", number=2)
    clock.now += 5
    release = held(server)
    assert client.resolve("p").number == 1
    release.set()
    client.flush()
    assert client.resolve("p").number == 2


def test_version_3_and_label_3_are_cached_apart_and_the_least_recent_goes_first(server, connect, clock):
    client = connect(max_prompts=2, clock=clock)
    server.serve("p", "a", number=3, query="version=3")
    server.serve("p", "b", number=7, query="label=3")
    server.serve("p", "c")
    choices = [{"version": 3}, {"label": "3"}, {"version": 3}, {}, {"version": 3}, {"label": "3"}]
    assert [client.resolve("p", **choice).number for choice in choices] == [3, 7, 3, 1, 3, 7]
    assert len(server.requests) == 4


def down(request):
    raise httpx.ConnectError("refused")


@pytest.mark.parametrize(
    "intercept",
    [
        down,
        lambda _: failure(503, "STORE_FAILED"),
        lambda _: httpx.Response(404, text="Not found"),
        lambda _: httpx.Response(200, json={}),
    ],
)
def test_a_cached_prompt_outlasts_a_failing_server(server, connect, clock, errors, intercept):
    client = connect(clock=clock)
    server.serve("p", "Hi")
    client.resolve("p")
    server.intercept = intercept
    for _ in range(6):
        clock.now += 2.5
        assert client.resolve("p", fallback="Spare").number == 1
        client.flush()
    assert len(errors) == 3


def test_a_404_evicts_and_the_fallback_is_marked_and_not_recorded(server, connect, clock, errors):
    client = connect(clock=clock)
    server.serve("p", "Hi")
    client.resolve("p")
    server.served.clear()
    clock.now += 5
    client.resolve("p")
    client.flush()
    with pytest.raises(WhetstoneError) as caught:
        client.resolve("p")
    assert (caught.value.code, pickle.loads(pickle.dumps(caught.value)).status) == ("NOT_FOUND", 404)
    clock.now += 5
    release = held(server)
    spare = client.resolve("p", fallback=[{"role": "system", "content": "Be {a}."}, {"slot": "history"}])
    assert 'The fallback for "p" is used.' in str(errors[-1])
    release.set()
    assert spare.is_fallback
    assert spare.render({"a": "brief", "history": []}).messages == [{"role": "system", "content": "Be brief."}]
    client.feedback(client.record(spare), "USER_POSITIVE")
    assert (client.report().queued, client.report().dropped["fallback"]) == (0, 2)


def test_retry_after_keeps_callers_from_asking(server, connect, clock):
    client = connect(clock=clock)
    server.intercept = lambda _: failure(429, "RATE_LIMITED", retry_after="30")
    for step in (0, 29, 1):
        clock.now += step
        with pytest.raises(WhetstoneError):
            client.resolve("p")
    assert len(server.requests) == 2


def test_both_sides_name_the_rollout_and_nobody_is_on_neither(server, connect):
    server.serve("p", "Old", candidate="New")
    client = connect()
    sides = {(each.number, each.rollout) for each in (client.resolve("p", user=f"u{at}") for at in range(20))}
    assert sides == {(1, "r1"), (2, "r1")}
    assert (client.resolve("p").number, client.resolve("p").rollout) == (1, None)


def test_a_failure_to_render_says_why_and_is_recorded_once(server, connect):
    server.serve("p", {"syntax": "double", "sections": [], "strategy": {"name": "cot"}})
    client = connect()
    resolved = client.resolve("p")
    with pytest.raises(WhetstoneError, match='strategy "cot"') as caught:
        resolved.render()
    execution = client.record(resolved, error=caught.value)
    client.flush()
    assert list(server.stored["executions"]) == [execution]


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"name": "p@staging"}, "name"),
        ({"label": "a", "version": 1}, "version"),
        ({"version": True}, "version"),
        ({"user": 42}, "user"),
        ({"fallback": " "}, "fallback"),
        ({"fallback": [{"role": "robot", "content": "Hi"}]}, "fallback.0"),
    ],
)
def test_bad_arguments_are_refused(connect, options, field):
    with pytest.raises(WhetstoneError, match=f'field "{field}"'):
        connect().resolve(**{"name": "p", "fallback": "Spare", **options})


def test_the_key_follows_no_redirect_and_shows_nowhere(server, connect):
    server.serve("p", "Hi")
    client = connect()
    shown = [repr(client), repr(vars(client)), repr(client.resolve("p"))]
    server.intercept = lambda _: httpx.Response(307, headers={"location": "http://127.0.0.1:2/"})
    key, url = "secret\nkey", "http://me:secret@127.0.0.1:1"
    for call in (lambda: client.resolve("q"), lambda: Client("http://127.0.0.1:1", key), lambda: Client(url)):
        with pytest.raises(WhetstoneError) as caught:
            call()
        shown += [repr(caught.value), *traceback.format_exception(caught.value)]
    assert "secret" not in "".join(shown)
    assert [request.url.port for request in server.requests] == [1, 1]
