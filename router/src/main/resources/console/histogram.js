// Reads latencies from the router's Prometheus text.

/** @typedef {{ms: number, count: number}[]} Histogram how many took at most so long, ascending */

/** @type {(metrics: string, name: string) => Histogram} */
export function histogram(metrics, name) {
  const bucket = new RegExp(`^${name}_bucket\\{le="(.+?)"\\} (\\S+)`, "gm");
  return [...metrics.matchAll(bucket)].map(([, seconds, count]) => ({
    ms: seconds === "+Inf" ? Infinity : Number(seconds) * 1000,
    count: Number(count),
  }));
}

/**
 * A quantile of what was recorded between two readings, interpolated within its bucket. It is null
 * if nothing was, or if the router has restarted.
 *
 * @type {(share: number, before: Histogram, after: Histogram) => number | null}
 */
export function quantile(share, before, after) {
  if (before.length !== after.length) return null;
  const added = after.map(({ ms, count }, index) => ({ ms, count: count - before[index].count }));
  const rank = share * (added.at(-1)?.count ?? 0);
  if (rank <= 0 || added.some(({ count }) => count < 0)) return null;
  const index = added.findIndex(({ count }) => count >= rank);
  const low = added[index - 1] ?? { ms: 0, count: 0 };
  const high = added[index];
  if (high.ms === Infinity) return low.ms;
  return low.ms + ((high.ms - low.ms) * (rank - low.count)) / (high.count - low.count);
}
