import type { Prompt } from "@x/client";
import { shortId } from "../../lib/format.js";
import { useLoad } from "../../lib/use-load.js";
import { StartRollout } from "../../rollouts/start.js";
import { useCaller } from "../../shell/caller.js";
import { Card } from "../../ui/layout.js";
import { Loaded } from "../../ui/states.js";
import { Name, Text, Time } from "../../ui/text.js";
import { loadShown, type Subject, setOf, tabHref } from "../data.js";
import { Move } from "../moves.js";
import { examplesTitle, layoutTitle, partsOf } from "../parts.js";
import { RolledBack } from "../rolled-back.js";
import { SetChange } from "./set.js";

export function VersionCard({ prompt, version }: { prompt: Subject; version: number }) {
  const { name, versions, standing, rollout, rollouts } = prompt;
  const { isAdmin } = useCaller();
  const contents = useLoad((signal) => loadShown(name, version, signal), [name, version]);
  const entry = versions.find(({ number }) => number === version);
  const parents = versions.filter(({ id }) => entry?.parents.includes(id));
  const note = entry && (
    <>
      <Time at={entry.createdAt} exact />
      {entry.author && " by "}
      <Name>{entry.author}</Name> · <code>{shortId(entry.id)}</code>
    </>
  );
  const rolledBack = <RolledBack rollouts={rollouts} version={version} />;
  const actions = isAdmin && entry && (
    <>
      <a class="button" href={tabHref(name, "edit", { version })}>
        Edit this
      </a>
      {!rollout && standing.served && standing.served !== version && (
        <StartRollout name={name} version={version}>
          {rolledBack}
        </StartRollout>
      )}
      <Move kind="promote" {...{ name, version }} onClose={prompt.changed} />
    </>
  );
  return (
    <Card title={`Version ${version}`} note={note} actions={actions}>
      {rolledBack}
      {entry?.message && (
        <div>
          <Text text={entry.message} />
        </div>
      )}
      <SetChange set={setOf(prompt, version)} />
      <Loaded state={contents}>{(shown) => <Contents prompt={shown} />}</Loaded>
      {parents.length > 0 && (
        <div class="row small">
          {parents.map(({ number }) => (
            <a key={number} href={tabHref(name, "compare", { from: number, to: version })}>
              What changed since version {number}
            </a>
          ))}
        </div>
      )}
    </Card>
  );
}

function Contents({ prompt }: { prompt: Prompt }) {
  const parts = [...partsOf(prompt)].filter(([title]) => title !== layoutTitle);
  return parts.map(([title, text], at) => (
    <div key={title} class="part">
      <h3>
        <Name>{title}</Name> {title === examplesTitle && <span class="muted">{prompt.examples?.pool.length}</span>}
      </h3>
      <div class="well">
        <Text mono text={text} most={at < prompt.sections.length ? 3000 : 400} />
      </div>
    </div>
  ));
}
