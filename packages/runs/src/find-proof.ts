import type { RunSummary } from "@x/core";
import { documentsOf } from "@x/core";
import type { RunsContext } from "./context.js";
import { kinds } from "./record.js";

/** The newest stored run that found this candidate better than this baseline on the whole, on one model. */
export async function findProof({ store }: RunsContext, name: string, baseline: string, candidate: string) {
  for await (const { body: run } of documentsOf<RunSummary>(store.documents, {
    kind: kinds.run,
    group: name,
    limit: 100,
  })) {
    const { prompts, result } = run;
    const isProof =
      result?.verdict && result.verdict !== "not-proven" && result.interval[0] > 0 && !result.candidateModel;
    if (isProof && prompts[0]?.version === baseline && prompts[1]?.version === candidate) return run;
  }
  return undefined;
}
