// A scripted chat endpoint that answers at once and keeps nothing. It prints its base URL.
import { createServer } from "node:http";

const reply = JSON.stringify({
  id: "scripted",
  object: "chat.completion",
  created: 0,
  model: "scripted",
  choices: [{ index: 0, message: { role: "assistant", content: "billing" }, finish_reason: "stop" }],
  usage: { prompt_tokens: 40, completion_tokens: 1, total_tokens: 41 },
});

const server = createServer((request, response) => {
  request.resume().on("end", () => response.setHeader("content-type", "application/json").end(reply));
});
server.listen(0, "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}/v1`);
});
// It ends with the process that started it, however that one ends.
process.stdin.resume().on("end", () => process.exit());
