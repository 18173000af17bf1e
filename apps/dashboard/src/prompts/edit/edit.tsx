import { isWhetstoneError } from "@x/client";
import { get, send } from "../../lib/api.js";
import { go, useRoute } from "../../lib/route.js";
import { useAction } from "../../lib/use-action.js";
import { useDraft } from "../../lib/use-draft.js";
import { useLoad } from "../../lib/use-load.js";
import { AdminOnly } from "../../shell/caller.js";
import { Confirm } from "../../ui/confirm.js";
import { Field, submitted } from "../../ui/form.js";
import { Card } from "../../ui/layout.js";
import { Failure, Loaded, Notice } from "../../ui/states.js";
import { Name } from "../../ui/text.js";
import { loadStored, numberIn, type Subject, tabHref } from "../data.js";
import { PromptDiff } from "../prompt-diff.js";
import { CatchUp } from "./catch-up.js";
import { type Draft, isUnparsed, same, toSend } from "./draft.js";
import { Examples } from "./examples.js";
import { PromptFields } from "./fields.js";
import { JsonFields } from "./json-fields.js";
import { useWarnings } from "./use-warnings.js";

export function Edit({ prompt }: { prompt: Subject }) {
  const { name, versions, head } = prompt;
  const from = numberIn(useRoute().query, "version") ?? head.number;
  const fresh = useLoad(
    async (signal): Promise<Draft> => {
      const { branches = [] } = versions.find(({ number }) => number === from) ?? {};
      const branch = branches.includes("main") ? "main" : (branches[0] ?? "main");
      const parent = branches.length > 0 ? from : head.number;
      const [start, base] = await Promise.all([loadStored(name, from, signal), loadStored(name, parent, signal)]);
      return { from, branch, parent, base: base.prompt, prompt: start.prompt, message: "" };
    },
    [name, from, head.number],
    { keep: true },
  );
  return (
    <AdminOnly to="edit a prompt">
      <Loaded state={fresh}>{(draft) => <Editor prompt={prompt} fresh={draft} />}</Loaded>
    </AdminOnly>
  );
}

function Editor({ prompt: { name, standing, changed }, fresh }: { prompt: Subject; fresh: Draft }) {
  const [kept, keep] = useDraft<Draft>("localStorage", `edit.${name}`);
  const draft = kept ?? fresh;
  const { branch, parent, base } = draft;
  const edit = (next: Draft) => keep(same(next, fresh) ? undefined : next);
  const loadHead = async (signal?: AbortSignal) =>
    (await get(["prompts", name, "versions"], { branch, limit: 1 }, signal)).items[0];
  const latest = useLoad(loadHead, [name, branch, parent], { refresh: () => 15_000 });
  const theirs = latest.data?.number === parent ? undefined : latest.data;
  function merged(next: Draft): void {
    keep(next);
    changed();
  }
  const prompt = toSend(draft);
  const warnings = useWarnings(
    prompt,
    (prompt.examples?.pool ?? []).flatMap(({ output, toolCalls }, at) =>
      output || toolCalls ? [] : `Example ${at + 1} has no answer.`,
    ),
  );
  const commit = useAction(async () => {
    if (!(await warnings.passes())) return;
    const body = { prompt, branch, parent, message: draft.message.trim() || undefined };
    const version = await send("POST", ["prompts", name, "versions"], body).catch(async (error) => {
      if (!isWhetstoneError(error, "CONFLICT")) throw error;
      latest.reload();
      if ((await loadHead())?.number === parent) throw error;
    });
    if (!version) return;
    keep(undefined);
    go(tabHref(name, "", { version: version.number }));
    changed(`Version ${version.number} is committed.`);
  });
  const unchanged = same(base, draft.prompt);
  const isLive = branch === "main" && standing.served && standing.labels.every(({ label }) => label !== "production");
  const start = draft.from === parent ? "" : `It starts from version ${draft.from}. `;
  const note = (
    <>
      {start}The commit follows version {parent} on “<Name>{branch}</Name>”. Until then this browser keeps your edits.
    </>
  );
  const discard = kept && (
    <Confirm label="Discard edits" tone="danger" title="Discard your edits?" onConfirm={async () => keep(undefined)}>
      <p>They are not stored anywhere else.</p>
    </Confirm>
  );
  return (
    <>
      <Card title="Edit" note={note} actions={discard}>
        {kept && kept.from !== fresh.from && !theirs && (
          <Notice>These are your earlier edits. Discard them to start from version {fresh.from}.</Notice>
        )}
        <PromptFields draft={draft} onChange={(prompt) => edit({ ...draft, prompt })} />
        <Examples prompt={draft.prompt} onChange={(prompt) => edit({ ...draft, prompt })} />
        <JsonFields draft={draft} onChange={edit} />
      </Card>
      <Card title="Your changes">
        {unchanged ? (
          <p class="muted">None yet.</p>
        ) : (
          <PromptDiff before={base} after={draft.prompt} headings={[`Version ${parent}`, "Yours"]} />
        )}
        <form class="stack" onSubmit={submitted(commit.run)}>
          <Field label="What changed, and why (optional)">
            {(field) => (
              <input
                {...field}
                dir="auto"
                value={draft.message}
                onInput={(event) => edit({ ...draft, message: event.currentTarget.value })}
              />
            )}
          </Field>
          {theirs && <CatchUp key={theirs.number} {...{ name, draft, theirs }} onMerged={merged} />}
          {warnings.notice}
          <Failure error={commit.error ?? latest.error} />
          <div class="row apart">
            <span class="muted small">
              {isLive
                ? "No version is promoted yet, so applications get this one at once."
                : "Production stays as it is until you promote the new version."}
            </span>
            <button
              type="submit"
              class="button primary"
              disabled={unchanged || !!theirs || isUnparsed(draft)}
              aria-busy={commit.busy}
            >
              {warnings.isWarned ? "Commit anyway" : "Commit"}
            </button>
          </div>
        </form>
      </Card>
    </>
  );
}
