import assert from "node:assert/strict";
import test from "node:test";
import { ending, outcome, outerPhases } from "../../main/resources/console/timeline.js";

const request = (more) => ({
  ...{ status: 200, error: null, cutOff: false, tokenizedMs: 40, firstTokenMs: 50 },
  ...{ durationMs: 100, omittedAttempts: 0 },
  ...{ attempts: [{ outcome: "finished", phases: [{ startMs: 40, endMs: 99.9 }] }], ...more },
});

const outer = (more) =>
  Object.values(outerPhases(request(more)))
    .flat()
    .map(({ name, startMs, endMs }) => `${name} ${startMs}-${endMs}`);

test("the time before the first attempt and after the last has phases too", () => {
  assert.deepEqual(outer({}), ["tokenize 0-40"]);
  assert.deepEqual(outer({ durationMs: 900 }), ["tokenize 0-40", "send 99.9-900"]);
  assert.deepEqual(outer({ durationMs: 900, omittedAttempts: 3 })[1], "not_shown 99.9-900");
  assert.deepEqual(outer({ tokenizedMs: null, attempts: [] }), ["read 0-100"]);
});

test("no answer that is not whole looks like one that is", () => {
  const ends = [{ cutOff: true }, { status: 499 }, { status: 499, error: "slow" }, { status: 503 }];
  assert.deepEqual(
    ends.map((more) => outcome(request(more))[0]),
    ["cut off", "left", "dropped", "503"],
  );
  assert.equal(new Set(ends.map((more) => ending(request(more)))).size, ends.length);
  assert.deepEqual([outcome(request()), ending(request())], [["200", "good"], null]);
});
