import * as z from "zod";
import { route } from "../route.js";
import { text } from "../schemas/common.js";
import { prompt, promptInput } from "../schemas/prompt.js";

export const draftRoutes = [
  route({
    id: "checkDraft",
    summary: "List the warnings that a commit of this prompt would give. Nothing is stored",
    method: "POST",
    path: "/v1/drafts/check",
    scope: "admin",
    body: z.strictObject({ prompt: promptInput }),
    reply: z.object({ warnings: z.array(z.string()) }),
    async handle({ body }, { whetstone }) {
      const { warnings } = await whetstone.forServer.validatePrompt(
        await whetstone.prompts.resolveIncludes(body.prompt),
      );
      return { warnings: [...new Set(warnings.map(({ problem }) => problem))] };
    },
  }),
  route({
    id: "mergeDrafts",
    summary: "Combine what two prompts each changed in a third. Nothing is stored",
    method: "POST",
    path: "/v1/drafts/merge",
    scope: "admin",
    body: z.strictObject({
      base: promptInput,
      ours: promptInput,
      theirs: promptInput,
      resolutions: z
        .record(text, z.enum(["ours", "theirs"]))
        .optional()
        .describe("By a conflict's path."),
    }),
    reply: z.object({
      prompt: prompt.optional().describe("Absent while there are conflicts."),
      conflicts: z
        .array(
          z.object({
            path: z.string(),
            kind: z.enum(["text", "value", "order", "prompt"]),
            base: z.unknown().optional(),
            ours: z.unknown().optional(),
            theirs: z.unknown().optional(),
            problem: z.string().optional(),
          }),
        )
        .readonly(),
    }),
    handle: ({ body: { resolutions, ...sides } }, { whetstone }) =>
      whetstone.forServer.mergePrompts(sides, { resolutions }),
  }),
] as const;
