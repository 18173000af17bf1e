import type { RunKind } from "@x/client";
import { getAll } from "../../lib/api.js";
import { go, hrefWith, useRoute } from "../../lib/route.js";
import { useLoad } from "../../lib/use-load.js";
import { Choice } from "../../ui/form.js";
import { Failure } from "../../ui/states.js";

interface Entry {
  readonly id: string;
  readonly number: number;
  readonly message?: string;
  readonly labels: readonly string[];
  readonly branches: readonly string[];
}

/** Chooses versions of a prompt, keeps the choice in the address, and gives the form its `prompt` and `candidate`. */
export function VersionFields({ name, kind }: { name: string; kind: RunKind }) {
  const { query } = useRoute();
  const state = useLoad((signal) => getAll(["prompts", name, "versions"], signal), [name]);
  const versions = state.data ?? [];
  const numbered = (key: string) => versions.find(({ number }) => String(number) === query.get(key));
  const head = versions.find(({ branches }) => branches.includes("main")) ?? versions[0];
  const live = versions.find(({ labels }) => labels.includes("production"));
  const usual = live ?? (kind === "compare" ? versions.find((each) => each !== head) : undefined) ?? head;
  const baseline = numbered("version") ?? usual;
  const candidate = numbered("candidate") ?? versions.find((each) => each !== baseline) ?? head;
  const options = versions.map(({ number, labels, message }) => {
    const words = `Version ${number}${labels.length > 0 ? ` (${labels.join(", ")})` : ""}`;
    return [String(number), message ? `${words}: ${message.slice(0, 60)}` : words] as const;
  });
  const field = (label: string, key: string, sent: string, entry?: Entry) => (
    <>
      <Choice
        label={label}
        value={String(entry?.number)}
        options={options}
        onChange={(number) =>
          go(
            hrefWith({
              version: baseline?.number,
              candidate: kind === "compare" ? candidate?.number : undefined,
              [key]: number,
            }),
            { replace: true },
          )
        }
      />
      {entry && <input type="hidden" name={sent} value={`${name}@${entry.id}`} />}
    </>
  );
  if (state.error) return <Failure error={state.error} retry={state.reload} />;
  return (
    <>
      {field(kind === "evaluate" ? "Version" : "Baseline", "version", "prompt", baseline)}
      {kind === "compare" && field("Candidate", "candidate", "candidate", candidate)}
    </>
  );
}
