// What each chart measures. It has one or two series, whose latest values stand above it.

/** @import {Point, PoolHistory} from "./shapes.js" */
import { clock, count, duration, percent } from "./format.js";
import { limitsInForce, missedMost, shareWithin } from "./limits.js";

/** The router's, for latencies. */
const WINDOW_MS = 10_000;

/** @typedef {{name: string, label: string, of: (point: Point) => number | null}} Series */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {(latest: Point) => string} note
 * @property {(pool: PoolHistory) => string} [caption] above the plot
 * @property {(latest: Point) => string | null} [missed] in place of a second series
 * @property {boolean} [lingers] whether its last figures stay while there is nothing to measure
 * @property {(value: number) => string} format
 * @property {number} least the lowest top of its axis
 * @property {Series[]} series
 */

/** @type {(title: string, field: "firstToken" | "gap", least: number) => Chart} */
const latency = (title, field, least) => ({
  title,
  note: () => `last ${duration(WINDOW_MS)}`,
  lingers: true,
  format: duration,
  least,
  series: [
    { name: `${field}50`, label: "median", of: (point) => point[field]?.medianMs ?? null },
    { name: `${field}95`, label: "p95", of: (point) => point[field]?.p95Ms ?? null },
  ],
});

/** @type {Chart[]} */
export const CHARTS = [
  {
    title: "Within limits",
    note: () => "of requests",
    caption: limitsInForce,
    missed: ({ judged }) => missedMost(judged),
    // Rounded down, so that 100% means no miss.
    format: (share) => percent(Math.floor(share * 100 + 1e-9) / 100),
    least: 1,
    series: [{ name: "withinLimits", label: "last minute", of: (p) => shareWithin(p.judged) }],
  },
  latency("First token", "firstToken", 10),
  latency("Between tokens", "gap", 2),
  {
    title: "Throughput",
    note: () => "tokens a second",
    format: count,
    least: 10,
    series: [
      { name: "generated", label: "generated", of: (point) => point.generatedPerSecond },
      { name: "prompt", label: "prompt", of: (point) => point.promptPerSecond },
    ],
  },
  {
    title: "KV use",
    note: () => "of all blocks",
    format: percent,
    least: 0.1,
    series: [
      { name: "decodeUse", label: "decode", of: (point) => point.decodeKvUse },
      { name: "prefillUse", label: "prefill", of: (point) => point.prefillKvUse },
    ],
  },
  {
    title: "Signal pools",
    note: ({ signals }) => (signals ? `of ${signals.size} each` : "none"),
    format: count,
    least: 4,
    series: [
      { name: "signalsInUse", label: "in use", of: (point) => point.signals?.inUse ?? null },
      { name: "signalsPeak", label: "peak", of: (point) => point.signals?.peak ?? null },
    ],
  },
];

/**
 * The figures above a chart, with a note that dates them if they are not the present's.
 *
 * @param {Chart} chart
 * @param {Point[]} points at least one
 */
export function headline({ note, lingers, format, series }, points) {
  const latest = points[points.length - 1];
  const isIdle = lingers && series[0].of(latest) === null;
  const shown = (isIdle && lastBusy(points, series[0])) || latest;
  const values = series.map(({ of }) => of(shown));
  return {
    note: shown === latest ? note(latest) : `at ${clock(new Date(shown.at))}`,
    figures: values.map((value) => (value === null ? "–" : format(value))),
  };
}

/**
 * The point whose window ends with the last value. Later windows have ever fewer values.
 *
 * @type {(points: Point[], series: Series) => Point | undefined}
 */
function lastBusy(points, { of }) {
  const measured = points.filter((point) => of(point) !== null);
  return measured.find(({ at }) => measured[measured.length - 1].at - at < WINDOW_MS);
}
