import { useRef } from "preact/hooks";
import { whole } from "../../lib/format.js";
import { href, hrefWith, useRoute } from "../../lib/route.js";
import { KeyButton } from "../../ui/key-button.js";
import { Card, Tabs } from "../../ui/layout.js";
import { Empty, Failure, Skeleton } from "../../ui/states.js";
import { Item } from "./item.js";
import { useQueue } from "./use-queue.js";

const outcomes = {
  correct: "Correction saved as a row.",
  approve: "Approved, and saved as a row.",
  dismiss: "Dismissed.",
};

export function Queue({ name }: { name?: string }) {
  const unrated = useRoute().query.has("unrated");
  const tabs = [
    { label: "Failures", href: hrefWith({ unrated: undefined }), current: !unrated },
    { label: "Unrated", href: hrefWith({ unrated: 1 }), current: unrated },
  ];
  const note = `${unrated ? "These have no feedback yet." : "Somebody found fault with these."} What you correct or approve becomes a dataset row.`;
  return (
    <Card title="Answers to review" note={note} actions={<Tabs label="Answers to review" tabs={tabs} />}>
      <Waiting key={`${unrated} ${name}`} name={name} unrated={unrated} />
    </Card>
  );
}

function Waiting({ name, unrated }: { name?: string; unrated: boolean }) {
  const { items, at, handled, complete, reading, saving, move, reopen } = useQueue(name, unrated);
  const typed = useRef(new Map<string, string>()).current;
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
          New failures will come here. Meanwhile you can check <a href={hrefWith({ unrated: 1 })}>unrated answers</a>.
        </>
      )}
    </Empty>
  );
  return (
    <>
      {item ? (
        <Item key={item.subject} item={item} typed={typed} saving={saving} />
      ) : complete ? (
        nothing
      ) : (
        reading.error === undefined && <Skeleton />
      )}
      <Failure error={reading.error} retry={reading.run} />
      {(item || last) && (
        <div class="row apart queue-foot">
          <span class="muted small" role="status">
            {last && `${outcomes[last.verdict]} `}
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
