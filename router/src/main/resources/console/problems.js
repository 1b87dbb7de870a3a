// What is wrong with the cluster, worst first, and then what an operator is doing to it.

/** @import {Cluster, Link, Member, Pool, Remedy, Tone} from "./shapes.js" */
import { address, plural } from "./format.js";
import { condition, takesWork } from "./health.js";
import { diagnosis, linkName, linkTone, way } from "./links.js";
import { partOf } from "./parts.js";
import { version } from "./weights.js";

/**
 * @typedef {object} Finding
 * @property {Tone} tone
 * @property {string} title
 * @property {string[]} subjects
 * @property {(string | Remedy)[]} body
 * @property {boolean} [isOutage]
 */

/** @typedef {Finding & {pool: string | null}} Problem its pool is null if it is the router's */

const WORST_FIRST = ["bad", "warn", "idle"];

/** By a node's condition. @type {Record<string, string | Remedy>} */
const NODE_ADVICE = {
  down: ["it does not answer", "read its log; it rejoins by itself once it answers"],
  stalled: ["it has work and sends nothing", "see if its process is frozen, and restart it"],
  "breaker open": ["its recent attempts failed", "read its log; the router tries it again soon"],
  cordoned: "It gets no new work until it is uncordoned.",
  draining: "It is handing its streams over, and exits when it is idle.",
  drained: "It has handed its streams over and exited. Start it again, or stop listing it.",
};

/**
 * @param {Cluster} cluster
 * @param {string | null} refusal what `/health` says if the router takes no request
 * @returns {Problem[]}
 */
export function findProblems(cluster, refusal) {
  const reasons = cluster.pools.map(({ problem }) => problem);
  const obstacle = reasons.includes(null) ? refusal : [...new Set(reasons)].join("; ");
  const whole = obstacle === null ? [] : [outage("No request can be served", [], obstacle)];
  return [
    ...whole.map((finding) => ({ ...finding, pool: null })),
    ...cluster.pools.flatMap((pool) => {
      const { name, models, problem } = pool;
      const title = `The pool ${name} can serve no request`;
      const stopped = obstacle === null && problem !== null ? [outage(title, models, problem)] : [];
      const findings = [...stopped, ...inPool(partOf(cluster, pool), pool)];
      return findings.map((finding) => ({ ...finding, pool: name }));
    }),
  ].sort((a, b) => rank(a) - rank(b));
}

/** @param {Problem} problem */
const rank = ({ isOutage, tone }) => (isOutage ? -1 : WORST_FIRST.indexOf(tone));

/** @type {(title: string, subjects: string[], reason: string) => Finding} */
function outage(title, subjects, reason) {
  return { tone: "bad", title, subjects, body: [reason], isOutage: true };
}

/** @type {(part: Cluster, pool: Pool) => Finding[]} */
function inPool({ nodes, links, refusedPairs }, pool) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  /** @param {{from: string, to: string}} pair */
  const ends = ({ from, to }) => [byId.get(from), byId.get(to)];
  const troubled = nodes.filter((node) => !takesWork(node));
  // A node that leaves closes its links, and two revisions never pair. Neither is a fault.
  const degraded = links.filter(
    (link) =>
      link.fallbackReason !== null &&
      (link.state === "open" || !ends(link).some((node) => node?.state === "draining")),
  );
  const refused = refusedPairs.filter((pair) => ends(pair)[0]?.digest === ends(pair)[1]?.digest);
  const corrupting = links.filter((link) => link.checksumFailures > 0);
  return [
    ...alike(troubled, (node) => [node.role, condition(node), node.problem]).map(ofNodes),
    ...alike(degraded, (link) => [way(link), link.fallbackReason]).map(ofLinks),
    ...alike(refused, (pair) => pair.differences).map(ofPairs),
    ...alike(corrupting, () => 0).map(ofChecksums),
    ...(pool.revisions.length > 1 ? [ofRollout(pool)] : []),
  ];
}

/** @type {<T>(items: T[], traits: (item: T) => unknown) => T[][]} */
function alike(items, traits) {
  const keys = items.map((item) => JSON.stringify(traits(item)));
  return [...new Set(keys)].map((key) => items.filter((_, index) => keys[index] === key));
}

/** @type {(nodes: Member[]) => Finding} */
function ofNodes(nodes) {
  const [word, tone] = condition(nodes[0]);
  const advice = NODE_ADVICE[word];
  return {
    tone,
    title: `${plural(nodes.length, `${nodes[0].role} node`)} ${word}`,
    subjects: nodes.map((node) => address(node.url)),
    body: [typeof advice === "string" ? advice : [nodes[0].problem ?? advice[0], advice[1]]],
  };
}

/** @type {(links: Link[]) => Finding} */
function ofLinks(links) {
  const [link] = links;
  const title = `${plural(links.length, "link")} ${link.path ? "degraded to " : ""}${way(link)}`;
  return { tone: linkTone(link), title, subjects: links.map(linkName), body: diagnosis(link) };
}

/** @type {(pairs: Cluster["refusedPairs"]) => Finding} */
const ofPairs = (pairs) => ({
  tone: "warn",
  title: `${plural(pairs.length, "pair")} refused`,
  subjects: pairs.map(linkName),
  body: [[pairs[0].differences.join("; "), "give both the same model and settings"]],
});

/** @type {(links: Link[]) => Finding} */
const ofChecksums = (links) => ({
  tone: "bad",
  title: `${plural(links.length, "link")} failed a checksum`,
  subjects: links.map(linkName),
  body: [["bytes changed on their way", "check the driver, IOMMU and ACS"]],
});

/** @type {(pool: Pool) => Finding} */
const ofRollout = ({ revisions }) => ({
  tone: "idle",
  title: `Rollout with ${revisions.length} revisions`,
  subjects: revisions.map((each) => `${version(each)} on ${plural(each.nodes.length, "node")}`),
  body: ["A node pairs only with nodes of its own revision."],
});
