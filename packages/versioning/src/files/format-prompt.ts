import { definePrompt, isSlot, type Prompt } from "@x/core";

/** The prompt as a YAML file that reads back with the same id. */
export function formatPrompt(prompt: Prompt): string {
  const { syntax, sections, examples, fieldOrder: _, ...rest } = definePrompt(prompt);
  const file = {
    syntax,
    messages: sections.map((section) => {
      if (isSlot(section)) return section;
      const { role, content, ...marks } = section;
      return { role, ...marks, content };
    }),
    ...rest,
    examples: examples?.nearest || examples?.references ? examples : examples?.pool,
  };
  return `${yamlLines(file).join("\n")}\n`;
}

/**
 * Writes a list or a mapping of JSON values as YAML. A synchronous caller cannot load the YAML library on demand, and
 * importing it outright would slow the start of every program. Whatever needs care is written as JSON, which is YAML.
 */
export function yamlLines(value: object): string[] {
  const isList = Array.isArray(value);
  return Object.entries(value).flatMap(([key, item]) => {
    if (item === undefined) return [];
    const lead = isList ? "-" : `${scalar(key)}:`;
    if (isBlock(item)) {
      const lines = yamlLines(item);
      return isList ? [`- ${lines[0]}`, ...indent(lines.slice(1))] : [lead, ...indent(lines)];
    }
    if (typeof item === "string" && fitsLiteralBlock(item)) {
      return [`${lead} ${item.endsWith("\n") ? "|" : "|-"}`, ...indent(item.replace(/\n$/, "").split("\n"))];
    }
    return [`${lead} ${scalar(item)}`];
  });
}

const unprintable = /(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu;

/** Spells out the characters that a terminal would obey or a file could not hold. */
export function escapeUnprintable(text: string): string {
  return text.replace(unprintable, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function isBlock(value: unknown): value is object {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  // Outside braces, YAML bounds a key at 1,024 characters.
  return keys.length > 0 && keys.every((key) => scalar(key).length < 1000);
}

function fitsLiteralBlock(text: string): boolean {
  const hasPlainEnds = /^\S/.test(text) && /\S\n?$/.test(text.slice(-2));
  return text.includes("\n") && hasPlainEnds && text.search(unprintable) < 0;
}

function scalar(value: unknown): string {
  const isWord = typeof value === "string" && /^[a-z][\w-]*$/i.test(value);
  if (isWord && !/^(true|false|null|yes|no|on|off|y|n)$/i.test(value)) return value;
  return escapeUnprintable(JSON.stringify(value));
}

function indent(lines: string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}
