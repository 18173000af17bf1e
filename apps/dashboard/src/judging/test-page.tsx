import type { BlindTurn } from "@x/client";
import { counted } from "@x/core";
import { useState } from "preact/hooks";
import { Meter } from "../chart/marks.js";
import { blindTestHref } from "../lib/links.js";
import { readStored, writeStored } from "../lib/stored.js";
import { Field } from "../ui/form.js";
import { KeyButton } from "../ui/key-button.js";
import { Card, Page } from "../ui/layout.js";
import { Failure, Notice, Skeleton } from "../ui/states.js";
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
  const [reviewer, setReviewer] = useState(readStored("localStorage", "reviewer") ?? "");
  const { turn, error, retry, undo, choose } = useTurn(id, reviewer.trim() || undefined);
  const test = turn?.test;
  const warnings = readStored("sessionStorage", `warnings.${id}`);
  function onName(name: string): void {
    writeStored("localStorage", "reviewer", name);
    setReviewer(name);
  }
  const undoing = <KeyButton quiet letter="U" label="Undo the last" disabled={!turn?.canUndo} onPress={undo} />;
  const isJudging = test?.state === "open" && !test.judgedBy;
  return (
    <Page
      title={test?.baseline.name ?? "Blind test"}
      back={{ href: blindTestHref(), label: "Judging" }}
      badge={test && <TestBadge test={test} />}
      lead={test && <Name>{subjectOf(test)}</Name>}
      actions={test && !isJudging && <Ship test={test} />}
    >
      {warnings && <Notice tone="warn">{warnings}</Notice>}
      <Failure error={error} retry={retry} />
      {!turn && error === undefined && <Skeleton />}
      {test && !isJudging && <Verdict test={test}>{turn.canUndo && <div class="row">{undoing}</div>}</Verdict>}
      {turn && isJudging && (
        <>
          <Card
            title="Which answer is better?"
            note="The sides are drawn at random. Choose Equal if both are right, or both are wrong."
          >
            {turn.pair ? (
              <Pair key={turn.pair.number} pair={turn.pair} />
            ) : (
              error === undefined && <p class="muted waiting">{waits[turn.waitingFor ?? "model"]}</p>
            )}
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
    </Page>
  );
}

function Nearness({ turn: { test } }: { turn: BlindTurn }) {
  const skips = test.unjudged > 0 ? " Skipped pairs make a verdict harder to reach." : "";
  return (
    <div class="nearness">
      <span class="muted small" role="status">
        {counted(test.judgments, "judgment")}, and {Math.floor(100 * test.nearness)}% of the way to a verdict.{skips}
      </span>
      <Meter share={test.nearness} />
    </div>
  );
}
