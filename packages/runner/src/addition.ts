import { type ModelRequest, WhetstoneError } from "@x/core";

/** What a program adds to a prompt's request. Its messages follow the prompt's, and the rest replaces the prompt's own. */
export type Addition = Partial<Pick<ModelRequest, "messages" | "settings" | "tools" | "outputSchema">>;

export function withAddition(request: ModelRequest, addition: Addition | undefined): ModelRequest {
  if (!addition) return request;
  const { messages = [], settings, tools = request.tools, outputSchema = request.outputSchema } = addition;
  const system = messages.findIndex(({ role }) => role === "system");
  if (system >= 0) {
    throw new WhetstoneError("INVALID_ARGUMENT", "The messages that follow a prompt may not hold a system message.", {
      place: { field: `messages.${system}.role` },
      hint: "Put its text into the prompt, where it is versioned and can be improved.",
    });
  }
  return {
    ...request,
    messages: [...request.messages, ...messages],
    settings: settings ? { ...request.settings, ...settings } : request.settings,
    tools,
    outputSchema,
  };
}
