import { useLoad } from "../../lib/use-load.js";
import { Loaded } from "../../ui/states.js";
import { Name } from "../../ui/text.js";
import { loadShown, type setOf, tabHref } from "../data.js";
import { PromptDiff } from "../prompt-diff.js";

type Member = ReturnType<typeof setOf>[number];

/** The changes of several prompts that were proven, and are shipped, as one. */
export function SetChange({ set }: { set: readonly Member[] }) {
  if (set.length === 0) return null;
  return (
    <details>
      <summary>One change of {set.length} prompts, which are promoted and rolled back together</summary>
      <div class="stack">
        {set.map((member) => (
          <MemberChange key={member.name} {...member} />
        ))}
      </div>
    </details>
  );
}

function MemberChange({ name, from, to }: Member) {
  const state = useLoad(
    (signal) => Promise.all([loadShown(name, from, signal), loadShown(name, to, signal)]),
    [name, from, to],
  );
  return (
    <>
      <a href={tabHref(name, "", { version: to })}>
        <Name>{name}</Name>
      </a>
      <Loaded state={state}>
        {([before, after]) => <PromptDiff {...{ before, after }} headings={[`Version ${from}`, `Version ${to}`]} />}
      </Loaded>
    </>
  );
}
