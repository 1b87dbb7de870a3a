// Everything that is known of one node, link or request.

/** @import {Condition, Link, Member, Timeline} from "./shapes.js" */
import { badge, div, html, span } from "./dom.js";
import { bytes, clock, count, duration, moment, percent, shortId } from "./format.js";
import { condition } from "./health.js";
import { diagnosis, linkName, linkTone, rate, remedy, speed, way } from "./links.js";
import { kvBar } from "./nodes.js";
import { canChangeRole, roleOf } from "./roles.js";
import { ending, outcome, waterfall } from "./timeline.js";

/** By a request's `missed`. @type {Record<string, string>} */
const MISSES = {
  none: "kept",
  ttft: "missed: the first token was late",
  gap: "missed: the gaps were too long",
  both: "missed: the first token was late, and the gaps too long",
  total: "missed: the whole answer was late",
  error: "missed: it was refused or failed",
};

/** @param {Member} node */
export function nodeSheet(node) {
  const { blocks, drafts, transfer } = node;
  const signals = transfer?.signals;
  const shares = /** @type {const} */ (["held", "quarantined", "cached", "free"]).map((state) =>
    span(state, `${count(blocks[state])} ${state}`),
  );
  return [
    title(nodeName(node), condition(node)),
    facts({
      Id: node.id,
      Role: roleOf(node),
      Since: canChangeRole(node) && node.roleSince ? moment(new Date(node.roleSince)) : null,
      Reason: canChangeRole(node) ? node.roleReason : null,
      Pool: node.pool,
      Model: node.model,
      Revision: node.revision,
      Digest: node.digest,
      Address: node.url,
      Process: node.pid?.toString(),
      Device: node.device,
      Problem: node.drained ? null : node.problem,
      Requests: `${node.running} running, ${node.waiting} waiting`,
      Leases: count(node.leases),
      Tokens: `${count(node.promptTokensComputed)} of prompts, ${count(node.tokensGenerated)} generated`,
      Guesses: drafts && acceptance(drafts),
      Provider: transfer?.provider,
      Signals: signals && `${signals.inUse} of ${signals.size} in use, ${signals.peak} at the peak`,
      Breaker: node.breaker?.replace("_", " "),
    }),
    blocks.total > 0 && div("pool", kvBar(node), span("legend", ...shares)),
  ];
}

/**
 * @param {Member} node as it was last seen
 * @param {Member | undefined} successor the one that now has its address
 */
export function goneSheet(node, successor) {
  const fate = successor ? "Another node now has its address." : "It has left the cluster.";
  const link = { "data-key": "successor", "data-node": node.url };
  return [
    title(nodeName(node), [successor ? "replaced" : "gone", "idle"]),
    facts({ Id: node.id, Pool: node.pool, Digest: node.digest, Address: node.url }),
    div(
      "controls",
      html("p", { role: "status" }, fate),
      successor ? html("button", link, `Show ${shortId(successor.id)}`) : null,
    ),
  ];
}

/** @param {Member} node */
const nodeName = ({ role, id }) =>
  `${role === "prefill" ? "Prefill" : "Decode"} node ${shortId(id)}`;

/** @param {NonNullable<Member["drafts"]>} drafts */
const acceptance = ({ drafted, accepted }) =>
  drafted === 0 ? "none yet" : `${percent(accepted / drafted)} of ${count(drafted)} accepted`;

/** @param {Link} link */
export function linkSheet(link) {
  const { count: handoffs, lastSeconds } = link.handoffTail;
  return [
    title(`Link ${linkName(link)}`, [way(link), linkTone(link)]),
    facts({
      Rate: link.bytes === 0 ? "no KV has crossed yet" : rate(link),
      Probe: link.bytes === 0 && link.gbPerSecond > 0 ? speed(link) : null,
      Moved: bytes(link.bytes),
      "Hand-offs": count(handoffs),
      "Last tail": handoffs > 0 ? duration(lastSeconds * 1000) : null,
      "Bad checksums": link.checksumFailures > 0 ? count(link.checksumFailures) : null,
    }),
    ...diagnosis(link).map(remedy),
  ];
}

/** @param {Timeline} request */
export function requestSheet(request) {
  const { promptTokens, cachedTokens, generatedTokens, firstTokenMs, omittedAttempts } = request;
  return [
    title("Request", outcome(request)),
    facts({
      Id: request.id,
      "Answer's id": request.answerId,
      Pool: request.pool,
      Endpoint: request.endpoint,
      Arrived: clock(new Date(request.startedAt)),
      Ending: ending(request),
      Error: request.error,
      Tokens: `${count(promptTokens)} in (${count(cachedTokens)} cached), ${count(generatedTokens)} out`,
      "First token": firstTokenMs === null ? null : duration(firstTokenMs),
      Total: duration(request.durationMs),
      Limits: request.missed && MISSES[request.missed],
    }),
    ...waterfall(request),
    omittedAttempts > 0 && div("quiet", `Attempts that are not shown: ${omittedAttempts}`),
  ];
}

/** @type {(text: string, state: Condition) => HTMLElement} */
const title = (text, state) => html("h2", {}, text, badge(state));

/** Leaves out those with no value. @param {Record<string, string | null | undefined>} values */
function facts(values) {
  const rows = Object.entries(values).flatMap(([name, value]) =>
    value ? [html("dt", { class: "quiet" }, name), html("dd", {}, value)] : [],
  );
  return html("dl", {}, ...rows);
}
