"""Rewrites a question, finds the nearest line of sentences.txt, and answers from it."""

import re
from collections import Counter
from pathlib import Path

from openai import OpenAI
from openai.types.chat import ChatCompletion


def words(text: str) -> set[str]:
    return set(re.findall("[a-z0-9]+", text.lower()))


SENTENCES = {line: words(line) for line in Path("sentences.txt").read_text("utf-8").splitlines()}
COUNTS = Counter(word for found in SENTENCES.values() for word in found)


def search(query: str) -> str:
    wanted = words(query)
    return max(SENTENCES, key=lambda line: sum(COUNTS[word] ** -0.5 for word in sorted(wanted & SENTENCES[line])))


def task(input: dict[str, str], base_url: str, api_key: str) -> dict[str, object]:
    client = OpenAI(base_url=base_url, api_key=api_key)

    def ask(name: str, beside: str | None, **variables: str) -> ChatCompletion:
        body = {"variables": variables, "beside": beside}
        return client.chat.completions.create(model=f"whetstone:{name}", messages=[], extra_body=body)

    query = ask("rewrite", None, question=input["question"])
    context = search(f"{input['question']} {query.choices[0].message.content}")
    answer = ask("answer", query.system_fingerprint, question=input["question"], context=context)
    return {"output": answer.choices[0].message.content, "context": context}
