import { whole } from "../../lib/format.js";
import { href, hrefWith, useRoute } from "../../lib/route.js";
import { KeyButton } from "../../ui/key-button.js";
import { Card, Tabs } from "../../ui/layout.js";
import { Empty, Failure, Skeleton } from "../../ui/states.js";
import { Item } from "./item.js";
import { type Handled, useQueue } from "./use-queue.js";

const outcomes = {
  correct: "Correction saved as a row.",
  approve: "Approved, and saved as a row.",
  dismiss: "Dismissed.",
};

const notes = {
  failures: "Somebody found fault with these.",
  errors: "These calls of the last week ended in an error, and have no feedback.",
  unrated: "These have no feedback yet.",
};

function outcomeOf({ verdict, missing }: Handled): string {
  if (!missing) return outcomes[verdict];
  return `Saved, but it makes no row: the prompt needs “${missing.join("”, “")}”, which was not recorded.`;
}

export function Queue({ name }: { name?: string }) {
  const { query } = useRoute();
  const view = query.has("unrated") ? "unrated" : query.has("errors") ? "errors" : "failures";
  const tabs = (["failures", "errors", "unrated"] as const).map((id) => ({
    label: { failures: "Failures", errors: "Errors", unrated: "Unrated" }[id],
    href: hrefWith({ unrated: id === "unrated" && 1, errors: id === "errors" && 1 }),
    current: id === view,
  }));
  const note = `${notes[view]} What you correct or approve becomes a dataset row.`;
  return (
    <Card title="Answers to review" note={note} actions={<Tabs label="Answers to review" tabs={tabs} />}>
      <Waiting key={`${view} ${name}`} name={name} view={view} />
    </Card>
  );
}

function Waiting({ name, view }: { name?: string; view: keyof typeof notes }) {
  const { items, at, handled, complete, reading, saving, move, reopen } = useQueue(name, view);
  const unrated = view === "unrated";
  const [item, last] = [items[at], handled.at(-1)];
  const toDataset = (
    <a class="button" href={href(["feedback", "dataset"], { name: name ?? last?.item.name })}>
      See the dataset
    </a>
  );
  const nothing = (
    <Empty icon="check" title={last ? "All done" : "Nothing waits for review"} action={toDataset}>
      {unrated ? (
        "Answers come here once your application records them with their inputs."
      ) : (
        <>
          New failures will come here. Meanwhile you can check{" "}
          <a href={hrefWith({ unrated: 1, errors: undefined })}>unrated answers</a>.
        </>
      )}
    </Empty>
  );
  return (
    <>
      {item ? (
        <Item key={item.subject} item={item} saving={saving} after={last} />
      ) : complete ? (
        nothing
      ) : (
        reading.error === undefined && <Skeleton />
      )}
      <Failure error={reading.error} retry={reading.run} />
      {(item || last) && (
        <div class="row apart queue-foot">
          <span class="muted small" role="status">
            {last && `${outcomeOf(last)} `}
            {item && `This is ${whole(at + 1)} of ${complete ? "" : "at least "}${whole(items.length)} waiting.`}
          </span>
          <div class="row">
            {last && <KeyButton quiet letter="R" label="Reopen the last" onPress={reopen} />}
            <KeyButton quiet letter="K" label="Previous" disabled={at === 0} onPress={() => move(-1)} />
            <KeyButton quiet letter="J" label="Next" disabled={at + 1 >= items.length} onPress={() => move(1)} />
          </div>
        </div>
      )}
    </>
  );
}
