// Run by recorder.test.ts: two facades with a record queued, one of which has lost its store.
import { scriptedModel } from "@x/core";
import { openStore } from "@x/store";
import { createWhetstone } from "../../src/index.js";

const lost = await openStore(":memory:");
for (const db of [process.argv[2], lost]) {
  const config = { recording: { flushSeconds: 60 } };
  const whetstone = await createWhetstone({ db, config, model: scriptedModel(() => "ok") });
  await whetstone.execute({ name: "p", template: "Hello" });
}
await lost.close();
