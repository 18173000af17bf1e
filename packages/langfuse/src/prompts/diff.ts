import type { VersionInfo } from "@x/core";
import { diffValues } from "@x/versioning";
import type { LangfuseContext } from "../context.js";
import { nearest, noteOn } from "./notes.js";
import { isFromLangfuse } from "./warning.js";

/** What differs between two versions for Langfuse's SDKs alone, in parts whose headings start with "Langfuse". */
export async function diffForLangfuse(context: LangfuseContext, from: VersionInfo, to: VersionInfo): Promise<string[]> {
  async function configOf(version: VersionInfo): Promise<unknown> {
    if (!(await isFromLangfuse(context, version.name))) return {};
    return (await nearest(context, version, ({ sent }) => sent !== undefined))?.note.sent?.config ?? {};
  }
  const config = diffValues("Langfuse config", await configOf(from), await configOf(to));
  // Equal prompts may have been sent with another type, other names for their roles, or other includes.
  if (from.contentHash !== to.contentHash) return [config];
  const [before, after] = [(await noteOn(context, from)).sent, (await noteOn(context, to)).sent];
  return before && after ? [diffValues("Langfuse prompt", before.prompt, after.prompt), config] : [config];
}
