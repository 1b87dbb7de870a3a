import assert from "node:assert/strict";
import test from "node:test";
import { CHARTS, headline } from "../../main/resources/console/figures.js";
import { History } from "../../main/resources/console/history.js";
import { limitsInForce, missedMost } from "../../main/resources/console/limits.js";

const pool = (name, ...ats) => ({ name, points: ats.map((at) => ({ at })) });
const chart = (title) => CHARTS.find((each) => each.title === title);

test("a poll asks for what any pool lacks, and a point that comes twice counts once", () => {
  const history = new History();
  assert.equal(history.latestAt, 0);
  history.add([pool("a", 1000, 2000), pool("b", 1001, 2001)]);
  assert.equal(history.latestAt, 2000);
  history.add([pool("a", 3000), pool("b", 2001, 3001)]);
  assert.deepEqual(history.of("b"), pool("b", 1001, 2001, 3001));
});

test("a page that stays open keeps ten minutes, and no pool that has gone", () => {
  const history = new History();
  history.add([pool("gone", 1)]);
  for (let second = 1; second < 2000; second++) history.add([pool("a", second * 1000)]);
  assert.equal(history.of("a").points.length, 601);
  assert.equal(history.latestAt, 1_999_000);
});

test("a latency stays while the pool is idle, and says when it was measured", () => {
  const busy = { at: 0, firstToken: { medianMs: 10_300, p95Ms: 10_300 } };
  const fading = { at: 9000, firstToken: { medianMs: 5, p95Ms: 5 } };
  const idle = { at: 10_000, firstToken: null };
  const figures = ["10.3 s", "10.3 s"];
  assert.deepEqual(headline(chart("First token"), [busy]), { note: "last 10 s", figures });
  const later = headline(chart("First token"), [{ ...fading, at: -1000 }, busy, fading, idle]);
  assert.deepEqual(later.figures, figures);
  assert.match(later.note, /^at \d+/);
  assert.deepEqual(headline(chart("First token"), [idle]).figures, ["–", "–"]);
});

test("the share within the limits is 100% only with no miss", () => {
  const share = (judged) => headline(chart("Within limits"), [{ judged }]).figures[0];
  assert.deepEqual([{ none: 999, gap: 1 }, { none: 3 }, { error: 2 }, {}].map(share), [
    "99%",
    "100%",
    "0%",
    "–",
  ]);
});

test("a request that missed both limits counts for each cause", () => {
  assert.equal(missedMost({ none: 10, ttft: 1, gap: 2, both: 2, error: 3 }), "gaps");
  assert.equal(missedMost({ none: 10 }), null);
});

test("a default limit on the first token is the least that a prompt has", () => {
  const limits = { ttftLimitMs: 2500, ttftLimitGrows: true, gapLimitMs: 40 };
  assert.equal(limitsInForce(limits), "first ≥ 2.5 s, gap 40 ms");
  assert.equal(limitsInForce({ ttftLimitMs: null, gapLimitMs: null }), "no limit in force");
});
