// A real local model writes a sentence with given words, and a checker asks again for those that are missing.
import { resolveModel } from "@x/models";
import { interact, reject, sample, search } from "@x/search";

function sentenceWith(words: string[]) {
  return interact({
    ask: { prompt: "Write one short sentence that uses these words: {words}.", variables: { words: words.join(", ") } },
    check(sentence) {
      const missing = words.filter((word) => !sentence.toLowerCase().includes(word));
      if (missing.length === 0) return sentence;
      // A model this small repeats its answer when told to correct it, but follows a request for a new one.
      const missingFirst = [...new Set([...missing, ...words])];
      return reject(`Now write a new sentence about a ${missingFirst.join(" and a ")}.`);
    },
    maxRejections: 2,
  });
}

const model = await resolveModel("local:HuggingFaceTB/SmolLM2-135M-Instruct");
const prompting = sample({ settings: { maxTokens: 32, temperature: 0 } });
const tasks = [
  "horse storm",
  "fox sunset",
  "girl snow lamp",
  "sailor wind letter",
  "baker morning fog",
  "train forest owl",
  "child ocean kite shell",
  "nurse garden clock bee",
].map((task) => task.split(" "));

for (const words of tasks) {
  const run = search(() => sentenceWith(words), { model, prompting, budget: { calls: 3 }, trace: true });
  const solution = await run.first();
  console.log(`\n${words.join(", ")}: ${solution ? "passed" : "not repaired"}, calls: ${run.spent.calls}`);
  for (const { request, response } of run.trace().calls) {
    console.log(`  > ${request.messages.at(-1)?.content}\n  < ${JSON.stringify(response?.text)}`);
  }
}
