import type { Setups } from "./parts.js";

export const settings: Setups = {
  "reference/config.md": { prints: ["input: 'record'", "trusted: [ 'policy' ]"] },
  "reference/errors.md": { prints: ["NOT_FOUND"] },
};
