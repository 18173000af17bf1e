import type { Prompt } from "@x/client";
import { variablesOf } from "@x/core";
import { useState } from "preact/hooks";
import { textOf, whole } from "../../lib/format.js";
import { TextField } from "../../ui/form.js";
import { Icon } from "../../ui/icon.js";
import { useRemoval } from "./use-removal.js";

type Example = NonNullable<Prompt["examples"]>["pool"][number];

/** The prompt's own examples. Those from users' feedback are references, and stay as they are. */
export function Examples({ prompt, onChange }: { prompt: Prompt; onChange: (prompt: Prompt) => void }) {
  const { examples } = prompt;
  const pool = examples?.pool ?? [];
  const [shown, setShown] = useState(20);
  const first = Math.max(0, pool.length - shown);
  const setPool = (pool: readonly Example[]) =>
    onChange({ ...prompt, examples: pool.length > 0 || examples?.references ? { ...examples, pool } : undefined });
  const removal = useRemoval(pool, setPool);
  const blank = () => ({ input: Object.fromEntries(namesIn(prompt).map((name) => [name, ""])), output: "" });
  const fieldsOf = (example: Example, at: number) => (
    <div key={at} class="section-field">
      <div class="fields">
        {Object.entries({ ...blank().input, ...example.input }).map(([name, value]) => (
          <TextField
            key={name}
            label={`Example ${at + 1}: ${name}`}
            value={textOf(value)}
            readOnly={typeof value !== "string"}
            onChange={(text) => setPool(pool.with(at, { ...example, input: { ...example.input, [name]: text } }))}
          />
        ))}
        <TextField
          label={`Answer of example ${at + 1}`}
          value={example.output}
          onChange={(output) => setPool(pool.with(at, { ...example, output }))}
        />
      </div>
      <button type="button" class="link small" onClick={() => removal.remove(at)}>
        Remove<span class="unseen"> example {at + 1}</span>
      </button>
    </div>
  );
  return (
    <details>
      <summary>Examples ({whole(pool.length)})</summary>
      <div class="stack">
        {first > 0 && (
          <button type="button" class="link small" onClick={() => setShown(shown + 50)}>
            Show more of the {whole(first)} earlier ones
          </button>
        )}
        {pool.slice(first).map((example, at) => fieldsOf(example, first + at))}
        {removal.notice("example")}
        <div class="row">
          <button type="button" class="button quiet" onClick={() => setPool([...pool, blank()])}>
            <Icon name="plus" /> Add an example
          </button>
        </div>
      </div>
    </details>
  );
}

/** A template that is half written may not parse. */
function namesIn(prompt: Prompt): readonly string[] {
  try {
    return variablesOf(prompt);
  } catch {
    return Object.keys(prompt.examples?.pool[0]?.input ?? {});
  }
}
