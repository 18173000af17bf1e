import { withDefaults } from "@x/core";

const common =
  "data expected group scorer scorers primary failOn allowCode model task judge budget seed repeat maxSteps by signal onProgress onWarning";

const options = {
  evaluate: common,
  compare: `${common} margin keep candidateModel candidateBaseUrl`,
  compareAll: `${common} margin keep models dryRun`,
  judge:
    "data group model task judge seed candidateModel scorer margin rubric review reviewer seat budget signal onProgress onWarning",
  improve: `${common} margin keep holdout rewriter candidateModel candidateBaseUrl name promote write optimizer criteria traces maxLength target patience proof`,
};

/** Refuses an option that would do nothing, such as a misspelt gate or budget. */
export function known<Given extends object>(kind: keyof typeof options, given: Given): Given {
  return withDefaults({}, given, options[kind].split(" "));
}
