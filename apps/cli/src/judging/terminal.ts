import { emitKeypressEvents, type Key } from "node:readline";
import { asText, type BlindPair, type BlindTurn, counted } from "@x/core";
import { wordPieces } from "@x/dashboard";
import type { Review } from "@x/integration";
import { isColoured, paint, printable } from "../print/text.js";

type Reply = Awaited<ReturnType<Review>>;

const replies = new Map<string, Reply>([
  ["left", "left"],
  ["l", "left"],
  ["right", "right"],
  ["r", "right"],
  ["down", "equal"],
  ["e", "equal"],
  ["s", "skip"],
  ["u", "undo"],
  ["q", "stop"],
]);

/** A terminal never says that a key was let go. A held key repeats sooner than this, and nobody reads a pair so fast. */
const repeatMs = 700;

/** A reviewer at the keyboard. Keys that are pressed while no pair is on the screen do nothing. */
export function terminalReview(before: () => void): { review: Review; close(): void } {
  const { stdin, stderr } = process;
  let waiting: { canUndo: boolean; isTold?: boolean; resolve(reply: Reply): void } | undefined;
  let last = { reply: "", at: 0 };

  function onKey(_: string, { name = "", ctrl, meta }: Key): void {
    if (ctrl && name === "c" && !waiting) process.kill(process.pid, "SIGINT");
    const reply = ctrl ? (name === "c" || name === "d") && "stop" : !meta && replies.get(name);
    if (!reply) return;
    const isHeld = reply === last.reply && performance.now() - last.at < repeatMs;
    last = { reply, at: performance.now() };
    if (isHeld && reply !== "stop" && waiting && !waiting.isTold) {
      stderr.write("(taken for a held key: wait a second, then press it again) ");
      waiting.isTold = true;
    }
    if (!waiting || (isHeld && reply !== "stop") || (reply === "undo" && !waiting.canUndo)) return;
    stderr.write(`${reply}\n`);
    waiting.resolve(reply);
    waiting = undefined;
  }
  emitKeypressEvents(stdin);
  stdin.setRawMode(true).on("keypress", onKey);

  return {
    close: () => void stdin.setRawMode(false).off("keypress", onKey).pause(),
    review(pair, turn) {
      before();
      stderr.write(printable(screenOf(pair, turn), { colours: true }));
      return new Promise((resolve) => {
        waiting = { canUndo: turn.canUndo, resolve };
      });
    },
  };
}

function screenOf({ input, left, right }: BlindPair, { nearness, judgments, canUndo }: BlindTurn): string {
  const indented = (text: string) => (text || "(empty)").replace(/^/gm, "  ").replace(/[\u202d\u202e]/g, "\ufffd");
  const marked = wordPieces(left, right).map((pieces) =>
    pieces.map(({ text, changed }) => (!changed ? text : isColoured ? paint("marked", text) : `[${text}]`)).join(""),
  );
  const bar = "#".repeat(Math.floor(nearness * 20)).padEnd(20, "-");
  return [
    "",
    paint("dim", `-- ${counted(judgments, "judgment")} so far. Verdict: [${bar}]`),
    ...Object.entries(input).flatMap(([name, value]) => [paint("bold", name), indented(asText(value ?? ""))]),
    "",
    ...["Left", "Right"].flatMap((title, at) => [paint("bold", title), indented(marked[at] ?? "")]),
    "",
    `Which is better? l left, r right, e equal, s skip${canUndo ? ", u undo" : ""}, q quit: `,
  ].join("\n");
}
