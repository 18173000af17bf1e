import { useState } from "preact/hooks";
import { Field } from "../../ui/form.js";

interface NumberFieldProps {
  readonly label: string;
  readonly min: number;
  readonly step: number | "any";
  readonly value?: number;
  readonly onChange: (value?: number) => void;
}

const numberOf = (text: string) => (text === "" ? undefined : Number(text));

export function NumberField({ label, value, onChange, ...range }: NumberFieldProps) {
  // What was typed stays as it is, or "0.0" would turn into "0" on the way to "0.05".
  const [typed, setTyped] = useState("");
  function onInput(text: string): void {
    setTyped(text);
    onChange(numberOf(text));
  }
  return (
    <Field label={label}>
      {(field) => (
        <input
          {...field}
          {...range}
          type="number"
          placeholder="The model’s default"
          value={numberOf(typed) === value ? typed : (value ?? "")}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}
