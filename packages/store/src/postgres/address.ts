import { WhetstoneError } from "@x/core";
import type { ClientConfig } from "pg";
import { parse } from "pg-connection-string";

export interface Address {
  readonly client: ClientConfig;
  /** The URL without its password and parameters, which is all that an error may repeat. */
  readonly shown: string;
  readonly schema: string;
  readonly poolSize: number;
  /** TLS is used only where the server has it. */
  readonly prefersTls?: boolean;
  /** 0 is no limit. */
  readonly connectMs: number;
  readonly statementMs: number;
}

export function parseAddress(url: string): Address {
  // Not "whetstone": a schema that is named as the user comes first in an application's search path.
  const {
    schema = "whetstone_store",
    pool_size,
    connect_timeout,
    statement_timeout,
    ...client
  } = parseUrl(withoutPsqlValues(url));
  // The jobs' schema adds a suffix, and pg-boss allows 50 characters.
  if (typeof schema !== "string" || !/^[a-z_][a-z\d_]{0,44}$/.test(schema)) {
    throw invalid("A schema's name has up to 45 lower-case letters, digits and underscores, and no digit first.");
  }
  const prefersTls = /[?&]sslmode=(prefer|allow)(&|$)/.test(url);
  // As in psql, these check a certificate only where the URL gives one to check it against.
  if (prefersTls) client.ssl = { ...Object(client.ssl), rejectUnauthorized: Boolean(Object(client.ssl).ca) };
  if (/[?&]sslrootcert=system(&|$)/.test(url)) client.ssl = { ...Object(client.ssl), rejectUnauthorized: true };
  const { user, host, port, database } = client;
  return {
    client: { fallback_application_name: "whetstone", keepAlive: true, ...client } as ClientConfig,
    shown: `postgres://${user ? `${user}@` : ""}${host}${port ? `:${port}` : ""}/${database ?? ""}`,
    schema,
    poolSize: whole("pool_size", pool_size ?? 10, 1000),
    prefersTls: prefersTls && !Object(client.ssl).rejectUnauthorized,
    connectMs: connect_timeout === "0" ? 0 : whole("connect_timeout", connect_timeout ?? 10, 3600) * 1000,
    statementMs: whole("statement_timeout", statement_timeout ?? 30_000, 86_400_000),
  };
}

/** The parser would take these for a file's name, and for the strictest mode. */
const withoutPsqlValues = (url: string) =>
  url.replace(/(?<=[?&])(sslmode=(prefer|allow)|sslrootcert=system)(&|$)/g, "");

function parseUrl(url: string) {
  // A bare /, ? or # in a password makes its start read as a port, and its rest as a database.
  if (!/^[^/]*\/\/[^/?#]*[/?#].*@/s.test(url)) {
    try {
      return parse(url);
    } catch (error) {
      // The parser's own error is not passed on, since it may quote the URL.
      if (Object(error).syscall) throw invalid("A certificate or key file that the URL names cannot be read.");
    }
  }
  throw invalid("The store's PostgreSQL URL is malformed.");
}

function whole(name: string, given: unknown, most: number): number {
  const value = Number(given);
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw invalid(`In the store's URL, ${name} must be a whole number from 1 to ${most}.`);
}

function invalid(problem: string): WhetstoneError {
  return new WhetstoneError("INVALID_ARGUMENT", problem, {
    hint: "Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any @, /, ?, # or % within a part.",
  });
}
