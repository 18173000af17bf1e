// The least that an evaluation can do: no cache, retries, checks or statistics. Usage: bare.js URL PROMPT ROWS CONCURRENCY
import { readFileSync } from "node:fs";

const [url, promptFile = "", rowsFile = "", concurrency] = process.argv.slice(2);
const template = readFileSync(promptFile, "utf8");
const lines = readFileSync(rowsFile, "utf8").trim().split("\n").slice(1);
let [next, right] = [0, 0];

async function work() {
  while (next < lines.length) {
    const [text = "", expected] = (lines[next++] ?? "").split(",");
    const messages = [{ role: "user", content: template.replace("{{text}}", text) }];
    const response = await fetch(`${url}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model: "scripted", messages }),
    });
    const { choices } = /** @type {{ choices: { message: { content: string } }[] }} */ (await response.json());
    if (choices[0]?.message.content === expected) right++;
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, work));
console.log(JSON.stringify({ calls: next, score: right / lines.length }));
