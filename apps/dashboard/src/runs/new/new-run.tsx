import { useState } from "preact/hooks";
import { getAll, send } from "../../lib/api.js";
import type { At } from "../../lib/endpoints.js";
import { runHref, runsHref } from "../../lib/links.js";
import { chosen, go, href, hrefWith, useRoute } from "../../lib/route.js";
import { useAction } from "../../lib/use-action.js";
import { useLoad } from "../../lib/use-load.js";
import { useCaller } from "../../shell/caller.js";
import { Choice, submitted } from "../../ui/form.js";
import { Card, Page, Tabs } from "../../ui/layout.js";
import { Empty, Failure, Loaded } from "../../ui/states.js";
import { Name } from "../../ui/text.js";
import { type Dataset, DatasetPicker, inFile, placed } from "./dataset.js";
import { Settings } from "./settings.js";
import { VersionFields } from "./versions.js";

const kinds = {
  improve: ["Improve", "Search for a better prompt, and test it on rows that the search never saw."],
  compare: ["Compare", "Test two versions on the same rows, and see which is better."],
  evaluate: ["Evaluate", "Score one version, and see where it goes wrong."],
} as const;
const kindIds = ["improve", "compare", "evaluate"] as const;

export function NewRun() {
  const prompts = useLoad((signal) => getAll(["prompts"], signal), []);
  const create = (
    <a class="button primary" href={href(["prompts"])}>
      Go to Prompts
    </a>
  );
  const nothing = (
    <Card>
      <Empty
        icon="prompt"
        title="There is no prompt to run"
        action={create}
        command="whetstone commit FILE --name NAME"
      >
        Write one first, then come back with some examples.
      </Empty>
    </Card>
  );
  return (
    <div class="form-page">
      <Page title="New run" back={{ href: runsHref(), label: "Runs" }}>
        <Loaded state={prompts}>
          {(found) => (found.length > 0 ? <RunForm names={found.map(({ name }) => name)} /> : nothing)}
        </Loaded>
      </Page>
    </div>
  );
}

function RunForm({ names }: { names: readonly string[] }) {
  const { query } = useRoute();
  const { model } = useCaller();
  const kind = chosen(query.get("kind"), kindIds) ?? "improve";
  const name = query.get("name") || (names[0] as string);
  const fromFeedback = query.get("data") === "feedback";
  const [file, setFile] = useState<Dataset>();
  const stored = /^dataset:(.*)/s.exec(query.get("data") ?? "")?.[1];
  const dataset = fromFeedback || stored ? undefined : file;

  const start = useAction(async ({ calls, ownScorer, ...fields }: Record<string, string | undefined>) => {
    if (!fromFeedback && !stored && !dataset)
      throw { problem: "There are no examples yet.", hint: "Choose a file above." };
    const given = Object.entries({ ...fields, scorer: ownScorer || fields.scorer }).filter(([, value]) => value);
    const budget = calls ? { calls: Number(calls) } : undefined;
    const request = { kind, ...Object.fromEntries(given), budget, data: dataset ? placed(dataset) : query.get("data") };
    // The fields of the form are named as those of the request.
    const run = await send("POST", ["runs"], request as At<"POST", ["runs"]>["body"]).catch((error) =>
      Promise.reject(inFile(error, dataset)),
    );
    go(runHref(run.id));
  });

  const sources = [
    { label: "A file", href: hrefWith({ data: undefined }), current: !fromFeedback && !stored },
    ...(stored ? [{ label: stored, href: hrefWith({}), current: true }] : []),
    { label: "Feedback", href: hrefWith({ data: "feedback" }), current: fromFeedback },
  ];
  const tabs = kindIds.map((id) => ({ label: kinds[id][0], href: hrefWith({ kind: id }), current: id === kind }));
  return (
    <form class="page" onSubmit={submitted(start.run)}>
      <Card title="What to do" note={kinds[kind][1]} actions={<Tabs label="Kinds of run" tabs={tabs} />}>
        <div class="fields">
          <Choice
            label="Prompt"
            value={name}
            options={[...new Set([...names, name])].map((each) => [each, each])}
            onChange={(each) =>
              go(hrefWith({ name: each, version: undefined, candidate: undefined }), { replace: true })
            }
          />
          <VersionFields name={name} kind={kind} />
        </div>
      </Card>
      <Card
        title="Examples"
        note={
          fromFeedback
            ? "Answers that users corrected or approved, screened for injection."
            : "Inputs, each with its right answer. A few hundred make a good test."
        }
        actions={<Tabs label="Sources of examples" tabs={sources} />}
      >
        {!fromFeedback && !stored && <DatasetPicker dataset={file} onChange={setFile} prompt={name} />}
        {stored && <p>The run takes the dataset’s latest version.</p>}
      </Card>
      <Settings kind={kind} dataset={dataset} />
      <Failure error={start.error} />
      <div class="row apart">
        <span class="muted small">
          It runs on <Name>{model}</Name>.
        </span>
        <button type="submit" class="button primary" aria-busy={start.busy}>
          Start run
        </button>
      </div>
    </form>
  );
}
