import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { fromBase64, toBase64Url } from "./base64.js";

const anyText = fc.string({ unit: "binary" });

test("base64 is written and read as Node's Buffer does it", () => {
  fc.assert(
    fc.property(anyText, fc.stringMatching(/^[\w+/-]*={0,2}$/), (text, digits) => {
      expect(toBase64Url(text)).toBe(Buffer.from(text).toString("base64url"));
      expect(fromBase64(digits)).toBe(Buffer.from(digits, "base64").toString());
    }),
    { seed: 1 },
  );
});

test("a hash is the same where Node's crypto is absent", async ({ onTestFinished }) => {
  const absent = vi.spyOn(process, "getBuiltinModule").mockReturnValue(undefined);
  onTestFinished(() => absent.mockRestore());
  vi.resetModules();
  const { hashOfText } = await import("./canonical.js");
  expect(absent).toHaveBeenCalledWith("node:crypto");
  for (const text of ["\ud800", ...fc.sample(anyText, { seed: 1 })]) {
    expect(hashOfText(text)).toBe(createHash("sha256").update(text).digest("hex"));
  }
});
