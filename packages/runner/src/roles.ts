import { asText, lookUp, type Prompt, type Renderer, roleTemplate, WhetstoneError } from "@x/core";

/** Opens the system message with the text for the caller's role. */
export function withRoles(prompt: Prompt, render: Renderer): Renderer {
  if (!prompt.roles) return render;
  const templates = new Map(Object.entries(prompt.roles).map(([role, text]) => [role, roleTemplate(text, prompt)]));
  return async (variables, options) => {
    const role = asText(lookUp(variables, "role") ?? "") || "default";
    const opening = templates.get(role)?.render(variables);
    // A misspelt role must not get another's rights or limits.
    if (opening === undefined) {
      throw new WhetstoneError(
        "INVALID_ARGUMENT",
        `The prompt has no text for the role ${JSON.stringify(role.slice(0, 80))}.`,
        {
          place: { field: "role" },
          hint: `The roles are ${[...templates.keys()].join(", ")}.`,
        },
      );
    }
    const request = await render(variables, options);
    const [first, ...rest] = request.messages;
    const isSystem = first?.role === "system";
    const content = isSystem ? `${opening}\n\n${first.content}` : opening;
    return { ...request, messages: [{ role: "system", content }, ...(isSystem ? rest : request.messages)] };
  };
}
