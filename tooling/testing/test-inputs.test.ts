import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packages, root } from "../packaging/workspace.js";
import { testInputsOf } from "./test-inputs.js";

const { tasks } = JSON.parse(readFileSync(`${root}turbo.json`, "utf8"));

test.each(packages.map(({ name }) => name))("the cache of the tests of %s covers all that they reach", (name) => {
  const { dependsOn, inputs } = testInputsOf(name);
  const declared = tasks[`${name}#test`] ?? tasks.test;
  expect([...declared.dependsOn, ...declared.inputs]).toEqual(expect.arrayContaining([...dependsOn, ...inputs]));
});

test("a test's own imports are followed", () => {
  expect(testInputsOf("@x/client").dependsOn).toContain("@x/cli#build");
});
