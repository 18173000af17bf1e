import { WhetstoneError } from "@x/core";
import { secretsOf } from "./secrets.js";

const forms = { openai: "openai:NAME", anthropic: "anthropic:NAME", local: "local:HUB_NAME_OR_FOLDER" };

/** Splits `KIND:NAME` at its first colon, as names such as `llama3.2:1b` hold more. */
export function parseSpec<Kind extends keyof typeof forms>(
  spec: string,
  kinds: readonly Kind[],
  what: string,
): { kind: Kind; name: string } {
  const kind = kinds.find((each) => spec.startsWith(`${each}:`));
  const name = spec.slice(spec.indexOf(":") + 1);
  if (kind && name !== "" && name === name.trim()) return { kind, name };
  // A key or a URL that holds one is easily pasted into the wrong option.
  const shown = spec.includes("://") ? "A URL" : JSON.stringify(secretsOf([]).hideInError(spec));
  throw new WhetstoneError("UNKNOWN_MODEL", `${shown} does not name ${what}.`, {
    hint: `The valid forms are ${kinds.map((each) => forms[each]).join(", ")}.`,
  });
}

/** A model's name as its provider knows it. Other suffixes are part of the name, as in `llama3.2:1b`. */
export const withoutTier = (name: string) => name.replace(/:(?:adv|tier=[\w.-]+)$/i, "");
