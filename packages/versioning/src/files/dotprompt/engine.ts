import {
  asText,
  type DotpromptEngine,
  dotpromptSource,
  isWhetstoneError,
  limits,
  type Message,
  messageOf,
  type SlotSection,
  type Variables,
  WhetstoneError,
} from "@x/core";
import { jinjaEngine } from "../jinja/engine.js";
import { isCall, loadHandlebars, roles } from "./inspect.js";
import { declaredIn, detailsOf, inspectStored } from "./source.js";

type Library = Awaited<ReturnType<typeof loadHandlebars>>;

// Handlebars allows no NUL in a source, and each NUL of a value is written as "\0;". So no text can pass for a marker.
const marker = /\0(system|user|assistant|history);/;
const disarm = (text: string) => text.replaceAll("\0", "\0;");

/** Renders prompts of the syntaxes `dotprompt` and `jinja` for `createRenderer`. It loads a library when it first needs it. */
export const dotpromptEngine: DotpromptEngine = async (prompt) => {
  if (prompt.syntax === "jinja") return jinjaEngine(prompt);
  const source = dotpromptSource(prompt)?.content ?? "";
  const { variables = [], defaults } = prompt.dotprompt ?? {};
  const found = await inspectStored(prompt);
  // The list decides which columns a prompt is given, so one that a merge or an edit left behind must not be trusted.
  const unlisted = detailsOf(found).variables.find((name) => !variables.includes(name));
  if (unlisted !== undefined) {
    throw new WhetstoneError("INVALID_PROMPT", `The template reads "${unlisted}", which its variables do not list.`, {
      place: { field: "dotprompt.variables" },
      hint: "Save the prompt as a file and commit that; reading a file makes the list anew.",
    });
  }

  const declared = declaredIn(prompt.inputSchema);
  const mayBeBlank = (path: string) =>
    declared.size > 0 && (declared.has(path.split(".")[0] ?? "") || !variables.includes(path.split(".")[0] ?? ""));
  const loops = { passes: 0 };
  const handlebars = withHelpers((await loadHandlebars()).create(), mayBeBlank, loops);
  const compile = (text: string) =>
    handlebars.compile(throughPrint(handlebars.parseWithoutProcessing(text)), { noEscape: true });
  const options = {
    partials: Object.fromEntries(Object.entries(found.partials).map(([name, text]) => [name, compile(text)])),
    // Stated, since Handlebars otherwise denies them with a line on the console.
    allowProtoMethodsByDefault: false,
    allowProtoPropertiesByDefault: false,
  };
  const template = compile(source);

  return (given) => {
    const entries = Object.entries(given).filter(([, value]) => value !== undefined);
    const typed = entries.map(([name, value]) => [name, asDeclared(name, value, declared.get(name))]);
    const values: Variables = { ...defaults, ...Object.fromEntries(typed.filter(([, value]) => value !== undefined)) };
    try {
      loops.passes = 0;
      const rendered = template(values, options);
      if (rendered.length <= limits.renderedLength) return turnsOf(rendered);
      throw new WhetstoneError("LIMIT_EXCEEDED", `A rendered prompt may have ${limits.renderedLength} characters.`);
    } catch (cause) {
      if (isWhetstoneError(cause)) throw cause;
      throw new WhetstoneError("INVALID_ARGUMENT", `The template cannot be rendered: ${messageOf(cause)}.`, { cause });
    }
  };
};

function withHelpers(handlebars: Library, mayBeBlank: (path: string) => boolean, loops: { passes: number }): Library {
  const { each } = handlebars.helpers;
  const comparing = (wanted: boolean) =>
    function (this: unknown, a: unknown, b: unknown, { fn, inverse }: Handlebars.HelperOptions) {
      return (a === b) === wanted ? fn(this) : inverse(this);
    };
  handlebars.registerHelper({
    role: (role: keyof typeof roles) => `\0${roles[role]};`,
    history: () => "\0history;",
    json: (value: unknown, { hash }: Handlebars.HelperOptions) => JSON.stringify(value, null, hash.indent),
    ifEquals: comparing(true),
    unlessEquals: comparing(false),
    each(this: unknown, list: unknown, options: Handlebars.HelperOptions) {
      // Handlebars would take a list that a CSV cell holds as text for an empty one.
      const items = typeof list === "string" && list.trim() !== "" ? fromJson(list) : list;
      if (items && typeof items !== "object") {
        throw new WhetstoneError(
          "INVALID_ARGUMENT",
          `"each" needs a list, not ${JSON.stringify(asText(list).slice(0, 60))}.`,
          {
            hint: 'In a CSV cell or on a command line, write it as JSON, such as ["a", "b"].',
          },
        );
      }
      // Loops inside loops multiply, so a short list could keep a server busy for hours.
      loops.passes += items ? Object.keys(items).length : 0;
      if (loops.passes <= limits.templatePasses) return each?.call(this, items, options);
      throw new WhetstoneError("LIMIT_EXCEEDED", `A template's loops may make ${limits.templatePasses} passes.`);
    },
    // The space keeps it from hiding a variable.
    "print value"(value: unknown, path: string) {
      if (value !== undefined || mayBeBlank(path)) return value == null ? "" : disarm(asText(value, path));
      throw new WhetstoneError("MISSING_VARIABLE", `No value was given for "${path}".`, {
        hint: 'If it may be absent, put it inside "if", or mark it with "?" in the input schema.',
      });
    },
  });
  return handlebars;
}

/** Sends all that a template prints through one helper. */
function throughPrint(program: hbs.AST.Program, outer: readonly string[] = []): hbs.AST.Program {
  const blockParams = [...outer, ...(program.blockParams ?? [])];
  for (const node of program.body) {
    if (node.type === "BlockStatement") {
      const block = node as hbs.AST.BlockStatement;
      for (const branch of [block.program, block.inverse]) if (branch) throughPrint(branch, blockParams);
    }
    if (node.type !== "MustacheStatement") continue;
    const tag = node as hbs.AST.MustacheStatement;
    const { loc, path, params, hash } = tag;
    const { original } = path as hbs.AST.PathExpression;
    const calls = isCall(tag, blockParams);
    if (calls && (original === "role" || original === "history")) continue;
    const name = String(((calls ? params[0] : path) as hbs.AST.PathExpression).original ?? original);
    Object.assign(tag, {
      path: { type: "PathExpression", loc, data: false, depth: 0, parts: ["print value"], original: "print value" },
      params: [
        calls ? { type: "SubExpression", loc, path, params, hash } : path,
        { type: "StringLiteral", loc, value: name, original: name },
      ],
      hash: undefined,
    });
  }
  return program;
}

/** A CSV cell and a command line hold only text, and the text "false" would pass for true. */
function asDeclared(name: string, value: unknown, schema: unknown): unknown {
  const types = [Object(schema).type ?? "string"].flat();
  if (typeof value !== "string" || types.includes("string")) return value;
  if (value.trim() === "" && types.includes("null")) return undefined;
  // Spreadsheets save TRUE and FALSE.
  const parsed = fromJson(types.includes("boolean") ? value.toLowerCase() : value);
  const type = parsed === null ? "null" : Array.isArray(parsed) ? "array" : typeof parsed;
  if (types.includes(type) || (types.includes("integer") && Number.isSafeInteger(parsed))) return parsed;
  const problem = `${JSON.stringify(value.slice(0, 60))} is not of the type ${types[0]}, as the input schema asks.`;
  throw new WhetstoneError("INVALID_ARGUMENT", problem, { place: { field: name }, hint: "Write it as JSON." });
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text; // The caller refuses it, as text where something else is needed.
  }
}

function turnsOf(rendered: string): (Message | SlotSection)[] {
  const turns: (Message | SlotSection)[] = [];
  let role: Message["role"] = "user";
  for (const [at, piece] of rendered.split(marker).entries()) {
    if (at % 2 === 0) {
      if (piece.trim() !== "") turns.push({ role, content: piece.replaceAll("\0;", "\0") });
    } else if (piece === "history") {
      turns.push({ slot: "history" });
      // As in dotprompt, what follows a conversation is the model's turn until a role is named.
      role = "assistant";
    } else role = piece as Message["role"];
  }
  return turns;
}
