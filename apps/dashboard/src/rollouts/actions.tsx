import type { Rollout } from "@x/client";
import { plainPercent } from "@x/core";
import { get, send } from "../lib/api.js";
import { useLoad } from "../lib/use-load.js";
import { Confirm } from "../ui/confirm.js";
import { Field } from "../ui/form.js";
import { Loaded } from "../ui/states.js";
import { Name } from "../ui/text.js";
import { isOpen } from "./words.js";

export function RolloutActions({ rollout, onChange }: { rollout: Rollout; onChange: () => void }) {
  if (!isOpen(rollout)) return null;
  const { id, name, state, candidate, settings } = rollout;
  const proposed = state === "proposed";
  const stop = ({ reason }: { reason?: string }) =>
    send("POST", ["rollouts", id, "stop"], { reason: reason || undefined }).then(onChange);
  const approve = () => send("POST", ["rollouts", id, "approve"]).then(onChange);
  return (
    <>
      <Confirm
        key={state}
        label={proposed ? "Reject" : "Stop rollout"}
        tone="danger"
        title={proposed ? "Reject this proposal?" : "Stop this rollout?"}
        onConfirm={stop}
      >
        <Afterwards {...rollout} />
        <Field label="Reason (optional)" hint="It is kept with the rollout’s events.">
          {(field) => <input {...field} name="reason" dir="auto" maxLength={4000} />}
        </Field>
      </Confirm>
      {proposed && (
        <Confirm label="Approve" tone="primary" title={`Roll out version ${candidate.number}?`} onConfirm={approve}>
          <p>
            {plainPercent(settings.share)} of the users of <Name>{name}</Name> get it. Whetstone promotes it if their
            feedback proves it better, and takes it back if it does harm.
          </p>
        </Confirm>
      )}
    </>
  );
}

/** It asks what is served, since the label may have moved since the rollout's last check. */
function Afterwards({ name, label, state, candidate }: Rollout) {
  const standing = useLoad((signal) => get(["prompts", name, "standing"], {}, signal), [name]);
  return (
    <Loaded state={standing}>
      {({ labels, served }) => {
        const version = labels.find((each) => each.label === label)?.version ?? served;
        return (
          <p>
            {version && `Everybody ${state === "proposed" ? "keeps" : "gets"} version ${version}. `}
            Version {candidate.number} stays stored, but this rollout cannot be taken up again.
          </p>
        );
      }}
    </Loaded>
  );
}
