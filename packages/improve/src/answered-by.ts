import { type AnswerCache, hashOf, type Model, type ModelResponse } from "@x/core";

/** Follows, for one run, which models answer behind one name, as the replies' `answeredBy` shows. */
export interface AnsweredBy {
  /** Whether a cached answer came from a model that no longer stands behind the name. */
  isOutdated(cached: ModelResponse): Promise<boolean>;
  /** Must be told of every response that the run uses. */
  note(response: ModelResponse): Promise<void>;
  /** Whether any answer that was used since the last call has turned out to be outdated. */
  usedOutdated(): boolean;
}

/** A server that gives this many names is a router, whose answers cannot be expected to come from one model. */
const mostNames = 16;
/** A model that has given none of this many latest replies has been replaced. */
const latestReplies = 20;

/**
 * The current models are those that answered lately in this run. Until one has, they are those of the last run that made a
 * call, which are kept in `cache`. A gateway that alternates between two has shown both after a few calls.
 */
export function watchAnsweredBy(
  { id, endpoint }: Model,
  cache: AnswerCache,
  warn: (warning: string) => void,
): AnsweredBy {
  const key = hashOf(["answered-by", id, endpoint]);
  let earlier: Promise<Set<string>> | undefined;
  const latest: string[] = [];
  let heard = new Set<string>();
  let isTold = false;
  const used = new Set<string>();
  let saving = Promise.resolve();

  const isGone = (name: string, current: ReadonlySet<string>) =>
    current.size > 0 && current.size < mostNames && !current.has(name);

  return {
    async isOutdated({ answeredBy }) {
      if (answeredBy === undefined) return false;
      earlier ??= cache.get(key).then((kept) => new Set(kept?.text.split("\n")));
      return isGone(answeredBy, heard.size > 0 ? heard : await earlier);
    },
    async note({ answeredBy, cached }) {
      if (answeredBy === undefined) return;
      used.add(answeredBy);
      if (cached) return;
      const before = [...heard].join("\n");
      latest.push(answeredBy);
      if (latest.length > latestReplies) latest.shift();
      heard = new Set(latest.toSorted());
      if (heard.size === 2 && !isTold) {
        isTold = true;
        warn(`More than one model answers as ${id}: ${[...heard].join(" and ")}.`);
      }
      const text = [...heard].join("\n");
      if (text === before) return;
      saving = saving.then(() => cache.set(key, { text }));
      await saving;
    },
    usedOutdated() {
      const any = [...used].some((name) => isGone(name, heard));
      used.clear();
      return any;
    },
  };
}
