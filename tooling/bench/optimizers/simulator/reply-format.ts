import type { Message } from "@x/core";

export interface ReplyFormat {
  /** The format is one in which only instructions are asked for. */
  readonly forInstruction?: boolean;
  wrap(text: string): string;
}

const fieldFormats: readonly [asks: RegExp, wrap: (field: string, text: string) => string][] = [
  [/JSON object[^`\n]*`(\w+)`/, (field, text) => JSON.stringify({ [field]: text })],
  [/`\[\[ ## (\w+) ## \]\]`/, (field, text) => `[[ ## ${field} ## ]]\n${text}\n\n[[ ## completed ## ]]`],
  [/<(\w+)>\s*\{\1\}\s*<\/\1>/, (field, text) => `<${field}>\n${text}\n</${field}>`],
  [/wire key: `(\w+)`/, (field, text) => `${field}: ${text}`],
];

/** The format that a request asks for. It decides how a reply is wrapped, and not what the reply knows. */
export function replyFormat(messages: readonly Message[]): ReplyFormat {
  const request = messages.map(({ content }) => content).join("\n");
  for (const [asks, wrap] of fieldFormats) {
    const field = asks.exec(request)?.[1];
    if (field) return { wrap: (text) => wrap(field, text) };
  }
  if (request.includes("<instruction>")) {
    const shown = request.match(/<instruction>(?:(?!<instruction>)[\s\S])*?<\/instruction>/g)?.join("") ?? "";
    const placeholders = new Set(shown.match(/\{\{\w+\}\}|\{\w+\}/g));
    return {
      forInstruction: true,
      wrap: (text) => ["<instruction>", text, ...placeholders, "</instruction>"].join("\n"),
    };
  }
  if (request.includes("```")) return { forInstruction: true, wrap: (text) => `\`\`\`\n${text}\n\`\`\`` };
  return { wrap: (text) => text };
}
