import { setTimeout as sleep } from "node:timers/promises";
import { WhetstoneError } from "@x/core";
import { type Alert, createMetrics } from "@x/metrics";
import type { AlertFlags } from "./flags.js";

const attempts = 3;
const timeoutMs = 5000;

/** Metrics whose alerts go to the log, and to the webhook if the flags name one. `settled` waits for those being posted. */
export function alertingMetrics(flags: AlertFlags, log: (line: string) => void) {
  const { alertWebhook: url, alertFailureRate: maxFailureRate = 0.1, alertNegativeRate: maxNegativeRate = 0.5 } = flags;
  // The address is never quoted: for most services it is the key.
  if (url !== undefined && !(/^https?:\/\/[^/@]+(\/|\?|$)/i.test(url) && URL.canParse(url))) {
    throw new WhetstoneError(
      "INVALID_ARGUMENT",
      "The webhook must be an http:// or https:// address with no password.",
      {
        place: { field: "--alert-webhook" },
      },
    );
  }
  let posting = Promise.resolve();

  async function post(to: string, body: string): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      const request = {
        method: "POST",
        headers: { "content-type": "application/json" },
        body,
        redirect: "manual",
      } as const;
      const response = await fetch(to, { ...request, signal: AbortSignal.timeout(timeoutMs) }).catch(() => undefined);
      await response?.body?.cancel().catch(() => {});
      if (response?.ok) return;
      const mayPass = !response || response.status === 429 || response.status >= 500;
      if (mayPass && attempt < attempts) await sleep(500 * attempt);
      else
        return log(
          `warning: The webhook ${response ? `answered ${response.status}` : "cannot be reached"}, so it missed an alert.`,
        );
    }
  }

  function onAlert(alert: Alert): void {
    const text = `${alert.state === "firing" ? "Alert" : "Resolved"} for ${alert.prompt}: ${alert.message}`;
    log(text);
    // Chat services show `text`, and would read a prompt's name as a link or a mention.
    const inert = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    if (url) posting = posting.then(() => post(url, JSON.stringify({ text: inert, ...alert })));
  }

  const metrics = createMetrics({ alerts: { maxFailureRate, maxNegativeRate, onAlert } });
  setInterval(metrics.checkAlerts, 60_000).unref();
  return { metrics, settled: () => posting };
}
