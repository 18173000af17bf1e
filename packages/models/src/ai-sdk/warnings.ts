import type { LanguageModelV2CallWarning, SharedV3Warning } from "@ai-sdk/provider";
import type { CallOptions } from "@x/core";

/** Makes a function that gives each listener each warning once. A model may outlive many runs, and each must hear. */
export function warnOnce(): (options: CallOptions, warning: string) => void {
  const heard = new WeakMap<object, Set<string>>();
  return ({ onWarning }, warning) => {
    if (!onWarning) return;
    const warnings = heard.get(onWarning) ?? new Set();
    if (warnings.has(warning)) return;
    heard.set(onWarning, warnings.add(warning));
    onWarning(warning);
  };
}

/** An AI SDK provider's warning, as the rest of a sentence that begins with the model's name. */
export function describeWarning(warning: SharedV3Warning | LanguageModelV2CallWarning): string {
  const { type, feature, setting, message, details }: Record<string, unknown> = warning;
  const said = String(message ?? details ?? "").replace(/\.$/, "");
  const name = feature ?? setting;
  if (!name || !String(type).startsWith("unsupported")) return `warns: ${said || name || type}`;
  return `does not take "${name}" as it was given${said && `: ${said}`}`;
}
