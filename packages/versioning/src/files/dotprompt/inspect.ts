import { limits, messageOf, type Place, WhetstoneError } from "@x/core";
import type Handlebars from "handlebars";

type Program = hbs.AST.Program;
type Path = hbs.AST.PathExpression;
type Call = hbs.AST.MustacheStatement | hbs.AST.BlockStatement | hbs.AST.SubExpression;

export interface Inspection {
  /** The names that the template reads of its input, wherever it does. */
  readonly variables: ReadonlySet<string>;
  /** Those that it prints or goes through outside any condition. */
  readonly certain: ReadonlySet<string>;
  /** Whether it uses the input as a whole, as `{{json this}}` does. */
  readonly readsAll: boolean;
  readonly hasHistory: boolean;
  /** The source of every partial that it reaches. */
  readonly partials: Record<string, string>;
}

/** What `this` is: the input, less the names that a partial's arguments hide; or some value inside the input. */
type Context = { readonly hidden: readonly string[] } | undefined;

interface Scope {
  /** The innermost first, as `../` counts them. */
  readonly contexts: readonly Context[];
  readonly blockParams: readonly string[];
  readonly certain: boolean;
  /** The partials that led here. */
  readonly trail: readonly string[];
}

/** How many arguments each takes. */
const blocks = new Map(Object.entries({ if: 1, unless: 1, each: 1, with: 1, ifEquals: 2, unlessEquals: 2 }));
const helpers = new Map(Object.entries({ role: 1, history: 0, json: 1, lookup: 2 }));
const unsupported = new Set(["media", "section", "log"]);
export const helperNames = [...blocks.keys(), ...helpers.keys(), ...unsupported];
export const roles = { system: "system", user: "user", model: "assistant", assistant: "assistant" } as const;

export async function loadHandlebars(): Promise<typeof Handlebars> {
  // The package's main file also hooks into Node's `require`, and needs Node's modules for it.
  // @ts-expect-error Its types describe only the main file.
  return (await import("handlebars/dist/cjs/handlebars.js")).default;
}

/**
 * Finds what a template reads, and refuses by name whatever would not be rendered.
 * @param placeOf Where a line of the template, or of one of its partials, is.
 */
export async function inspect(
  source: string,
  partialNamed: (name: string) => Promise<string | undefined>,
  placeOf: (line: number, partial?: string) => Place,
): Promise<Inspection> {
  const handlebars = await loadHandlebars();
  const found = { variables: new Set<string>(), certain: new Set<string>(), readsAll: false, hasHistory: false };
  const partials = new Map<string, string>();
  let uses = 0;

  function refuse(node: hbs.AST.Node, { trail }: Scope, problem: string, hint?: string): never {
    throw new WhetstoneError("INVALID_PROMPT", problem, { place: placeOf(node.loc.start.line, trail.at(-1)), hint });
  }
  const notRead = (feature: string) => `Whetstone does not render ${feature}.`;

  function parse(text: string, partial?: string): Program {
    // The parser's time grows with the square of the depth.
    let depth = 0;
    for (const { 1: sign, index } of text.matchAll(/\{\{~?([#/])/g)) {
      depth += sign === "#" ? 1 : -1;
      if (depth <= limits.nestingDepth) continue;
      throw new WhetstoneError("INVALID_PROMPT", `Blocks are nested more than ${limits.nestingDepth} deep.`, {
        place: placeOf(text.slice(0, index).split("\n").length, partial),
        hint: "Check that each block is closed.",
      });
    }
    try {
      return handlebars.parse(text);
    } catch (cause) {
      const lines = messageOf(cause).split("\n");
      const line = Object(cause).lineNumber ?? Number(/on line (\d+)/.exec(lines[0] ?? "")?.[1] ?? 1);
      const reason = lines.length > 1 ? `a tag or block is unclosed or malformed near "${lines[1]}"` : lines[0];
      const place = placeOf(line, partial);
      throw new WhetstoneError("INVALID_PROMPT", `This is not a valid template: ${reason}.`, { place, cause });
    }
  }

  /** Notes a value's variable, and says what `this` would be inside it. */
  function read(node: hbs.AST.Expression, scope: Scope, certain: boolean): Context {
    if (node.type === "SubExpression") call(node as Call, scope);
    if (node.type !== "PathExpression") return undefined;
    const { data, depth, parts, original } = node as Path;
    if (data && parts[0] !== "root") {
      if (["index", "key", "first", "last"].includes(parts[0] ?? "")) return undefined;
      refuse(node, scope, notRead(`the context variable "${original}"`), "Pass it as an ordinary variable.");
    }
    if (depth >= scope.contexts.length) refuse(node, scope, `"${original}" reaches above the template's input.`);
    const name = parts[data ? 1 : 0];
    if (!data && !isScoped(original) && scope.blockParams.includes(name ?? "")) return undefined;
    const context = data ? { hidden: [] } : scope.contexts[depth];
    if (name === undefined) {
      found.readsAll ||= context !== undefined;
      return context;
    }
    if (context && !context.hidden.includes(name)) {
      found.variables.add(name);
      if (certain && scope.certain) found.certain.add(name);
    }
    return undefined;
  }

  function call(node: Call, scope: Scope): Context {
    const name = String((node.path as Path).original);
    const isBlock = node.type === "BlockStatement";
    const count = (isBlock ? blocks : helpers).get(name);
    if (count === undefined) refuse(node, scope, notRead(`the ${isBlock ? "block" : "helper"} "${name}"`));
    if (node.params.length !== count)
      refuse(node, scope, `"${name}" takes ${count} arguments, not ${node.params.length}.`);
    for (const { key, value } of node.hash?.pairs ?? []) {
      if (!["json indent", "if includeZero", "unless includeZero"].includes(`${name} ${key}`)) {
        refuse(node, scope, notRead(`the option "${key}" of "${name}"`));
      }
      read(value, scope, false);
    }
    if (node.type === "SubExpression" && (name === "role" || name === "history")) {
      refuse(node, scope, notRead(`"${name}" inside brackets`));
    }
    found.hasHistory ||= name === "history";
    const [first] = node.params;
    if (name === "role" && first?.type === "StringLiteral") {
      const { value } = first as hbs.AST.StringLiteral;
      if (!Object.hasOwn(roles, value)) refuse(node, scope, notRead(`the role "${value}"`));
    } else if (name === "role") {
      refuse(
        node,
        scope,
        notRead("a role that a value chooses"),
        'Name the role in quotes, inside "ifEquals" if need be.',
      );
    }
    return node.params.map((param) => read(param, scope, !isBlock))[0];
  }

  async function partial(node: hbs.AST.PartialStatement, scope: Scope): Promise<void> {
    if (node.name.type === "SubExpression") refuse(node, scope, notRead("a partial that a value chooses"));
    const name = String((node.name as Path).original);
    if (scope.trail.includes(name)) refuse(node, scope, notRead(`the partial "${name}", which includes itself`));
    if (node.params.length > 1) refuse(node, scope, `The partial "${name}" takes at most one argument without a name.`);
    if (++uses > limits.partialUses) {
      const problem = `A template may use partials at most ${limits.partialUses} times.`;
      throw new WhetstoneError("LIMIT_EXCEEDED", problem, { place: placeOf(node.loc.start.line, scope.trail.at(-1)) });
    }
    const text = partials.get(name) ?? (await partialNamed(name));
    if (text === undefined) {
      refuse(node, scope, `There is no partial "${name}".`, `It is the file _${name}.prompt beside the prompt.`);
    }
    partials.set(name, text);
    const pairs = node.hash?.pairs ?? [];
    for (const { value } of pairs) read(value, scope, false);
    const given = node.params[0] ? passed(node.params[0], scope) : scope.contexts[0];
    const context = given && { hidden: [...given.hidden, ...pairs.map(({ key }) => key)] };
    await walk(parse(text, name), { ...scope, contexts: [context], blockParams: [], trail: [...scope.trail, name] });
  }

  /** Handing the input on to a partial reads no more of it than the partial does. */
  function passed(node: hbs.AST.Expression, scope: Scope): Context {
    const { readsAll } = found;
    const context = read(node, scope, false);
    if (context) found.readsAll = readsAll;
    return context;
  }

  async function block(node: hbs.AST.BlockStatement, scope: Scope): Promise<void> {
    const inner = call(node, scope);
    const name = node.path.original;
    const enters = name === "each" || name === "with";
    if (name === "with" && inner) refuse(node, scope, notRead('"with" over the whole input'));
    const contexts = enters ? [undefined, ...scope.contexts] : scope.contexts;
    const blockParams = [...scope.blockParams, ...(node.program?.blockParams ?? [])];
    await walk(node.program, { ...scope, contexts, blockParams, certain: false });
    await walk(node.inverse, { ...scope, certain: false });
  }

  async function walk(program: Program | undefined, scope: Scope): Promise<void> {
    for (const node of program?.body ?? []) {
      if (node.type === "MustacheStatement") {
        const mustache = node as hbs.AST.MustacheStatement;
        if (mustache.path.type !== "PathExpression") refuse(node, scope, notRead("a literal in place of a variable"));
        if (isCall(mustache, scope.blockParams)) call(mustache, scope);
        else read(mustache.path, scope, true);
      } else if (node.type === "BlockStatement") await block(node as hbs.AST.BlockStatement, scope);
      else if (node.type === "PartialStatement") await partial(node as hbs.AST.PartialStatement, scope);
      else if (node.type === "PartialBlockStatement") refuse(node, scope, notRead("partial blocks"));
      else if (node.type.startsWith("Decorator")) refuse(node, scope, notRead("decorators and inline partials"));
      else if (node.type === "ContentStatement" && (node as hbs.AST.ContentStatement).value.includes("<<<dotprompt:")) {
        refuse(node, scope, notRead("raw markers"), 'Write {{role "user"}} or {{history}}.');
      }
    }
  }

  await walk(parse(source), { contexts: [{ hidden: [] }], blockParams: [], certain: true, trail: [] });
  return { ...found, partials: Object.fromEntries(partials) };
}

/** Whether a tag calls a helper; otherwise it prints a value. */
export function isCall({ path, params, hash }: hbs.AST.MustacheStatement, blockParams: readonly string[]): boolean {
  const { original } = path as Path;
  return params.length > 0 || hash !== undefined || (helperNames.includes(original) && !blockParams.includes(original));
}

function isScoped(path: string): boolean {
  return /^\.|^this\b/.test(path);
}
