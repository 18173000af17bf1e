import { sha256 } from "@noble/hashes/sha2";
import type { Version } from "./ports/prompt-store.js";

/** A version as applications get it: users' examples stand in the place of their references. */
export type ServedVersion = Pick<Version, "id" | "number" | "prompt">;

/** All that is needed to give any user their version of a prompt. */
export interface Served {
  readonly name: string;
  readonly version: ServedVersion;
  readonly rollout?: {
    readonly id: string;
    /** The share of users that get the candidate, above 0 and below 1. */
    readonly share: number;
    readonly candidate: ServedVersion;
  };
}

const encoder = new TextEncoder();

/**
 * Whether a user gets a rollout's candidate: the first four bytes of the SHA-256 of `id:user` in UTF-8, big-endian,
 * as a share of 2^32, lie below the rollout's share. Every client computes this, so it never changes.
 */
export function getsCandidate({ id, share }: { readonly id: string; readonly share: number }, user: string): boolean {
  const digest = sha256(encoder.encode(`${id}:${user}`));
  return new DataView(digest.buffer, digest.byteOffset).getUint32(0) < share * 2 ** 32;
}
