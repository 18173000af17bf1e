// Writes the cases that hold both clients to what @x/core renders and assigns.
//   npm run script -- tooling/vectors/clients.ts [SEED SCALE FILE]
// The Python tests read another file where WHETSTONE_VECTORS names one.
import { writeFileSync } from "node:fs";
import { vectors } from "./clients/cases.js";

const committed = new URL("../../packages/client/fixtures/vectors.json", import.meta.url);
const [seed = "1", scale = "1", file = committed] = process.argv.slice(2);

const escaped = (json: string) =>
  json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
const groups = Object.entries(vectors(Number(seed), Number(scale))).map(
  ([group, cases]) => `"${group}":[\n${cases.map((each) => escaped(JSON.stringify(each))).join(",\n")}\n]`,
);
writeFileSync(file, `{${groups.join(",\n")}}\n`);
