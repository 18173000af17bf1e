import type { BlindTest } from "@x/client";
import type { ComponentChildren } from "preact";
import { IntervalPlot } from "../chart/interval.js";
import { get, send } from "../lib/api.js";
import { typeset, whole } from "../lib/format.js";
import { rolloutHref } from "../lib/links.js";
import { go } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { Confirm } from "../ui/confirm.js";
import { Card, Facts } from "../ui/layout.js";
import { Failure } from "../ui/states.js";
import { Badge, Name } from "../ui/text.js";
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
  const { name, number, version } = candidate;
  const info = useLoad((signal) => get(["prompts", name], {}, signal), [name]);
  if (!noWorse) return null;
  if (!info.data) return <Failure error={info.error} retry={info.reload} />;
  if (info.data.labels.production === version) return <Badge tone="good">Version {number} is in production</Badge>;
  const ship = (share?: number) => send("POST", ["blind-tests", id, "ship"], { share });
  return (
    <>
      <Confirm
        label="Promote"
        title={`Promote version ${number} to production?`}
        onConfirm={() => ship().finally(info.reload)}
      >
        <p>
          Everybody who uses <Name>{name}</Name> gets it at once, in place of version {baseline.number}. You can roll
          back from the prompt’s page.
        </p>
      </Confirm>
      <Confirm
        label="Start a rollout"
        confirm="Start"
        tone="primary"
        title={`Roll out version ${number}?`}
        onConfirm={async () => go(rolloutHref((await ship(0.5)).rollout ?? ""))}
      >
        <p>
          Half of the users of <Name>{name}</Name> get it. Whetstone promotes it if their feedback proves it better, and
          takes it back if it does harm.
        </p>
      </Confirm>
    </>
  );
}
