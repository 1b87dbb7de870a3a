// How a link looks on the map, and what is said of one that is degraded.

/** @import {Link, Remedy, Tone} from "./shapes.js" */
import { div, html, span } from "./dom.js";
import { brief, bytes, shortId } from "./format.js";
import { MARKS } from "./health.js";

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
export const speed = ({ gbPerSecond }) => `${bytes(gbPerSecond * 1e9)}/s`;

/** Until KV has crossed, a link reports the speed of its probe. @param {Link} link */
export function rate(link) {
  if (link.bytes === 0) return "unused";
  return link.gbPerSecond ? speed(link) : "no rate";
}

/** @param {Link} link */
export const way = ({ state, path, transport }) => (path ? `${path} over ${transport}` : state);

/** @param {Link} link */
export function linkPill(link) {
  const facts = link.path ? [span("quiet clip", link.transport), span("rate", rate(link))] : [];
  const path = html("b", {}, `${MARKS[linkTone(link)]} ${link.path ?? link.state}`);
  return opener(link, "pill", span("mono from", `${shortId(link.from)} →`), path, ...facts);
}

/** The path's initial and GB/s, for a map too crowded for pills. @param {Link} link */
export function linkCell(link) {
  const initial = link.path?.[0].toUpperCase() ?? (link.state === "failed" ? "" : "…");
  return opener(
    link,
    "cell",
    html("b", {}, MARKS[linkTone(link)] + initial),
    link.bytes > 0 && link.gbPerSecond > 0 && brief(link.gbPerSecond),
  );
}

/** Each reason once, with the other paths that it rules out. @type {(link: Link) => Remedy[]} */
export function diagnosis({ state, path, rejections, fallbackReason }) {
  if (state !== "open") return fallbackReason === null ? [] : [causeAndCure("", fallbackReason)];
  const reasons = new Set(rejections.map(({ reason }) => reason));
  return [...reasons].map((reason) => {
    const paths = rejections.filter((way) => way.reason === reason).map((way) => way.path);
    const others = [...new Set(paths)].filter((other) => other !== path);
    return causeAndCure(others.length ? `not ${others.join(" or ")}: ` : "", reason);
  });
}

/** A reason has the form "cause; cure". @type {(lead: string, reason: string) => Remedy} */
function causeAndCure(lead, reason) {
  const [cause, ...cure] = reason.split("; ");
  return [lead + cause, cure.join("; ") || "run baton doctor on both hosts"];
}

/** @type {(remedy: Remedy) => HTMLElement} */
export const remedy = ([cause, cure]) =>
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
