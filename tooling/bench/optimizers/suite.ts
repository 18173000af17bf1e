import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "@x/core";
import { manageModel, resolveEmbedder, resolveModel } from "@x/models";
import { openStore } from "@x/store";
import type { Upstream } from "./endpoint.js";
import { axPin } from "./methods/ax.js";
import { dspyPins } from "./methods/dspy.js";
import type { Options } from "./options.js";
import { publicTasks } from "./public-tasks.js";
import { simulatedEmbedder, simulatedModel } from "./simulator/simulator.js";
import { simulatedTask, worlds } from "./simulator/worlds.js";
import type { Task } from "./task.js";

/** The tasks of one benchmark and the model behind them. */
export interface Suite {
  readonly title: string;
  /** Named after the model, the rows and the peers' versions, so that unlike cells never meet in a report. */
  readonly folder: string;
  trials(seed: number): { task: Task; upstream: Upstream }[];
  close(): Promise<void>;
}

export async function openSuite(options: Options): Promise<Suite> {
  const { model: spec, data, writerTokens: writer, concurrency, firstSeed, out } = options;
  const folderFor = (name: string, ...settings: unknown[]) => {
    const hash = hashOf([axPin, dspyPins, options.adapter, settings]).slice(0, 8);
    const folder = join(out, `${name}-${hash}${firstSeed > 0 ? `-from-${firstSeed}` : ""}`);
    mkdirSync(join(folder, "cells"), { recursive: true });
    return folder;
  };

  if (spec === undefined || data === undefined) {
    const embedder = simulatedEmbedder();
    return {
      title: "a simulated model",
      folder: folderFor("simulated", worlds),
      trials: (seed) =>
        worlds.map((world) => ({
          task: simulatedTask(world, seed),
          upstream: { model: simulatedModel(world, seed), embedder, maxTokens: { task: 256, writer } },
        })),
      close: async () => {},
    };
  }

  const tasksOf = await publicTasks(data, options.tuning);
  const server = { baseUrl: options["base-url"] };
  const [bare, embedder] = [await resolveModel(spec, server), await resolveEmbedder(options.embedder, server)];
  const folder = folderFor("real", bare.id, embedder.id, writer, tasksOf(0));
  // This cache lies behind the counter: it spares the upstream a request that it has answered, and no method a call.
  const store = await openStore(join(folder, "answers.db"));
  const model = manageModel(bare, { cache: store.answers, concurrency, timeoutMs: 600_000 });
  return {
    title: bare.id,
    folder,
    trials: (seed) =>
      tasksOf(seed).map(({ maxTokens, ...task }) => ({
        task,
        upstream: { model, embedder, maxTokens: { task: maxTokens, writer } },
      })),
    close: () => store.close(),
  };
}
