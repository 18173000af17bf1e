import { isWhetstoneError, type Model, type ModelResponse } from "@x/core";

/** Reports the end of each attempt, with its response if it has one. An attempt that the budget refused is none. */
export function withReports(model: Model, report: (response?: ModelResponse) => void): Model {
  const { stream } = model;
  return {
    ...model,
    generate: (request, options) =>
      model.generate(request, options).then(
        (response) => {
          report(response);
          return response;
        },
        (error) => {
          if (!isWhetstoneError(error, "BUDGET_EXHAUSTED")) report();
          throw error;
        },
      ),
    stream:
      stream &&
      async function* (request, options) {
        let response: ModelResponse | undefined;
        let refused = false;
        try {
          for await (const part of stream(request, options)) {
            if (part.type === "finish") response = part.response;
            yield part;
          }
        } catch (error) {
          refused = isWhetstoneError(error, "BUDGET_EXHAUSTED");
          throw error;
        } finally {
          if (!refused) report(response);
        }
      },
  };
}
