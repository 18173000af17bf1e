import { WhetstoneError } from "@x/core";

// These values may hold keys. They are read here and not by commander, whose errors quote the value.

/** The headers of each `--header 'Name: value'`. */
export function readHeaders(given: readonly string[]): Record<string, string> {
  const headers = given.map((header): [string, string] => {
    const [, name, value = ""] = /^\s*([\w-]+)\s*:(.*)$/s.exec(header) ?? [];
    if (name) return [name.toLowerCase(), value.trim()];
    throw new WhetstoneError("INVALID_ARGUMENT", "A --header has no name and colon before its value.", {
      hint: "Write it like --header 'X-Team: support'.",
    });
  });
  return eachOnce("--header", headers);
}

/** The fields of each `--extra-body '{...}'`. */
export function readExtraBody(given: readonly string[]): Record<string, unknown> {
  const fields = given.flatMap((text) => {
    try {
      if (text.trimStart().startsWith("{")) return Object.entries(JSON.parse(text));
    } catch {
      // The parser's message quotes the text.
    }
    throw new WhetstoneError("INVALID_ARGUMENT", "An --extra-body is not a JSON object.", {
      hint: `Write it like --extra-body '{"top_k": 20}'.`,
    });
  });
  return eachOnce("--extra-body", fields);
}

function eachOnce<T>(flag: string, entries: readonly [string, T][]): Record<string, T> {
  const repeated = entries.find(([name], at) => entries.findIndex(([other]) => other === name) < at);
  if (repeated) throw new WhetstoneError("INVALID_ARGUMENT", `${flag} gives "${repeated[0]}" twice.`);
  return Object.fromEntries(entries);
}
