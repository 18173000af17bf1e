import { type Message, type Model, type Variables, WhetstoneError } from "@x/core";
import type { SuiteFiles, TaskOutput } from "@x/evaluator";
import type { ModelOptions } from "@x/models";
import type { LoadExport } from "./code/functions.js";

export interface PromptfooOptions {
  /** Lets the configuration's code run, its addresses be reached and the environment be read. Absent, each of those is refused. */
  readonly trust?: { readonly load: LoadExport };
  /** Stand in for the configuration's providers. */
  readonly models?: readonly Model[];
  /** The options for a model such as `openai:NAME`. Default: none. */
  optionsFor?(model: string): ModelOptions;
  /** Default: `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>>;
}

export interface Context extends PromptfooOptions {
  readonly files: SuiteFiles;
  readonly folder: string;
  readonly env: NonNullable<PromptfooOptions["env"]>;
  warn(warning: string): void;
}

/** A prompt as it is sent for one test. */
export interface Rendered {
  readonly text: string;
  readonly messages: readonly Message[];
  readonly vars: Variables;
}

/** What answers the prompts: a model, or the user's own application. */
export interface Provider {
  readonly label: string;
  readonly model?: Model;
  /** @param model The provider's own, cached and drawing on the run's budget. */
  answer(prompt: Rendered, model: Model, signal?: AbortSignal): Promise<Exclude<TaskOutput, string>>;
}

/** Throws unless the configuration is trusted to do `what`. */
export function requireTrust({ trust }: Context, what: string): NonNullable<Context["trust"]> {
  if (trust) return trust;
  throw new WhetstoneError("INVALID_DATA", `The configuration would ${what}.`, {
    hint: "If you trust it, add --allow-code.",
  });
}

/** Rows and keys may go to a server on this machine. Any other address is the configuration's own choice, and needs trust. */
export function checkAddress(context: Context, address: string): void {
  const host = URL.canParse(address) ? new URL(address).hostname : undefined;
  if (!/^(localhost|127(\.\d+){3}|\[::1\])$/.test(host ?? ""))
    requireTrust(context, `send requests to ${host ?? "an address of its own"}`);
}
