import { get } from "../lib/api.js";
import { useLoad } from "../lib/use-load.js";
import { Verdict } from "../runs/verdict.js";
import { Patch } from "../ui/diff.js";
import { Card } from "../ui/layout.js";
import { Loaded } from "../ui/states.js";

/** What somebody who is to approve a proposal needs of the run behind it. */
export function Evidence({ run: id }: { run: string }) {
  const state = useLoad((signal) => get(["runs", id], {}, signal), [id]);
  return (
    <Loaded state={state}>
      {(run) => (
        <>
          {run.result && <Verdict run={run} result={run.result} />}
          {run.diff && (
            <Card title="What would change">
              <Patch diff={run.diff} />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
