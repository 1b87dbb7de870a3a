// Draws the row of charts.

/** @import {Chart, Series} from "./figures.js" */
/** @import {Point, PoolHistory} from "./shapes.js" */
import { byId, div, html, show, span, svg } from "./dom.js";
import { CHARTS, headline } from "./figures.js";

const MINUTE_MS = 60_000;

/** No line is drawn across a longer silence. */
const LONGEST_STEP_MS = 15_000;

/** @param {PoolHistory | undefined} pool */
export function showCharts(pool) {
  const cards = pool?.points.length ? CHARTS.map((chart) => card(chart, pool)) : [];
  show(byId("charts", HTMLElement), ...cards);
}

/** The time axis grows with the history. @type {(chart: Chart, pool: PoolHistory) => HTMLElement} */
function card(chart, pool) {
  const { title, caption, missed, format, least, series } = chart;
  const { points } = pool;
  const latest = points[points.length - 1];
  const minutes = Math.max(1, Math.ceil((latest.at - points[0].at) / MINUTE_MS));
  const top = roundUp(
    Math.max(least, ...series.flatMap(({ of }) => points.map((p) => of(p) ?? 0))),
  );
  const { note, figures } = headline(chart, points);
  const above = series.map(({ name, label }, index) =>
    div(`series-${index}`, html("b", { "data-series": name }, figures[index]), span("key", label)),
  );
  const cause = missed?.(latest);
  if (cause) above.push(div("remark", html("b", {}, cause), "missed most"));
  const lines = series.map((each, index) =>
    svg(
      "g",
      { class: `series-${index}` },
      ...runs(points, each, minutes * MINUTE_MS, top).flatMap(draw),
    ),
  );
  const labels = div("scale", span("clip", caption?.(pool) ?? ""), span("", format(top)));
  const canvas = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
  return div(
    "panel chart",
    html("header", {}, html("h2", {}, title), span("quiet clip", note)),
    div("figures", ...above),
    labels,
    div("plot", svg("svg", canvas, ...lines.reverse())),
    div("axis", span("", `${minutes} min ago`), span("", "now")),
  );
}

/**
 * The unbroken stretches of a series, in hundredths of the plot.
 *
 * @type {(points: Point[], series: Series, spanMs: number, top: number) => number[][][]}
 */
function runs(points, { of }, spanMs, top) {
  const end = points[points.length - 1].at;
  /** @type {number[][][]} */
  const found = [];
  let previous = -Infinity;
  for (const point of points) {
    const [at, value] = [point.at, of(point)];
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
