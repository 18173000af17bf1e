import type { Clock } from "@x/core";
import type { Progress } from "@x/integration";
import type { LocalOptions } from "@x/models";
import { duration, printable } from "./text.js";

export interface Status {
  progress(progress: Progress): void;
  loading: NonNullable<LocalOptions["onProgress"]>;
  warn(warning: string): void;
  end(): void;
}

type Stream = Pick<NodeJS.WriteStream, "write"> & Partial<Pick<NodeJS.WriteStream, "isTTY" | "columns">>;

const phases = { evaluate: "Evaluating", search: "Searching", prove: "Proving", draft: "Drafting" };
const steps = { download: "Downloading", convert: "Converting" };

/** Progress and warnings. A terminal gets one line that is redrawn; a log gets a line for each phase and every 15 seconds. */
export function createStatus(stream: Stream, clock: Clock = () => performance.now()): Status {
  const everyMs = stream.isTTY ? 100 : 15_000;
  let last = { title: "", at: 0 };
  let drawn = false;
  /** When the first answer that was not cached came: the pace is measured from there, so loading a model is no part of it. */
  let firstAnswerAt: number | undefined;
  let [isPaused, wasSlowed] = [false, false];

  function end(): void {
    if (drawn) stream.write("\r\x1b[K");
    drawn = false;
  }

  function draw(title: string, share: number, detail: () => string): void {
    if (title === last.title && clock() - last.at < everyMs) return;
    last = { title, at: clock() };
    const filled = Math.round(Math.min(1, share || 0) * 24);
    const line = printable(`${title} [${"#".repeat(filled).padEnd(24, "-")}] ${detail()}`);
    drawn = stream.isTTY === true;
    stream.write(drawn ? `\r${line.slice(0, (stream.columns || 80) - 1)}\x1b[K` : `${line}\n`);
  }

  function say(line: string): void {
    end();
    stream.write(`${printable(line)}\n`);
  }

  /** Tells of each pause and its end. A rate limit comes and goes all the time, so it is told once. */
  function tellOf(pace: Progress["pace"]): void {
    if (pace?.state === "paused") {
      if (!isPaused) say(pace.message);
    } else if (isPaused) say("The provider answers again.");
    else if (pace && !wasSlowed) say(pace.message);
    isPaused = pace?.state === "paused";
    wasSlowed ||= pace?.state === "slowed";
  }

  return {
    end,
    progress({ phase, done, cached, total, pace }) {
      tellOf(pace);
      if (phase === "draft") return draw(phases[phase], done / total, () => `${done}/${total} rows`);
      const made = done - cached;
      if (made > 0) firstAnswerAt ??= clock();
      draw(phases[phase], done / total, () => {
        const secondsEach = (clock() - (firstAnswerAt ?? 0)) / 1000 / (made - 1);
        const left = made >= 5 ? `, about ${duration(secondsEach * (total - done))} left` : "";
        return `${done}/${total} calls${cached > 0 ? ` (${cached} cached)` : ""}${isPaused ? ", paused" : left}`;
      });
    },
    loading({ model, step, file, done, total }) {
      const detail = step === "download" ? `${file}, ${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB` : file;
      draw(`${steps[step]} ${model.split("/").at(-1)}`, done / total, () => detail);
    },
    warn: (warning) => say(`warning: ${warning}`),
  };
}
