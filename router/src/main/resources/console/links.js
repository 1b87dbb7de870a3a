// How a link looks on the map, and what is said of one that is degraded.

/** @import {Link, Tone} from "./shapes.js" */
import { div, html, span } from "./dom.js";
import { brief, bytes, shortId } from "./format.js";

/** @param {{from: string, to: string}} link */
export const linkKey = ({ from, to }) => `${from} ${to}`;

/** @param {{from: string, to: string}} link */
export const linkName = ({ from, to }) => `${shortId(from)} → ${shortId(to)}`;

/** @type {(link: Link) => Tone} */
export function linkTone({ state, fallbackReason }) {
  if (state === "negotiating") return "idle";
  if (state === "failed") return "bad";
  return fallbackReason === null ? "good" : "warn";
}

/** @param {Link} link */
export const rate = ({ gbPerSecond }) => (gbPerSecond ? `${bytes(gbPerSecond * 1e9)}/s` : "unused");

/** @param {Link} link */
export const way = ({ state, path, transport }) => (path ? `${path} over ${transport}` : state);

/** @param {Link} link */
export function linkPill(link) {
  const facts = link.path ? [span("quiet clip", link.transport), span("rate", rate(link))] : [];
  return opener(link, "pill", html("b", {}, link.path ?? link.state), ...facts);
}

/** The path's initial and GB/s, for a map too crowded for pills. @param {Link} link */
export function linkCell(link) {
  const initial = link.path?.[0].toUpperCase() ?? (link.state === "failed" ? "✕" : "…");
  return opener(
    link,
    "cell",
    html("b", {}, initial),
    link.gbPerSecond > 0 && brief(link.gbPerSecond),
  );
}

/** Each reason once, with the other paths that it rules out. @param {Link} link */
export function diagnosis({ state, path, rejections, fallbackReason }) {
  if (state !== "open") return fallbackReason === null ? [] : [causeAndCure("", fallbackReason)];
  return [...Map.groupBy(rejections, ({ reason }) => reason)].map(([reason, rejected]) => {
    const others = [...new Set(rejected.map((way) => way.path))].filter((other) => other !== path);
    return causeAndCure(others.length ? `not ${others.join(" or ")}: ` : "", reason);
  });
}

/** A reason has the form "cause; cure". @type {(lead: string, reason: string) => HTMLElement} */
function causeAndCure(lead, reason) {
  const [cause, ...cure] = reason.split("; ");
  return remedy(lead + cause, cure.join("; ") || "run baton doctor on both hosts");
}

/** @type {(cause: string, cure: string) => HTMLElement} */
export const remedy = (cause, cure) =>
  div(
    "remedy",
    span("quiet", "Cause"),
    span("cause", cause),
    span("quiet", "Cure"),
    span("cure", cure),
  );

/** @type {(link: Link, shape: string, ...children: import("./dom.js").Child[]) => HTMLElement} */
function opener(link, shape, ...children) {
  const attributes = {
    class: `link ${shape} ${linkTone(link)}`,
    title: `${linkName(link)}: ${way(link)}, ${rate(link)}`,
    "data-key": linkKey(link),
    "data-link": linkKey(link),
  };
  return html("button", attributes, ...children);
}
