import { useState } from "preact/hooks";
import { send } from "../lib/api.js";
import { type Dataset, DatasetPicker } from "../runs/new/dataset.js";
import { Confirm } from "../ui/confirm.js";
import { Choice, Field } from "../ui/form.js";

/** Adds a file's rows to a dataset, or without a `name` to a new one. */
export function AddRows({ name, onAdded }: { name?: string; onAdded: (name: string, added: number) => void }) {
  const [file, setFile] = useState<Dataset>();
  const [chosen, setChosen] = useState("");
  const columns = file?.columns ?? [];
  const expected = columns.includes(chosen) ? chosen : (columns.find((each) => /^expected$/i.test(each.trim())) ?? "");
  async function add({ name: typed = "" }: { name?: string }): Promise<void> {
    if (!file) throw { problem: "There are no rows yet.", hint: "Choose a file above." };
    const to = name ?? typed.trim();
    const { added } = await send("POST", ["datasets", to, "rows"], {
      records: [...file.records],
      expected: expected || undefined,
    });
    setFile(undefined);
    onAdded(to, added);
  }
  const label = name ? "Add rows" : "New dataset";
  return (
    <Confirm label={label} title={label} confirm="Add" tone={name ? undefined : "primary"} onConfirm={add}>
      {!name && <Field label="Name">{(field) => <input {...field} name="name" dir="auto" required />}</Field>}
      <DatasetPicker dataset={file} onChange={setFile} />
      {file && (
        <Choice
          label="Column of right answers"
          value={expected}
          options={[["", "None"], ...columns.map((each) => [each, each] as const)]}
          onChange={setChosen}
        />
      )}
    </Confirm>
  );
}
