// What state a node, a pool and the whole cluster are in.

/** @import {Problem} from "./problems.js" */
/** @import {Cluster, Condition, Member, Pool} from "./shapes.js" */
import { count, sum } from "./format.js";
import { canChangeRole } from "./roles.js";

/** Where there is no room for a word, a tone must still not be colour alone. */
export const MARKS = { good: "", idle: "", warn: "!", bad: "✕" };

/** Its state, or what keeps work from one that is ready. @type {(node: Member) => Condition} */
export function condition(node) {
  if (node.drained) return ["drained", "idle"];
  if (node.state === "down") return ["down", "bad"];
  if (node.stalled) return ["stalled", "bad"];
  if (node.state !== "ready") return [node.state, "idle"];
  return node.breaker === "open" ? ["breaker open", "warn"] : ["ready", "good"];
}

/** @param {Member} node */
export const takesWork = (node) => condition(node)[0] === "ready";

/** @type {(cluster: Cluster, problems: Problem[]) => Condition} */
export function verdict({ pools }, problems) {
  const outages = problems.filter((problem) => problem.isOutage);
  if (outages.some(({ pool }) => pool === null)) return ["Not serving", "bad"];
  if (outages.length) return [`${outages.length} of ${pools.length} pools down`, "bad"];
  if (problems.some(({ tone }) => tone !== "idle")) return ["Degraded", "warn"];
  return problems.length ? ["Maintenance", "idle"] : ["Healthy", "good"];
}

/** @type {(pool: Pool, problems: Problem[]) => Condition} */
export function poolCondition({ name, problem, revisions }, problems) {
  if (problem !== null) return ["not serving", "bad"];
  const own = problems.filter(({ pool }) => pool === name);
  if (own.some(({ tone }) => tone !== "idle")) return ["degraded", "warn"];
  if (revisions.length > 1) return ["rollout", "idle"];
  return own.length ? ["maintenance", "idle"] : ["healthy", "good"];
}

/** @type {(cluster: Cluster) => [value: string, label: string][]} */
export function totals({ nodes, links, queued }) {
  const decoders = nodes.filter((node) => node.role === "decode");
  return [
    [`${nodes.filter(takesWork).length}/${nodes.length}`, "nodes ready"],
    [`${links.filter((link) => link.state === "open").length}/${links.length}`, "links open"],
    [count(sum(decoders.map((node) => node.running))), "running"],
    [count(queued + sum(decoders.map((node) => node.waiting))), "waiting"],
  ];
}

/**
 * What taking a node out would cost, if no other of its pool takes the work of its role.
 *
 * @type {(node: Member, nodes: Member[]) => string | null}
 */
export function lastOfRole(node, nodes) {
  const others = nodes.filter((n) => n.pool === node.pool && n.url !== node.url && takesWork(n));
  if (others.some(({ role }) => role === node.role)) return null;
  const cost =
    node.role === "decode"
      ? "new requests fail"
      : "decode nodes compute the prompts, or requests fail if the pool must disaggregate";
  const relief = others.some(canChangeRole) ? " Give another node this role first." : "";
  return `No other ${node.role} node of this pool is ready. Without this one, ${cost}.${relief}`;
}
