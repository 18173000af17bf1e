import type { SharedV3ProviderMetadata } from "@ai-sdk/provider";
import * as z from "zod";

// A provider wants the thinking behind a tool call back with the tool's result. Gemini gives one opaque text for it.
// Claude gives signed blocks, which are packed into one text here, so that a caller has a single field to keep.
const packed = "claude:";
const blocks = z.array(
  z.object({ text: z.string(), signature: z.string().optional(), redactedData: z.string().optional() }),
);

interface Part {
  readonly text?: string;
  readonly providerMetadata?: SharedV3ProviderMetadata;
}

/** The signature of a tool call, which came after the reasoning parts `thoughts`. */
export function signatureOf(call: Part, thoughts: readonly Part[]): string | undefined {
  const own = Object.values(call.providerMetadata ?? {}).find((each) => each.thoughtSignature)?.thoughtSignature;
  if (typeof own === "string") return own;
  const signed = thoughts.flatMap(({ text, providerMetadata }) => {
    const { signature, redactedData } = providerMetadata?.anthropic ?? {};
    return signature || redactedData ? [{ text, signature, redactedData }] : [];
  });
  return signed.length > 0 ? packed + Buffer.from(JSON.stringify(signed)).toString("base64") : undefined;
}

/** The provider options that give Gemini its signature back. */
export function geminiOptions(signature = "") {
  return signature && !signature.startsWith(packed) ? { google: { thoughtSignature: signature } } : undefined;
}

/** The reasoning parts that give Claude its thinking back. Where a signature is damaged, Claude reports their lack. */
export function claudeThinking(signature = "") {
  if (!signature.startsWith(packed)) return [];
  try {
    return blocks
      .parse(JSON.parse(Buffer.from(signature.slice(packed.length), "base64").toString()))
      .map(({ text, ...anthropic }) => ({ type: "reasoning", text, providerOptions: { anthropic } }) as const);
  } catch {
    return [];
  }
}
