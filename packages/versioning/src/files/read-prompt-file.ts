import { createReadStream } from "node:fs";
import { extname } from "node:path";
import {
  decodeText,
  definePrompt,
  isWhetstoneError,
  limits,
  messageOf,
  type Prompt,
  type PromptFields,
  WhetstoneError,
} from "@x/core";
import { parseDotprompt } from "./dotprompt.js";
import { isMapping, metadataKeys, splitFrontMatter } from "./front-matter.js";
import { type Parsed, parseJson, parseYaml } from "./parse-data.js";

type Parser = (text: string, file: string) => Promise<Parsed>;

const parseYamlFile: Parser = (text, file) => parseYaml(`${text}\n`, file);
const parsers = new Map<string, Parser>([
  [".txt", parseText],
  [".md", parseText],
  [".yaml", parseYamlFile],
  [".yml", parseYamlFile],
  [".json", parseJson],
  [".prompt", parseDotprompt],
]);

/** Whether the path has the extension of a prompt file. The file need not exist. */
export function isPromptFile(path: string): boolean {
  return parsers.has(extname(path).toLowerCase());
}

export async function readPromptFile(file: string): Promise<Prompt> {
  const parse = parsers.get(extname(file).toLowerCase());
  if (!parse) {
    throw new WhetstoneError("INVALID_ARGUMENT", "This is not a prompt file.", {
      place: { file },
      hint: `Its name must end in one of ${[...parsers.keys()].join(", ")}.`,
    });
  }
  // Editors and git change line ends and add a last one. Neither makes another prompt.
  const text = decodeText(await readBytes(file), file)
    .replace(/\r\n?/g, "\n")
    .replace(/\n$/, "");
  if (text.trim() === "") throw new WhetstoneError("INVALID_PROMPT", "The file is empty.", { place: { file } });

  const { data, lineOf } = await parse(text, file);
  const fields = fieldsOf(data, file);
  try {
    return definePrompt(fields);
  } catch (error) {
    if (!isWhetstoneError(error)) throw error;
    const field = error.place?.field || undefined;
    const unknownKey = /^Unrecognized keys?: "(.*?)"/.exec(error.problem)?.[1];
    const line = await lineOf([...(field?.split(".") ?? []), ...(unknownKey === undefined ? [] : [unknownKey])]);
    const hint = unknownKey === undefined || field ? error.hint : 'Correct it, or move it under "metadata".';
    throw new WhetstoneError(error.code, error.problem, { place: { file, line, field }, hint });
  }
}

async function parseText(text: string, file: string): Promise<Parsed> {
  const { fields = {}, body, lineOf } = await splitFrontMatter(text, file);
  const rival = ["template", "messages", "sections"].find((key) => key in fields);
  if (rival && body !== "") {
    throw new WhetstoneError("INVALID_PROMPT", `The prompt is given twice: as "${rival}" and as the file's text.`, {
      place: { file, line: await lineOf([rival]) },
      hint: "Remove one of them.",
    });
  }
  return { data: rival ? fields : { ...fields, template: body }, lineOf };
}

function fieldsOf(data: unknown, file: string): PromptFields {
  if (Array.isArray(data)) return { messages: data };
  if (isMapping(data)) return Object.fromEntries(Object.entries(data).filter(([key]) => !metadataKeys.has(key)));
  throw new WhetstoneError("INVALID_PROMPT", "The file holds neither fields nor a list of messages.", {
    place: { file },
    hint: 'Put the text under "template", or save it as a .txt file.',
  });
}

async function readBytes(file: string): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  try {
    // Reading stops one byte past the limit, which also bounds a pipe, whose size is unknown.
    for await (const chunk of createReadStream(file, { end: limits.promptFileBytes })) chunks.push(chunk);
  } catch (cause) {
    const reasons: Record<string, string> = {
      ENOENT: "There is no such file.",
      EISDIR: "This is a folder, not a file.",
      EACCES: "You have no permission to read this file.",
    };
    const problem = reasons[Object(cause).code] ?? `The file cannot be read: ${messageOf(cause)}.`;
    throw new WhetstoneError("FILE_UNREADABLE", problem, { place: { file }, cause });
  }
  const bytes = Buffer.concat(chunks);
  if (bytes.length <= limits.promptFileBytes) return bytes;
  throw new WhetstoneError(
    "LIMIT_EXCEEDED",
    `A prompt file may have at most ${limits.promptFileBytes / 2 ** 20} MiB.`,
    {
      place: { file },
    },
  );
}
