// The latency limits, and how many requests kept them.

/** @import {Judged, PoolHistory} from "./shapes.js" */
import { duration, sum } from "./format.js";

/** The values of `missed` that have each cause. */
const CAUSES = {
  "first token": ["ttft", "both"],
  gaps: ["gap", "both"],
  "total time": ["total"],
  errors: ["error"],
};

/** Null if no request was judged. @param {Judged} judged */
export function shareWithin(judged) {
  const all = sum(Object.values(judged));
  return all ? (judged.none ?? 0) / all : null;
}

/** The commonest cause of a miss, if there was one. @param {Judged} judged */
export function missedMost(judged) {
  const [worst] = Object.entries(CAUSES)
    .map(([cause, words]) => ({ cause, count: sum(words.map((word) => judged[word] ?? 0)) }))
    .sort((a, b) => b.count - a.count);
  return worst.count > 0 ? worst.cause : null;
}

/** Both limits in a few words. @param {PoolHistory} pool */
export function limitsInForce({ ttftLimitMs, ttftLimitGrows, gapLimitMs }) {
  const parts = [
    ttftLimitMs !== null && `first ${ttftLimitGrows ? "≥ " : ""}${duration(ttftLimitMs)}`,
    gapLimitMs !== null && `gap ${duration(gapLimitMs)}`,
  ];
  return parts.filter(Boolean).join(", ") || "no limit in force";
}
