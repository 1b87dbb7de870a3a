// Which of a router's pools the map shows and the chat talks to.

/** @import {Cluster, Pool} from "./shapes.js" */
import { byId, html, show } from "./dom.js";

const menu = byId("pool", HTMLSelectElement);

/** @type {Pool[]} */
let pools = [];

/** With one pool, the header names its model instead. @param {Cluster} cluster */
export function showPools(cluster) {
  pools = cluster.pools;
  const options = pools.map(({ name, kind, models }) =>
    html("option", { value: name, "data-key": name }, `${models[0] ?? name} · ${kind}`),
  );
  show(menu, ...options);
  menu.hidden = pools.length < 2;
  byId("model", HTMLElement).hidden = !menu.hidden;
}

/** @param {() => void} listener */
export const onPoolChange = (listener) => menu.addEventListener("change", listener);

export const chosenModel = () => pools.find((pool) => pool.name === menu.value)?.models[0];

/** The chosen pool's nodes, links and role changes. @type {(cluster: Cluster) => Cluster} */
export function chosenPart(cluster) {
  const nodes = cluster.nodes.filter((node) => node.pool === menu.value);
  const ids = new Set(nodes.map((node) => node.id));
  const links = cluster.links.filter((link) => ids.has(link.to));
  const roleChanges = cluster.roleChanges.filter((change) => change.pool === menu.value);
  return { ...cluster, nodes, links, roleChanges };
}
