import type { Prompt } from "@x/client";
import { counted, hasLogic } from "@x/core";
import { useRef } from "preact/hooks";
import { Field } from "../../ui/form.js";
import { Icon } from "../../ui/icon.js";
import { roles, titleOf } from "../words.js";
import { type Draft, isSyntaxOpen, withSettings } from "./draft.js";
import { NumberField } from "./number-field.js";
import { useRemoval } from "./use-removal.js";

type Section = Prompt["sections"][number];

const numbers = [
  { key: "temperature", label: "Temperature", min: 0, step: "any" },
  { key: "maxTokens", label: "Most tokens in an answer", min: 1, step: 1 },
] as const;

/** Each change copies the prompt and replaces one field, so whatever has no control here stays as it is. */
export function PromptFields({ draft, onChange }: { draft: Draft; onChange: (prompt: Prompt) => void }) {
  const { prompt, base } = draft;
  const { sections, syntax, settings } = prompt;
  const splice = (at: number, removed: number, ...added: Section[]) =>
    onChange({ ...prompt, sections: sections.toSpliced(at, removed, ...added) });
  const removal = useRemoval(sections, (list) => onChange({ ...prompt, sections: list }));
  const afterSystem = sections.findLastIndex((each) => "role" in each && each.role === "system") + 1;
  const addable = hasLogic(syntax) ? (["system"] as const) : (["system", "user", "assistant"] as const);
  // They can be ticked again after being dropped.
  const lastExamples = useRef(base.examples);
  const examples = prompt.examples ?? lastExamples.current;
  lastExamples.current = examples;
  const exampleCount = (examples?.pool.length ?? 0) + (examples?.references?.length ?? 0);
  return (
    <>
      {sections.map((section, at) => {
        const fixed = whyFixed(section, prompt);
        const frozen = "frozen" in section && section.frozen && "Frozen: improving the prompt leaves this as it is.";
        return (
          <div key={at} class="section-field">
            <Field label={titleOf(section)} hint={fixed ?? frozen}>
              {(field) => (
                <textarea
                  {...field}
                  class="mono grows"
                  dir="auto"
                  rows={3}
                  readOnly={fixed !== undefined}
                  value={"slot" in section ? section.slot : section.content}
                  onInput={(event) => splice(at, 1, { ...section, content: event.currentTarget.value })}
                />
              )}
            </Field>
            {sections.length > 1 && !isSource(section, prompt) && (
              <button type="button" class="link small" onClick={() => removal.remove(at)}>
                Remove<span class="unseen"> message {at + 1}</span>
              </button>
            )}
          </div>
        );
      })}
      {removal.notice("message")}
      <div class="row apart">
        <div class="row">
          {addable.map((role) => (
            <button
              key={role}
              type="button"
              class="button quiet"
              aria-label={`Add ${role} text`}
              onClick={() => splice(role === "system" ? afterSystem : sections.length, 0, { role, content: "" })}
            >
              <Icon name="plus" /> {roles[role]}
            </button>
          ))}
        </div>
        <span class="muted small">
          Write <code>{syntax === "single" && !isSyntaxOpen(base) ? "{name}" : "{{name}}"}</code> where a value goes.
        </span>
      </div>
      <div class="fields">
        {numbers.map(({ key, ...field }) => (
          <NumberField
            key={key}
            {...field}
            value={settings?.[key]}
            onChange={(value) => onChange(withSettings(prompt, { ...settings, [key]: value }))}
          />
        ))}
      </div>
      {examples && (
        <label class="check">
          <input
            type="checkbox"
            checked={!!prompt.examples}
            onChange={(event) => onChange({ ...prompt, examples: event.currentTarget.checked ? examples : undefined })}
          />
          Keep its {counted(exampleCount, "example")}
        </label>
      )}
    </>
  );
}

const isSource = (section: Section, { syntax }: Prompt) =>
  hasLogic(syntax) && "name" in section && section.name === "dotprompt";

function whyFixed(section: Section, prompt: Prompt): string | undefined {
  if ("slot" in section) return "The variable of this name holds the earlier messages.";
  if (section.included) return `Included from “${section.included[0]?.name}”. Change it there.`;
  return isSource(section, prompt) ? "To change this template, commit its .prompt file again." : undefined;
}
