import type { BlindTest } from "@x/client";
import type { ComponentChildren } from "preact";
import { IntervalPlot } from "../chart/interval.js";
import { send } from "../lib/api.js";
import { typeset, whole } from "../lib/format.js";
import { Ship as ShipVersion } from "../prompts/ship.js";
import { StartRollout } from "../rollouts/start.js";
import { Card, Facts } from "../ui/layout.js";
import { toneOf } from "./words.js";

export function Verdict({ test, children }: { test: BlindTest; children?: ComponentChildren }) {
  const { sentence, lift, interval, confidence, rows, wins, losses, ties, same, judgments } = test;
  return (
    <Card>
      <p class="sentence" role="status">
        {typeset(sentence)}
      </p>
      {rows > 0 && <IntervalPlot kind="lift" value={lift} {...{ interval, confidence }} tone={toneOf(test)} />}
      <Facts
        large
        facts={[
          { label: "Judgments", value: whole(judgments) },
          { label: "Candidate won", value: whole(wins), note: `Version ${test.candidate.number}` },
          { label: "Baseline won", value: whole(losses), note: `Version ${test.baseline.number}` },
          { label: "Equal", value: whole(ties) },
          { label: "Same answer", value: whole(same), note: "needed no judgment" },
        ]}
      />
      {children}
    </Card>
  );
}

export function Ship({ test: { id, noWorse, baseline, candidate } }: { test: BlindTest }) {
  const { name, number } = candidate;
  if (!noWorse) return null;
  const ship = (share?: number) => send("POST", ["blind-tests", id, "ship"], { share });
  return (
    <ShipVersion name={name} version={number} proof={{ baseline: baseline.number, reason: "" }} ship={ship}>
      {() => <StartRollout name={name} version={number} start={async (share) => (await ship(share)).rollout ?? ""} />}
    </ShipVersion>
  );
}
