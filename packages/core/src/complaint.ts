import { asText, type Variables } from "./prompt/template.js";

/** The column of the right answer in a row that is made from feedback. */
export const answerColumn = "whetstone_answer";

/** The columns of a row that has no right answer, but what a user said of a wrong one. People's files hold these names. */
export const complaintColumns = { comment: "whetstone_complaint", answer: "whetstone_rejected" } as const;

export function complaintIn(columns: Variables): string | undefined {
  return asText(columns[complaintColumns.comment] ?? "").trim() || undefined;
}
