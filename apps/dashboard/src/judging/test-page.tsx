import type { BlindTest, BlindTurn } from "@x/client";
import { counted } from "@x/core";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Meter } from "../chart/marks.js";
import { get } from "../lib/api.js";
import { blindTestHref } from "../lib/links.js";
import { readStored, writeStored } from "../lib/stored.js";
import { useLoad } from "../lib/use-load.js";
import { Field } from "../ui/form.js";
import { KeyButton } from "../ui/key-button.js";
import { Card, Page } from "../ui/layout.js";
import { Failure, Loaded, Notice } from "../ui/states.js";
import { Name } from "../ui/text.js";
import { Pair } from "./pair.js";
import { useTurn } from "./use-turn.js";
import { Ship, Verdict } from "./verdict.js";
import { subjectOf, TestBadge } from "./words.js";

const choices = [
  ["L", "Left", "left"],
  ["E", "Equal", "equal"],
  ["R", "Right", "right"],
] as const;

const waits = {
  model: "Looking for the next input on which the two differ.",
  reviewers: "Other reviewers have all the pairs that are left. One that is not judged in ten minutes comes here.",
};

export function TestPage({ id }: { id: string }) {
  const state = useLoad((signal) => get(["blind-tests", id], {}, signal), [id]);
  const test = state.data;
  if (test && !test.judgedBy) return <Reviewing test={test} />;
  return (
    <Framed test={test}>
      <Loaded state={state}>{(found) => <Verdict test={found} />}</Loaded>
    </Framed>
  );
}

function Framed({ test, children }: { test?: BlindTest; children: ComponentChildren }) {
  const warnings = test && readStored("sessionStorage", `warnings.${test.id}`);
  return (
    <Page
      title={test?.baseline.name ?? "Blind test"}
      back={{ href: blindTestHref(), label: "Judging" }}
      badge={test && <TestBadge test={test} />}
      lead={test && <Name>{subjectOf(test)}</Name>}
      actions={test?.state === "ended" && <Ship test={test} />}
    >
      {warnings && <Notice tone="warn">{warnings}</Notice>}
      {children}
    </Page>
  );
}

function Reviewing({ test }: { test: BlindTest }) {
  const [reviewer, setReviewer] = useState(readStored("localStorage", "reviewer") ?? "");
  const { turn, error, retry, undo, choose } = useTurn(test.id, reviewer.trim() || undefined);
  function onName(name: string): void {
    writeStored("localStorage", "reviewer", name);
    setReviewer(name);
  }
  const undoing = <KeyButton quiet letter="U" label="Undo the last" disabled={!turn?.canUndo} onPress={undo} />;
  const waiting = error === undefined && <p class="muted waiting">{waits[turn?.waitingFor ?? "model"]}</p>;
  return (
    <Framed test={turn ? (turn.ended ?? { ...test, state: "open" }) : test}>
      <Failure error={error} retry={retry} />
      {!turn && waiting}
      {turn?.ended && <Verdict test={turn.ended}>{turn.canUndo && <div class="row">{undoing}</div>}</Verdict>}
      {turn && !turn.ended && (
        <>
          <Card
            title="Which answer is better?"
            note="The sides are drawn at random. Choose Equal if both are right, or both are wrong."
          >
            {turn.pair ? <Pair key={turn.pair.number} pair={turn.pair} /> : waiting}
            <div class="choices">
              {choices.map(([letter, label, choice]) => (
                <KeyButton key={choice} letter={letter} label={label} onPress={() => choose(choice)} />
              ))}
            </div>
            <div class="row apart queue-foot">
              <Nearness turn={turn} />
              <div class="row">
                {undoing}
                <KeyButton quiet letter="S" label="Skip" onPress={() => choose("skip")} />
              </div>
            </div>
          </Card>
          <Card>
            <Field
              label="Your name (optional)"
              hint="It is kept with your judgments. You may leave at any time, and come back."
            >
              {(field) => (
                <input
                  {...field}
                  dir="auto"
                  maxLength={100}
                  value={reviewer}
                  onInput={(event) => onName(event.currentTarget.value)}
                />
              )}
            </Field>
          </Card>
        </>
      )}
    </Framed>
  );
}

function Nearness({ turn }: { turn: BlindTurn }) {
  const skips = turn.skips > 0 ? " Skipped pairs make a verdict harder to reach." : "";
  return (
    <div class="nearness">
      <span class="muted small" role="status">
        {counted(turn.judgments, "judgment")}, and {Math.floor(100 * turn.nearness)}% of the way to a verdict.{skips}
      </span>
      <Meter share={turn.nearness} />
    </div>
  );
}
