import type { BlindChoice, BlindTurn } from "@x/client";
import { useEffect, useRef, useState } from "preact/hooks";
import { send } from "../lib/api.js";
import { readStored, writeStored } from "../lib/stored.js";
import { useAction } from "../lib/use-action.js";

/** It outlasts a reload, which so finds the same pair. People who share a key each have their own. */
const seat = readStored("localStorage", "seat") ?? crypto.getRandomValues(new Uint32Array(4)).join("");
/** Nobody reads a pair in less, so an earlier press was meant for the one before. */
const readingMs = 400;

/** A reviewer's pair, and what can be done with it. */
export function useTurn(id: string, reviewer?: string) {
  const [turn, setTurn] = useState<BlindTurn>();
  const shownAt = useRef(0);
  const who = { seat, reviewer };
  const acting = useAction(async (choice?: BlindChoice | "undo") => {
    writeStored("localStorage", "seat", seat);
    const pair = turn?.pair?.number;
    if (choice === "undo") await send("POST", ["blind-tests", id, "undo"], who);
    else if (choice && pair !== undefined)
      await send("POST", ["blind-tests", id, "judgments"], { ...who, pair, choice });
    // The judged pair goes at once, so that it cannot be taken for the next.
    if (turn) setTurn({ ...turn, pair: undefined, ended: undefined, waitingFor: choice ? "model" : turn.waitingFor });
    setTurn(await send("POST", ["blind-tests", id, "next"], who));
    shownAt.current = performance.now();
  });
  useEffect(() => {
    if (acting.busy || acting.error !== undefined || (turn && !turn.waitingFor)) return;
    const timer = setTimeout(acting.run, turn?.waitingFor === "reviewers" ? 5000 : 0);
    return () => clearTimeout(timer);
  }, [turn, acting.busy, acting.error]);
  return {
    turn,
    error: acting.error,
    retry: () => acting.run(),
    undo: () => acting.run("undo"),
    choose: (choice: BlindChoice) =>
      turn?.pair && performance.now() - shownAt.current > readingMs && acting.run(choice),
  };
}
