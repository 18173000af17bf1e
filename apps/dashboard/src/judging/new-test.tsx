import { useState } from "preact/hooks";
import { getAll, send } from "../lib/api.js";
import { blindTestHref } from "../lib/links.js";
import { go, hrefWith, useRoute } from "../lib/route.js";
import { writeStored } from "../lib/stored.js";
import { useAction } from "../lib/use-action.js";
import { useLoad } from "../lib/use-load.js";
import { type Dataset, DatasetPicker, inFile, placed } from "../runs/new/dataset.js";
import { VersionFields } from "../runs/new/versions.js";
import { Choice, submitted } from "../ui/form.js";
import { Card, Page, Tabs } from "../ui/layout.js";
import { Failure, Loaded, Notice } from "../ui/states.js";

const sameWhen = [
  ["", "The text is the same"],
  ["exact", "The text is the same but for case and spacing"],
  ["number", "The last number is the same"],
  ["fields", "The fields of the JSON are the same"],
] as const;

export function NewTest() {
  const prompts = useLoad((signal) => getAll(["prompts"], signal), []);
  return (
    <div class="form-page">
      <Page title="New blind test" back={{ href: blindTestHref(), label: "Judging" }}>
        <Loaded state={prompts}>
          {(found) =>
            found.length > 0 ? (
              <Form names={found.map(({ name }) => name)} />
            ) : (
              <Notice>Write a prompt with two versions first.</Notice>
            )
          }
        </Loaded>
      </Page>
    </div>
  );
}

function Form({ names }: { names: readonly string[] }) {
  const { query } = useRoute();
  const name = query.get("name") || (names[0] as string);
  const isRecorded = query.has("recorded");
  const [file, setFile] = useState<Dataset>();
  const [scorer, setScorer] = useState("");
  const start = useAction(async ({ prompt: baseline = "", candidate = "" }: Record<string, string | undefined>) => {
    const data = isRecorded ? `executions:${name}` : file && placed(file);
    if (!data) throw { problem: "There are no inputs yet.", hint: "Choose a file above." };
    const { test, warnings } = await send("POST", ["blind-tests"], {
      baseline,
      candidate,
      data,
      scorer: scorer || undefined,
    }).catch((error) => Promise.reject(inFile(error, isRecorded ? undefined : file)));
    writeStored("sessionStorage", `warnings.${test.id}`, warnings.join(" "));
    go(blindTestHref(test.id));
  });
  const sources = [
    { label: "A file", href: hrefWith({ recorded: undefined }), current: !isRecorded },
    { label: "Recorded", href: hrefWith({ recorded: 1 }), current: isRecorded },
  ];
  const choose = (each: string) =>
    go(hrefWith({ name: each, version: undefined, candidate: undefined }), { replace: true });
  return (
    <form class="page" onSubmit={submitted(start.run)}>
      <Card title="What to compare">
        <div class="fields">
          <Choice
            label="Prompt"
            value={name}
            options={[...new Set([...names, name])].map((each) => [each, each])}
            onChange={choose}
          />
          <VersionFields name={name} kind="compare" />
        </div>
        <Choice label="Two answers need no judgment when" value={scorer} options={sameWhen} onChange={setScorer} />
      </Card>
      <Card
        title="Inputs"
        note={isRecorded ? "What your users lately sent to this prompt." : "A few hundred, which need no answers."}
        actions={<Tabs label="Sources of inputs" tabs={sources} />}
      >
        {!isRecorded && <DatasetPicker dataset={file} onChange={setFile} prompt={name} withoutAnswers />}
      </Card>
      <Failure error={start.error} />
      <div class="row end">
        <button type="submit" class="button primary" aria-busy={start.busy}>
          Start judging
        </button>
      </div>
    </form>
  );
}
