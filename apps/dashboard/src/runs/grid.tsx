import type { RunSummary } from "@x/client";
import { plainPercent, tooManyErrors } from "@x/core";
import { Dots } from "../chart/marks.js";
import { Plot } from "../chart/plot.js";
import { rangeOf } from "../chart/scale.js";
import { get, getAll } from "../lib/api.js";
import { dollars, none, percent, whole } from "../lib/format.js";
import { runHref } from "../lib/links.js";
import { useLoad } from "../lib/use-load.js";
import { Card, Page } from "../ui/layout.js";
import { Empty, Loaded } from "../ui/states.js";
import { Table } from "../ui/table.js";
import { Name } from "../ui/text.js";
import { titleOf } from "./words.js";

const testOf = ({ recipe }: RunSummary) =>
  JSON.stringify([recipe?.data.hash, recipe?.scorers, recipe?.primary, recipe?.judge]);
const promptOf = ({ recipe }: RunSummary) => `${recipe?.prompts[0]} ${recipe?.task}`;
const nameOf = (run: RunSummary) =>
  `${titleOf(run)}${run.prompts[0]?.number ? `, version ${run.prompts[0].number}` : ""}`;
const firstOfEach = (runs: readonly RunSummary[], keyOf: (run: RunSummary) => string) => {
  const seen = new Set<string>();
  return runs.filter((run) => !seen.has(keyOf(run)) && seen.add(keyOf(run)));
};

/** The latest evaluation of each prompt on each model, with the same rows and scorers as one run. */
export function Grid({ id }: { id: string }) {
  const state = useLoad(
    async (signal) => {
      const [own, all] = await Promise.all([get(["runs", id], {}, signal), getAll(["runs"], signal)]);
      const alike = all.filter(
        (run) => run.kind === "evaluate" && run.result && run.recipe && testOf(run) === testOf(own),
      );
      return firstOfEach(alike, (run) => `${promptOf(run)} ${run.model}`);
    },
    [id],
  );
  const nothing = (
    <Card>
      <Empty icon="run" title="Nothing to set beside it yet">
        Evaluate another prompt, or this one on another model, with the same rows.
      </Empty>
    </Card>
  );
  return (
    <Page
      title="Prompts and models"
      lead="All evaluations of these rows."
      back={{ href: runHref(id), label: "The run" }}
    >
      <Loaded state={state}>
        {(runs) =>
          runs.length < 2 ? (
            nothing
          ) : (
            <>
              <Cells runs={runs} />
              <ScoreAndCost runs={runs} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Cells({ runs }: { runs: readonly RunSummary[] }) {
  function cellOf(run?: RunSummary) {
    if (!run?.result) return none;
    const { score, interval, perRow } = run.result;
    if (tooManyErrors(run.result)) return <a href={runHref(run.id)}>Many rows failed</a>;
    return (
      <>
        <a href={runHref(run.id)}>{percent(score)}</a>
        <div class="muted small">{interval.map(percent).join(" to ")}</div>
        {typeof perRow?.cost === "number" && (
          <div class="muted small">{dollars(1000 * perRow.cost)} for 1,000 rows</div>
        )}
      </>
    );
  }
  const models = firstOfEach(runs, ({ model }) => model).map(({ model }) => ({
    label: model,
    cell: (row: RunSummary) => cellOf(runs.find((run) => run.model === model && promptOf(run) === promptOf(row))),
  }));
  return (
    <Card title="Scores" note="Each with its 95% interval. To prove that one beats another, compare the two.">
      <Table
        label="Prompts by models"
        rows={firstOfEach(runs, promptOf)}
        keyOf={promptOf}
        columns={[{ label: "Prompt", cell: (run) => <Name>{nameOf(run)}</Name> }, ...models]}
      />
    </Card>
  );
}

function ScoreAndCost({ runs }: { runs: readonly RunSummary[] }) {
  const isPriced = runs.every(({ result }) => result?.perRow?.cost);
  const format = isPriced ? dollars : whole;
  const points = runs.flatMap((run) => {
    const { score: y, perRow } =
      run.result && !tooManyErrors(run.result) ? run.result : { score: undefined, perRow: undefined };
    const x = isPriced ? 1000 * (perRow?.cost ?? 0) : perRow?.tokens;
    return x && y !== undefined ? { x, y, text: `${nameOf(run)}\n${run.model}\n${percent(y)}, ${format(x)}` } : [];
  });
  if (points.length < 2) return null;
  const [low, high] = rangeOf(points.map(({ y }) => y));
  const title = isPriced ? "Cost of 1,000 rows" : "Tokens a row";
  const most = Math.max(...points.map(({ x }) => x));
  return (
    <Card title="Score against cost" note="Higher and further left is better. Point at a dot for its name.">
      <Plot
        label={`Score against ${title.toLowerCase()}. The table above has the scores.`}
        x={{ range: [0, most], format, step: isPriced ? 0.001 : 1, title }}
        y={{ range: [Math.max(0, low - 0.05), Math.min(1, high + 0.05)], format: plainPercent, title: "Score" }}
        tips={points}
      >
        {(scales) => <Dots scales={scales} points={points} size={6} />}
      </Plot>
    </Card>
  );
}
