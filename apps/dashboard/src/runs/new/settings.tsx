import type { RunKind } from "@x/client";
import { useState } from "preact/hooks";
import { useRoute } from "../../lib/route.js";
import { Field } from "../../ui/form.js";
import { Card } from "../../ui/layout.js";
import type { Dataset } from "./dataset.js";

type Options = readonly (readonly [value: string, label: string])[];

const scorers: Options = [
  ["", "It matches the right answer"],
  ["contains", "It contains the right answer"],
  ["number", "Its last number is right"],
  ["f1", "By the words that they share"],
];

const optimizers: Options = [
  ["", "Choose for me"],
  ["instructions", "Rewrite the instructions"],
  ["few-shot", "Add fixed examples"],
  ["knn-few-shot", "Add the examples nearest to each input"],
  ["gepa", "Learn from mistakes (GEPA)"],
  ["mipro", "Search instructions and examples (MIPRO)"],
];

function Select({ label, name, hint, options }: { label: string; name: string; hint?: string; options: Options }) {
  const [chosen, setChosen] = useState(useRoute().query.get(name));
  const value = options.some(([each]) => each === chosen) ? (chosen ?? "") : "";
  return (
    <Field label={label} hint={hint}>
      {(field) => (
        <select {...field} name={name} value={value} onChange={(event) => setChosen(event.currentTarget.value)}>
          {options.map(([value, text]) => (
            <option key={value} value={value} dir="auto">
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** They start as the address has them. An empty value leaves the choice to the server. */
export function Settings({ kind, dataset }: { kind: RunKind; dataset?: Dataset }) {
  const columns: Options = dataset?.columns.map((column) => [column, column]) ?? [];
  const { query } = useRoute();
  const given = (name: string, known: Options = []) =>
    known.some(([value]) => value === query.get(name)) ? undefined : (query.get(name) ?? undefined);
  const other = given("optimizer", optimizers);
  const searches: Options = other ? [...optimizers, [other, other]] : optimizers;
  const usual = dataset?.columns.find((column) => /^(__)?expected/i.test(column.trim()));
  return (
    <Card title="Settings">
      <div class="fields">
        {dataset && (
          <Select
            key={dataset.columns.join()}
            label="Column of right answers"
            name="expected"
            options={[["", usual ?? "Choose…"], ...columns.filter(([column]) => column !== usual)]}
          />
        )}
        <Select label="How an answer is scored" name="scorer" options={scorers} />
        <Field label="Most model calls" hint="The whole run stays within this.">
          {(field) => (
            <input
              {...field}
              name="calls"
              defaultValue={given("calls")}
              type="number"
              min={1}
              step={1}
              placeholder={kind === "improve" ? "1,200" : "The server’s limit"}
            />
          )}
        </Field>
      </div>
      <details
        open={given("scorer", scorers) !== undefined || query.has("optimizer") || query.has("group") || undefined}
      >
        <summary>More settings</summary>
        <div class="fields">
          {kind === "improve" && <Select label="How to search" name="optimizer" options={searches} />}
          {dataset && (
            <Select
              key={dataset.columns.join()}
              label="Column that groups rows"
              name="group"
              hint="Rows with the same value here are related, such as those of one customer."
              options={[["", "None"], ...columns]}
            />
          )}
          <Field
            label="Another scorer"
            hint="Such as “fields” or “rubric:Is it polite?”. It replaces the choice above."
          >
            {(field) => <input {...field} name="ownScorer" dir="auto" defaultValue={given("scorer", scorers)} />}
          </Field>
        </div>
      </details>
    </Card>
  );
}
