import { counted, describePlace, type Prompt } from "@x/core";
import type { Row } from "@x/evaluator";
import { compileSchema, jsonOf } from "@x/formats";

/** Tells of the rows whose right answer the prompt's labels or schema rule out, which would look like the model's fault. */
export async function unreachableWarning({ settings, outputSchema }: Prompt, rows: readonly Row[]) {
  const faultIn = settings?.labels ? labelFault(settings.labels) : outputSchema && (await nullFault(outputSchema));
  const found = rows.flatMap(({ expected, place }) => {
    const fault = expected && faultIn?.(expected);
    return fault ? `${describePlace(place)}: ${fault}` : [];
  });
  return found[0] && `The prompt cannot give the answer of ${counted(found.length, "row")}. The first is ${found[0]}`;
}

function labelFault(labels: readonly string[]) {
  const plain = (label: string) => label.trim().toLowerCase();
  const known = new Set(labels.map(plain));
  return (expected: string) => !known.has(plain(expected)) && `${JSON.stringify(expected)} is not in settings.labels.`;
}

/** Only nulls count, since a scorer may take "$12.50" for a number, and an answer may list just some fields. */
async function nullFault(schema: NonNullable<Prompt["outputSchema"]>) {
  const check = await compileSchema(schema);
  return (expected: string) => {
    const answer = expected.includes("null") ? jsonOf(expected) : undefined;
    const isNull = (path: readonly string[]) => path.reduce((value, step) => Object(value)[step], answer) === null;
    const fault = answer !== undefined && check(answer).find(({ keyword, path }) => keyword === "type" && isNull(path));
    return fault && `outputSchema allows no null for "${fault.path.join(".")}". Write its type as in [string, "null"].`;
  };
}
