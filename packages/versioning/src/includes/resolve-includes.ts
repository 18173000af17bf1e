import {
  definePrompt,
  type Include,
  isSlot,
  isWhetstoneError,
  limits,
  type Prompt,
  type PromptInput,
  type PromptStore,
  type Section,
  type Version,
  WhetstoneError,
} from "@x/core";
import { resolve, withContents } from "../resolve.js";
import { fill, inOneSyntax } from "../syntax.js";

/** Gives the version to use for an include such as `policy@production`, or nothing to use the stored one. */
export type StandIn = (include: string) => Promise<Pick<Version, "name" | "id" | "prompt"> | undefined>;

/** Puts the text of stored prompts in the place of each include, frozen and pinned to the version it came from. */
export async function resolveIncludes(store: PromptStore, input: PromptInput, standIn?: StandIn): Promise<Prompt> {
  const given = definePrompt(input);
  if (!given.includes) return given;
  const { includes, ...host } = given;
  const pieces: Prompt[] = [];
  let length = 0;
  for (const include of includes) {
    const piece = await pieceOf(store, include, standIn).catch((error) => {
      if (!isWhetstoneError(error)) throw error;
      const problem = `"${include.include}" cannot be included. ${error.problem}`;
      throw new WhetstoneError(error.code, problem, { place: { field: `sections.${include.at}` }, hint: error.hint });
    });
    // Prompts that each include the one before twice would double without end.
    length += JSON.stringify(piece.sections).length;
    if (length > limits.promptFileBytes) {
      throw new WhetstoneError(
        "LIMIT_EXCEEDED",
        `A prompt may include at most ${limits.promptFileBytes / 2 ** 20} MiB.`,
      );
    }
    pieces.push(piece);
  }
  const [own, ...included] = inOneSyntax([host, ...pieces], host.syntax) ?? [];
  if (!own) {
    throw new WhetstoneError("INVALID_PROMPT", "This prompt and what it includes write variables differently.", {
      hint: "Plain braces in one would be a variable in the other. Use {{name}} in both.",
    });
  }
  const parts: (readonly Section[])[] = own.sections.map((section) => [section]);
  for (const [index, { at = index }] of includes.entries()) parts.splice(at, 0, included[index]?.sections ?? []);
  return definePrompt({ ...own, sections: parts.flat() });
}

async function pieceOf(store: PromptStore, { include, role, name }: Include, standIn?: StandIn): Promise<Prompt> {
  const version = (await standIn?.(include)) ?? (await withContents(store, await resolve(store, include)));
  const { syntax, sections, examples, tools, variants, strategy, dotprompt } = version.prompt;
  const extra =
    (examples && "examples") ||
    (tools && "tools") ||
    (variants && "variants") ||
    (strategy && "a strategy") ||
    (version.prompt.context && "a context") ||
    (version.prompt.roles && "roles") ||
    (sections.some(isSlot) && "a slot") ||
    (dotprompt && "dotprompt logic");
  if (extra) {
    throw new WhetstoneError("INVALID_PROMPT", `It has ${extra}, and only text can be included.`, {
      hint: "Move the shared text into a prompt of its own.",
    });
  }
  const suffix = include.split("@")[1]?.normalize("NFC");
  const ref = (await store.refs(version.name)).find((each) => each.ref === suffix)?.ref;
  const pin = { name: version.name, id: version.id, ref: ref === "main" ? undefined : ref };
  const prefix = name ?? version.name;
  return {
    syntax,
    sections: textsOf(version).map((section, at) => ({
      role: role ?? section.role,
      content: section.content,
      // The first is always named, so that it joins the message before it when their roles are the same.
      name: section.name ? `${prefix}/${section.name}` : at === 0 ? prefix : undefined,
      included: [pin, ...(section.included ?? [])],
    })),
  };
}

const textsOf = ({ prompt }: Pick<Version, "prompt">) => prompt.sections.flatMap((each) => (isSlot(each) ? [] : each));

/** Refuses a prompt that includes `name` itself, or whose included text is not that of the version it names. */
export async function checkPins(store: PromptStore, name: string, prompt: Prompt): Promise<void> {
  const plain = (content: string, { syntax }: Prompt) => fill(content, syntax, (variable) => `\0${variable}\0`);
  for (const [at, section] of prompt.sections.entries()) {
    if (isSlot(section) || !section.included?.[0]) continue;
    const place = { field: `sections.${at}` };
    const chain = section.included.map((pin) => pin.name);
    if (chain.includes(name)) {
      const cycle = [name, ...chain.slice(0, chain.indexOf(name) + 1)].join(" → ");
      throw new WhetstoneError("INVALID_PROMPT", `A prompt cannot include itself: ${cycle}.`, {
        place,
        hint: "Move the shared text into a prompt that includes neither.",
      });
    }
    const pin = section.included[0];
    // A version is whole without its source, which may be deleted or live in another store.
    const [info] = await store.versions(pin.name, { idPrefix: pin.id });
    if (!info) continue;
    const source = await withContents(store, info);
    const text = plain(section.content, prompt);
    if (textsOf(source).some(({ content }) => plain(content, source.prompt) === text)) continue;
    throw new WhetstoneError("INVALID_PROMPT", `This text is not what ${pin.name}@${info.number} says.`, {
      place,
      hint: `Change "${pin.name}" and include it again, or remove "included" to make the text this prompt's own.`,
    });
  }
}
