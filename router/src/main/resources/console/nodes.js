// How a node looks on the map.

/** @import {Member, Revision} from "./shapes.js" */
import { badge, div, html, span } from "./dom.js";
import { address, count, percent, shortId } from "./format.js";
import { condition, MARKS } from "./health.js";
import { canChangeRole, roleOf } from "./roles.js";
import { modelName, revisionMark, version } from "./weights.js";

/** @type {(node: Member, revisions: Revision[]) => HTMLElement} */
export function nodeCard(node, revisions) {
  const load = `${count(node.running)} running · ${count(node.waiting)} waiting`;
  const { held, quarantined, total } = node.blocks;
  const role = canChangeRole(node) && span(`role clip ${node.roleSetBy}`, roleOf(node));
  return opener(
    node,
    "card",
    div(
      "row",
      html("b", { class: "mono" }, shortId(node.id)),
      span("quiet clip", address(node.url)),
      badge(condition(node)),
    ),
    kvBar(node),
    node.state === "down"
      ? div("row quiet", span("clip", node.drained ? "It has drained and exited." : node.problem))
      : div(
          "row quiet",
          span("clip", load),
          total > 0 && span("clip device", node.device),
          total > 0 && span("", `KV ${percent((held + quarantined) / total)}`),
        ),
    node.digest !== null &&
      div(
        "row quiet",
        role || span("clip", modelName(node)),
        span("mono version", revisionMark(node, revisions), version(node)),
      ),
  );
}

/** For a map too crowded for cards. @type {(node: Member, revisions: Revision[]) => HTMLElement} */
export function nodeChip(node, revisions) {
  const name = span("mono", MARKS[condition(node)[1]] + shortId(node.id));
  return opener(node, "chip", name, div("row", revisionMark(node, revisions), kvBar(node)));
}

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
  const weights = node.digest === null ? "" : `, ${version(node)}`;
  const attributes = {
    class: `node ${shape} ${tone}`,
    title: `${address(node.url)} (${roleOf(node)}${weights}): ${word}`,
    "data-key": node.url,
    "data-node": node.url,
  };
  return html("button", attributes, ...children);
}
