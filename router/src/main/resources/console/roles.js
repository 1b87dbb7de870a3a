// Who set a node's role, and the list of recent changes.

/** @import {Cluster, Member, RoleChange, RoleSource} from "./shapes.js" */
import { byId, div, html, show, span } from "./dom.js";
import { clock, shortId } from "./format.js";

const MOST_LISTED = 20;

/** @type {Record<RoleSource, string>} */
const SETTERS = { command: "its command", operator: "an operator", cluster: "the cluster" };

/** @param {Member} node */
export const canChangeRole = ({ roleSetBy }) => roleSetBy === "operator" || roleSetBy === "cluster";

/** @param {Member} node */
export const roleOf = ({ role, roleSetBy }) =>
  roleSetBy ? `${role}, set by ${SETTERS[roleSetBy]}` : role;

/** The panel is left out of a cluster whose roles are all pinned. @param {Cluster} cluster */
export function showRoleChanges({ nodes, roleChanges }) {
  byId("roles", HTMLElement).hidden = roleChanges.length === 0 && !nodes.some(canChangeRole);
  const entries = roleChanges.slice(0, MOST_LISTED).map(entry);
  show(
    byId("role-changes", HTMLElement),
    ...(entries.length ? entries : [div("empty", "No node has changed its role.")]),
  );
}

/** @param {RoleChange} change */
function entry({ at, node, from, to, setBy, reason }) {
  const what = from === to ? `stays ${to}, now set` : `${from} → ${to},`;
  return html(
    "div",
    { class: "change", "data-key": `${node} ${at}` },
    div(
      "row",
      span("clip", html("b", { class: "mono" }, shortId(node)), ` ${what} by ${SETTERS[setBy]}`),
      span("quiet", clock(new Date(at))),
    ),
    div("quiet reason", reason),
  );
}
