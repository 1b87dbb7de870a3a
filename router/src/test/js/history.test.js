import assert from "node:assert/strict";
import test from "node:test";
import { History } from "../../main/resources/console/history.js";

/** The first token's histogram, with these counts up to 10 ms, up to 110 ms and in all. */
const metrics = (...counts) =>
  ["0.01", "0.11", "+Inf"]
    .map((le, i) => `baton_time_to_first_token_seconds_bucket{le="${le}"} ${counts[i]}`)
    .join("\n");

const node = (id, tokensGenerated) => ({
  id,
  role: "decode",
  tokensGenerated,
  promptTokensComputed: 0,
  blocks: { total: 100, free: 40, cached: 35, held: 20, quarantined: 5 },
  transfer: null,
});

/** The last point, after readings of [seconds, nodes, metrics]. */
function latest(...readings) {
  const history = new History();
  for (const [seconds, nodes, text = ""] of readings) history.add(seconds * 1000, { nodes }, text);
  return history.points.at(-1);
}

test("a quantile is of the requests since the earlier reading", () => {
  const point = latest([0, [], metrics(500, 500, 500)], [1, [], metrics(500, 520, 520)]);
  assert.deepEqual([point.firstToken50, point.firstToken95], [60, 105]);
});

test("a latency beyond the last bucket counts as its bound", () => {
  assert.equal(latest([0, [], metrics(0, 0, 0)], [1, [], metrics(0, 0, 3)]).firstToken50, 110);
});

test("there is no latency when idle, over a router's restart, or without metrics", () => {
  for (const after of [metrics(5, 9, 9), metrics(0, 20, 20), ""]) {
    assert.equal(latest([0, [], metrics(5, 9, 9)], [1, [], after]).firstToken50, null);
  }
});

test("throughput leaves out the past of a node that joins or restarts", () => {
  const before = [node("stays", 100), node("dies", 9000)];
  const after = [node("stays", 160), node("restarted", 0), node("joins", 7000)];
  assert.equal(latest([0, before], [2, after]).generated, 30);
});

test("throughput forgets what is over ten seconds old", () => {
  const [start, end] = [[node("a", 0)], [node("a", 900)]];
  assert.equal(latest([0, start], [1, end], [11, end]).generated, 0);
});

test("KV use counts held and quarantined blocks, and no absent role", () => {
  const point = latest([0, [node("a", 0)]]);
  assert.deepEqual([point.decodeUse, point.prefillUse], [0.25, null]);
});

test("a page that stays open keeps ten minutes", () => {
  const history = new History();
  for (let second = 0; second < 2000; second++) history.add(second * 1000, { nodes: [] }, "");
  assert.equal(history.points.length, 601);
});

/** The counters of judged requests in one pool. */
const judged = (counts, pool = "default") =>
  Object.entries({ none: 0, ttft: 0, gap: 0, both: 0, total: 0, error: 0, ...counts })
    .map(([missed, n]) => `baton_judged_requests_total{missed="${missed}",pool="${pool}"} ${n}\n`)
    .join("");

test("the share within the limits is of all pools' requests in the last minute", () => {
  const history = new History();
  const add = (seconds, text) => history.add(seconds * 1000, { nodes: [] }, text);
  add(0, judged({}) + judged({}, "big"));
  add(10, judged({ error: 50 }) + judged({}, "big"));
  add(70, judged({ error: 50, none: 10, gap: 2, both: 2 }) + judged({ none: 5, ttft: 1 }, "big"));
  assert.deepEqual([history.points.at(-1).withinLimits, history.limits.cause], [0.75, "gaps"]);
});

test("there is no such share when idle, over a router's restart, or without metrics", () => {
  for (const after of [judged({ none: 9 }), judged({ none: 1, gap: 30 }), ""]) {
    assert.equal(latest([0, [], judged({ none: 9 })], [1, [], after]).withinLimits, null);
  }
  assert.equal(latest([0, [], ""], [1, [], judged({ none: 9 })]).withinLimits, null);
});
