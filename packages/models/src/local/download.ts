import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { WhetstoneError } from "@x/core";
import { makeOnce } from "./cache-dir.js";

interface Download {
  readonly model: string;
  readonly file: string;
  readonly path: string;
  readonly signal?: AbortSignal;
  readonly onProgress: (done: number, total: number) => void;
}

const mostRedirects = 10;
const progressStepBytes = 2 ** 20;

/** Fetches one file of a hub model to `path`, unless it is there. Throws `NOT_FOUND` where the hub has no such file. */
export function download(job: Download): Promise<void> {
  return makeOnce(job.path, async (draft) => {
    const hub = hubUrl();
    const { response, size, sha256 } = await request(hub, job);
    const hash = createHash("sha256");
    const out = await open(draft, "w");
    let [done, reported] = [0, 0];
    try {
      job.onProgress(0, size);
      for await (const chunk of chunksOf(response, hub, job)) {
        await out.writeFile(chunk);
        hash.update(chunk);
        done += chunk.length;
        if (done - reported < progressStepBytes || done === size) continue;
        reported = done;
        job.onProgress(done, size);
      }
      await out.sync();
    } finally {
      await out.close();
    }
    if (size && done !== size) throw unreachable(hub, job, `${done} bytes came instead of ${size}`);
    if (sha256 && hash.digest("hex") !== sha256) throw unreachable(hub, job, "its SHA-256 is not the one announced");
    job.onProgress(done, done);
  });
}

function hubUrl(): URL {
  const address = `${(process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "")}/`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new WhetstoneError("INVALID_ARGUMENT", "HF_ENDPOINT must be an http or https address with no password in it.");
}

/**
 * Follows redirects itself: the hub states size and hash on the redirect, and the token is for the hub alone.
 * `@huggingface/hub` does not look at the redirect, and refuses mirrors whose files carry no ETag of their own.
 */
async function request(hub: URL, job: Download) {
  const token = process.env.HF_TOKEN?.trim();
  if (token && !/^[!-~]+$/.test(token)) {
    throw new WhetstoneError("KEY_REFUSED", "HF_TOKEN holds a character that no token has.", {
      hint: "Copy it again.",
    });
  }
  let url = new URL(`${job.model}/resolve/main/${job.file}`, hub);
  let size = 0;
  let sha256: string | undefined;
  for (let hop = 0; hop <= mostRedirects; hop++) {
    const atHub = url.origin === hub.origin;
    const response = await fetch(url, {
      headers: { "accept-encoding": "identity", ...(token && atHub ? { authorization: `Bearer ${token}` } : {}) },
      redirect: "manual",
      signal: job.signal,
    }).catch((error) => {
      throw unreachable(hub, job, networkFault(error));
    });
    const { status, headers } = response;
    // A storage server's own ETag can look like a SHA-256 without being one.
    const tag = headers.get("x-linked-etag") ?? (atHub && status === 200 ? headers.get("etag") : null);
    sha256 ??= tag?.match(/^(?:W\/)?"?([0-9a-f]{64})"?$/)?.[1];
    size ||= Number(headers.get("x-linked-size")) || 0;
    if (status === 200) {
      if (!headers.get("content-type")?.startsWith("text/html")) {
        size ||= headers.has("content-encoding") ? 0 : Number(headers.get("content-length"));
        return { response, size, sha256 };
      }
      await response.body?.cancel();
      throw unreachable(hub, job, "a web page came instead, as from a proxy that wants a login");
    }
    await response.body?.cancel();
    const location = headers.get("location");
    if (status >= 400 || !location)
      throw atHub ? refusal(hub, job, status, token) : unreachable(hub, job, `HTTP ${status}`);
    url = new URL(location, url);
  }
  throw unreachable(hub, job, "too many redirects");
}

async function* chunksOf(response: Response, hub: URL, job: Download): AsyncIterable<Uint8Array> {
  try {
    yield* response.body ?? [];
  } catch (error) {
    throw unreachable(hub, job, `the transfer broke off, ${networkFault(error)}`);
  }
}

function refusal(hub: URL, job: Download, status: number, token?: string): WhetstoneError {
  if (status === 404) return new WhetstoneError("NOT_FOUND", `${hub.host} has no ${job.file} for "${job.model}".`);
  if (status === 401 && token) {
    return new WhetstoneError("KEY_REFUSED", `${hub.host} refused HF_TOKEN for "${job.model}".`, {
      hint: "Check the token, or unset it: public models need none.",
    });
  }
  if (status !== 401 && status !== 403) return unreachable(hub, job, `HTTP ${status}`);
  // The hub answers alike for a model that does not exist and for one that it hides.
  return new WhetstoneError("UNKNOWN_MODEL", `${hub.host} has no model "${job.model}" open to you (HTTP ${status}).`, {
    hint: "Check the name. A private or gated model needs an HF_TOKEN with access to it.",
  });
}

function unreachable(hub: URL, { model, file }: Download, reason: string): WhetstoneError {
  return new WhetstoneError("MODEL_UNREACHABLE", `${file} of ${model} did not download from ${hub.host}: ${reason}.`, {
    hint: "Check the network and try again, set HF_ENDPOINT to a mirror, or name a folder that holds the model.",
  });
}

/** Only the code is passed on, because the messages of `fetch` can quote headers and signed addresses. */
function networkFault(error: unknown): string {
  return (error as { cause?: { code?: string } } | undefined)?.cause?.code ?? "no connection";
}
