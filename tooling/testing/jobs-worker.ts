// A worker to kill: jobs-worker.ts URL quick|default. It takes one job of the type "a", and never ends it.
import { openStore } from "@x/store";
import { quickJobs } from "./jobs-workers.js";

const [url = "", pace] = process.argv.slice(2);
// The pipe closes if the parent dies: no worker outlives it.
process.stdin.on("end", () => process.exit(1)).resume();

const countListeners = () => process.listenerCount("SIGINT") + process.listenerCount("SIGTERM");
const before = countListeners();
const { jobs } = pace === "quick" ? quickJobs(url) : await openStore(url);
function a(payload: unknown): Promise<void> {
  console.log(JSON.stringify({ payload, signalListeners: countListeners() - before }));
  return new Promise(() => {});
}
await jobs.work({ a }, { concurrency: 1 });
