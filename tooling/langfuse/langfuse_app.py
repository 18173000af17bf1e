"""An application that knows only Langfuse's SDK. It prints what it saw, for check.ts to judge."""

import json
import os
import sys
from typing import Any
from urllib.parse import quote

from langfuse import Langfuse, propagate_attributes

base_url = os.environ["LANGFUSE_BASE_URL"]
if not base_url.startswith("http://127.0.0.1:"):
    sys.exit("LANGFUSE_BASE_URL must be a loopback address.")
langfuse = Langfuse(base_url=base_url)
langfuse.auth_check()
name = sys.argv[1]


def get(name: str, **options: Any) -> Any:
    return langfuse.get_prompt(name, cache_ttl_seconds=0, **options)


def chat(system: str) -> list[dict[str, str]]:
    return [
        {"role": "developer", "content": system},
        {"type": "placeholder", "name": "history"},
        {"role": "user", "content": "{{text}}"},
    ]


langfuse.create_prompt(name=f"{name}/tone", prompt="Be {brief}.", labels=["production"])
langfuse.create_prompt(name=name, type="chat", prompt=chat("Route it."), labels=["production"], tags=[name])
langfuse.create_prompt(
    name=name,
    type="chat",
    prompt=chat(f"@@@langfusePrompt:name={name}/tone|label=production@@@"),
    config={"model": "small"},
    commit_message="Shorter",
)
first = get(name)
langfuse.update_prompt(name=name, version=2, new_labels=["production"])
second = get(name)
listed = langfuse.api.prompts.list(tag=name)
messages = second.compile(text="<My card> & $&", history=[{"role": "user", "content": "Hi"}])
improved = get("improved").compile(text="<My card> & $&")

with langfuse.start_as_current_observation(name="request") as root:
    measures = {"model": "small", "usage_details": {"input": 12, "output": 1}}
    generation = root.start_observation(name="route", as_type="generation", prompt=second, input=messages, **measures)
    generation.update(output="cards").end()
    generation.score(name="stars", value=1, comment="Wrong team")
    langfuse.flush()
    with propagate_attributes(user_id="ann"):
        root.update(output="done")
earlier = langfuse.start_observation(name="route", as_type="generation", prompt=first, output="billing")
earlier.score_trace(name="thumb", value=1, data_type="BOOLEAN")
earlier.end()

langfuse.create_prompt(name=f"{name}/spare", prompt="Soon gone", labels=["production"])
langfuse.api.prompts.delete(quote(f"{name}/spare", safe=""))
gone = get(f"{name}/spare", fallback="Fallback", max_retries=0)

seen = {
    "versions": [each.version for each in (first, second, get(name, version=1), get(name, label="latest"))],
    "details": [second.config, second.commit_message, second.labels],
    "listed": [[each.name, each.versions] for each in listed.data],
    "messages": messages,
    "improved": improved,
    "fellBack": gone.is_fallback,
}
langfuse.shutdown()
print(json.dumps(seen))
