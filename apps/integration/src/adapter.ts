import type { Move, VersionInfo } from "@x/core";

/** A way in for clients that are not Whetstone's own, and that can use only some prompts. */
export interface Adapter {
  /** Whether such clients are likely to fetch this prompt. */
  serves(name: string): Promise<boolean>;
  /** How a label's move would break them. */
  objection(move: Pick<Move, "name" | "from" | "to">): Promise<string | undefined>;
  /** What differs between two versions for them alone. */
  diff(from: VersionInfo, to: VersionInfo): Promise<string[]>;
}

export interface LabelMove extends Move {
  /** The rollouts that this move ended, and how it can break an application on a Langfuse SDK. */
  readonly warning?: string;
}
