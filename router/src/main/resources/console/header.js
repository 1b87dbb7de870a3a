// The top of the page: the verdict, the totals, the theme, and word of a lost router.

/** @import {Cluster, Tone} from "./shapes.js" */
import { byId, html, show, span } from "./dom.js";
import { clock, count, sum } from "./format.js";

const THEME = "baton.theme";

const root = document.documentElement;
const outage = byId("outage", HTMLElement);

root.style.colorScheme = localStorage.getItem(THEME) ?? "";

byId("theme", HTMLElement).addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
  // Going back to the system's theme follows the system again.
  root.style.colorScheme = other === system ? "" : other;
  localStorage.setItem(THEME, root.style.colorScheme);
});

/** @type {(cluster: Cluster, isServing: boolean, hasProblems: boolean) => void} */
export function showHeader({ nodes, links, queued }, isServing, hasProblems) {
  if (!isServing) verdict("Not serving", "bad");
  else if (hasProblems) verdict("Degraded", "warn");
  else verdict("Healthy", "good");
  /** @type {(items: {state: string}[], state: string) => string} */
  const share = (items, state) =>
    `${items.filter((item) => item.state === state).length}/${items.length}`;
  const decoders = nodes.filter((node) => node.role === "decode");
  const totals = [
    [share(nodes, "ready"), "nodes ready"],
    [share(links, "open"), "links open"],
    [count(sum(decoders.map((node) => node.running))), "running"],
    [count(queued + sum(decoders.map((node) => node.waiting))), "waiting"],
  ];
  show(
    byId("totals", HTMLElement),
    ...totals.map(([value, label]) => span("quiet", html("b", {}, value), label)),
  );
  outage.hidden = true;
}

/** @type {(reason: string, lastHeard: Date | null) => void} */
export function showOutage(reason, lastHeard) {
  verdict("Router lost", "bad");
  const age = lastHeard ? ` What you see is from ${clock(lastHeard)}.` : "";
  show(outage, `${reason}${age} The console keeps trying.`);
  outage.hidden = false;
}

/** @type {(word: string, tone: Tone) => void} */
function verdict(word, tone) {
  show(byId("verdict", HTMLElement), span(`badge ${tone}`, word));
  document.title = `${word} · Baton`;
}
