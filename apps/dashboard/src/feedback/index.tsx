import "./feedback.css";
import { getAll } from "../lib/api.js";
import { chosen, go, href, hrefWith, useRoute } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { AdminOnly } from "../shell/caller.js";
import { Page, Tabs } from "../ui/layout.js";
import { Loaded } from "../ui/states.js";
import { Dataset } from "./dataset.js";
import { FeedbackList, PatternAnswers } from "./list.js";
import { Overview } from "./overview.js";
import { Queue } from "./review/queue.js";

const views = { overview: "Overview", review: "Review", all: "Recent", dataset: "Dataset" };
const viewIds = Object.keys(views) as (keyof typeof views)[];

export function Feedback({ path: [view = ""] }: { path: readonly string[] }) {
  return (
    <Page title="Feedback" lead="What people and checks say of the answers, and the right answers to learn from.">
      <AdminOnly to="see feedback">
        <Views view={chosen(view, viewIds) ?? "overview"} />
      </AdminOnly>
    </Page>
  );
}

function Views({ view }: { view: keyof typeof views }) {
  const { query } = useRoute();
  const [name, ids] = [query.get("name") || undefined, query.get("ids")];
  const prompts = useLoad((signal) => getAll(["prompts"], signal), []);
  const names = prompts.data?.map((each) => each.name);
  const tabs = viewIds.map((id) => ({
    label: views[id],
    href: href(id === "overview" ? ["feedback"] : ["feedback", id], { name }),
    current: id === view,
  }));
  // A dataset is of one prompt.
  const shown = view === "dataset" ? (name ?? names?.[0]) : name;
  return (
    <>
      <div class="row apart">
        <Tabs label="Views of feedback" tabs={tabs} />
        <select
          class="filter"
          aria-label="Prompt"
          value={shown ?? ""}
          onChange={(event) => go(hrefWith({ name: event.currentTarget.value, cursor: undefined, ids: undefined }))}
        >
          {(view !== "dataset" || !shown) && <option value="">All prompts</option>}
          {[...new Set([...(names ?? []), ...(name ? [name] : [])])].map((each) => (
            <option key={each} value={each} dir="auto">
              {each}
            </option>
          ))}
        </select>
      </div>
      {view === "overview" && <Overview name={name} />}
      {view === "review" && <Queue name={name} />}
      {view === "all" && (ids ? <PatternAnswers ids={ids} /> : <FeedbackList name={name} />)}
      {view === "dataset" && <Loaded state={prompts}>{() => <Dataset name={shown} />}</Loaded>}
    </>
  );
}
