// The dialog that follows one node, link or request.

/** @import {Cluster, Timeline} from "./shapes.js" */
/** @import {Child} from "./dom.js" */
import { explain, read } from "./api.js";
import { closeOnClickOutside } from "./clicks.js";
import { command, controls, forgetCommand } from "./commands.js";
import { byId, html, refocus, show } from "./dom.js";
import { linkKey } from "./links.js";
import { goneSheet, linkSheet, nodeSheet, requestSheet } from "./sheets.js";

const dialog = byId("details", HTMLDialogElement);

/** @type {Cluster | null} */
let cluster = null;

/** Describes the dialog's subject as it is now. @type {() => Child[] | Promise<Child[]>} */
let describe = () => [];

/** What had the focus before the dialog, and its panel. @type {[Element, Element] | null} */
let opener = null;

closeOnClickOutside(dialog);

// The browser gives the focus back only to an element that is still there.
dialog.addEventListener("close", () => opener?.[0].isConnected === false && refocus(...opener));

document.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const { node, link, request, verb, id, role } = button?.dataset ?? {};
  if (node) openNode(node);
  if (link) open(() => describeLink(link));
  if (request) openRequest(request);
  if (verb && id) {
    const reply = await command(verb, id, role);
    Object.assign(cluster?.nodes.find((node) => node.id === id) ?? {}, reply);
    refresh();
  }
});

/** @param {Cluster} latest */
export function refreshDetails(latest) {
  cluster = latest;
  if (dialog.open) refresh();
}

/** @param {string} name its key or either id */
export function openRequest(name) {
  /** @type {Timeline | undefined} */
  let request;
  open(async () => {
    // One that has ended is kept, for the router soon forgets it.
    if (!request?.status) {
      request = await read(`admin/requests/${encodeURIComponent(request?.key ?? name)}`);
    }
    return request ? requestSheet(request) : [];
  });
}

/** It follows the boot that has this address now, and not a later one. @param {string} url */
function openNode(url) {
  const atAddress = () => cluster?.nodes.find((node) => node.url === url);
  let followed = atAddress();
  open(() => {
    const node = atAddress();
    if (!followed || !cluster) return [notice("The node has left the cluster.")];
    if (!node || (followed.id !== null && followed.id !== node.id))
      return goneSheet(followed, node);
    followed = node;
    return [...nodeSheet(node), ...controls(node, cluster)];
  });
}

/** @param {typeof describe} subject */
async function open(subject) {
  describe = subject;
  forgetCommand();
  await refresh();
  if (dialog.open) return;
  const focused = document.activeElement;
  const panel = focused?.closest(".scroll");
  opener = focused && panel ? [focused, panel] : null;
  dialog.showModal();
}

async function refresh() {
  const subject = describe;
  const content = await Promise.resolve(subject()).catch((error) => [notice(explain(error))]);
  if (subject === describe) show(byId("details-body", HTMLElement), ...content);
}

/** @param {string} key */
function describeLink(key) {
  const link = cluster?.links.find((link) => linkKey(link) === key);
  return link ? linkSheet(link) : [notice("The link has ended.")];
}

/** @param {string} text */
const notice = (text) => html("p", { class: "notice" }, text);
