import { isOpen } from "../rollouts/words.js";
import { Icon } from "../ui/icon.js";
import { Notice } from "../ui/states.js";
import { Name } from "../ui/text.js";
import { type Subject, setOf } from "./data.js";
import { RolledBack } from "./rolled-back.js";

export interface Effect {
  readonly label: string;
  readonly from?: number;
  readonly to?: number;
  /** The prompt has no such label yet. */
  readonly isNew: boolean;
}

interface EffectsProps {
  readonly prompt: Omit<Subject, "changed">;
  readonly effect: Effect;
  readonly baseline?: number;
}

/** What a move changes for applications, and all that it ends or takes along. */
export function MoveEffects({ prompt, effect: { label, from, to, isNew }, baseline }: EffectsProps) {
  const side = (title: string, version?: number) => (
    <div>
      <div class="muted small">{title}</div>
      <strong>{version ? `Version ${version}` : "No version"}</strong>
      <div class="muted small one-line">
        <Name>{prompt.versions.find(({ number }) => number === version)?.message}</Name>
      </div>
    </div>
  );
  const ended = from === to ? [] : prompt.rollouts.filter((each) => isOpen(each) && each.label === label);
  const left = setOf(prompt, from);
  const isBack = left.some((each) => each.name === prompt.name && each.from === to);
  const others = (isBack ? left : setOf(prompt, to)).filter(({ name }) => name !== prompt.name);
  return (
    <>
      <div class="from-to">
        {side("From", from)}
        <Icon name="arrow" />
        {side("To", to)}
      </div>
      <p>
        Every application that asks for “<Name>{label}</Name>” gets {to === undefined ? "an error" : `version ${to}`}{" "}
        {from === to ? "already, and keeps it" : "within seconds"}.
      </p>
      {isNew && label !== "production" && (
        <Notice>This label is new. Applications that ask for “production”, or for no label, are not affected.</Notice>
      )}
      {baseline !== undefined && from !== undefined && from !== baseline && from !== to && (
        <Notice tone="warn">
          It was proven against version {baseline}, and not against version {from}, which is served now.
        </Notice>
      )}
      {to && <RolledBack rollouts={prompt.rollouts} version={to} />}
      {ended.map(({ id, state, candidate }) => (
        <Notice key={id} tone="warn">
          This ends the {state === "running" ? "running rollout" : "proposal"} of version {candidate.number}.
        </Notice>
      ))}
      {others.length > 0 && from !== to && (
        <Notice>
          These prompts were proven with it, and move with it:{" "}
          <Name>{others.map((each) => `${each.name} to version ${isBack ? each.from : each.to}`).join(", ")}</Name>.
        </Notice>
      )}
    </>
  );
}
