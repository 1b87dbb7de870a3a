// Calls the router. A secret travels only in a header, and only to the routes that it opens.

/** Longer than the router waits for a slow node, twice over for a command. */
const DEADLINE_MS = 10_000;

/** The router, or a proxy before it, has answered with an error. */
class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {(error: unknown, status: number) => boolean} */
export const refusedWith = (error, status) => error instanceof Refusal && error.status === status;

/** @param {unknown} error */
export const explain = (error) =>
  error instanceof Refusal ? error.message : "The router does not answer.";

/** Kept for this tab alone, and over a reload. @param {string} name */
function secret(name) {
  return {
    get: () => sessionStorage.getItem(name) ?? "",
    /** @param {string} value */
    set: (value) => sessionStorage.setItem(name, value.trim()),
  };
}

export const operatorToken = secret("baton.operator-token");
export const apiKey = secret("baton.api-key");

/**
 * @param {string} route without a leading slash
 * @param {RequestInit} [options]
 */
export async function call(route, options) {
  const bearer = { admin: operatorToken, v1: apiKey }[route.split("/")[0]]?.get();
  const headers = new Headers(options?.headers);
  if (bearer) headers.set("authorization", `Bearer ${bearer}`);
  const signal = options?.signal ?? AbortSignal.timeout(DEADLINE_MS);
  const response = await fetch(route, { ...options, headers, signal, cache: "no-store" });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new Refusal(response.status, body?.error?.message ?? `HTTP status ${response.status}.`);
}

/** @param {string} route */
export const read = async (route) => (await call(route)).json();

/**
 * The chunks of a streamed answer. An error event, or an end before `[DONE]`, is thrown.
 *
 * @param {Response} response
 */
export async function* chunks(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let part; (part = await reader?.read()) && !part.done;) {
    const lines = (partial + part.value).split("\n");
    partial = lines.pop() ?? "";
    for (const line of lines.filter((line) => line.startsWith("data:"))) {
      const data = line.slice("data:".length).trim();
      if (data === "[DONE]") return;
      const chunk = JSON.parse(data);
      if (chunk.error) throw new Refusal(response.status, chunk.error.message);
      yield chunk;
    }
  }
  throw new Refusal(response.status, "The answer was cut off.");
}
