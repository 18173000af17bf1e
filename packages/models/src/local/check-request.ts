import { type ModelRequest, WhetstoneError } from "@x/core";

/** Refuses what a local model cannot do, before anything is downloaded for it. */
export function checkRequest(id: string, { messages, tools, settings = {} }: ModelRequest): void {
  if (tools?.length || messages.some(({ role, toolCalls }) => role === "tool" || toolCalls?.length)) {
    throw new WhetstoneError("INVALID_ARGUMENT", `${id} cannot call tools.`, {
      hint: "Take the tools and tool messages out of the prompt, or use an openai: or anthropic: model.",
    });
  }
  if (messages.length === 0) throw new WhetstoneError("INVALID_ARGUMENT", `A request to ${id} needs a message.`);

  const { temperature = 0, topP = 1, maxTokens = 1 } = settings;
  const refuse = (field: string, range: string, value: number) =>
    new WhetstoneError("INVALID_ARGUMENT", `The setting ${field} must be ${range}, not ${value}.`);
  if (!(Number.isFinite(temperature) && temperature >= 0)) throw refuse("temperature", "0 or more", temperature);
  if (!(topP >= 0 && topP <= 1)) throw refuse("topP", "from 0 to 1", topP);
  if (!(Number.isInteger(maxTokens) && maxTokens >= 1)) throw refuse("maxTokens", "a whole number from 1", maxTokens);
}
