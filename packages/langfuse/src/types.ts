import type { ExecutionRecord } from "@x/core";

export type LangfuseMessage =
  | { readonly type?: string; readonly role: string; readonly content: string }
  | { readonly type: "placeholder"; readonly name: string };

/** A text prompt is a string, and a chat prompt a list. */
export type LangfuseTemplate = string | readonly LangfuseMessage[];

export interface LangfusePrompt {
  readonly id: string;
  readonly name: string;
  readonly version: number;
  readonly type: "text" | "chat";
  readonly prompt: LangfuseTemplate;
  readonly config: unknown;
  readonly labels: readonly string[];
  readonly tags: readonly string[];
  readonly commitMessage: string | null;
  readonly createdAt: string;
}

export interface NewPrompt {
  readonly name: string;
  readonly prompt: LangfuseTemplate;
  readonly config?: unknown;
  readonly labels?: readonly string[];
  readonly tags?: readonly string[];
  readonly commitMessage?: string;
  readonly author?: string;
}

export interface Choice {
  readonly version?: number;
  readonly label?: string;
}

export interface PromptQuery {
  readonly name?: string;
  readonly label?: string;
  readonly tag?: string;
  readonly since?: number;
  readonly until?: number;
  /** From 1. */
  readonly page: number;
  readonly limit: number;
}

export interface LangfuseSummary extends Pick<LangfusePrompt, "name" | "type" | "labels" | "tags"> {
  readonly versions: readonly number[];
  readonly lastUpdatedAt: string;
  readonly lastConfig: unknown;
}

type Measures = "error" | "model" | "inputTokens" | "outputTokens" | "cost";

export interface LangfuseSpan {
  readonly traceId: string;
  readonly spanId: string;
  readonly isRoot: boolean;
  readonly user?: string;
  /** Only on a generation that names a prompt. Its times are milliseconds since 1970. */
  readonly generation?: Pick<ExecutionRecord, "name" | Measures> & {
    readonly version: number;
    readonly startedAt: number;
    readonly endedAt: number;
    readonly input?: string;
    readonly output?: string;
  };
}

export interface LangfuseScore {
  /** Another score of this id is an update. */
  readonly id: string;
  /** The id of its delivery, where that has one. Another of this id is a duplicate. */
  readonly eventId?: string;
  readonly traceId?: string;
  readonly observationId?: string;
  readonly name: string;
  readonly value: number | string;
  readonly dataType?: "NUMERIC" | "BOOLEAN" | "CATEGORICAL" | "CORRECTION" | "TEXT";
  readonly comment?: string;
  readonly metadata?: unknown;
  readonly at?: number;
}

/** What was received and not kept. The manual explains each. */
export type NotKept = Record<
  | "otherSpans"
  | "refusedGenerations"
  | "refusedScores"
  | "ignoredScores"
  | "unmatchedScores"
  | "ambiguousCorrections"
  | "otherEvents",
  number
>;
