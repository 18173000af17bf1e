import { isWhetstoneError } from "@x/client";
import type { ComponentChildren, ComponentProps } from "preact";
import { get } from "../lib/api.js";
import { useLoad } from "../lib/use-load.js";
import { Failure } from "../ui/states.js";
import { Badge } from "../ui/text.js";
import { Move } from "./moves.js";

interface ShipProps extends Pick<ComponentProps<typeof Move>, "name" | "proof" | "ship"> {
  readonly version: number;
  /** The button that starts a rollout. */
  readonly children: (served?: number) => ComponentChildren;
}

/** The two ways to put a proven candidate into use. */
export function Ship({ children, ...props }: ShipProps) {
  const { name, version } = props;
  const state = useLoad((signal) => get(["prompts", name, "standing"], {}, signal), [name], { refresh: () => 5000 });
  if (isWhetstoneError(state.error, "NOT_FOUND")) return <Badge>The prompt was deleted</Badge>;
  if (!state.data) return <Failure error={state.error} retry={state.reload} />;
  const { labels, served } = state.data;
  if (labels.some((each) => each.label === "production" && each.version === version))
    return <Badge tone="good">Version {version} is in production</Badge>;
  return (
    <>
      <Move {...props} kind="promote" label="production" onClose={state.reload} />
      {served !== undefined && served !== version && children(served)}
    </>
  );
}
