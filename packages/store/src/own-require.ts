// Under another name, since the banner that bundles commonly get declares this one.
import { createRequire as requireFrom } from "node:module";

/** Finds packages from where this code lies. A bundle in CommonJS has no `import.meta.url`. */
export const ownRequire = () => requireFrom(import.meta.url ?? __filename);
