import type { Prompt } from "@x/client";
import { WordDiff } from "../ui/diff.js";
import { Notice } from "../ui/states.js";
import { Name } from "../ui/text.js";
import { layoutTitle, partsOf } from "./parts.js";

interface PromptDiffProps {
  readonly before: Prompt;
  readonly after: Prompt;
  readonly headings: readonly [string, string];
}

export function PromptDiff({ before, after, headings }: PromptDiffProps) {
  const [left, right] = [partsOf(before), partsOf(after)];
  const titles = [...new Set([...right.keys(), ...left.keys()])];
  const changed = titles.filter((title) => left.get(title) !== right.get(title));
  const same = titles.filter((title) => !changed.includes(title) && title !== layoutTitle);
  if (changed.length === 0) return <Notice tone="neutral">The two say the same.</Notice>;
  return (
    <>
      {changed.map((title) => (
        <div key={title} class="part">
          <h3>
            <Name>{title}</Name>
          </h3>
          <WordDiff
            before={left.get(title) ?? ""}
            after={right.get(title) ?? ""}
            headings={[`− ${headings[0]}`, `+ ${headings[1]}`]}
          />
        </div>
      ))}
      {same.length > 0 && (
        <p class="muted small">
          Unchanged: <Name>{same.join(" · ")}</Name>
        </p>
      )}
    </>
  );
}
