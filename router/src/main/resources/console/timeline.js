// Says how a request ended, and draws its phases against its own time.

/** @import {Attempt, Condition, Phase, Timeline} from "./shapes.js" */
import { div, html, span } from "./dom.js";
import { bytes, duration, shortId } from "./format.js";

const CLIENT_LEFT = 499;

/** The share of a request's time from its last phase to its end is usually less, and has no line. */
const LEAST_SEND = 0.002;

/** @type {(request: Timeline) => Condition} */
export function outcome({ status, error, cutOff, attempts }) {
  if (status === null) return ["running", "idle"];
  if (status === CLIENT_LEFT) return error === null ? ["left", "idle"] : ["dropped", "warn"];
  if (status !== 200) return [String(status), status < 500 ? "warn" : "bad"];
  const retried = attempts.some(({ outcome }) => outcome === "failed");
  if (cutOff) return ["cut off", retried ? "warn" : "idle"];
  if (retried) return ["retried", "warn"];
  return [attempts.some(({ outcome }) => outcome === "moved") ? "moved" : "200", "good"];
}

/** Why its answer is not whole; null if it is, or has not begun. @param {Timeline} request */
export function ending({ status, error, cutOff, firstTokenMs }) {
  if (status === null) return null;
  if (status === 200) return cutOff ? "cut off at its length limit" : null;
  if (status !== CLIENT_LEFT) return firstTokenMs === null ? null : "cut off by an error";
  return error === null
    ? "the client left first"
    : "the router dropped a client that read too slowly";
}

/**
 * The time that no attempt has: before the first, and after the last.
 *
 * @type {(request: Timeline) => {before: Phase[], after: Phase[]}}
 */
export function outerPhases({ tokenizedMs, attempts, omittedAttempts, durationMs }) {
  const phases = attempts.flatMap((attempt) => attempt.phases);
  const begun = Math.min(durationMs, ...phases.map(({ startMs }) => startMs));
  const ended = Math.max(begun, ...phases.map(({ endMs }) => endMs));
  // A request that is relayed, or refused early, is only read.
  const first = { name: tokenizedMs === null ? "read" : "tokenize", startMs: 0, endMs: begun };
  const last = { name: omittedAttempts ? "not_shown" : "send", startMs: ended, endMs: durationMs };
  return { before: [first], after: durationMs - ended > LEAST_SEND * durationMs ? [last] : [] };
}

/** @param {Attempt} attempt */
export function nodesOf({ prefill, decode }) {
  if (decode === null) return "no node";
  return prefill === null ? shortId(decode) : `${shortId(prefill)} → ${shortId(decode)}`;
}

/** All attempts on one line, which each request fills. @param {Timeline} request */
export function strip(request) {
  const { attempts, durationMs } = request;
  const { before, after } = outerPhases(request);
  const breaks = attempts
    .filter(({ outcome }) => outcome === "failed" || outcome === "moved")
    .flatMap(({ outcome, phases }) =>
      phases.slice(-1).map(({ endMs }) => ({ name: outcome, startMs: endMs, endMs })),
    );
  const phases = [...attempts.flatMap(({ phases }) => phases), ...before, ...after, ...breaks];
  return div("track", ...phases.map((phase) => bar(phase, durationMs)));
}

/** A line for each phase of each attempt. @param {Timeline} request */
export function waterfall(request) {
  const { attempts, durationMs } = request;
  const { before, after } = outerPhases(request);
  const hasChoices = attempts.some(({ choice }) => choice > 0);
  const legs = attempts.map((attempt) => {
    const { choice, path, transport, transferBytes, problem, phases } = attempt;
    const notes = [
      hasChoices && `choice ${choice}`,
      path && transferBytes > 0 && `${bytes(transferBytes)} ${path} over ${transport}`,
      attempt.outcome,
    ];
    return div(
      "attempt",
      div(
        "row",
        html("b", { class: "mono" }, nodesOf(attempt)),
        span("quiet", notes.filter(Boolean).join(" · ")),
      ),
      lines(phases, durationMs),
      problem !== null && html("p", { class: "bad" }, problem),
    );
  });
  /** @param {Phase} phase */
  const alone = (phase) => div("attempt", lines([phase], durationMs));
  return [...before.map(alone), ...legs, ...after.map(alone)];
}

/** @type {(phases: Phase[], spanMs: number) => HTMLElement} */
function lines(phases, spanMs) {
  const cells = phases.flatMap((phase) => [
    span("quiet", phase.name.replace("_", " ")),
    div("track", bar(phase, spanMs)),
    span("number", duration(phase.endMs - phase.startMs)),
  ]);
  return div("phases", ...cells);
}

/** @type {(phase: Phase, spanMs: number) => HTMLElement} */
function bar({ name, startMs, endMs }, spanMs) {
  const [left, width] = [startMs, endMs - startMs].map((ms) => (100 * ms) / (spanMs || 1));
  return html("i", { class: name, style: `left: ${left}%; width: ${width}%` });
}
