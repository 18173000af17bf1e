import { useState } from "preact/hooks";
import { TextField } from "../../ui/form.js";
import { type Draft, same } from "./draft.js";

const fields = {
  tools: ["Tools", 'A list, such as [{"name": "search", "description": "…", "parameters": {"type": "object"}}].'],
  inputSchema: ["Input schema", "A JSON Schema that the variables must fit."],
  outputSchema: ["Output schema", "A JSON Schema that the answer must fit."],
} as const;

interface JsonProps {
  readonly draft: Draft;
  readonly onChange: (draft: Draft) => void;
}

export function JsonFields(props: JsonProps) {
  return (
    <details open={props.draft.unparsed && true}>
      <summary>Tools and schemas</summary>
      <div class="stack">
        {(Object.keys(fields) as (keyof typeof fields)[]).map((field) => (
          <JsonField key={field} field={field} {...props} />
        ))}
        <p class="muted small">Anything else that the prompt has, such as variants, is kept as it is.</p>
      </div>
    </details>
  );
}

function JsonField({ field, draft, onChange }: JsonProps & { field: keyof typeof fields }) {
  const [label, hint] = fields[field];
  const [value, unparsed] = [draft.prompt[field], draft.unparsed?.[field]];
  // What was typed keeps its layout for as long as it means the draft's value.
  const [typed, setTyped] = useState<{ text: string; value: unknown }>();
  function onText(text: string): void {
    try {
      const parsed = text.trim() ? JSON.parse(text) : undefined;
      setTyped({ text, value: parsed });
      // The order of a schema's fields is then read from the schema.
      const prompt = { ...draft.prompt, [field]: parsed, fieldOrder: undefined };
      onChange({ ...draft, prompt, unparsed: { ...draft.unparsed, [field]: undefined } });
    } catch {
      onChange({ ...draft, unparsed: { ...draft.unparsed, [field]: text } });
    }
  }
  return (
    <TextField
      mono
      label={label}
      hint={
        unparsed === undefined ? hint : <span class="toned bad">This is not JSON yet, so it cannot be committed.</span>
      }
      value={unparsed ?? (typed && same(typed.value, value) ? typed.text : (JSON.stringify(value, null, 2) ?? ""))}
      onChange={onText}
    />
  );
}
