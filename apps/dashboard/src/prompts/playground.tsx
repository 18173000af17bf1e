import type { ApiTrial, ApiVariable, Variables } from "@x/client";
import { counted } from "@x/core";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get, send } from "../lib/api.js";
import { dollars, duration } from "../lib/format.js";
import { useRoute } from "../lib/route.js";
import { useAction } from "../lib/use-action.js";
import { useDraft } from "../lib/use-draft.js";
import { useLoad } from "../lib/use-load.js";
import { AdminOnly, useCaller } from "../shell/caller.js";
import { Choice, submitOnModEnter, submitted, TextField } from "../ui/form.js";
import { Card } from "../ui/layout.js";
import { Failure, Loaded, Notice, Skeleton } from "../ui/states.js";
import { Name, Text } from "../ui/text.js";
import { pairIn, type Subject } from "./data.js";
import { PairChoice } from "./words.js";

type Outcome = { readonly trial?: ApiTrial; readonly error?: unknown; readonly cancelled?: boolean };

export function Playground({ prompt }: { prompt: Subject }) {
  return (
    <AdminOnly to="run a prompt">
      <Trials prompt={prompt} />
    </AdminOnly>
  );
}

function Trials({ prompt }: { prompt: Subject }) {
  const { name, versions } = prompt;
  const { model: usual, otherModels } = useCaller();
  const [model, setModel] = useState(usual);
  const pair = pairIn(useRoute().query, prompt);
  const numbers = [...new Set(pair)];
  const variables = useLoad(
    async (signal) => {
      const load = (version: number) => get(["prompts", name, "versions", version, "variables"], {}, signal);
      const all = (await Promise.all(numbers.map(load))).flatMap(({ items }) => items);
      return [...new Map(all.map((each) => [each.name, each])).values()];
    },
    [name, ...pair],
  );
  const [entries, setEntries] = useDraft<[string, string][]>("sessionStorage", `input.${name}`);
  const typed = new Map(entries);
  const asked = JSON.stringify([entries, model]);
  const [answered, setAnswered] = useState<{ asked?: string; outcomes: Record<number, Outcome> }>({ outcomes: {} });
  const stopping = useRef<AbortController>(undefined);
  // An answer to another input is of no use, and costs money.
  useLayoutEffect(() => () => stopping.current?.abort(), [asked]);
  const trying = useAction(async (wanted: readonly ApiVariable[]) => {
    const body = { variables: valuesOf(wanted, typed), model: model === usual ? undefined : model };
    stopping.current = new AbortController();
    const { signal } = stopping.current;
    setAnswered({ asked, outcomes: Object.fromEntries(numbers.map((version) => [version, {}])) });
    async function run(version: number): Promise<void> {
      const outcome = await send("POST", ["prompts", name, "versions", version, "try"], body, undefined, signal).then(
        (trial) => ({ trial }),
        (error) => (signal.aborted ? { cancelled: true } : { error }),
      );
      setAnswered((last) => ({ ...last, outcomes: { ...last.outcomes, [version]: outcome } }));
    }
    await Promise.all(numbers.map(run));
  });
  const form = (wanted: readonly ApiVariable[]) => (
    <form class="stack" onSubmit={submitted(() => trying.run(wanted))} onKeyDown={submitOnModEnter}>
      {wanted.map(({ name, optional, json }) => (
        <TextField
          key={name}
          label={optional ? `${name} (optional)` : name}
          hint={json && "As JSON."}
          mono={json}
          value={typed.get(name) ?? ""}
          onChange={(text) => setEntries([...typed.set(name, text)])}
        />
      ))}
      {otherModels && (
        <Choice
          label="Model"
          value={model}
          options={[usual, ...otherModels].map((id) => [id, id])}
          onChange={setModel}
        />
      )}
      <Failure error={trying.error} />
      <div class="row apart">
        <span class="muted small">
          It runs on <Name>{model}</Name>.
        </span>
        <div class="row">
          {trying.busy && (
            <button type="button" class="button" onClick={() => stopping.current?.abort()}>
              Cancel
            </button>
          )}
          <button type="submit" class="button primary" aria-busy={trying.busy}>
            {numbers.length > 1 ? "Run both" : "Run"}
          </button>
        </div>
      </div>
    </form>
  );
  return (
    <>
      <Card title="Try one input" note="Nothing here is recorded, so it counts in no figure, dataset or rollout.">
        {versions.length > 1 && <PairChoice versions={versions} pair={pair} labels={["One version", "The other"]} />}
        <Loaded state={variables}>{form}</Loaded>
      </Card>
      <div class="columns" aria-live="polite">
        {numbers.map((version) => (
          <Card key={version} title={`Answer of version ${version}`}>
            <Answer outcome={answered.asked === asked ? answered.outcomes[version] : undefined} />
          </Card>
        ))}
      </div>
    </>
  );
}

function valuesOf(variables: readonly ApiVariable[], typed: ReadonlyMap<string, string>): Variables {
  const given = variables.filter(({ name, optional }) => !optional || typed.get(name));
  return Object.fromEntries(
    given.map(({ name, json }) => {
      const text = typed.get(name) ?? "";
      try {
        return [name, json ? JSON.parse(text) : text];
      } catch {
        const hint = 'A conversation is written [{"role": "user", "content": "Hello"}], and an empty one [].';
        throw { problem: "This is not JSON.", place: { field: name }, hint };
      }
    }),
  );
}

function Answer({ outcome }: { outcome?: Outcome }) {
  if (!outcome) return <p class="muted">Not run on this input yet.</p>;
  if (outcome.cancelled) return <p class="muted">Cancelled.</p>;
  if (!outcome.trial) return outcome.error === undefined ? <Skeleton /> : <Failure error={outcome.error} />;
  const { text, toolCalls, refusal, flags, finishReason, latencyMs, usage, cost } = outcome.trial;
  const warnings = [
    refusal && `An application would get an error: ${refusal}`,
    flags.length > 0 && `This looks like a prompt injection, in ${flags.map(({ field }) => field).join(", ")}.`,
    finishReason === "length" && "It was cut off at the most tokens allowed.",
  ];
  const figures = [
    duration(latencyMs),
    usage && counted(usage.inputTokens + usage.outputTokens, "token"),
    cost !== undefined && dollars(cost),
  ];
  return (
    <>
      {(text || toolCalls.length === 0) && (
        <div class="well">
          <Text text={text} most={4000} />
        </div>
      )}
      {toolCalls.map((call, at) => (
        <div key={at} class="well">
          <Text mono text={`${call.name}(${JSON.stringify(call.arguments, null, 2)})`} most={4000} />
        </div>
      ))}
      {warnings.filter(Boolean).map((warning) => (
        <Notice key={warning} tone="warn">
          <Name>{warning}</Name>
        </Notice>
      ))}
      <p class="muted small">{figures.filter(Boolean).join(" · ")}</p>
    </>
  );
}
