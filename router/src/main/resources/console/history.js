// The page's copy of the router's history, so that each poll fetches only the new points.

/** @import {PoolHistory} from "./shapes.js" */

const KEPT_MS = 10 * 60_000;

export class History {
  /** @type {Map<string, PoolHistory>} */
  #pools = new Map();

  /** Every pool's points are known up to this moment. */
  get latestAt() {
    const ends = [...this.#pools.values()].map(({ points }) => points.at(-1)?.at ?? 0);
    return ends.length ? Math.min(...ends) : 0;
  }

  /** What a router had before it restarted stays. @param {PoolHistory[]} pools */
  add(pools) {
    const merged = pools.map((pool) => {
      const old = this.of(pool.name)?.points ?? [];
      const all = [...old, ...pool.points.filter(({ at }) => at > (old.at(-1)?.at ?? 0))];
      const end = all.at(-1)?.at ?? 0;
      return { ...pool, points: all.filter(({ at }) => end - at <= KEPT_MS) };
    });
    this.#pools = new Map(merged.map((pool) => [pool.name, pool]));
  }

  /** @param {string} pool */
  of(pool) {
    return this.#pools.get(pool);
  }
}
