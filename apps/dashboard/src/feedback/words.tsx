import type { FeedbackType } from "@x/client";
import { Empty } from "../ui/states.js";
import { Badge } from "../ui/text.js";

export const kinds: Readonly<Record<FeedbackType, string>> = {
  USER_POSITIVE: "Good answer",
  USER_NEGATIVE: "Bad answer",
  HALLUCINATION_DETECTED: "Made something up",
  TIMEOUT: "Timed out",
  PARSE_ERROR: "Unreadable format",
  VALIDATION_FAILED: "Failed a check",
  CONTEXT_MISSING: "Lacked context",
  AMBIGUOUS_OUTPUT: "Unclear answer",
  SECURITY_ISSUE: "Security issue",
  PERFORMANCE_ISSUE: "Too slow",
};
export const kindIds = Object.keys(kinds) as FeedbackType[];

export function KindBadge({ type }: { type: FeedbackType }) {
  const tone = type === "USER_POSITIVE" ? "good" : type === "USER_NEGATIVE" ? "bad" : "warn";
  return <Badge tone={tone}>{kinds[type]}</Badge>;
}

export function NoFeedback({ title }: { title: string }) {
  return (
    <Empty icon="feedback" title={title} command='whetstone.feedback(reply.id, { type: "USER_NEGATIVE" })'>
      Have your application pass on what its users think of an answer, such as a thumb up or down.
    </Empty>
  );
}

/** Views read only this many of the newest feedback records, so that they open as quickly on a large store. */
export const newest = 2000;
