import assert from "node:assert/strict";
import test from "node:test";
import { lastOfRole, poolCondition, totals, verdict } from "../../main/resources/console/health.js";
import { rate } from "../../main/resources/console/links.js";
import { findProblems } from "../../main/resources/console/problems.js";

const node = (id, more) => ({
  ...{ id, url: `http://${id}`, pool: "a", role: "decode", roleSetBy: "command", digest: "old" },
  ...{ state: "ready", problem: null, running: 0, waiting: 0, ...more },
});
const pool = (name, more) => ({ name, models: [name], problem: null, revisions: [], ...more });
const cluster = (more) => ({
  ...{ nodes: [], links: [], refusedPairs: [], roleChanges: [], queued: 0 },
  ...{ pools: [pool("a")], ...more },
});
const judge = (whole, refusal = null) => verdict(whole, findProblems(whole, refusal))[0];
const titles = (whole) => findProblems(whole, null).map(({ title }) => title);

test("only a node that takes work counts as ready", () => {
  const nodes = [{}, { stalled: true }, { breaker: "open" }, { state: "cordoned" }];
  assert.equal(totals(cluster({ nodes: nodes.map((more, i) => node(i, more)) }))[0][0], "1/4");
});

test("what an operator has asked for is no fault, and comes after those", () => {
  const nodes = [
    node("x", { state: "down", drained: true, problem: "refused" }),
    node("y", { state: "cordoned" }),
    node("z", { state: "draining" }),
  ];
  const links = [{ from: "z", to: "y", state: "failed", path: null, fallbackReason: "closed" }];
  assert.equal(judge(cluster({ nodes, links })), "Maintenance");
  nodes.push(node("w", { state: "down", problem: "refused" }));
  assert.equal(judge(cluster({ nodes })), "Degraded");
  assert.deepEqual(titles(cluster({ nodes })).slice(0, 2), [
    "1 decode node down",
    "1 decode node drained",
  ]);
});

test("one pool's outage is its own, and that of all is the router's", () => {
  const [up, down] = [pool("a"), pool("b", { problem: "no decode node is available" })];
  const partly = cluster({ pools: [up, down] });
  assert.equal(judge(partly), "1 of 2 pools down");
  assert.deepEqual(
    partly.pools.map((each) => poolCondition(each, findProblems(partly, null))[0]),
    ["healthy", "not serving"],
  );
  assert.equal(judge(cluster({ pools: [down, down] })), "Not serving");
  assert.equal(judge(cluster(), "this router is stopping"), "Not serving");
});

test("two revisions are a rollout, and their refusal to pair is no fault", () => {
  const nodes = [node("p", { role: "prefill" }), node("d", { digest: "new" })];
  const revisions = nodes.map(({ id, digest }) => ({ digest, revision: null, nodes: [id] }));
  const refusedPairs = [{ from: "p", to: "d", differences: ["weights"] }];
  const rolling = cluster({ nodes, refusedPairs, pools: [pool("a", { revisions })] });
  assert.deepEqual(titles(rolling), ["Rollout with 2 revisions"]);
  nodes[1].digest = "old";
  assert.deepEqual(titles(cluster({ nodes, refusedPairs })), ["1 pair refused"]);
});

test("the last node of a role is one that no working node of its own pool stands in for", () => {
  const last = node("last");
  const useless = [{ pool: "b" }, { stalled: true }, { state: "cordoned" }, { role: "prefill" }];
  const others = useless.map((more, i) => node(i, more));
  assert.match(lastOfRole(last, [last, ...others]), /No other decode node.*requests fail/);
  assert.equal(lastOfRole(last, [last, node("spare")]), null);
  assert.match(lastOfRole(others[3], [last, ...others]), /No other prefill node/);
});

test("a link has a rate only once KV has crossed it", () => {
  assert.equal(rate({ gbPerSecond: 2.5, bytes: 0 }), "unused");
  assert.equal(rate({ gbPerSecond: 2.5, bytes: 4096 }), "2.5 GB/s");
});
