import type { ComponentType } from "preact";
import { Datasets } from "../datasets/index.js";
import { Feedback } from "../feedback/index.js";
import { Judging } from "../judging/index.js";
import { Prompts } from "../prompts/index.js";
import { Rollouts } from "../rollouts/index.js";
import { Runs } from "../runs/index.js";

export interface Section {
  /** The first segment of its addresses. */
  readonly id: string;
  readonly label: string;
  /** Gets the segments after `id`. Filters come from `useRoute().query`. */
  readonly View: ComponentType<{ path: readonly string[] }>;
}

/** In the order of the navigation. The first is the home page. */
export const sections: readonly [Section, ...Section[]] = [
  { id: "prompts", label: "Prompts", View: Prompts },
  { id: "runs", label: "Runs", View: Runs },
  { id: "datasets", label: "Datasets", View: Datasets },
  { id: "judging", label: "Judging", View: Judging },
  { id: "feedback", label: "Feedback", View: Feedback },
  { id: "rollouts", label: "Rollouts", View: Rollouts },
];
