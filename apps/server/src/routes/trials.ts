import { type ApiTrial, type ApiVariable, isSlot, optionalVariables, variablesOf } from "@x/core";
import * as z from "zod";
import { Refusal } from "../errors.js";
import { route } from "../route.js";
import { answerFields } from "../schemas/answers.js";
import { fields, key, named, pageOf, sent } from "../schemas/common.js";
import { versionRef, versionText } from "../schemas/versions.js";
import { findServed } from "../served.js";

const versioned = named.extend({ version: versionText });

export const trialRoutes = [
  route({
    id: "listVariables",
    summary: "List the variables that a version takes",
    method: "GET",
    path: "/v1/prompts/{name}/versions/{version}/variables",
    scope: "read",
    params: versioned,
    reply: pageOf(sent<ApiVariable>("Variable", { name: z.string(), optional: z.boolean(), json: z.boolean() })),
    async handle({ params }, { whetstone }) {
      const { prompt } = await whetstone.prompts.get(versionRef(params.name, params.version));
      const slots = prompt.sections.filter(isSlot).map(({ slot }) => slot);
      const items = variablesOf(prompt).map((name) => {
        const types = [Object(prompt.inputSchema?.properties)[name]?.type ?? "string"].flat();
        const json = slots.includes(name) || (name === "history" && !!prompt.dotprompt) || !types.includes("string");
        return { name, optional: optionalVariables(prompt).includes(name), json };
      });
      return { items };
    },
  }),
  route({
    id: "tryVersion",
    summary: "Run a version on one of the server's models, and record nothing",
    method: "POST",
    path: "/v1/prompts/{name}/versions/{version}/try",
    scope: "admin",
    params: versioned,
    body: z.strictObject({
      variables: fields.optional(),
      model: key.optional().describe("One that the server was started with."),
    }),
    reply: sent<ApiTrial>("Trial", { ...answerFields, refusal: z.string().optional() }),
    async handle({ params, body, context }, { whetstone }) {
      const { version } = await findServed(whetstone, params.name, params);
      await whetstone.forServer.requireOwnEmbedder(version.prompt);
      const { signal } = context.req.raw;
      return whetstone.forServer
        .tryServed(version, body.variables ?? {}, { model: body.model, signal })
        .catch((error) => {
          // A caller who cancels is no fault for the server's log.
          throw signal.aborted ? new Refusal("REQUEST_TIMEOUT", "The request was cancelled.") : error;
        });
    },
  }),
] as const;
