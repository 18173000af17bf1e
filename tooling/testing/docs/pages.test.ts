import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { anchorOf, blocksOf, isProgram, manual, pagesWithExamples, proseOf, read, readmes, root } from "./pages.js";
import { setups } from "./setups/index.js";

const pages = ["README.md", "CONTRIBUTING.md", ...manual, ...readmes];

test("every link between pages leads to a file and a heading", () => {
  const anchorsOf = (page) => [...proseOf(read(page)).matchAll(/^#+ (.*)/gm)].map(([, title]) => anchorOf(title));
  const broken = pages.flatMap((page) =>
    [
      ...proseOf(read(page))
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

test("the index links to every page", () => {
  const index = read("apps/docs/README.md");
  const names = manual.map((page) => page.replace("apps/docs/", ""));
  expect(names.filter((name) => !index.includes(`](${name}`))).toEqual(["README.md"]);
});

test("CONTRIBUTING.md names every folder", () => {
  const folders = ["packages", "apps", "tooling"].flatMap((parent) =>
    readdirSync(join(root, parent), { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !/^(\.|node_modules)/.test(entry.name))
      .map(({ name }) => `${parent}/${name}`),
  );
  expect(folders.filter((folder) => !read("CONTRIBUTING.md").includes(`\`${folder}\``))).toEqual([]);
});

test("every README has an example that is run, and every set-up a page", () => {
  expect(pagesWithExamples).toEqual(expect.arrayContaining(readmes));
  const names = pagesWithExamples.map((page) => page.replace("apps/docs/", ""));
  expect(names).toEqual(expect.arrayContaining(Object.keys(setups)));
});

test("only a few examples are not run, and no block escapes by its language", () => {
  const blocks = ["README.md", ...manual, ...readmes]
    .filter((page) => page !== "apps/docs/benchmarks.md")
    .flatMap((page) => blocksOf(read(page)).map((block) => ({ page, ...block })));
  expect(blocks.filter(({ notRun }) => notRun).map(({ page }) => basename(page))).toEqual([
    ...Array(2).fill("README.md"),
    ...Array(4).fill("install.md"),
    "local-models.md",
  ]);
  const isData = ({ language }) => /^(|text|diff|json|yaml|csv)$/.test(language);
  expect(blocks.filter((block) => !block.file && !isProgram(block) && !isData(block))).toEqual([]);
});

test("a block knows its line and its mark", () => {
  const text = "# Title\n\n```sh\nls\n```\n\n<!-- not run: it downloads -->\n```js\n1;\n```\n";
  expect(blocksOf(text)).toEqual([
    { language: "sh", code: "ls\n", line: 4 },
    { language: "js", code: "1;\n", line: 9, notRun: "it downloads" },
  ]);
});
