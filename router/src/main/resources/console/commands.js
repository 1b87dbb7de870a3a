// An operator's commands to a node. Buttons carry the boot's id, so none reaches its replacement.

/** @import {Cluster, Member} from "./shapes.js" */
/** @import {Child} from "./dom.js" */
import { call, explain } from "./api.js";
import { html } from "./dom.js";
import { lastOfRole } from "./health.js";
import { canChangeRole } from "./roles.js";

/** The node whose drain awaits a second click. @type {string | null} */
let confirming = null;

/** Why the last command failed. */
let complaint = "";

export function forgetCommand() {
  [confirming, complaint] = [null, ""];
}

/**
 * Resolves to the node's new state, if the router was asked and has agreed.
 *
 * @type {(verb: string, id: string, role?: string) => Promise<Member | undefined>}
 */
export async function command(verb, id, role) {
  [confirming, complaint] = [verb === "ask" ? id : null, ""];
  if (verb === "ask" || verb === "cancel") return;
  try {
    const reply = await call(`admin/nodes/${encodeURIComponent(id)}/${verb}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: role && JSON.stringify({ role }),
    });
    return await reply.json();
  } catch (error) {
    complaint = explain(error);
  }
}

/** @type {(node: Member, cluster: Cluster) => Child[]} */
export function controls(node, { nodes, pools }) {
  const { id, state } = node;
  const refusal =
    complaint !== "" && part("refusal", "p", { class: "bad", role: "alert" }, complaint);
  if (id === null || state === "down" || state === "draining") return [refusal];
  const cost = lastOfRole(node, nodes);
  const drains = pools.find(({ name }) => name === node.pool)?.kind === "baton";
  return [
    refusal,
    canChangeRole(node) && roleControls(node, id),
    cost !== null && part("cost", "p", { id: "cost", class: "problem warn" }, cost),
    part("out", "div", { class: "controls" }, ...takeOutControls(node, id, drains)),
  ];
}

/**
 * With a key, so that the parts that come and go do not take each other's place and focus.
 *
 * @type {(key: string, ...element: Parameters<typeof html>) => HTMLElement}
 */
const part = (key, tag, attributes, ...children) =>
  html(tag, { ...attributes, "data-key": key }, ...children);

/** @type {(node: Member, id: string) => HTMLElement} */
function roleControls({ role, roleSetBy }, id) {
  /** @type {(wanted: string, label: string) => HTMLElement} */
  const button = (wanted, label) => {
    const holds = wanted === (roleSetBy === "operator" ? role : "auto");
    const data = { "data-verb": "role", "data-role": wanted, "data-id": id };
    return part(wanted, "button", { ...data, "aria-pressed": String(holds) }, label);
  };
  return part(
    "role",
    "div",
    { class: "controls" },
    html("p", { class: "quiet" }, "A role that you set stays until you give it back."),
    button("prefill", "Prefill"),
    button("decode", "Decode"),
    button("auto", "Leave to the cluster"),
  );
}

/**
 * A button and its opposite share a key, and so the focus.
 *
 * @type {(node: Member, id: string, drains: boolean) => Child[]}
 */
function takeOutControls({ state }, id, drains) {
  /** @type {(key: string, verb: string, label: string, look?: string) => HTMLElement} */
  const button = (key, verb, label, look = "") => {
    const data = { "data-verb": verb, "data-id": id, "aria-describedby": "cost" };
    return part(key, "button", { class: look, ...data }, label);
  };
  /** @type {(text: string, look: string) => HTMLElement} */
  const hint = (text, look) => html("p", { class: look, role: "status" }, text);
  if (confirming === id) {
    return [
      hint("It will hand over its streams and exit. This cannot be undone.", ""),
      button("drain", "drain", "Drain it", "danger"),
      button("ask", "cancel", "Cancel"),
    ];
  }
  return [
    hint("A cordoned node gets no new work.", "quiet"),
    state === "cordoned"
      ? button("cordon", "uncordon", "Uncordon")
      : button("cordon", "cordon", "Cordon"),
    drains && button("ask", "ask", "Drain…"),
  ];
}
