"""Runs DSPy for the benchmark. Each line of JSON on standard input gets one on standard output."""

import json
import logging
import sys
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict
from urllib.request import Request, urlopen

import dspy
import numpy as np
from dspy.teleprompt.gepa import InstructionProposer
from dspy.utils.exceptions import AdapterParseError
from numpy.typing import NDArray


class Labelled(TypedDict):
    message: str
    label: str


class Job(TypedDict):
    url: str
    instruction: str
    kind: str
    train: list[Labelled]
    validation: list[Labelled]
    budget: int
    seed: int
    concurrency: int
    adapter: str
    optimizer: str
    neighbours: int
    minibatch: int
    copying: NotRequired[dict[str, str]]


@dataclass
class Tally:
    replies: int = 0
    unparsed: int = 0


def lenient(adapter: dspy.Adapter, tally: Tally) -> dspy.Adapter:
    """Takes a reply that breaks the format whole, as Whetstone does, where DSPy would pay to ask again or give up."""
    strict = adapter.parse

    def parse(signature: type[dspy.Signature], completion: str) -> dict[str, Any]:
        tally.replies += 1
        try:
            return dict(strict(signature, completion))
        except AdapterParseError:
            tally.unparsed += 1
            return dict.fromkeys(signature.output_fields, completion.strip())

    adapter.parse = parse
    return adapter


class ThreeSteps(dspy.Module):  # type: ignore[misc]
    """A step that labels, between two that only hand their input on."""

    def __init__(self, labelling: dspy.Module, copying: dict[str, str]) -> None:
        super().__init__()
        self.before = dspy.Predict(dspy.Signature("text -> message", copying["before"]))
        self.labelling = labelling
        self.after = dspy.Predict(dspy.Signature("result -> label", copying["after"]))

    def forward(self, message: str) -> dspy.Prediction:
        return self.after(result=self.labelling(message=self.before(text=message).message).label)


class Run:
    """One search, and then its winner's answers."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.tally = Tally()
        self.field = "label" if job["kind"] == "labels" else "answer"
        self.train = self.examples_of(job["train"])
        self.validation = self.examples_of(job["validation"])
        self.writer = self.connect("writer", 1.0)
        adapter = {"xml": dspy.XMLAdapter, "chat": dspy.ChatAdapter, "json": dspy.JSONAdapter}[job["adapter"]]
        dspy.configure(
            lm=self.connect("task", 0.0),
            adapter=lenient(adapter(), self.tally),
            num_threads=job["concurrency"],
            disable_history=True,
        )
        search = {"none": self.start, "mipro": self.mipro, "gepa": self.gepa, "knn": self.knn}[job["optimizer"]]
        self.winner = search()

    def connect(self, model: str, temperature: float) -> dspy.LM:
        return dspy.LM(
            f"openai/{model}",
            model_type="chat",
            api_base=self.job["url"],
            api_key="none",
            temperature=temperature,
            cache=False,
            num_retries=0,
        )

    def post(self, path: str, body: object) -> dict[str, Any]:
        with urlopen(Request(f"{self.job['url']}/{path}", json.dumps(body).encode())) as response:
            return dict(json.load(response))

    def examples_of(self, rows: list[Labelled]) -> list[dspy.Example]:
        read = json.loads if self.job["kind"] == "fields" else str
        examples = [dspy.Example(message=row["message"], **{self.field: read(row["label"])}) for row in rows]
        return [example.with_inputs("message") for example in examples]

    def text_of(self, answered: dspy.Example) -> str:
        value = answered[self.field] or ""
        return value if isinstance(value, str) else json.dumps(value)

    def start(self) -> dspy.Module:
        typed = ": dict[str, str]" if self.job["kind"] == "fields" else ""
        step = dspy.Predict(dspy.Signature(f"message -> {self.field}{typed}", self.job["instruction"]))
        return ThreeSteps(step, self.job["copying"]) if "copying" in self.job else step

    def score(self, gold: dspy.Example, prediction: dspy.Prediction, *_: object) -> float:
        return float(self.feedback(gold, prediction).score)

    def feedback(self, gold: dspy.Example, prediction: dspy.Prediction, *_: object) -> dspy.Prediction:
        grade = self.post("grade", {"reply": self.text_of(prediction), "expected": self.text_of(gold)})
        return dspy.Prediction(score=float(grade["score"]), feedback=grade["reason"])

    def gepa(self) -> dspy.Module:
        budget = self.job["budget"]
        return dspy.GEPA(
            self.feedback,
            reflection_lm=self.writer,
            instruction_proposer=InstructionProposer(adapter=lenient(dspy.JSONAdapter(), self.tally)),
            max_metric_calls=budget,
            reflection_minibatch_size=self.job["minibatch"],
            # That limit leaves out reflections. Both are checked between rounds, so the last round may pass them.
            gepa_kwargs={"stop_callbacks": [lambda _: self.tally.replies >= budget]},
            seed=self.job["seed"],
        ).compile(self.start(), trainset=self.train, valset=self.validation)

    def mipro(self) -> dspy.Module:
        """MIPROv2 has no limit on calls, so its candidates and trials are worked out from the budget."""
        budget, rows = self.job["budget"], len(self.validation)
        candidates = min(18, 3 + budget // 130)
        # The data's summary, three calls for each instruction, and about eight for each bootstrapped set.
        preparation = 11 + 3 * candidates + 8 * (candidates - 2)
        # Its own threshold, batch size, and one full evaluation in five trials.
        minibatch = rows > 50
        trial = 35 + rows / 5 if minibatch else rows
        return dspy.MIPROv2(
            self.score, prompt_model=self.writer, auto=None, num_candidates=candidates, seed=self.job["seed"]
        ).compile(
            self.start(),
            trainset=self.train,
            valset=self.validation,
            num_trials=max(1, round((budget - preparation - rows) / trial)),
            minibatch=minibatch,
        )

    def knn(self) -> dspy.Module:
        """By default it would answer each neighbour anew for every row, and show those answers for the true ones."""
        k = self.job["neighbours"]
        embedder = dspy.Embedder(self.embed, caching=False)
        known = self.train + self.validation
        return dspy.KNNFewShot(k, known, embedder, max_bootstrapped_demos=0, max_labeled_demos=k).compile(self.start())

    def embed(self, texts: list[str]) -> NDArray[np.float32]:
        found = self.post("embeddings", {"input": texts})["data"]
        return np.array([each["embedding"] for each in found], dtype=np.float32)

    def describe(self) -> dict[str, object]:
        if "copying" in self.job:
            return {"instruction": self.winner.labelling.signature.instructions, "examples": 0}
        examples = self.job["neighbours"] if self.job["optimizer"] == "knn" else len(self.winner.demos)
        return {"instruction": self.winner.signature.instructions, "examples": examples}

    def answer(self, messages: list[str]) -> dict[str, object]:
        self.tally.unparsed = 0
        replies = [self.text_of(self.winner(message=message)) for message in messages]
        return {"replies": replies, "unparsed": self.tally.unparsed}


def main() -> None:
    # DSPy prints as it goes.
    replies, sys.stdout = sys.stdout, sys.stderr
    logging.disable(logging.INFO)
    dspy.configure_cache(enable_disk_cache=False, enable_memory_cache=False)
    for line in sys.stdin:
        request = json.loads(line)
        reply: dict[str, object]
        try:
            if "search" in request:
                run = Run(request["search"])
                reply = {"result": run.describe()}
            else:
                reply = {"result": run.answer(request["messages"])}
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
