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
/** Allocating for each request would cost as much as the hash. */
const scratch = new Uint8Array(2048);

/**
 * Whether a user gets a rollout's candidate: the first four bytes of the SHA-256 of `id:user` in UTF-8, big-endian,
 * as a share of 2^32, lie below the rollout's share. Every client computes this, so it never changes.
 */
export function getsCandidate({ id, share }: { readonly id: string; readonly share: number }, user: string): boolean {
  const text = `${id}:${user}`;
  const bytes =
    text.length * 3 <= scratch.length
      ? scratch.subarray(0, encoder.encodeInto(text, scratch).written)
      : encoder.encode(text);
  const digest = sha256(bytes);
  let value = 0;
  for (let at = 0; at < 4; at++) value = value * 256 + (digest[at] as number);
  return value < share * 2 ** 32;
}
