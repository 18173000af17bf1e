import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { HttpBindings } from "@hono/node-server";
import { Refusal } from "../errors.js";
import type { ServerLimits } from "../services.js";
import { parseJson } from "./json.js";

const tooLarge = (bytes: number) => new Refusal("LIMIT_EXCEEDED", `A request's body may be at most ${bytes} bytes.`);

const smallBytes = 2 ** 16;
const mostHeld = 24 * 2 ** 20;
/** The bytes of the large bodies that this process is working on. Each takes several times its size of the heap. */
let held = 0;

/** A request's body, decompressed. It is refused as soon as it passes a limit. */
export async function readBytes({ incoming, outgoing }: HttpBindings, limits: ServerLimits): Promise<Buffer> {
  const bytes = await unpacked(incoming, limits);
  if (bytes.length < smallBytes || outgoing.closed) return bytes;
  if (held > 0 && held + bytes.length > mostHeld) {
    const busy = { status: 503, headers: { "retry-after": "1" } } as const;
    throw new Refusal("LIMIT_EXCEEDED", "The server is busy with other large requests. Send this one again.", busy);
  }
  held += bytes.length;
  outgoing.once("close", () => {
    held -= bytes.length;
  });
  return bytes;
}

async function unpacked(request: IncomingMessage, limits: ServerLimits): Promise<Buffer> {
  const encoding = request.headers["content-encoding"]?.toLowerCase() ?? "identity";
  if (encoding !== "identity" && encoding !== "gzip") {
    throw new Refusal("INVALID_ARGUMENT", "A body may be compressed only with gzip.", { status: 415 });
  }
  if (Number(request.headers["content-length"]) > limits.bodyBytes) throw tooLarge(limits.bodyBytes);
  const sent = await receive(request, limits);
  if (encoding === "identity") return sent;
  try {
    return await promisify(gunzip)(sent, { maxOutputLength: limits.bodyBytes });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(limits.bodyBytes);
    throw new Refusal("INVALID_ARGUMENT", "The body is not valid gzip.");
  }
}

/** The value of a JSON body; undefined where there is no body. */
export async function readJson(call: HttpBindings, limits: ServerLimits): Promise<unknown> {
  const bytes = await readBytes(call, limits);
  if (bytes.length === 0) return undefined;
  if (/^application\/([\w.-]+\+)?json\s*(;|$)/i.test(call.incoming.headers["content-type"] ?? ""))
    return parseJson(bytes);
  throw new Refusal("INVALID_ARGUMENT", "The body must be JSON.", {
    status: 415,
    hint: 'Send "Content-Type: application/json".',
  });
}

function receive(request: IncomingMessage, { bodyBytes, bodyMs }: ServerLimits): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const timer = setTimeout(() => {
      const problem = `A request's body must arrive within ${bodyMs / 1000} s.`;
      finish(new Refusal("REQUEST_TIMEOUT", problem, { headers: { connection: "close" } }));
    }, bodyMs);
    const onClose = () => finish(new Refusal("INVALID_ARGUMENT", "The connection closed before the body ended."));
    function onData(chunk: Buffer): void {
      size += chunk.length;
      if (size > bodyBytes) finish(tooLarge(bodyBytes));
      else chunks.push(chunk);
    }
    function finish(error?: Refusal): void {
      clearTimeout(timer);
      request.off("data", onData).off("end", finish).off("close", onClose);
      if (error) reject(error);
      else resolve(Buffer.concat(chunks));
    }
    if (request.destroyed) onClose();
    else request.on("data", onData).on("end", finish).on("close", onClose);
  });
}
