import { read } from "../pages.js";
import type { Given } from "../programs.js";

/** What a page takes for granted, and what shows that its examples did their job. */
interface Setup {
  readonly files?: Readonly<Record<string, string>>;
  /** Shell commands for before the first block, and after the last. */
  readonly before?: string;
  readonly after?: string;
  readonly given?: Given;
  /** Texts that must be among all that is printed. */
  readonly prints?: readonly string[];
}

/** By a page's path in the manual, or a README's in the repository. */
export type Setups = Readonly<Record<string, Setup>>;

export const triage = read("apps/cli/example/triage.yaml");
export const tickets = read("apps/cli/example/tickets.csv");
export const firstTickets = (count: number) => `${tickets.split("\n", count + 1).join("\n")}\n`;
export const shorter = "template: 'Route this message to a team: {{text}}'\n";
// A quarter of the example's rows keeps the runs short.
export const example = { "triage.yaml": triage, "shorter.yaml": shorter, "tickets.csv": firstTickets(100) };
export const committed = { files: example, before: "whetstone commit triage.yaml" };
export const shipped = { files: example, before: "whetstone commit triage.yaml; whetstone promote triage" };
export const served = { files: example, before: `${shipped.before}; whetstone serve` };
export const asked = (name: string) => ({
  [`${name}.txt`]: "{{text}}",
  [`${name}.csv`]: "text,expected\nWhat is 2 + 2?,4\n",
});
export const questions = `question\n${Array.from({ length: 60 }, (_, n) => `Where is order ${n}?\n`).join("")}`;
export const field = (path: string) => `node -p 'JSON.parse(fs.readFileSync(0)).${path}'`;
export const git = "git -c user.name=Reader -c user.email=reader@example.com";
