// What runs with no module of Node. A bundler that does not target Node gets this file in place of index.ts.
export { interruptible } from "./interruptible.js";
export { parseJson, readJsonFile } from "./json.js";
export { jsonOf, jsonValuesIn, stretchesIn, unfenced } from "./reply.js";
export { type Check, compileSchema, type Fault, faultsText } from "./schema.js";
export type { Parsed, ReadOptions } from "./source.js";
export { parseYaml, readYamlFile } from "./yaml.js";
