// Polls the router for as long as the page is open, and hands each reading to the panels.

/** @import {Problem} from "./problems.js" */
/** @import {Cluster, PoolHistory} from "./shapes.js" */
import { explain, read, refusedWith } from "./api.js";
import { showProblems } from "./attention.js";
import { showCharts } from "./charts.js";
import { askForKeyIfNeeded, showChatModel } from "./chat.js";
import { ignoreRepeats } from "./clicks.js";
import { refreshDetails } from "./details.js";
import { byId } from "./dom.js";
import { showHeader, showOutage, whilePaused } from "./header.js";
import { History } from "./history.js";
import { askForToken, closeLogin } from "./login.js";
import { showMap } from "./map.js";
import { partOf } from "./parts.js";
import { chosenPool, onPoolChange, showPools } from "./pools.js";
import { findProblems } from "./problems.js";
import { refreshRequests } from "./requests.js";
import { showRoleChanges } from "./roles.js";
import { showWeights } from "./weights.js";

const PAUSE_MS = 1000;

const history = new History();

/** @type {{cluster: Cluster, before: Cluster | null, problems: Problem[], at: Date} | null} */
let last = null;

ignoreRepeats();
new ResizeObserver(() => requestAnimationFrame(showPool)).observe(byId("map", HTMLElement));
onPoolChange(() => {
  showPool();
  refreshRequests();
});
askForKeyIfNeeded();
for (;;) {
  // A fault in a panel is logged, and must not leave a wall screen frozen.
  await poll().then(display, miss).catch(reportError);
}

/** @returns {Promise<[Cluster, {pools: PoolHistory[]}, obstacle: string | null]>} */
function poll() {
  return Promise.all([
    read("admin/cluster"),
    read(`admin/history?after=${history.latestAt}`),
    // Only this says that the router is stopping. A proxy may keep it to itself.
    read("health").then(
      () => null,
      (error) => (refusedWith(error, 503) ? explain(error) : null),
    ),
  ]);
}

/** @param {Awaited<ReturnType<typeof poll>>} reading */
async function display([cluster, { pools }, obstacle]) {
  await whilePaused();
  try {
    const problems = findProblems(cluster, obstacle);
    last = { cluster, before: last?.cluster ?? null, problems, at: new Date() };
    history.add(pools);
    closeLogin();
    showHeader(cluster, problems);
    showProblems(problems, cluster.pools.length > 1);
    showPool();
    refreshDetails(cluster);
    await refreshRequests();
  } finally {
    await pause();
  }
}

/** The panels that are about the chosen pool alone. */
function showPool() {
  if (!last) return;
  showPools(last.cluster, last.problems);
  const pool = chosenPool();
  if (!pool) return;
  const part = partOf(last.cluster, pool);
  showCharts(history.of(pool.name));
  showWeights(pool);
  showMap(part, last.before);
  showRoleChanges(part);
  showChatModel();
}

/** @param {unknown} error */
async function miss(error) {
  await whilePaused();
  if (refusedWith(error, 401)) return askForToken(explain(error));
  closeLogin();
  showOutage(explain(error), last?.at ?? null);
  return pause();
}

function pause() {
  return new Promise((resume) => setTimeout(resume, PAUSE_MS));
}
