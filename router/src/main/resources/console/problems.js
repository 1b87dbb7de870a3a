// What is wrong with the cluster, worst first, each with its cause and its cure.

/** @import {Cluster, Link, Member, Tone} from "./shapes.js" */
import { byId, div, html, show, span } from "./dom.js";
import { address, plural } from "./format.js";
import { diagnosis, linkName, linkTone, remedy, way } from "./links.js";
import { condition } from "./nodes.js";

const MOST_NAMES = 2;

/** @typedef {{tone: Tone, title: string, subjects: string[], body: HTMLElement[]}} Problem */

/** By a node's condition. @type {Record<string, [cause: string, cure: string]>} */
const NODE_REMEDIES = {
  down: ["it does not answer", "read its log; it rejoins by itself once it answers"],
  stalled: ["it has work and sends nothing", "see if its process is frozen, and restart it"],
  "breaker open": ["its recent attempts failed", "read its log; the router tries it again soon"],
  cordoned: ["an operator keeps new work from it", "select it and uncordon it"],
  draining: ["it is handing its streams over", "none; it exits when it is idle"],
};

/**
 * @param {Cluster} cluster
 * @param {string | null} obstacle why no request can be served
 * @returns {Problem[]}
 */
export function findProblems({ nodes, links, refusedPairs, pools }, obstacle) {
  const troubled = nodes.filter((node) => condition(node)[1] !== "good");
  const degraded = links.filter((link) => link.fallbackReason !== null);
  const stopped = obstacle === null ? pools.filter((pool) => pool.problem !== null) : [];
  const corrupting = links.filter((link) => link.checksumFailures > 0);
  /** @type {(Problem | false)[]} */
  const problems = [
    obstacle !== null && {
      tone: "bad",
      title: "No request can be served",
      subjects: [],
      body: [div("", obstacle)],
    },
    ...stopped.map(({ name, models, problem }) => ({
      tone: /** @type {Tone} */ ("bad"),
      title: `The pool ${name} can serve no request`,
      subjects: models,
      body: [div("", problem)],
    })),
    ...alike(troubled, (node) => [node.role, condition(node), node.problem]).map(ofNodes),
    ...alike(degraded, (link) => [way(link), link.fallbackReason]).map(ofLinks),
    ...alike(refusedPairs, (pair) => pair.differences).map((pairs) => ({
      tone: /** @type {Tone} */ ("warn"),
      title: `${plural(pairs.length, "pair")} refused`,
      subjects: pairs.map(linkName),
      body: [remedy(pairs[0].differences.join("; "), "give both the same model and settings")],
    })),
    corrupting.length > 0 && {
      tone: "bad",
      title: `${plural(corrupting.length, "link")} failed a checksum`,
      subjects: corrupting.map(linkName),
      body: [remedy("bytes changed on their way", "check the driver, IOMMU and ACS")],
    },
  ];
  return problems
    .filter((problem) => problem !== false)
    .sort((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad"));
}

/** @param {Problem[]} problems */
export function showProblems(problems) {
  const clear = div("empty", span("tick good", "✓"), "No node or link has a problem.");
  const tally = problems.length > 0 && span(`badge ${problems[0].tone}`, `${problems.length}`);
  show(byId("problem-count", HTMLElement), tally);
  show(byId("problems", HTMLElement), ...(problems.length ? problems.map(entry) : [clear]));
}

/** @type {<T>(items: T[], traits: (item: T) => unknown) => T[][]} */
const alike = (items, traits) => [
  ...Map.groupBy(items, (item) => JSON.stringify(traits(item))).values(),
];

/** @type {(nodes: Member[]) => Problem} */
function ofNodes(nodes) {
  const [word, tone] = condition(nodes[0]);
  const [cause, cure] = NODE_REMEDIES[word];
  return {
    tone,
    title: `${plural(nodes.length, `${nodes[0].role} node`)} ${word}`,
    subjects: nodes.map((node) => address(node.url)),
    body: [remedy(nodes[0].problem ?? cause, cure)],
  };
}

/** @type {(links: Link[]) => Problem} */
function ofLinks(links) {
  const [link] = links;
  return {
    tone: linkTone(link),
    title: `${plural(links.length, "link")} ${link.path ? "degraded to " : ""}${way(link)}`,
    subjects: links.map(linkName),
    body: diagnosis(link),
  };
}

/** @param {Problem} problem */
function entry({ tone, title, subjects, body }) {
  const more = subjects.length > MOST_NAMES ? ` and ${subjects.length - MOST_NAMES} more` : "";
  const names = div("quiet mono", subjects.slice(0, MOST_NAMES).join(", ") + more);
  return div(`problem ${tone}`, html("h3", {}, title), names, ...body);
}
