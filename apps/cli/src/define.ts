import type { Command } from "commander";
import type { Outcome } from "./outcome.js";

/** Loads a command's module. `run` takes the arguments in order, then the flags. */
export type Load = () => Promise<{ run: (...args: never[]) => Promise<Outcome> }>;

/** Declares a command, under `parent` or else at the top. */
export type Define = (name: string, description: string, load: Load, parent?: Command) => Command;
