import type { Prompt } from "@x/client";
import { counted } from "@x/core";
import { whole } from "../lib/format.js";
import { Patch, WordDiff } from "../ui/diff.js";
import { Notice } from "../ui/states.js";
import { Name } from "../ui/text.js";
import { examplesTitle, layoutTitle, partsOf } from "./parts.js";

const mostOpenExamples = 8;

interface PromptDiffProps {
  readonly before: Prompt;
  readonly after: Prompt;
  readonly headings: readonly [string, string];
  readonly langfuseDiff?: string;
}

export function PromptDiff({ before, after, headings, langfuseDiff }: PromptDiffProps) {
  const [left, right] = [partsOf(before), partsOf(after)];
  const messages = [
    ...[...right.keys()].slice(0, after.sections.length),
    ...[...left.keys()].slice(0, before.sections.length),
  ];
  const others = [...right.keys(), ...left.keys()].filter((title) => title !== layoutTitle);
  const titles = [...new Set([...messages, ...others, layoutTitle])];
  const changed = titles.filter((title) => left.get(title) !== right.get(title));
  const same = titles.filter((title) => !changed.includes(title) && title !== layoutTitle);
  if (changed.length === 0 && !langfuseDiff) return <Notice tone="neutral">The two say the same.</Notice>;
  const [had, has] = [before, after].map(({ examples }) => examples?.pool.length ?? 0) as [number, number];
  function diffOf(title: string) {
    const diff = (
      <WordDiff
        before={left.get(title) ?? ""}
        after={right.get(title) ?? ""}
        headings={[`− ${headings[0]}`, `+ ${headings[1]}`]}
      />
    );
    if (title !== examplesTitle || Math.max(had, has) <= mostOpenExamples) return diff;
    return (
      <details>
        <summary>
          {counted(had, "example")} before, and {whole(has)} after
        </summary>
        {diff}
      </details>
    );
  }
  return (
    <>
      {changed.map((title) => (
        <div key={title} class="part">
          <h3>
            <Name>{title}</Name>
          </h3>
          {diffOf(title)}
        </div>
      ))}
      {langfuseDiff && (
        <div class="part">
          <h3>For Langfuse’s SDKs</h3>
          <Patch diff={langfuseDiff} />
        </div>
      )}
      {same.length > 0 && (
        <p class="muted small">
          Unchanged: <Name>{same.join(" · ")}</Name>
        </p>
      )}
    </>
  );
}
