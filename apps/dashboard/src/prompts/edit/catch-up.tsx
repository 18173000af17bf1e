import { useState } from "preact/hooks";
import { send } from "../../lib/api.js";
import type { At } from "../../lib/endpoints.js";
import { textOf } from "../../lib/format.js";
import { useAction } from "../../lib/use-action.js";
import { Failure, Notice } from "../../ui/states.js";
import { Name, Text } from "../../ui/text.js";
import { type Entry, loadStored, tabHref } from "../data.js";
import { type Draft, isUnparsed, same, toSend } from "./draft.js";

type Conflict = At<"POST", ["drafts", "merge"]>["reply"]["conflicts"][number];
type Side = "ours" | "theirs";

interface CatchUpProps {
  readonly name: string;
  readonly draft: Draft;
  readonly theirs: Entry;
  readonly onMerged: (draft: Draft) => void;
}

/** Combines a draft with what somebody committed meanwhile. Where both changed the same lines, the user chooses. */
export function CatchUp({ name, draft, theirs: { number, author }, onMerged }: CatchUpProps) {
  const [found, setFound] = useState<{ of: Draft["prompt"]; conflicts: readonly Conflict[] }>();
  const [choices, setChoices] = useState<Record<string, Side>>({});
  const conflicts = found && same(found.of, draft.prompt) ? found.conflicts : [];
  const merging = useAction(async () => {
    if (isUnparsed(draft))
      throw { problem: "A field under “Tools and schemas” is not JSON yet.", hint: "Finish it first." };
    const { prompt: theirs } = await loadStored(name, number);
    const resolutions = conflicts.length > 0 ? choices : {};
    const merged = await send("POST", ["drafts", "merge"], {
      base: draft.base,
      ours: toSend(draft),
      theirs,
      resolutions,
    });
    if (merged.prompt) return onMerged({ ...draft, from: number, parent: number, base: theirs, prompt: merged.prompt });
    setChoices(resolutions);
    setFound({ of: draft.prompt, conflicts: [...conflicts, ...merged.conflicts] });
  });
  const choice = (conflict: Conflict, side: Side, title: string) => (
    <div class="part">
      <label class="check">
        <input
          type="radio"
          name={conflict.path}
          checked={choices[conflict.path] === side}
          onChange={() => setChoices({ ...choices, [conflict.path]: side })}
        />
        {title}
      </label>
      <div class="well">
        <Text mono text={conflict[side] === undefined ? "(removed)" : textOf(conflict[side])} />
      </div>
    </div>
  );
  return (
    <>
      <Notice tone="warn">
        <p>
          <Name>{author ?? "Somebody"}</Name> committed version {number} meanwhile.{" "}
          {conflicts.length > 0
            ? "You both changed the following. Choose what to keep."
            : "Your edits can be combined with theirs."}{" "}
          <a href={tabHref(name, "compare", { from: draft.parent, to: number })}>See what they changed</a>
        </p>
      </Notice>
      {conflicts.map((conflict) => (
        <fieldset key={conflict.path} class="conflict">
          <legend>
            <Name>{conflict.problem ?? titleOf(conflict)}</Name>
          </legend>
          <div class="columns">
            {choice(conflict, "ours", "Keep mine")}
            {choice(conflict, "theirs", "Keep theirs")}
          </div>
        </fieldset>
      ))}
      <Failure error={merging.error} />
      <div class="row">
        <button
          type="button"
          class="button"
          disabled={conflicts.some(({ path }) => !choices[path])}
          aria-busy={merging.busy}
          onClick={merging.run}
        >
          Move my edits onto it
        </button>
      </div>
    </>
  );
}

function titleOf({ path, kind }: Conflict): string {
  if (!path.startsWith("sections")) return path.replaceAll(".", ": ");
  return kind === "order" ? "The order of the messages" : kind === "text" ? "Lines of a message" : "A message";
}
