// A card for each of a router's pools. The charts, map, requests and chat follow the chosen one.

/** @import {Problem} from "./problems.js" */
/** @import {Cluster, Pool} from "./shapes.js" */
import { badge, byId, div, html, show, span } from "./dom.js";
import { condition, poolCondition, totals } from "./health.js";
import { partOf } from "./parts.js";

const MOST_DOTS = 16;

const row = byId("pools", HTMLElement);

/** @type {Pool[]} */
let pools = [];

// The choice is in the address, so that a reload or a link keeps it.
row.addEventListener("click", ({ target }) => {
  const pool = target instanceof Element ? target.closest("button")?.dataset.pool : undefined;
  if (pool) location.replace(`#${pool}`);
});

/** @param {() => void} listener */
export const onPoolChange = (listener) => addEventListener("hashchange", listener);

/** Undefined until the router has answered. */
export const chosenPool = () =>
  pools.find(({ name }) => `#${name}` === location.hash) ?? pools.at(0);

export const chosenModel = () => chosenPool()?.models[0];

export const hasSeveralPools = () => pools.length > 1;

/**
 * With one pool, the header names its model instead.
 *
 * @type {(cluster: Cluster, problems: Problem[]) => void}
 */
export function showPools(cluster, problems) {
  pools = cluster.pools;
  row.hidden = !hasSeveralPools();
  show(row, ...pools.map((pool) => card(partOf(cluster, pool), pool, problems)));
  show(byId("model", HTMLElement), !hasSeveralPools() && (chosenModel() ?? ""));
}

/** @type {(part: Cluster, pool: Pool, problems: Problem[]) => HTMLElement} */
function card(part, pool, problems) {
  const { name, kind, models } = pool;
  const [ready, , running] = totals(part).map((total) => total.join(" "));
  const dots = part.nodes.map((node) => html("i", { class: condition(node)[1] }));
  const attributes = {
    class: "pool-card",
    title: models.join(", "),
    "data-key": name,
    "data-pool": name,
    "aria-current": String(pool === chosenPool()),
  };
  return html(
    "button",
    attributes,
    div(
      "row",
      html("b", { class: "clip" }, models[0] ?? name),
      badge(poolCondition(pool, problems)),
    ),
    div(
      "row quiet",
      span("clip", `${name} · ${kind} · ${ready} · ${running}`),
      dots.length <= MOST_DOTS && span("dots", ...dots),
    ),
  );
}
