import "./rollouts.css";
import { RolloutList } from "./list.js";
import { RolloutPage } from "./rollout-page.js";

export function Rollouts({ path: [id] }: { path: readonly string[] }) {
  return id === undefined ? <RolloutList /> : <RolloutPage key={id} id={id} />;
}
