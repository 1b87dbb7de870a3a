// The top of the page: the verdict, the totals, the theme, and the banner of an outage.

/** @import {Problem} from "./problems.js" */
/** @import {Cluster, Condition} from "./shapes.js" */
import { badge, byId, html, show, span } from "./dom.js";
import { clock } from "./format.js";
import { totals, verdict } from "./health.js";

const THEME = "baton.theme";

const root = document.documentElement;
const banner = byId("outage", HTMLElement);
const pause = byId("pause", HTMLElement);

/** Settles when the operator resumes. @type {PromiseWithResolvers<void> | null} */
let paused = null;

root.style.colorScheme = localStorage.getItem(THEME) ?? "";

byId("theme", HTMLElement).addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
  // Going back to the system's theme follows the system again.
  root.style.colorScheme = other === system ? "" : other;
  localStorage.setItem(THEME, root.style.colorScheme);
});

pause.addEventListener("click", () => {
  paused?.resolve();
  paused = paused ? null : Promise.withResolvers();
  pause.textContent = paused ? "Resume" : "Pause";
  if (paused) showState(["Paused", "idle"], banner.textContent, true);
});

export const whilePaused = () => paused?.promise;

/** @type {(cluster: Cluster, problems: Problem[]) => void} */
export function showHeader(cluster, problems) {
  const outages = problems.filter((problem) => problem.isOutage);
  showState(verdict(cluster, problems), outages.map(({ title }) => `${title}.`).join(" "), false);
  show(
    byId("totals", HTMLElement),
    ...totals(cluster).map(([value, label]) => span("quiet", html("b", {}, value), label)),
  );
}

/** @type {(reason: string, lastHeard: Date | null) => void} */
export function showOutage(reason, lastHeard) {
  const age = lastHeard ? ` What you see is from ${clock(lastHeard)}.` : "";
  showState(["Router lost", "bad"], `${reason}${age} The console keeps trying.`, true);
}

/** @type {(condition: Condition, alarm: string, isStale: boolean) => void} */
function showState(condition, alarm, isStale) {
  show(byId("verdict", HTMLElement), badge(condition));
  document.title = `${condition[0]} · Baton`;
  show(banner, alarm);
  banner.hidden = alarm === "";
  document.body.classList.toggle("stale", isStale);
}
