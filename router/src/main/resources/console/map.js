// The map: wires between cards while they stay legible, and beyond that a matrix.

/** @import {Cluster, Link, Member} from "./shapes.js" */
import { byId, div, html, show, span, svg } from "./dom.js";
import { linkCell, linkKey, linkPill, linkTone } from "./links.js";
import { nodeCard, nodeChip } from "./nodes.js";

const MOST_CARDS_A_SIDE = 4;
const MOST_REPLICA_CARDS = 12;
const MOST_WIRES = 12;
const NARROWEST_CELL_REM = 2.75;
const ROW_HEAD_REM = 5;

const map = byId("map", HTMLElement);
const wires = byId("wires", SVGSVGElement);

/**
 * @param {Cluster} cluster of one pool
 * @param {Cluster | null} previous to see which links have moved bytes
 */
export function showMap({ nodes, links, pools: [{ revisions }] }, previous) {
  /** @type {Look} */
  const card = (node) => nodeCard(node, revisions);
  /** @type {Look} */
  const chip = (node) => nodeChip(node, revisions);
  const sorted = nodes.toSorted((a, b) => a.url.localeCompare(b.url, "en", { numeric: true }));
  // A draining decode node lends its blocks too, and then stands on both sides. Other links from a
  // decode node only stand ready for a change of role.
  const lenders = sorted.filter(
    ({ id, role, state }) =>
      role === "prefill" || (state === "draining" && links.some((link) => link.from === id)),
  );
  const decoders = sorted.filter((node) => node.role === "decode");
  const byEnds = new Map(links.map((link) => [linkKey(link), link]));
  /** @type {Between} */
  const between = (from, to) => byEnds.get(linkKey({ from: from.id ?? "", to: to.id ?? "" }));

  if (nodes.length === 0) {
    show(map, div("empty", "The pool has no node yet."));
  } else if (lenders.length === 0 || decoders.length === 0) {
    show(map, div("replicas", ...sorted.map(nodes.length > MOST_REPLICA_CARDS ? chip : card)));
  } else {
    const fits =
      Math.max(lenders.length, decoders.length) <= MOST_CARDS_A_SIDE &&
      lenders.length * decoders.length <= MOST_WIRES;
    show(map, (fits ? graph : matrix)(lenders, decoders, between, fits ? card : chip));
  }

  const before = new Map(previous?.links.map((link) => [linkKey(link), link.bytes]));
  const drawn = links.map((link) => {
    const lender = lenders.find((node) => node.id === link.from);
    const isBusy = link.bytes > (before.get(linkKey(link)) ?? Infinity);
    return lender ? wire(lender, link, isBusy) : null;
  });
  show(wires, ...drawn);
}

/** @typedef {(from: Member, to: Member) => Link | undefined} Between */
/** @typedef {(node: Member) => HTMLElement} Look */

/**
 * Each link's label sits beside its decode node, where no two can overlap.
 *
 * @type {(lenders: Member[], decoders: Member[], between: Between, card: Look) => HTMLElement}
 */
function graph(lenders, decoders, between, card) {
  /** @param {Member} to */
  const pills = (to) => lenders.flatMap((from) => between(from, to) ?? []).map(linkPill);
  return div(
    "graph",
    html("h3", {}, "Prefill"),
    div("side", ...lenders.map(card)),
    html("h3", {}, "Decode"),
    div("side", ...decoders.map((to) => div("port", div("pills", ...pills(to)), card(to)))),
  );
}

/**
 * From a lender's card to a link's label, if the map has both.
 *
 * @type {(lender: Member, link: Link, isBusy: boolean) => SVGElement | null}
 */
function wire(lender, link, isBusy) {
  const [card, pill] = [lender.url, linkKey(link)].map((key) =>
    map.querySelector(`.graph [data-key="${CSS.escape(key)}"]`)?.getBoundingClientRect(),
  );
  if (!card || !pill) return null;
  const origin = wires.getBoundingClientRect();
  const [x1, x2] = [card.right, pill.left].map((x) => x - origin.x);
  const [y1, y2] = [card, pill].map((box) => box.y + box.height / 2 - origin.y);
  const d = `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
  return svg(
    "g",
    { class: `${linkTone(link)} ${isBusy ? "busy" : ""}` },
    svg("path", { class: "wire", d }),
    svg("path", { class: "flow", d }),
  );
}

/**
 * A row for each lender and a column for each decode node, in as many bands as the width needs.
 *
 * @type {(lenders: Member[], decoders: Member[], between: Between, chip: Look) => HTMLElement}
 */
function matrix(lenders, decoders, between, chip) {
  const widthRem =
    map.clientWidth / parseFloat(getComputedStyle(document.documentElement).fontSize);
  const fitting = Math.max(1, Math.floor((widthRem - ROW_HEAD_REM) / NARROWEST_CELL_REM));
  const columns = Math.ceil(decoders.length / Math.ceil(decoders.length / fitting));
  const bands = [...Map.groupBy(decoders, (_, index) => Math.floor(index / columns)).values()];
  /** @type {(from: Member, to: Member) => HTMLElement} */
  const cell = (from, to) => {
    const link = between(from, to);
    return link ? linkCell(link) : span("cell none");
  };
  const grids = bands.map((band) =>
    div(
      "band",
      span("corner quiet", span("", "decode →"), span("", "prefill ↓")),
      ...band.map(chip),
      ...lenders.flatMap((from) => [div("head", chip(from)), ...band.map((to) => cell(from, to))]),
    ),
  );
  const style = `--columns: ${columns}; --rows: ${bands.length * (lenders.length + 1)}`;
  const key = "M mapped, D direct, S staged or E the engine's own, and GB/s";
  return html("div", { class: "matrix", style }, ...grids, span("quiet", key));
}
