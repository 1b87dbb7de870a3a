// Draws a request's phases against time.

/** @import {Attempt, Phase, Timeline, Tone} from "./shapes.js" */
import { div, html, span } from "./dom.js";
import { bytes, duration, shortId } from "./format.js";

/** @param {Timeline} request */
export function outcome({ status, attempts }) {
  /** @type {(word: string, tone: Tone) => HTMLElement} */
  const badge = (word, tone) => span(`badge ${tone}`, word);
  if (status === null) return badge("running", "idle");
  if (status === 499) return badge("left", "idle");
  if (status !== 200) return badge(String(status), status < 500 ? "warn" : "bad");
  if (attempts.some(({ outcome }) => outcome === "failed")) return badge("retried", "warn");
  return badge(attempts.some(({ outcome }) => outcome === "moved") ? "moved" : "200", "good");
}

/** @param {Attempt} attempt */
export function nodesOf({ prefill, decode }) {
  if (decode === null) return "no node";
  return prefill === null ? shortId(decode) : `${shortId(prefill)} → ${shortId(decode)}`;
}

/** All attempts on one line. @type {(request: Timeline, spanMs: number) => HTMLElement} */
export function strip({ attempts }, spanMs) {
  const breaks = attempts
    .filter(({ outcome }) => outcome === "failed" || outcome === "moved")
    .flatMap(({ outcome, phases }) =>
      phases.slice(-1).map(({ endMs }) => ({ name: outcome, startMs: endMs, endMs })),
    );
  const phases = [...attempts.flatMap((attempt) => attempt.phases), ...breaks];
  return div("track", ...phases.map((phase) => bar(phase, spanMs)));
}

/** A line for each phase of each attempt. @param {Timeline} request */
export function waterfall({ attempts, durationMs }) {
  const hasChoices = attempts.some(({ choice }) => choice > 0);
  return attempts.map((attempt) => {
    const { choice, path, transport, transferBytes, problem, phases } = attempt;
    const notes = [
      hasChoices && `choice ${choice}`,
      path && `${bytes(transferBytes)} ${path} over ${transport}`,
      attempt.outcome,
    ];
    const lines = phases.flatMap((phase) => [
      span("quiet", phase.name.replace("_", " ")),
      div("track", bar(phase, durationMs)),
      span("number", duration(phase.endMs - phase.startMs)),
    ]);
    return div(
      "attempt",
      div(
        "row",
        html("b", { class: "mono" }, nodesOf(attempt)),
        span("quiet", notes.filter(Boolean).join(" · ")),
      ),
      div("phases", ...lines),
      problem !== null && html("p", { class: "bad" }, problem),
    );
  });
}

/** @type {(phase: Phase, spanMs: number) => HTMLElement} */
function bar({ name, startMs, endMs }, spanMs) {
  const [left, width] = [startMs, endMs - startMs].map((ms) => (100 * ms) / (spanMs || 1));
  return html("i", { class: name, style: `left: ${left}%; width: ${width}%` });
}
