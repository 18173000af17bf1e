import { useState } from "preact/hooks";
import { newRunHref, rolloutsHref, runsHref } from "../lib/links.js";
import { chosen, href, useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { useCaller } from "../shell/caller.js";
import { Page, Tabs } from "../ui/layout.js";
import { Loaded, Notice } from "../ui/states.js";
import { Badge, Name } from "../ui/text.js";
import { Compare } from "./compare.js";
import { loadSubject, type Subject, tabHref } from "./data.js";
import { Edit } from "./edit/edit.js";
import { History } from "./history/history.js";
import { Labels } from "./labels.js";
import { Playground } from "./playground.js";
import { Summary } from "./summary.js";

const views = {
  versions: ["Versions", History],
  compare: ["Compare", Compare],
  playground: ["Playground", Playground],
  edit: ["Edit", Edit],
  labels: ["Labels", Labels],
} as const;
const tabIds = Object.keys(views) as (keyof typeof views)[];

export function PromptPage({ name }: { name: string }) {
  const { query } = useRoute();
  const { isAdmin } = useCaller();
  const state = useLoad((signal) => loadSubject(name, signal), [name], { refresh: () => 5000 });
  const tab = chosen(query.get("tab"), tabIds) ?? "versions";
  const [news, setNews] = useState<{ text: string; warning?: string; at: string }>();
  function changed(text?: string, warning?: string): void {
    if (text) setNews({ text, warning, at: location.hash });
    state.reload();
  }
  const subject: Subject | undefined = state.data && { ...state.data, changed };
  const View = views[tab][1];
  const tabs = tabIds
    .filter((id) => isAdmin || (id !== "edit" && id !== "playground"))
    .map((id) => {
      // Comparing and trying are two looks at one pair.
      const pair = id === "compare" || id === "playground";
      const kept = pair ? { from: query.get("from") ?? undefined, to: query.get("to") ?? undefined } : {};
      return {
        label: views[id][0],
        href: tabHref(name, id === "versions" ? undefined : id, kept),
        current: id === tab,
      };
    });
  const actions = subject && (
    <>
      <a class="button" href={runsHref(name)}>
        Its runs
      </a>
      {subject.rollouts.length > 0 && (
        <a class="button" href={rolloutsHref(name)}>
          Its rollouts
        </a>
      )}
      {isAdmin && (
        <>
          <a class="button" href={href(["feedback"], { name })}>
            Its feedback
          </a>
          <a class="button primary" href={newRunHref({ kind: "improve", name })}>
            Improve
          </a>
        </>
      )}
    </>
  );
  const badges = [...(subject?.tags ?? []), ...(subject?.archivedAt ? ["Archived"] : [])].map((tag, at) => (
    <Badge key={at}>
      <Name>{tag}</Name>
    </Badge>
  ));
  return (
    <Page
      title={name}
      badge={badges}
      lead={subject?.description && <Name>{subject.description}</Name>}
      back={{ href: href(["prompts"]), label: "Prompts" }}
      actions={actions}
    >
      <Loaded state={{ ...state, data: subject }}>
        {(prompt) => (
          <>
            <Summary prompt={prompt} />
            <div class="prompt-tabs">
              <Tabs label="Parts of the prompt’s page" tabs={tabs} />
            </div>
            {news?.at === location.hash && (
              <Notice tone={news.warning ? "warn" : "good"}>
                {news.text} {news.warning}
              </Notice>
            )}
            <View prompt={prompt} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
