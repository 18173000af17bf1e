import { isWhetstoneError, type Model, type ModelResponse } from "@x/core";
import { transientOf } from "./transient.js";

type Report = (ending: { response?: ModelResponse; wasted?: boolean }) => void;

/** Reports the end of each attempt, with its response if it has one. One that a queued run's budget refused is none. */
export function withReports(model: Model, report: Report): Model {
  const { stream } = model;
  return {
    ...model,
    generate: (request, options) =>
      model.generate(request, options).then(
        (response) => {
          report({ response });
          return response;
        },
        (error) => {
          if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) report(transientOf(error)?.billed ? { wasted: true } : {});
          throw error;
        },
      ),
    stream:
      stream &&
      async function* (request, options) {
        let response: ModelResponse | undefined;
        try {
          for await (const part of stream(request, options)) {
            if (part.type === "finish") response = part.response;
            yield part;
          }
        } finally {
          report({ response });
        }
      },
  };
}
