import type { FeedbackType } from "@x/client";
import { get } from "../lib/api.js";
import { whole } from "../lib/format.js";
import { href } from "../lib/route.js";
import { useLoad } from "../lib/use-load.js";
import { Card } from "../ui/layout.js";
import { Loaded } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Text, Time } from "../ui/text.js";
import { KindBadge, newest } from "./words.js";

interface Pattern {
  readonly type: FeedbackType;
  readonly pattern: string;
  readonly count: number;
  readonly lastAt: number;
  readonly feedbackIds: readonly string[];
}

export function Patterns({ name, since }: { name?: string; since: number }) {
  const state = useLoad(
    (signal) => get(["feedback", "patterns"], { name, since, limit: 10, samples: 20, window: newest }, signal),
    [name, since],
  );
  const said = ({ pattern, feedbackIds }: Pattern) => (
    <>
      {pattern ? <Text text={pattern} /> : <div class="muted">No reason given</div>}
      <a class="small" href={href(["feedback", "all"], { name, ids: JSON.stringify(feedbackIds) })}>
        See its answers
      </a>
    </>
  );
  return (
    <Card
      title="Failure patterns"
      note={`Comments, errors and corrections (answer → right answer) that came up three times or more in the newest ${whole(newest)} pieces of feedback.`}
    >
      <Loaded state={state}>
        {({ patterns }) =>
          patterns.length === 0 ? (
            <p class="muted">None so far. A longer period may show some.</p>
          ) : (
            <Table
              label="Failure patterns"
              rows={patterns}
              keyOf={({ type, pattern }) => `${type} ${pattern}`}
              columns={[
                { label: "Pattern", cell: said },
                { label: "Kind", kind: "tight", cell: ({ type }) => <KindBadge type={type} /> },
                { label: "Times", kind: "number", cell: ({ count }) => whole(count) },
                { label: "Last seen", kind: "number", cell: ({ lastAt }) => <Time at={lastAt} /> },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
