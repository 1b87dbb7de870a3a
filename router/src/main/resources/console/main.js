// Polls the router for as long as the page is open, and hands each reading to the panels.

/** @import {Cluster, Timeline} from "./shapes.js" */
import { call, explain, read, refusedWith } from "./api.js";
import { showCharts } from "./charts.js";
import { showModel } from "./chat.js";
import { refreshDetails } from "./details.js";
import { byId } from "./dom.js";
import { showHeader, showOutage } from "./header.js";
import { History } from "./history.js";
import { askForToken, closeLogin } from "./login.js";
import { showMap } from "./map.js";
import { chosenPart, onPoolChange, showPools } from "./pools.js";
import { findProblems, showProblems } from "./problems.js";
import { showRequests } from "./requests.js";
import { showRoleChanges } from "./roles.js";

const PAUSE_MS = 1000;
const REQUESTS_LISTED = 40;

const history = new History();

/** @type {{cluster: Cluster, at: Date} | null} */
let last = null;

const redraw = () => last && showMap(chosenPart(last.cluster), null);
new ResizeObserver(redraw).observe(byId("map", HTMLElement));
onPoolChange(redraw);
showModel();
for (;;) {
  // A fault in a panel is logged, and must not leave a wall screen frozen.
  await poll().then(display, miss).catch(reportError);
}

/** @returns {Promise<[Cluster, {requests: Timeline[]}, metrics: string, obstacle: string | null]>} */
function poll() {
  return Promise.all([
    read("admin/cluster"),
    read(`admin/requests?limit=${REQUESTS_LISTED}`),
    // A proxy may keep these two to itself, and the rest is still worth showing.
    call("metrics")
      .then((response) => response.text())
      .catch(() => ""),
    read("health").then(
      () => null,
      (error) => (refusedWith(error, 503) ? explain(error) : null),
    ),
  ]);
}

/** @param {Awaited<ReturnType<typeof poll>>} reading */
async function display([cluster, { requests }, metrics, obstacle]) {
  try {
    const problems = findProblems(cluster, obstacle);
    history.add(performance.now(), cluster, metrics);
    closeLogin();
    showHeader(cluster, obstacle === null, problems.length > 0);
    showCharts(history);
    showProblems(problems);
    showRequests(requests);
    showPools(cluster);
    showMap(chosenPart(cluster), last?.cluster ?? null);
    showRoleChanges(chosenPart(cluster));
    refreshDetails(cluster);
    last = { cluster, at: new Date() };
  } finally {
    await pause();
  }
}

/** @param {unknown} error */
function miss(error) {
  if (refusedWith(error, 401)) return askForToken(explain(error));
  closeLogin();
  showOutage(explain(error), last?.at ?? null);
  return pause();
}

function pause() {
  return new Promise((resume) => setTimeout(resume, PAUSE_MS));
}
