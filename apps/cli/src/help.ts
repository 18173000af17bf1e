import type { Command } from "commander";

/** Every command, by the job that it serves, in the order in which `--help` lists them. */
const jobs = {
  "Start:": "init render examples",
  "Measure and improve a prompt:": "eval compare improve judge test check-judge dataset",
  "Keep versions:": "commit list show log diff branch merge archive delete",
  "Keep prompts in git:": "status push pull types",
  "Ship and roll back:": "promote rollback rollout",
  "Run in production:": "serve keys worker runs feedback scan",
  "Look after the store:": "config health export import verify cache",
};

const model = "--model openai:gpt-5.4-mini";

/** By a command's full name. They use the files that `init` writes. */
export const examples: Readonly<Record<string, readonly string[]>> = {
  "": ["init", `improve triage.yaml --data tickets.csv ${model}`, "help improve"],
  init: ["init my-project"],
  render: ['render triage.yaml --var text="I was charged twice"'],
  examples: [`examples triage.yaml --count 100 --out drafts.csv ${model}`],
  eval: [`eval triage.yaml --data tickets.csv ${model}`, "eval triage.yaml --data tickets.csv --fail-on below:0.9"],
  compare: [
    `compare triage.yaml shorter.yaml --data tickets.csv ${model}`,
    `compare triage.yaml --data tickets.csv ${model} --model openai:gpt-5.4-nano`,
  ],
  improve: [
    `improve triage.yaml --data tickets.csv ${model} --budget 800 --dry-run`,
    `improve triage.yaml --data tickets.csv ${model} --budget 800 --promote`,
  ],
  judge: [`judge triage.yaml shorter.yaml --data inputs.csv ${model}`],
  test: ["test", "test --watch"],
  "check-judge": [`check-judge --data graded.csv --scorer "rubric:The answer is polite" ${model}`],
  dataset: ["dataset add tickets tickets.csv", "dataset check tickets"],
  commit: ['commit triage.yaml -m "Name the teams"'],
  list: ["list --label production"],
  show: ["show triage@production"],
  log: ["log triage", "log triage --label production"],
  diff: ["diff triage@production triage.yaml"],
  status: ["status prompts"],
  push: ["push prompts --label staging"],
  pull: ["pull prompts"],
  promote: ['promote triage@2 --reason "Proven on the holdout"'],
  rollback: ['rollback triage --reason "The tone is off"'],
  rollout: ["rollout start triage@2 --share 0.2", "rollout status triage"],
  "rollout start": ["rollout start triage@2 --share 0.2"],
  serve: [`serve ${model}`],
  keys: ["keys create app", "keys create deploy --scope admin"],
  worker: [`worker ${model}`],
  runs: ["runs list triage"],
  feedback: ["feedback patterns triage", "feedback export triage --out corrections.csv"],
  scan: ["scan message.txt --fail-on injection"],
  config: ["config --set screening.input=block"],
  export: ["export backup.jsonl"],
  import: ["import backup.jsonl --db new.db"],
};

/** Groups the declared commands by job, and ends each one's help with its examples. */
export function arrangeHelp(program: Command): void {
  const commands = program.commands as Command[];
  const order = Object.entries(jobs).flatMap(([job, names]) => names.split(" ").map((name) => ({ job, name })));
  const placeOf = (command: Command) => order.findIndex(({ name }) => name === command.name());
  commands.sort((a, b) => placeOf(a) - placeOf(b));
  for (const command of commands) command.helpGroup(order[placeOf(command)]?.job ?? "");
  program.commandsGroup("Help:").helpCommand("help [command]", "show a command's flags and examples");
  addExamples(program, "");
}

function addExamples(command: Command, name: string): void {
  const lines = examples[name]?.map((example) => `  whetstone ${example}`);
  if (lines) command.addHelpText("after", `\n${lines.length > 1 ? "Examples" : "Example"}:\n${lines.join("\n")}`);
  for (const each of command.commands) addExamples(each, `${name} ${each.name()}`.trim());
}
