import type { PromptInput } from "@x/client";
import { useState } from "preact/hooks";
import { send } from "../../lib/api.js";
import { Notice } from "../../ui/states.js";
import { Name } from "../../ui/text.js";
import { same } from "./draft.js";

/** A commit may be served at once, so its warnings come first, and a second press commits all the same. */
export function useWarnings(prompt: PromptInput, own: readonly string[] = []) {
  const [found, setFound] = useState<{ prompt: PromptInput; warnings: string[] }>();
  const shown = found && same(found.prompt, prompt) ? found.warnings : [];
  return {
    isWarned: shown.length > 0,
    async passes(): Promise<boolean> {
      if (shown.length > 0) return true;
      const warnings = [...(await send("POST", ["drafts", "check"], { prompt })).warnings, ...own];
      setFound({ prompt, warnings });
      return warnings.length === 0;
    },
    notice: shown.length > 0 && (
      <Notice tone="warn">
        <p>Nothing is stored yet. Check these first:</p>
        {shown.map((warning) => (
          <p key={warning}>
            <Name>{warning}</Name>
          </p>
        ))}
      </Notice>
    ),
  };
}
