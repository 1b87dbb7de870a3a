// The row of charts. Each has one or two series, whose latest values stand above it.

/** @import {History, Point} from "./history.js" */
import { byId, div, html, show, span, svg } from "./dom.js";
import { count, duration, percent } from "./format.js";

/** The time axis grows with the history, from this. */
const SHORTEST_SPAN_MS = 60_000;

/** No line is drawn across a longer silence. */
const LONGEST_STEP_MS = 15_000;

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {(latest: Point) => string} note
 * @property {(history: History) => string} [caption] above the plot
 * @property {(history: History) => [string, string] | null} [remark] in place of a second series
 * @property {(value: number) => string} format
 * @property {number} least the lowest top of its axis
 * @property {[keyof Point, string][]} series with their labels
 */

/** @type {Chart[]} */
const CHARTS = [
  {
    title: "Within limits",
    note: () => "of requests",
    caption: ({ limits }) => limits.inForce,
    remark: ({ limits }) => (limits.cause ? [limits.cause, "missed most"] : null),
    // Rounded down, so that 100% means no miss.
    format: (share) => percent(Math.floor(share * 100 + 1e-9) / 100),
    least: 1,
    series: [["withinLimits", "last minute"]],
  },
  {
    title: "First token",
    note: () => "latency",
    format: duration,
    least: 10,
    series: [
      ["firstToken50", "median"],
      ["firstToken95", "p95"],
    ],
  },
  {
    title: "Between tokens",
    note: () => "latency",
    format: duration,
    least: 2,
    series: [
      ["gap50", "median"],
      ["gap95", "p95"],
    ],
  },
  {
    title: "Throughput",
    note: () => "tokens a second",
    format: count,
    least: 10,
    series: [
      ["generated", "generated"],
      ["prompt", "prompt"],
    ],
  },
  {
    title: "KV use",
    note: () => "of all blocks",
    format: percent,
    least: 0.1,
    series: [
      ["decodeUse", "decode"],
      ["prefillUse", "prefill"],
    ],
  },
  {
    title: "Signal pools",
    note: ({ signalsSize }) => (signalsSize ? `of ${signalsSize} each` : ""),
    format: count,
    least: 4,
    series: [
      ["signalsInUse", "in use"],
      ["signalsPeak", "peak"],
    ],
  },
];

/** @param {History} history of at least one reading */
export function showCharts(history) {
  show(byId("charts", HTMLElement), ...CHARTS.map((chart) => card(chart, history)));
}

/** @type {(chart: Chart, history: History) => HTMLElement} */
function card({ title, note, caption, remark, format, least, series }, history) {
  const { points } = history;
  const latest = points[points.length - 1];
  const spanMs = Math.max(SHORTEST_SPAN_MS, latest.at - points[0].at);
  const values = series.flatMap(([field]) => points.map((point) => point[field] ?? 0));
  const top = roundUp(Math.max(least, ...values));
  const figures = series.map(([field, label], index) => {
    const value = latest[field];
    const figure = html("b", { "data-series": field }, value === null ? "–" : format(value));
    return div(`series-${index}`, figure, span("key", label));
  });
  const said = remark?.(history);
  if (said) figures.push(div("remark", html("b", {}, said[0]), said[1]));
  const lines = series.map(([field], index) =>
    svg("g", { class: `series-${index}` }, ...runs(points, field, spanMs, top).flatMap(draw)),
  );
  const labels = [span("caption", caption?.(history) ?? ""), span("", format(top))];
  const canvas = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
  return div(
    "panel chart",
    html("header", {}, html("h2", {}, title), span("quiet clip", note(latest))),
    div("figures", ...figures),
    div("plot", svg("svg", canvas, ...lines.reverse()), ...labels),
    div("axis", span("", `${Math.round(spanMs / 60_000)} min ago`), span("", "now")),
  );
}

/**
 * The unbroken stretches of a series, in hundredths of the plot.
 *
 * @type {(points: Point[], field: keyof Point, spanMs: number, top: number) => number[][][]}
 */
function runs(points, field, spanMs, top) {
  const end = points[points.length - 1].at;
  /** @type {number[][][]} */
  const found = [];
  let previous = -Infinity;
  for (const { at, [field]: value } of points) {
    if (value === null) {
      previous = -Infinity;
      continue;
    }
    if (at - previous > LONGEST_STEP_MS) found.push([]);
    found.at(-1)?.push([100 - (100 * (end - at)) / spanMs, 100 - (100 * value) / top]);
    previous = at;
  }
  return found;
}

/** @param {number[][]} run */
function draw(run) {
  const line = `M${run.map(([x, y]) => `${x.toFixed(2)} ${y.toFixed(1)}`).join("L")}h0`;
  return [
    svg("path", { class: "area", d: `${line}V100H${run[0][0]}Z` }),
    svg("path", { class: "line", d: line }),
  ];
}

/** @param {number} value */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 1.5, 2, 3, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}
