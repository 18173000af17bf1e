import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf, WhetstoneError } from "@x/core";

/**
 * Runs a user's TypeScript or JavaScript file. `hash` is the SHA-256 of that one file, not of what it imports.
 * Only for a path that the user gave as an option or allowed with `allowCode`: never for one found in a request.
 */
export async function loadExport(path: string, name = "default"): Promise<{ value: unknown; hash: string }> {
  const place = { file: path };
  const { bytes, hash } = await readCode(path);
  const { createJiti } = await import("jiti");
  const filename = resolve(path);
  // Node's own loader keeps a module for good, so an edited file would run its old code under its new hash.
  const jiti = createJiti(filename, { moduleCache: false, fsCache: false, interopDefault: false });
  let exported: unknown;
  try {
    exported = await jiti.evalModule(bytes.toString("utf8"), { filename, async: true, forceTranspile: true });
  } catch (cause) {
    const reason = messageOf(cause).replace(/\s*\n\s*/g, " ");
    throw new WhetstoneError("INVALID_ARGUMENT", `The file failed to load: ${reason}`, { place, cause });
  }
  // In CommonJS, `module.exports` itself is the default export.
  const value = typeof exported === "function" && name === "default" ? exported : Object(exported)[name];
  if (value === undefined && name !== "default")
    throw new WhetstoneError("INVALID_ARGUMENT", `The file exports no "${name}".`, { place });
  if (value === undefined) {
    throw new WhetstoneError("INVALID_ARGUMENT", "The file has no default export.", {
      place,
      hint: "Put `export default` before the function.",
    });
  }
  return { value, hash };
}

export async function readCode(path: string): Promise<{ bytes: Buffer; hash: string }> {
  const place = { file: path };
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    const problem = cause.code === "ENOENT" ? "There is no such file." : `The file cannot be read (${cause.message}).`;
    throw new WhetstoneError("FILE_UNREADABLE", problem, { place, hint: "Check the path.", cause });
  });
  return { bytes, hash: createHash("sha256").update(bytes).digest("hex") };
}
