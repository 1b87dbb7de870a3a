// The dialog that follows one node, link or request, and takes the commands to a node.

/** @import {Cluster, Member} from "./shapes.js" */
/** @import {Child} from "./dom.js" */
import { call, explain, read } from "./api.js";
import { byId, div, html, show } from "./dom.js";
import { linkKey } from "./links.js";
import { canChangeRole } from "./roles.js";
import { linkSheet, nodeSheet, requestSheet } from "./sheets.js";

const dialog = byId("details", HTMLDialogElement);

/** @type {Cluster | null} */
let cluster = null;

/** Describes the dialog's subject as it is now. @type {() => Child[] | Promise<Child[]>} */
let describe = () => [];

/** The node whose drain awaits a second click. @type {string | null} */
let confirming = null;

/** Why the last command failed. */
let complaint = "";

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const { node, link, request, verb, id, role } = button?.dataset ?? {};
  if (node) open(() => describeNode(node));
  if (link) open(() => describeLink(link));
  if (request) openRequest(request);
  if (verb && id) command(verb, id, role);
});

/** @param {Cluster} latest */
export function refreshDetails(latest) {
  cluster = latest;
  if (dialog.open) refresh();
}

/** @param {string} id */
export function openRequest(id) {
  /** @type {import("./shapes.js").Timeline | undefined} */
  let request;
  open(async () => {
    // One that has ended is kept, for the router soon forgets it.
    if (!request?.status) request = await read(`admin/requests/${encodeURIComponent(id)}`);
    return request ? requestSheet(request) : [];
  });
}

/** @param {typeof describe} subject */
async function open(subject) {
  [describe, confirming, complaint] = [subject, null, ""];
  await refresh();
  if (!dialog.open) dialog.showModal();
}

async function refresh() {
  const subject = describe;
  const content = await Promise.resolve(subject()).catch((error) => [notice(explain(error))]);
  if (subject === describe) show(byId("details-body", HTMLElement), ...content);
}

/** @param {string} url */
function describeNode(url) {
  const node = cluster?.nodes.find((node) => node.url === url);
  if (!node) return [notice("The node has left the cluster.")];
  const refusal = complaint !== "" && html("p", { class: "bad", role: "alert" }, complaint);
  return [...nodeSheet(node), refusal, roleControls(node), controls(node)];
}

/** @param {string} key */
function describeLink(key) {
  const link = cluster?.links.find((link) => linkKey(link) === key);
  return link ? linkSheet(link) : [notice("The link has ended.")];
}

/** @param {string} text */
const notice = (text) => html("p", { class: "notice" }, text);

/** @param {Member} node */
function roleControls(node) {
  const { id, state, role, roleSetBy } = node;
  if (id === null || state === "down" || state === "draining" || !canChangeRole(node)) return null;
  /** @type {(wanted: string, label: string) => HTMLElement} */
  const button = (wanted, label) => {
    const data = { "data-key": wanted, "data-verb": "role", "data-role": wanted, "data-id": id };
    // Each keeps its place and meaning, so that a double click sets one role.
    const holds = wanted === (roleSetBy === "operator" ? role : "auto");
    return html("button", { ...data, "aria-pressed": String(holds) }, label);
  };
  return div(
    "controls",
    html("p", { class: "quiet" }, "A role that you set stays until you give it back."),
    button("prefill", "Prefill"),
    button("decode", "Decode"),
    button("auto", "Leave to the cluster"),
  );
}

/** Buttons carry the boot's id, so none reaches a node's replacement. @param {Member} node */
function controls({ id, state, pool }) {
  if (id === null || state === "down" || state === "draining") return null;
  /** @type {(verb: string, label: string, look?: string) => HTMLElement} */
  const button = (verb, label, look = "") =>
    html("button", { class: look, "data-key": verb, "data-verb": verb, "data-id": id }, label);
  const drains = cluster?.pools.find(({ name }) => name === pool)?.kind === "baton";
  // Cancel takes the place of Drain, so that a double click drains nothing.
  return confirming === id
    ? div(
        "controls",
        html("p", {}, "It will hand over its streams and exit. This cannot be undone."),
        button("drain", "Drain it", "danger"),
        button("cancel", "Cancel"),
      )
    : div(
        "controls",
        html("p", { class: "quiet" }, "A cordoned node gets no new work."),
        state === "cordoned" ? button("uncordon", "Uncordon") : button("cordon", "Cordon"),
        drains && button("ask", "Drain…"),
      );
}

/** @type {(verb: string, id: string, role?: string) => Promise<void>} */
async function command(verb, id, role) {
  [confirming, complaint] = [verb === "ask" ? id : null, ""];
  if (verb !== "ask" && verb !== "cancel") {
    try {
      const reply = await call(`admin/nodes/${encodeURIComponent(id)}/${verb}`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: role && JSON.stringify({ role }),
      });
      Object.assign(cluster?.nodes.find((node) => node.id === id) ?? {}, await reply.json());
    } catch (error) {
      complaint = explain(error);
    }
  }
  await refresh();
}
