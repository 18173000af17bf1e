import { createHash } from "node:crypto";
import type { JSONObject } from "@ai-sdk/provider";
import type { Message, ModelRequest, ModelSettings } from "@x/core";

/** Anthropic's provider options for a reasoning effort. */
export function claudeEffort({ reasoningEffort: effort }: ModelSettings): JSONObject {
  if (effort === undefined) return {};
  if (effort === "none") return { thinking: { type: "disabled" } };
  return { thinking: { type: "adaptive" }, effort: effort === "minimal" ? "low" : effort };
}

/** Anthropic refuses a blank text. */
export function withoutBlanks(messages: readonly Message[]): Message[] {
  const kept = messages.flatMap((message) => {
    if (message.role === "tool" || message.content.trim()) return [message];
    return message.toolCalls?.length ? [{ ...message, content: "" }] : [];
  });
  // Without the user's last turn there is nothing to answer, and Claude would continue the example before it.
  const lostTurn = messages.at(-1)?.role === "user" && !/user|tool/.test(kept.at(-1)?.role ?? "");
  return lostTurn ? [...kept, { role: "user", content: "(empty)" }] : kept;
}

const mostPrefixes = 10_000;

/**
 * Makes a function that says how many of a request's first messages are worth caching: those that an earlier request
 * began with too. Writing to Anthropic's cache costs extra, so text that differs each time is not marked. With nothing
 * to go by, the first request marks all but its last message.
 */
export function watchPrefixes(): (request: ModelRequest) => number {
  const seen = new Set<string>();
  return ({ messages, tools = [] }) => {
    const hash = createHash("sha256").update(JSON.stringify(tools));
    const prefixes = messages.map((message) => hash.update(JSON.stringify(message)).copy().digest("base64"));
    const before = prefixes.slice(0, -1);
    const stable = seen.size === 0 ? before.length : before.findLastIndex((prefix) => seen.has(prefix)) + 1;
    // A set keeps the order of insertion, so the prefixes that were used longest ago come first.
    for (const prefix of prefixes) {
      seen.delete(prefix);
      seen.add(prefix);
    }
    for (const oldest of seen) {
      if (seen.size <= mostPrefixes) break;
      seen.delete(oldest);
    }
    return stable;
  };
}
