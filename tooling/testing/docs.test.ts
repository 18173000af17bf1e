import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const root = fileURLToPath(new URL("../..", import.meta.url));
const read = (path: string) => readFileSync(join(root, path), "utf8");
const inside = (folder: string) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`);
const libraries = [...inside("packages"), "apps/integration", "apps/server"];
const pages = [
  "README.md",
  "CONTRIBUTING.md",
  "apps/cli/README.md",
  ...inside("apps/docs"),
  ...libraries.map((folder) => `${folder}/README.md`),
];
const prose = (page: string) => read(page).replace(/^```.*?^```/gms, "");

test.each(libraries)("the first example in the README of %s runs on the built package", (folder) => {
  const input = /^```js\n(.*?)^```/ms.exec(read(`${folder}/README.md`))?.[1];
  const printed = execFileSync(process.execPath, ["--input-type=module"], {
    cwd: join(root, folder),
    input,
    encoding: "utf8",
  });
  expect(printed.trim()).not.toBe("");
});

test("every link between pages leads to a file and a heading", () => {
  const anchorsOf = (page: string) =>
    [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title = ""]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [
      ...prose(page)
        .replace(/`[^`\n]*`/g, "")
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the manual explains every error code", () => {
  const codes = [...read("packages/core/src/error.ts").matchAll(/\| "([A-Z_]+)"/g)].map(([, code]) => code);
  expect(codes).toContain("NOT_FOUND");
  expect(codes.filter((code) => !read("apps/docs/errors.md").includes(`\`${code}\``))).toEqual([]);
});
