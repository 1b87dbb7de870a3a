// A node's condition and KV use, and how it looks on the map.

/** @import {Member, Tone} from "./shapes.js" */
import { div, html, span } from "./dom.js";
import { address, count, percent, shortId, sum } from "./format.js";
import { canChangeRole, roleOf } from "./roles.js";

/** Its state, or what keeps work from one that is ready. @type {(node: Member) => [string, Tone]} */
export function condition(node) {
  if (node.state === "down") return ["down", "bad"];
  if (node.stalled) return ["stalled", "bad"];
  if (node.state !== "ready") return [node.state, "warn"];
  return node.breaker === "open" ? ["breaker open", "warn"] : ["ready", "good"];
}

/** The share of blocks that a new request cannot have. @param {Member[]} nodes */
export function kvUse(nodes) {
  const total = sum(nodes.map(({ blocks }) => blocks.total));
  return total ? sum(nodes.map(({ blocks }) => blocks.held + blocks.quarantined)) / total : null;
}

/** @param {Member} node */
export function badge(node) {
  const [word, tone] = condition(node);
  return span(`badge ${tone}`, word);
}

/** @param {Member} node */
export function nodeCard(node) {
  const load = `${count(node.running)} running · ${count(node.waiting)} waiting`;
  const use = kvUse([node]);
  return opener(
    node,
    "card",
    div(
      "row",
      html("b", { class: "mono" }, shortId(node.id)),
      span("quiet clip", address(node.url)),
      badge(node),
    ),
    kvBar(node),
    node.state === "down"
      ? div("row quiet", span("clip", node.problem))
      : div(
          "row quiet",
          span("clip", load),
          use !== null && span("", `${node.device} · KV ${percent(use)}`),
        ),
    canChangeRole(node) && div(`role clip ${node.roleSetBy}`, roleOf(node)),
  );
}

/** For a map too crowded for cards. @param {Member} node */
export const nodeChip = (node) => opener(node, "chip", span("mono", shortId(node.id)), kvBar(node));

/** @param {Member} node */
export function kvBar({ blocks }) {
  const parts = /** @type {const} */ (["held", "quarantined", "cached"]).map((state) =>
    html("i", { class: state, style: `width: ${(100 * blocks[state]) / (blocks.total || 1)}%` }),
  );
  return div("kv", ...parts);
}

/** @type {(node: Member, shape: string, ...children: import("./dom.js").Child[]) => HTMLElement} */
function opener(node, shape, ...children) {
  const [word, tone] = condition(node);
  const attributes = {
    class: `node ${shape} ${tone}`,
    title: `${address(node.url)} (${roleOf(node)}): ${word}`,
    "data-key": node.url,
    "data-node": node.url,
  };
  return html("button", attributes, ...children);
}
