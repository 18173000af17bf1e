import json
import threading
from contextlib import suppress

import httpx
import pytest

from whetstone_client import Client, WhetstoneError


def version(number, prompt):
    if isinstance(prompt, str):
        prompt = {"syntax": "double", "sections": [{"role": "user", "content": prompt}]}
    return {"id": f"id-{number}", "number": number, "prompt": prompt}


def failure(status, code, place=None, **headers):
    error = {"code": code, "message": "No.", **({"place": place} if place else {})}
    return httpx.Response(status, json={"error": error}, headers={k.replace("_", "-"): v for k, v in headers.items()})


class ScriptedServer:
    """Stands in for the server. `intercept` may answer a request in its place."""

    def __init__(self):
        self.served = {}
        self.requests = []
        self.stored = {"executions": {}, "feedback": {}, "gaps": {}}
        self.intercept = lambda request: None
        self.received = threading.Event()

    def serve(self, name, prompt, number=1, query="", candidate=None):
        rollout = {"rollout": {"id": "r1", "share": 0.5, "candidate": version(2, candidate)}} if candidate else {}
        self.served[f"/v1/prompts/{name}/served", query] = {"name": name, "version": version(number, prompt), **rollout}

    def __call__(self, request):
        self.requests.append(request)
        return self.intercept(request) or self.answer(request)

    def answer(self, request):
        if request.url.path == "/v1/records":
            for kind, records in json.loads(request.content).items():
                self.stored[kind].update({record["id"]: record for record in records})
            self.received.set()
            return httpx.Response(200, json={"executions": 0, "feedback": 0})
        served = self.served.get((request.url.path, request.url.query.decode()))
        if not served:
            return failure(404, "NOT_FOUND")
        etag = f'"{served["version"]["id"]}"'
        if request.headers.get("if-none-match") == etag:
            return httpx.Response(304)
        return httpx.Response(200, content=json.dumps(served), headers={"etag": etag})


@pytest.fixture
def server():
    return ScriptedServer()


@pytest.fixture
def errors():
    return []


@pytest.fixture
def connect(server, errors):
    clients = []

    def connect(kind=Client, **options):
        defaults = {"transport": httpx.MockTransport(server), "on_error": errors.append, "flush_seconds": 60}
        clients.append(kind("http://127.0.0.1:1", "secret-key", **{**defaults, **options}))
        return clients[-1]

    yield connect
    server.intercept = lambda request: None
    for client in clients:
        with suppress(WhetstoneError):
            client._close()
