// Reads the latency limits, and how many requests kept them, from the router's Prometheus text.

import { duration, sum } from "./format.js";

/** @typedef {Map<string, number>} Judged ended requests, by what they missed */

/** The values of the label `missed` that have each cause. */
const CAUSES = {
  "first token": ["ttft", "both"],
  gaps: ["gap", "both"],
  "total time": ["total"],
  errors: ["error"],
};

/** @type {(metrics: string, name: string) => {labels: string, value: number}[]} */
const samples = (metrics, name) =>
  [...metrics.matchAll(new RegExp(`^${name}\\{(.*)\\} (\\S+)`, "gm"))].map(([, labels, value]) => ({
    labels,
    value: Number(value),
  }));

/** Of all pools together. @type {(metrics: string) => Judged} */
export function judged(metrics) {
  const counts = new Map();
  for (const { labels, value } of samples(metrics, "baton_judged_requests_total")) {
    const missed = labels.match(/missed="(\w+)"/)?.[1];
    counts.set(missed, (counts.get(missed) ?? 0) + value);
  }
  return counts;
}

/**
 * The share of the requests between two readings that kept the limits, and the commonest cause of a
 * miss. Both are null if no request ended, or if the router has restarted.
 *
 * @param {Judged} before
 * @param {Judged} after
 */
export function attainment(before, after) {
  /** @param {string} missed */
  const added = (missed) => (after.get(missed) ?? 0) - (before.get(missed) ?? NaN);
  const all = [...after.keys()].map(added);
  if (!(sum(all) > 0) || all.some((count) => count < 0)) return { share: null, cause: null };
  const [worst] = Object.entries(CAUSES)
    .map(([cause, labels]) => ({ cause, count: sum(labels.map(added)) }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
  return { share: added("none") / sum(all), cause: worst?.cause ?? null };
}

/** Both limits in a few words. @param {string} metrics */
export function limitsInForce(metrics) {
  const [ttft, gap] = ["ttft", "gap"].map((name) => samples(metrics, `baton_${name}_limit_seconds`));
  if ([ttft, gap].some((pools) => new Set(pools.map(({ value }) => value)).size > 1)) {
    return "each pool's own";
  }
  // A default limit on the first token grows with the prompt.
  const least = ttft[0]?.labels.includes('source="default"') ? "≥ " : "";
  const parts = [
    ttft[0] && `first ${least}${duration(ttft[0].value * 1000)}`,
    gap[0] && `gap ${duration(gap[0].value * 1000)}`,
  ];
  return parts.filter(Boolean).join(", ");
}
