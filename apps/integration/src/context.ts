import { checkExtras, idsFrom, WhetstoneError } from "@x/core";
import { createDatasets } from "@x/datasets";
import { createCollector } from "@x/feedback";
import { createJudging } from "@x/judging";
import type { Langfuse } from "@x/langfuse";
import { createLangfuse } from "@x/langfuse";
import type { CallSettings } from "@x/models";
import { createModelCatalog } from "@x/models";
import type { Rollouts } from "@x/rollouts";
import { createRollouts, liveKind } from "@x/rollouts";
import type { RunKeeper } from "@x/runs";
import { createRuns } from "@x/runs";
import type { Serving } from "@x/serving";
import { createServing } from "@x/serving";
import { openStore } from "@x/store";
import { createRegistry } from "@x/versioning";
import { createSettings } from "./config/settings.js";
import { beginCounters, feed, metricsObserver } from "./feed-metrics.js";
import { requireOwnExamples } from "./feedback/held-examples.js";
import { forgetSearches } from "./improve/searched-rows.js";
import type { JudgingSetup } from "./judging/start.js";
import type { StoreObserver } from "./observed-store.js";
import { observedStore } from "./observed-store.js";
import type { WhetstoneOptions } from "./options.js";
import { storeLocation } from "./options.js";
import { perform, pinWith } from "./queued-runs.js";
import { createRedaction } from "./redaction.js";
import { withoutReviews } from "./review/marks.js";
import { forgetImprovements } from "./worker/improvement/state.js";

export interface Context extends Basics {
  readonly rollouts: Rollouts;
  readonly runs: RunKeeper;
  readonly serving: Serving;
  readonly adapter: Langfuse;
}

type Basics = Awaited<ReturnType<typeof openBasics>>;

/** What the features are built on. */
async function openBasics(options: WhetstoneOptions, observers: readonly StoreObserver[]) {
  const {
    db = storeLocation(options.env ?? process.env),
    clock = Date.now,
    metrics,
    concurrency,
    retries,
    timeoutMs,
  } = options;
  checkExtras(options, "options");
  const store = observedStore(typeof db === "string" ? await openStore(db) : db, observers);
  const now = () => Math.floor(clock());
  const newId = idsFrom(options.random);
  const settings = createSettings(store.documents, options.config, now);
  const redaction = createRedaction(settings, options.redact);
  const onCall: CallSettings["onCall"] = metrics && ((call) => feed(metrics, (to) => to.recordModelCall(call)));
  const closing: (() => Promise<void>)[] = [];
  return {
    ...{ store, clock, now, newId, settings, redaction, metrics },
    registry: createRegistry({
      store: store.prompts,
      documents: store.documents,
      clock,
      admit: requireOwnExamples.bind(undefined, store),
    }),
    records: createCollector({ store: store.feedback, currentRedact: redaction.current, clock, newId }),
    datasets: createDatasets({ store, now }),
    judging: createJudging<JudgingSetup>({ store, now, newId }),
    models: createModelCatalog(options),
    calls: { concurrency, retries, timeoutMs, clock, onCall },
    /** `close` waits for `work`, the last given first, before it closes the store. */
    onClose: (work: () => Promise<void>) => void closing.push(work),
    async close(): Promise<void> {
      try {
        while (closing.length > 0) await closing.pop()?.();
      } finally {
        if (typeof db === "string") await store.close();
      }
    },
  };
}

export async function openContext(options: WhetstoneOptions): Promise<Context> {
  const observers: StoreObserver[] = [];
  const basics = await openBasics(options, observers);
  const { store, registry, records, settings, redaction, metrics, now, newId } = basics;

  const adapter = createLangfuse({
    ...{ store, registry, now },
    currentRedact: redaction.current,
    candidateOf: async (name) => (await rollouts.live(name))?.candidate,
    async scoreRules() {
      const { scores } = (await settings.read()).langfuse;
      // Without its rule, a score would be refused for good or misread. An SDK tries again after a 503.
      if (settings.fault?.of === "store") throw new WhetstoneError("STORE_FAILED", settings.fault.problem);
      return scores;
    },
  });
  const runs = createRuns({
    ...{ store, now, newId },
    perform: (request, given) => perform({ ...basics, adapter, rollouts }, request, given),
    pin: pinWith(basics),
    config: async () => (await settings.read()).runs,
    storedFeedback: async (ids) => (await records.find(ids)).map(({ id }) => id),
  });
  const rollouts: Rollouts = createRollouts({
    ...{ store, registry, now, newId },
    defaults: async () => (await settings.read()).rollout,
    trustedUsers: async () => (await settings.read()).improvement.trustedUsers,
    counted: withoutReviews({ store }),
    findProof: runs.findProof,
    objection: adapter.objection,
    onUpdate: (update) => feed(metrics, (to) => to.recordAbTest(update)),
  });
  const serving = createServing({
    ...{ store, registry, records, settings, newId },
    ...{ models: basics.models, calls: basics.calls, clock: basics.clock, prices: options.prices },
    knownRedact: redaction.known,
    liveRollout: rollouts.live,
    reportGaps: rollouts.reportGaps,
  });
  basics.onClose(serving.close);
  basics.onClose(adapter.close);

  if (metrics) observers.push(metricsObserver(store, metrics));
  observers.push(
    {
      promptChanged: serving.changed,
      documentChanged: (kind, id) => (kind === liveKind ? serving.changed(id) : undefined),
      flush: () => serving.flush(),
      erased: serving.erased,
    },
    { addingRecords: rollouts.noteArrivals, removingPrompt: rollouts.forget },
    { removingPrompt: (name) => forgetImprovements(basics, name) },
    { removingPrompt: runs.forget },
    { removingPrompt: basics.judging.forget },
    { removingPrompt: adapter.forget },
    { removingPrompt: (name) => forgetSearches(basics, name) },
  );
  await beginCounters(basics);
  return { ...basics, adapter, runs, rollouts, serving };
}
