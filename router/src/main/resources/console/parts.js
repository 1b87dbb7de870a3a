// Divides the cluster by its pools.

/** @import {Cluster, Pool} from "./shapes.js" */

/** One pool's nodes, links and role changes. @type {(cluster: Cluster, pool: Pool) => Cluster} */
export function partOf(cluster, pool) {
  const nodes = cluster.nodes.filter((node) => node.pool === pool.name);
  const ids = new Set(nodes.map((node) => node.id));
  return {
    ...cluster,
    pools: [pool],
    nodes,
    links: cluster.links.filter((link) => ids.has(link.to)),
    refusedPairs: cluster.refusedPairs.filter((pair) => ids.has(pair.to)),
    roleChanges: cluster.roleChanges.filter((change) => change.pool === pool.name),
  };
}
