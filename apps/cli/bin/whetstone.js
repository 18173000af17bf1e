#!/usr/bin/env node
const entry = new URL("../dist/index.js", import.meta.url).href;
const { main } = await import(entry).catch((error) => {
  if (error.code !== "ERR_MODULE_NOT_FOUND" || error.url !== entry) throw error;
  console.error('Whetstone is not built yet. Run "npm run build" in the root of the repository.');
  process.exit(1);
});
process.exitCode = await main(process.argv.slice(2));
