import { isWhetstoneError } from "@x/core";
import type { LogEntry, PromptInfo } from "@x/versioning";
import type { LangfuseContext } from "../context.js";
import type { LangfuseSummary, PromptQuery } from "../types.js";
import { visibleVersions } from "./notes.js";
import { formOf, latest, latestOf, typeOf } from "./serve.js";

export async function listPrompts(context: LangfuseContext, query: PromptQuery) {
  const { label, tag, since, until, page, limit } = query;
  const name = query.name?.normalize("NFC");
  const filter = { prefix: name, label: label === latest ? undefined : label, tags: tag === undefined ? [] : [tag] };
  const found: PromptInfo[] = [];
  for (const info of await context.registry.list(filter)) {
    if (name !== undefined && info.name !== name) continue;
    const anyTime = since === undefined && until === undefined;
    if (anyTime || (await matching(context, info, query)).length > 0) found.push(info);
  }
  const items: LangfuseSummary[] = [];
  for (const info of found.slice((page - 1) * limit, page * limit)) {
    const versions = await matching(context, info, query);
    const last = versions.find(({ labels }) => labels.includes(latest)) ?? versions[0];
    if (!last) continue;
    const form = await formOf(context, await context.registry.get({ name: info.name, id: last.id })).catch((error) => {
      // It is listed, so that fetching it can say why it is not served.
      if (isWhetstoneError(error, "INVALID_PROMPT")) return { template: [], config: {} };
      throw error;
    });
    items.push({
      name: info.name,
      type: typeOf(form.template),
      versions: versions.map(({ number }) => number).reverse(),
      labels: versions.flatMap(({ labels }) => labels).sort(),
      tags: info.tags,
      lastUpdatedAt: new Date(last.createdAt).toISOString(),
      lastConfig: form.config,
    });
  }
  return { items, total: found.length };
}

async function matching(context: LangfuseContext, info: PromptInfo, query: PromptQuery): Promise<LogEntry[]> {
  const { label, since = -Infinity, until = Infinity } = query;
  const head = await latestOf(context, info);
  return (await visibleVersions(context, info.name))
    .map((version) => ({
      ...version,
      labels: [...version.labels.filter((each) => each !== latest), ...(version.id === head?.id ? [latest] : [])],
    }))
    .filter(({ labels }) => label === undefined || labels.includes(label.normalize("NFC")))
    .filter(({ createdAt }) => createdAt >= since && createdAt < until);
}
