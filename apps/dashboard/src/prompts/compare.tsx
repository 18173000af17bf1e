import { newRunHref } from "../lib/links.js";
import { useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { useCaller } from "../shell/caller.js";
import { Card } from "../ui/layout.js";
import { Empty, Loaded } from "../ui/states.js";
import { loadLangfuseDiff, loadShown, pairIn, type Subject, tabHref } from "./data.js";
import { PromptDiff } from "./prompt-diff.js";
import { PairChoice } from "./words.js";

export function Compare({ prompt }: { prompt: Subject }) {
  const { name, versions } = prompt;
  const { isAdmin } = useCaller();
  const [from, to] = pairIn(useRoute().query, prompt);
  const state = useLoad(
    (signal) =>
      Promise.all([
        loadShown(name, from, signal),
        loadShown(name, to, signal),
        loadLangfuseDiff(name, from, to, signal),
      ]),
    [name, from, to],
  );
  if (versions.length < 2) {
    return (
      <Card>
        <Empty icon="prompt" title="There is only one version">
          Once the prompt is <a href={tabHref(name, "edit")}>edited</a> or improved, this shows what changed, word by
          word.
        </Empty>
      </Card>
    );
  }
  const actions = isAdmin && from !== to && (
    <a class="button" href={newRunHref({ kind: "compare", name, version: from, candidate: to })}>
      Test both on a dataset
    </a>
  );
  return (
    <Card title="What changed" note="Wording, examples and settings, word by word." actions={actions}>
      <PairChoice versions={versions} pair={[from, to]} labels={["From", "To"]} />
      <Loaded state={state}>
        {([before, after, langfuseDiff]) => (
          <PromptDiff
            before={before}
            after={after}
            headings={[`Version ${from}`, `Version ${to}`]}
            langfuseDiff={langfuseDiff}
          />
        )}
      </Loaded>
    </Card>
  );
}
