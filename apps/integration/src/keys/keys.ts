import { hash, randomBytes } from "node:crypto";
import {
  type Clock,
  type DocumentStore,
  limits,
  parsed,
  type Scope,
  type StoredDocument,
  WhetstoneError,
} from "@x/core";
import * as z from "zod";

/** A key to the server, without its secret. */
export interface Key {
  /** No secret: the key's text starts with `wsk_` and this. */
  readonly id: string;
  readonly name: string;
  readonly scopes: readonly Scope[];
  readonly createdAt: number;
  readonly revokedAt?: number;
}

export interface Keys {
  /** Only a hash is stored, so this is the one sight of `secret`. */
  create(key: Pick<Key, "name" | "scopes">): Promise<Key & { readonly secret: string }>;
  /** Newest first, the revoked ones too. */
  list(): Promise<Key[]>;
  /** Revoking twice changes nothing. */
  revoke(id: string): Promise<Key>;
  /** Reads the keys as they are now. `exist` stays true when the last one is revoked. */
  read(): Promise<{ readonly exist: boolean; find(secret: string): Key | undefined }>;
}

type Stored = StoredDocument<Omit<Key, "id" | "createdAt"> & { readonly hash: string }>;

const kind = "key";
const idForm = /^[\da-f]{12}$/;
const newKey = z.strictObject({
  name: z
    .string()
    .max(limits.nameLength)
    .regex(/^[^\p{Cc}\p{Cs}]+$/u, "It must be one line of text, and not empty"),
  scopes: z.array(z.enum(["read", "record", "execute", "admin"])).min(1),
});

/** A secret is 256 random bits, so a fast hash is as safe as a slow one. */
const hashed = (secret: string) => hash("sha256", secret);
const keyOf = ({ id, at, body: { hash: _, ...key } }: Stored): Key => ({ id, ...key, createdAt: at });

export function createKeys(documents: DocumentStore, clock: Clock = Date.now): Keys {
  async function all(): Promise<Stored[]> {
    const found: Stored[] = [];
    for (;;) {
      const page = await documents.list<Stored["body"]>({ kind, limit: limits.pageRecords, after: found.at(-1) });
      found.push(...page);
      if (page.length < limits.pageRecords) return found;
    }
  }
  return {
    async create(given) {
      const data = parsed(newKey, given, "key");
      const key = { name: data.name, scopes: [...new Set(data.scopes)] };
      for (;;) {
        const [id, at] = [randomBytes(6).toString("hex"), Math.floor(clock())];
        const secret = `wsk_${id}_${randomBytes(32).toString("hex")}`;
        const change = { kind, id, at, expected: null, body: { ...key, hash: hashed(secret) } };
        if (await documents.write([change])) return { id, ...key, createdAt: at, secret };
      }
    },
    list: async () => (await all()).map(keyOf),
    async revoke(id) {
      for (;;) {
        const stored = idForm.test(id) ? await documents.get<Stored["body"]>(kind, id) : undefined;
        // What was given may be a secret, so it is not repeated.
        if (!stored) {
          throw new WhetstoneError("NOT_FOUND", "No key has this id.", {
            hint: 'An id is the 12 characters after "wsk_"; "whetstone keys list" shows them.',
          });
        }
        if (stored.body.revokedAt !== undefined) return keyOf(stored);
        const body = { ...stored.body, revokedAt: Math.floor(clock()) };
        const change = { kind, id, body, at: stored.at, expected: stored.revision };
        if (await documents.write([change])) return keyOf({ ...stored, body });
      }
    },
    async read() {
      const stored = await all();
      const valid = stored.filter(({ body }) => body.revokedAt === undefined);
      const byHash = new Map(valid.map((each) => [each.body.hash, keyOf(each)]));
      const found = new Map<string, Key>();
      function find(secret: string): Key | undefined {
        const key = found.get(secret) ?? byHash.get(hashed(secret));
        if (key) found.set(secret, key);
        return key;
      }
      return { exist: stored.length > 0, find };
    },
  };
}
