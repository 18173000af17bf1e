import { sha256 } from "@noble/hashes/sha2";
import { WhetstoneError } from "./error.js";
import { limits } from "./limits.js";

interface NodeCrypto {
  createHash(name: string): { update(text: string): { digest(as: "hex"): string } };
}

const nodeCrypto: NodeCrypto | undefined = Object(globalThis).process?.getBuiltinModule?.("node:crypto");
const encoder = new TextEncoder();
const hexOfByte = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** JSON with sorted keys and no absent fields. Stored ids are hashes of this text, so it never changes. */
export function canonicalJson(value: unknown): string {
  return write(value, 0);
}

/** The SHA-256 of a value's canonical JSON, in hex. */
export function hashOf(value: unknown): string {
  return hashOfText(canonicalJson(value));
}

/** The SHA-256 of a text's UTF-8 bytes, in hex. */
export function hashOfText(text: string): string {
  // Every record that is read or written is hashed, and Node's own code takes half the time.
  if (nodeCrypto) return nodeCrypto.createHash("sha256").update(text).digest("hex");
  const digest = sha256(encoder.encode(text));
  // Joined, not added up: V8 keeps a sum of strings as a tree of its pieces, which is ten times the size of the hash.
  return Array.from(digest, (byte) => hexOfByte[byte]).join("");
}

/** The start of a hash, which is enough for people to tell two values apart. */
export const shortHash = (value: unknown) => hashOf(value).slice(0, 12);

function write(value: unknown, depth: number): string {
  // As text, so that parsing the result rounds nothing.
  if (typeof value === "bigint") return `"${value}"`;
  if (value === null || typeof value !== "object" || value instanceof Date) return JSON.stringify(value) ?? "null";
  if (depth >= limits.nestingDepth) {
    throw new WhetstoneError("LIMIT_EXCEEDED", `A value is nested more than ${limits.nestingDepth} levels deep.`);
  }
  if (Array.isArray(value)) return `[${value.map((item) => write(item, depth + 1)).join(",")}]`;
  const fields = Object.entries(value)
    .filter(([, field]) => field !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${fields.map(([key, field]) => `${JSON.stringify(key)}:${write(field, depth + 1)}`).join(",")}}`;
}
