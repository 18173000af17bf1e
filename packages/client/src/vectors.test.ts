import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { vectors as generate } from "../../../tooling/vectors/clients/cases.js";
import { scripted } from "../test/scripted-server.js";

const vectors = JSON.parse(readFileSync(new URL("../fixtures/vectors.json", import.meta.url), "utf8"));

test("the vectors are what core gives today", () => {
  expect(JSON.parse(JSON.stringify(generate(1, 1)))).toEqual(vectors);
});

test("the client renders every vector", async () => {
  const { server, client } = scripted();
  for (const [at, [prompt, cases]] of vectors.renderings.entries()) {
    server.serve(`p${at}`, prompt);
    for (const [variables, model, expected] of cases) {
      const resolved = await client.resolve(`p${at}`, {
        model: model ?? undefined,
        trusted: Object.keys(JSON.parse(variables)),
      });
      const outcome = await resolved.render(JSON.parse(variables)).then(
        ({ messages, settings, tools, outputSchema }) => {
          const json = JSON.stringify([messages, settings, tools, outputSchema]);
          return createHash("sha256").update(json).digest("hex").slice(0, 10);
        },
        ({ code, problem, place }) => `${code} ${code === "MISSING_VARIABLE" ? problem : (place?.field ?? "")}`,
      );
      expect(outcome, `prompt ${at} with ${variables}`).toBe(expected);
    }
  }
});
