import { isWhetstoneError, limits, messageOf, type Variables, WhetstoneError } from "@x/core";
import { interruptible, jsonOf } from "@x/formats";
import { inspect, type Node, type Uses } from "./inspect.js";

export interface Jinja extends Pick<Uses, "variables" | "certain"> {
  /** A value that is absent prints nothing. */
  render(values: Variables): string;
}

/**
 * Parses a Jinja template, which can run no code and read no file.
 * @param functions Names that the template may call or use as filters. `render` must be given them among the values.
 * @param keepsTexts Any text that is not empty is true, as in Nunjucks.
 */
export async function compileJinja(
  source: string,
  functions: readonly string[] = [],
  keepsTexts = false,
): Promise<Jinja> {
  const { Environment, Interpreter, parse, tokenize } = await import("@huggingface/jinja");
  // The library has no raw blocks, so each becomes a text that is printed.
  const cooked = source.replace(
    /\{%-? *raw *-?%\}(.*?)\{%-? *endraw *-?%\}/gs,
    (_, text: string) => `{{ "${text.replace(/["\\]/g, "\\$&")}" }}`,
  );
  let program: ReturnType<typeof parse>;
  try {
    program = parse(tokenize(cooked));
  } catch (cause) {
    const reason = cause instanceof TypeError ? "a block or a tag is not closed" : messageOf(cause).replace(/\.$/, "");
    throw new WhetstoneError("INVALID_PROMPT", `This cannot be read as Jinja: ${reason}.`, { cause });
  }
  const { variables, certain, tested, looped, counted } = inspect(program as unknown as Node, functions);

  /** A CSV cell and a command line hold only text, where "false" would pass for true and a list for one word. */
  function typed(name: string, value: unknown): unknown {
    if (typeof value !== "string") return value;
    if (counted.has(name) && /^-?\d+(\.\d+)?$/.test(value.trim())) return Number(value);
    if (tested.has(name) && !keepsTexts && /^(false|0)$/i.test(value.trim())) return value.trim() === "0" ? 0 : false;
    return looped.has(name) ? (value.trim() === "" ? [] : (jsonOf(value) ?? value)) : value;
  }

  function render(values: Variables): string {
    const scope = new Environment();
    const given = [...variables, ...functions]
      .filter((name) => Object.hasOwn(values, name))
      .map((name) => [name, typed(name, values[name])] as const);
    for (const [name, value] of new Map([...constants, ...given])) scope.set(name, value);
    try {
      const text = interruptible("The template", limits.matchMs, () =>
        String(new Interpreter(new Environment(scope)).run(program).value),
      );
      if (text.length <= limits.renderedLength) return text;
      throw new WhetstoneError("LIMIT_EXCEEDED", `A rendered prompt may have ${limits.renderedLength} characters.`);
    } catch (cause) {
      if (isWhetstoneError(cause)) throw new WhetstoneError(cause.code, cause.problem);
      throw new WhetstoneError("INVALID_ARGUMENT", `The template cannot be rendered: ${messageOf(cause)}.`, { cause });
    }
  }
  return { variables, certain, render };
}

function range(...bounds: number[]): number[] {
  const [start = 0, end = 0, step = 1] = bounds.length === 1 ? [0, ...bounds] : bounds;
  const length = Math.max(0, Math.ceil((end - start) / step));
  if (length <= limits.templatePasses) return Array.from({ length }, (_, at) => start + at * step);
  throw new WhetstoneError("LIMIT_EXCEEDED", `A template's loops may make ${limits.templatePasses} passes.`);
}

const constants = Object.entries<unknown>({
  ...{ true: true, True: true, false: false, False: false, none: null, None: null, null: null, range },
  raise_exception(message: string): never {
    throw new Error(message);
  },
});
