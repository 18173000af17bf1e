import type { ApiStanding, Prompt, Rollout, Version } from "@x/client";
import { get, getAll } from "../lib/api.js";
import { href, type Query } from "../lib/route.js";

export interface PromptInfo {
  readonly name: string;
  readonly description?: string;
  readonly tags: readonly string[];
  readonly archivedAt?: number;
  readonly head: Omit<Version, "prompt">;
}

export interface Entry extends Omit<Version, "prompt"> {
  readonly labels: readonly string[];
  readonly branches: readonly string[];
}

/** What every part of a prompt's page is given. */
export interface Subject extends PromptInfo {
  /** The newest first. */
  readonly versions: readonly Entry[];
  readonly standing: ApiStanding;
  /** The latest, newest first. */
  readonly rollouts: readonly Rollout[];
  /** The one that is running. */
  readonly rollout?: Rollout;
  /** Loads all this again, and tells the user of what was done. */
  changed(news?: string, warning?: string): void;
}

export async function loadSubject(name: string, signal: AbortSignal): Promise<Omit<Subject, "changed">> {
  const info = await get(["prompts", name], {}, signal);
  const [versions, standing, { items: rollouts }] = await Promise.all([
    getAll(["prompts", name, "versions"], signal),
    get(["prompts", name, "standing"], {}, signal),
    get(["rollouts"], { name: info.name }, signal),
  ]);
  return { ...info, versions, standing, rollouts, rollout: rollouts.find(({ state }) => state === "running") };
}

/** With users' examples as references. Only this form may be edited and committed. */
export const loadStored = (name: string, version: number | string, signal?: AbortSignal) =>
  get(["prompts", name, "versions", version], {}, signal);

/** With users' examples as text, for reading. */
export async function loadShown(name: string, version: number, signal: AbortSignal): Promise<Prompt> {
  return (await get(["prompts", name, "served"], { version: String(version) }, signal)).version.prompt;
}

/** The end of the server's diff, which has what only Langfuse's SDKs get and no prompt holds. */
export async function loadLangfuseDiff(name: string, from: number, to: number, signal: AbortSignal) {
  const { diff } = await get(["prompts", name, "diff"], { from: String(from), to: String(to) }, signal);
  return /^@@ Langfuse .*/ms.exec(diff)?.[0];
}

export const tabHref = (name: string, tab?: string, query: Query = {}) => href(["prompts", name], { tab, ...query });

/** The version that a filter names. A number that the prompt lacks is kept, so that the server can say so. */
export function numberIn(query: URLSearchParams, key: string): number | undefined {
  const text = query.get(key) ?? "";
  return /^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined;
}

/** The two versions that a view sets side by side: by default what is served, and the newest other. */
export function pairIn(query: URLSearchParams, { versions, standing, head }: Subject): [number, number] {
  const to = numberIn(query, "to") ?? (versions[0] ?? head).number;
  const [parent] = versions.find(({ number }) => number === to)?.parents ?? [];
  const earlier = versions.find(({ id }) => id === parent)?.number ?? to;
  return [numberIn(query, "from") ?? (standing.served && standing.served !== to ? standing.served : earlier), to];
}

/** The versions that were proven together with this one, itself among them. */
export const setOf = ({ name, standing }: Pick<Subject, "name" | "standing">, version?: number) =>
  standing.sets?.find((set) => set.some((each) => each.name === name && each.to === version)) ?? [];
