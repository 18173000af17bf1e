import { isWhetstoneError, messageOf, WhetstoneError } from "@x/core";
import { codeOf } from "../sqlite/failure.js";

const lost = /^(08|57P0[12]|25P03|ECONNRESET|EPIPE)|Connection terminated|not queryable/;

/** Each is tried on the error's code, then its message. The codes are SQLSTATEs and Node's. */
const explanations: readonly [RegExp, string, string][] = [
  [/no encryption/, "PostgreSQL takes only TLS connections", "Add sslmode=verify-full to the URL."],
  [/does not support SSL/, "PostgreSQL has no TLS", "Turn it on there, or set sslmode=disable in the URL."],
  [
    /^(ERR_TLS_|ERR_SSL_|CERT_|\w*SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER))/,
    "PostgreSQL's certificate was not accepted",
    "Give its authority's file as sslrootcert=FILE in the URL, and the host name that it was made for. sslmode=no-verify skips the check.",
  ],
  [/^28|SASL/, "PostgreSQL refused the login", "Check the URL's user and password, and the server's pg_hba.conf."],
  [/^3D000/, "PostgreSQL has no such database", "Create it with createdb; Whetstone makes only its own tables."],
  [/^42501/, "PostgreSQL denied access", "The user needs CREATE on the database, or must own Whetstone's schemas."],
  [/^25006/, "PostgreSQL is read-only", "Name the primary server, not a replica."],
  [/^53300/, "PostgreSQL has no free connection", "Lower pool_size in the URL, or raise max_connections."],
  [/^53100/, "PostgreSQL's disk is full", "Free some space and try again."],
  [
    /^57014|^55P03|Query read timeout|timeout exceeded when trying to connect/,
    "PostgreSQL took too long",
    "Try again, or raise statement_timeout in the URL.",
  ],
  [
    /^(57P03|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|ETIMEDOUT|ENOENT)|timeout expired/,
    "PostgreSQL cannot be reached",
    "Check the URL's host and port, and that the server is running.",
  ],
  [lost, "The connection to PostgreSQL was lost", "Check that the server is running."],
];

const describe = (error: unknown) => `${codeOf(error)} ${messageOf(error)}`;

/** Whether another try at once may succeed: the connection had died, or lost a deadlock. */
export function isPassing(error: unknown): boolean {
  return !isWhetstoneError(error) && (lost.test(describe(error)) || codeOf(error) === "40P01");
}

/** @param unsettled The commit was sent, and no answer came. */
export function postgresFailure(cause: unknown, file: string, unsettled = false): WhetstoneError {
  if (isWhetstoneError(cause)) return cause;
  const [, what = "The store failed", advice] = explanations.find(([pattern]) => pattern.test(describe(cause))) ?? [];
  const hint = unsettled ? "The write may or may not have been stored." : advice;
  // A host with several addresses fails with a code and no message.
  const problem = `${what}: ${messageOf(cause) || codeOf(cause)}.`;
  return new WhetstoneError("STORE_FAILED", problem, { place: { file }, hint, cause });
}
