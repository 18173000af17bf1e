import { setTimeout as sleep } from "node:timers/promises";
import { startChatServer } from "../../testing/chat-server.js";
import { labelOf } from "../../testing/simulated.js";

const latencyMs = 100;

/**
 * The scripted model's server, which knows nothing of leases. It sees an overlap when a request for a prompt arrives
 * while one of another run or another worker is still open.
 */
export async function startWitness() {
  const open = new Set<{ prompt: string; session: string }>();
  const overlaps: string[] = [];
  const calls = new Map<string, number>();
  const sessions = new Set<string>();
  const server = await startChatServer(async ({ messages, headers }) => {
    server.requests.length = 0;
    const [, prompt = "", run = "", row] = /([\w-]+)\/([\w-]+)\/(\d+)/.exec(messages.at(-1)?.content ?? "") ?? [];
    const caller = headers.authorization?.replace("Bearer ", "");
    // No example helps "live", so self-improvement tries it again and again.
    const answer = messages.length > 3 && prompt !== "live" ? labelOf(Number(row)) : "unsure";
    if (caller === "app") return answer;
    calls.set(run, (calls.get(run) ?? 0) + 1);
    if (prompt === "spread") return sleep(latencyMs, answer);

    const request = { prompt, session: `${prompt === "live" ? "self-improvement" : run} on ${caller}` };
    sessions.add(`${prompt} ${request.session}`);
    const rival = [...open].find((other) => other.prompt === prompt && other.session !== request.session);
    if (rival) overlaps.push(`${prompt}: ${request.session} beside ${rival.session}`);
    open.add(request);
    await sleep(latencyMs);
    open.delete(request);
    return answer;
  });
  /** The workers that are optimising at this moment. */
  const optimising = () => [...open].map(({ session }) => session.split(" on ")[1]);
  return { url: server.url, close: server.close, overlaps, calls, sessions, optimising };
}
