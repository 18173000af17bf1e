// An application that records three calls and ends without closing. Usage: ending-app.mjs HOW facade|client LOCATION
import { createClient } from "../../../packages/client/dist/index.js";
import { createWhetstone } from "../../integration/dist/index.js";

const [how, kind, location] = process.argv.slice(2);
const redact = how === "async hook" ? async (text) => text : undefined;
const whetstone =
  kind === "client"
    ? createClient({ url: location, flushSeconds: 60, redact: ["phone"] })
    : await createWhetstone({ db: location, redact, config: { recording: { flushSeconds: 60, redact: ["phone"] } } });
const resolved = await whetstone.resolve("p");
for (const id of ["a", "b", "c"]) await whetstone.record(resolved, { id, output: "Ring 555-0123" });

setInterval(() => {}, 1000);
if (how === "exit" || how === "async hook") process.exit(3);
if (how === "throw") throw new Error("The application failed.");
if (how === "own handler") process.once("SIGTERM", () => setTimeout(() => process.exit(7), 50));
if (how === "last listener") {
  // As the package signal-exit does: it ends the process only if no other listener is there.
  process.on("SIGTERM", function listener() {
    if (process.listenerCount("SIGTERM") > 1) return;
    process.off("SIGTERM", listener).kill(process.pid, "SIGTERM");
  });
}
process.kill(process.pid, how === "SIGINT" ? how : "SIGTERM");
