import { WhetstoneError } from "@x/core";

/** A node of the tree that `@huggingface/jinja` parses. The library exports no types for them. */
export interface Node {
  type: string;
  value?: unknown;
  [part: string]: unknown;
}

/** What a template does with the values that it is given. */
export interface Uses {
  /** Each name that it reads, in order of appearance. */
  readonly variables: Set<string>;
  /** Those that it prints whatever the conditions, and with no default. */
  readonly certain: Set<string>;
  /** Those that are a condition by themselves, and those that it loops over. */
  readonly tested: Set<string>;
  readonly looped: Set<string>;
  /** Those that it calculates with, or compares by size. */
  readonly counted: Set<string>;
}

interface Scope {
  /** The names that the template has set itself. */
  readonly bound: Set<string>;
  readonly isCertain: boolean;
}

const filters =
  "abs bool capitalize default first float indent int items join last length list lower map rejectattr replace reverse safe selectattr sort string title tojson trim unique upper".split(
    " ",
  );
/** The names that Jinja and Nunjucks have for filters that the library knows by another. */
const synonyms: Record<string, string> = { d: "default", count: "length", dump: "tojson" };
const builtIn = "true false none null True False None range namespace loop caller raise_exception".split(" ");

const isNode = (value: unknown): value is Node =>
  typeof (value as Node | undefined)?.type === "string" && Object.getPrototypeOf(value) !== Object.prototype;
const nameOf = (node: unknown) => (isNode(node) && node.type === "Identifier" ? String(node.value) : undefined);

/** Walks a parsed template, and refuses a filter that could only fail later. It renames the synonyms of filters. */
export function inspect(program: Node, functions: readonly string[]): Uses {
  const uses: Uses = {
    variables: new Set(),
    certain: new Set(),
    tested: new Set(),
    looped: new Set(),
    counted: new Set(),
  };
  const note = (set: Set<string>, node: unknown) => nameOf(node) && set.add(nameOf(node) ?? "");
  const namesIn = (target: unknown): string[] =>
    [isNode(target) && target.type === "TupleLiteral" ? target.value : target]
      .flat()
      .flatMap((each) => nameOf(each) ?? nameOf(Object(each).key) ?? []);

  function walk(value: unknown, scope: Scope): void {
    if (Array.isArray(value) || value instanceof Map) for (const item of value) walk(item, scope);
    else if (isNode(value)) walk(...enter(value, scope));
  }

  /** Notes what a node itself does, and returns its parts with the scope that they are in. */
  function enter(node: Node, scope: Scope): [parts: unknown[], scope: Scope] {
    const { bound } = scope;
    const unsure = { bound, isCertain: false };
    const binding = (target: unknown) => ({ bound: new Set([...bound, ...namesIn(target)]), isCertain: false });
    switch (node.type) {
      case "Identifier":
        if (!bound.has(String(node.value)))
          for (const set of [uses.variables, ...(scope.isCertain ? [uses.certain] : [])]) note(set, node);
        return [[], scope];
      case "If":
      case "Ternary":
      case "SelectExpression":
      case "UnaryExpression":
        note(uses.tested, node.test ?? node.condition ?? node.argument);
        return [Object.values(node), unsure];
      case "BinaryExpression": {
        const sides = [node.left, node.right];
        const hasNumber = sides.some((side) => /^(Integer|Float)Literal$/.test(Object(side).type));
        if (
          /^([<>]=?|[-*/%]|\/\/)$/.test(Object(node.operator).value) ||
          (hasNumber && Object(node.operator).value === "+")
        )
          for (const side of sides) note(uses.counted, side);
        const isLogic = ["and", "or"].includes(Object(node.operator).value);
        if (isLogic) for (const side of sides) note(uses.tested, side);
        return [sides, isLogic ? unsure : scope];
      }
      case "For": {
        const { lhs: list = node.iterable, test } =
          Object(node.iterable).type === "SelectExpression" ? Object(node.iterable) : {};
        note(uses.looped, list);
        walk(list, scope);
        // Jinja loops over an absent list as over an empty one, and the library would throw.
        if (test) Object(node.iterable).lhs = orEmpty(list);
        else node.iterable = orEmpty(list);
        return [[test, node.body, node.defaultBlock], binding(node.loopvar)];
      }
      case "Set":
        walk([node.value, node.body], scope);
        for (const name of namesIn(node.assignee)) bound.add(name);
        return [[], scope];
      case "Macro":
        bound.add(nameOf(node.name) ?? "");
        return [[node.body], binding(node.args)];
      case "MemberExpression":
        return [node.computed ? [node.object, node.property] : [node.object], scope];
      case "KeywordArgumentExpression":
        return [[node.value], scope];
      case "TestExpression":
        return [[node.operand], unsure];
      case "CallExpression":
        return [functions.includes(nameOf(node.callee) ?? "") ? [node.args] : [node.callee, node.args], scope];
      case "FilterExpression":
      case "FilterStatement": {
        const { callee = node.filter, args } = Object(node.filter);
        if (functions.includes(callee.value))
          return [
            [Object.assign(node, { type: "CallExpression", callee, args: [node.operand, ...(args ?? [])] })],
            scope,
          ];
        if (callee.value === "dump") node.filter = { type: "CallExpression", callee, args: [asJavaScript(args?.[0])] };
        callee.value = filterNamed(callee.value);
        if (callee.value === "join") note(uses.looped, node.operand);
        return [[node.operand, node.body, args], callee.value === "default" ? unsure : scope];
      }
      default:
        return [Object.values(node), scope];
    }
  }

  walk(program, { bound: new Set(builtIn), isCertain: true });
  return uses;
}

function filterNamed(given: string): string {
  const name = (Object.hasOwn(synonyms, given) && synonyms[given]) || given;
  if (filters.includes(name)) return name;
  throw new WhetstoneError("INVALID_PROMPT", `The Jinja filter "${name}" is not supported.`, {
    hint: `These are: ${filters.join(", ")}.`,
  });
}

function orEmpty(operand: unknown): Node {
  const filter = {
    type: "CallExpression",
    callee: { type: "Identifier", value: "default" },
    args: [{ type: "ArrayLiteral", value: [] }],
  };
  return { type: "FilterExpression", operand, filter };
}

/** The argument with which `tojson` writes what Nunjucks' `dump` does. */
function asJavaScript(indent?: Node): Node {
  const separators = { type: "ArrayLiteral", value: [",", ":"].map((value) => ({ type: "StringLiteral", value })) };
  return {
    type: "KeywordArgumentExpression",
    key: { type: "Identifier", value: indent ? "indent" : "separators" },
    value: indent ?? separators,
  };
}
