import {
  describePlace,
  isWhetstoneError,
  lookUp,
  optionalVariables,
  type Prompt,
  type Variables,
  variablesOf,
} from "@x/core";
import type { Row } from "@x/evaluator";
import { compileSchema } from "@x/formats";
import { checkInput } from "@x/versioning";

/** Tells of the rows that break the prompt's `inputSchema`: they are scored, though `execute` would refuse them. */
export async function misfitWarning(prompt: Prompt, rows: readonly Row[]): Promise<string | undefined> {
  if (!prompt.inputSchema) return undefined;
  // Binding has refused rows that lack a value, and a task may fill variables itself.
  const { required: _, ...inputSchema } = prompt.inputSchema;
  // A broken schema is the prompt's fault, not the first row's.
  await compileSchema(inputSchema);
  const lenient = { ...prompt, inputSchema };
  const valuesOf = valueReader(prompt);
  let count = 0;
  let first: string | undefined;
  for (const row of rows) {
    try {
      await checkInput(lenient, valuesOf(row));
    } catch (error) {
      if (!isWhetstoneError(error, "INVALID_ARGUMENT")) throw error;
      count++;
      first ??= `${describePlace(row.place)}: ${error.problem}`;
    }
  }
  return first && `${count} of the ${rows.length} rows would be refused in production. The first is ${first}`;
}

/** A row's values as a caller would pass them: `{{customer.name}}` takes all of `customer`, and a blank cell is no value. */
function valueReader(prompt: Prompt): (row: Row) => Variables {
  const [names, optional] = [variablesOf(prompt), optionalVariables(prompt)];
  return ({ input, columns }) => {
    const given = names.filter(
      (name) => Object.hasOwn(input, name) && !(input[name] === "" && optional.includes(name)),
    );
    const entries = given.map((name) => {
      const [root = name] = name.split(".");
      return [root, root === name ? input[name] : lookUp(columns, root)];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  };
}
