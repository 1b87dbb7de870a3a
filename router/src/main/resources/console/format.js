// Numbers and names as people read them.

const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** @param {number} value */
export const count = (value) =>
  value < 10_000 ? Math.round(value).toLocaleString("en") : COMPACT.format(value);

/** In at most four characters. @param {number} value */
export const brief = (value) => (value < 1 ? value.toFixed(2) : COMPACT.format(value));

/** @param {number} share from 0 to 1 */
export const percent = (share) => `${+(share * 100).toFixed(share < 0.1 ? 1 : 0)}%`;

/** @param {number} ms */
export function duration(ms) {
  if (ms < 999.5) return `${THREE_DIGITS.format(+ms.toFixed(1))} ms`;
  if (ms < 120_000) return `${THREE_DIGITS.format(ms / 1000)} s`;
  return `${THREE_DIGITS.format(ms / 60_000)} min`;
}

/** @param {number} value */
export function bytes(value) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, value)) / 3));
  return `${THREE_DIGITS.format(value / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** @param {Date} date */
export const clock = (date) => date.toLocaleTimeString([], { hourCycle: "h23" });

/** @param {Date} date */
export const moment = (date) => `${date.toLocaleDateString()} ${clock(date)}`;

/** @type {(number: number, noun: string) => string} */
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** A node's id is its command, a hyphen and random digits. @param {string | null} id */
export const shortId = (id) => id?.replace(/^(prefill|decode|node)-/, "").slice(0, 6) ?? "new";

/** A hub id without its owner, or a folder without its parents. @param {string} name */
export const lastName = (name) => name.split("/").findLast(Boolean) ?? name;

/** @param {string} url */
export const address = (url) => url.replace(/^\w+:\/\//, "");

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);
