// Turns readings of the router into the points of the charts.

/** @import {Cluster, Member} from "./shapes.js" */
/** @import {Histogram} from "./histogram.js" */
import { sum } from "./format.js";
import { histogram, quantile } from "./histogram.js";
import { attainment, judged, limitsInForce } from "./limits.js";
import { kvUse } from "./nodes.js";

const KEPT_MS = 10 * 60_000;

/** Rates and quantiles are taken over this long, or since the last reading if that is longer. */
const WINDOW_MS = 10_000;

/** A request is judged only when it ends, so the share within the limits needs longer. */
const LIMITS_WINDOW_MS = 60_000;

/** @typedef {{at: number, nodes: Member[], firstToken: Histogram, gap: Histogram}} Reading */
/** @typedef {ReturnType<typeof measure> & {withinLimits: number | null}} Point */

export class History {
  /** @type {Point[]} */
  points = [];

  /** @type {Reading[]} */
  #window = [];

  /** @type {{at: number, counts: import("./limits.js").Judged}[]} */
  #judged = [];

  /** The limits in force, and what was missed most, as of the last reading. */
  limits = { inForce: "", cause: /** @type {string | null} */ (null) };

  /**
   * @param {number} at in milliseconds
   * @param {Cluster} cluster
   * @param {string} metrics
   */
  add(at, { nodes }, metrics) {
    const firstToken = histogram(metrics, "baton_time_to_first_token_seconds");
    const gap = histogram(metrics, "baton_inter_token_seconds");
    const now = { at, nodes, firstToken, gap };
    const then = slide(this.#window, now, WINDOW_MS);
    const counts = judged(metrics);
    const before = slide(this.#judged, { at, counts }, LIMITS_WINDOW_MS).counts;
    const { share, cause } = attainment(before, counts);
    this.limits = { inForce: limitsInForce(metrics), cause };
    this.points = this.points.filter((point) => at - point.at <= KEPT_MS);
    this.points.push({ ...measure(then, now), withinLimits: share });
  }
}

/**
 * Adds a reading to a window, and returns the oldest that is left in it.
 *
 * @type {<T extends {at: number}>(window: T[], now: T, spanMs: number) => T}
 */
function slide(window, now, spanMs) {
  window.push(now);
  while (window.length > 2 && now.at - window[0].at > spanMs) window.shift();
  return window[0];
}

/** @param {Reading} then @param {Reading} now */
function measure(then, now) {
  const pools = now.nodes.flatMap((node) => node.transfer?.signals ?? []);
  /** @param {"size" | "inUse" | "peak"} field */
  const most = (field) => (pools.length ? Math.max(...pools.map((pool) => pool[field])) : null);
  return {
    at: now.at,
    firstToken50: quantile(0.5, then.firstToken, now.firstToken),
    firstToken95: quantile(0.95, then.firstToken, now.firstToken),
    gap50: quantile(0.5, then.gap, now.gap),
    gap95: quantile(0.95, then.gap, now.gap),
    generated: perSecond("tokensGenerated", then, now),
    prompt: perSecond("promptTokensComputed", then, now),
    decodeUse: kvUse(now.nodes.filter((node) => node.role === "decode")),
    prefillUse: kvUse(now.nodes.filter((node) => node.role === "prefill")),
    signalsInUse: most("inUse"),
    signalsPeak: most("peak"),
    signalsSize: most("size"),
  };
}

/**
 * A counter belongs to one boot, so only nodes that are in both readings count.
 *
 * @param {"tokensGenerated" | "promptTokensComputed"} counter
 * @param {Reading} then
 * @param {Reading} now
 */
function perSecond(counter, then, now) {
  if (now.at === then.at) return null;
  const before = new Map(then.nodes.map((node) => [node.id, node[counter]]));
  const added = now.nodes.map((node) => node[counter] - (before.get(node.id) ?? node[counter]));
  return (sum(added) * 1000) / (now.at - then.at);
}
