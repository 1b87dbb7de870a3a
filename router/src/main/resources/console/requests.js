// The list of recent requests, and the search for one.

/** @import {Timeline} from "./shapes.js" */
import { read } from "./api.js";
import { openRequest } from "./details.js";
import { badge, byId, div, html, show, span } from "./dom.js";
import { clock, count, duration } from "./format.js";
import { chosenPool } from "./pools.js";
import { nodesOf, outcome, strip } from "./timeline.js";

const MOST_LISTED = 40;

/** Each column's class and title. */
const COLUMNS = {
  time: "Time",
  id: "Id",
  status: "Status",
  nodes: "Nodes",
  phase: "Share of its time",
  "tokens number": "In / out",
  "first number": "First token",
  "total number": "Total",
};

const search = byId("find-id", HTMLInputElement);
const list = byId("requests", HTMLElement);

search.addEventListener("input", refreshRequests);

byId("find", HTMLFormElement).addEventListener("submit", async (event) => {
  event.preventDefault();
  const id = sought();
  const found = id ? await refreshRequests() : null;
  if (!found) return;
  if (found.length > 1) list.querySelector("button")?.focus();
  else openRequest(found[0]?.key ?? id);
});

/**
 * Lists the chosen pool's latest requests, or those of any pool that match the search. Resolves to
 * null if the question has changed since, or has no answer: the poll of the cluster reports that.
 *
 * @returns {Promise<Timeline[] | null>}
 */
export async function refreshRequests() {
  const asked = query();
  const requests = (await read(asked).catch(() => null))?.requests;
  if (!requests || asked !== query()) return null;
  const heading = Object.entries(COLUMNS).map(([classes, title]) => span(classes, title));
  const nothing = sought() ? "No request that the router keeps has such an id." : "No request yet.";
  const rows = [div("request quiet", ...heading), ...requests.map(row)];
  show(list, ...(requests.length ? rows : [div("empty", nothing)]));
  return requests;
}

function sought() {
  return search.value.trim();
}

function query() {
  const [name, value] = sought() ? ["id", sought()] : ["pool", chosenPool()?.name ?? ""];
  return `admin/requests?limit=${MOST_LISTED}&${new URLSearchParams({ [name]: value })}`;
}

/** @param {Timeline} request */
function row(request) {
  const { id, key, startedAt, attempts, promptTokens, generatedTokens, firstTokenMs } = request;
  const last = attempts.at(-1);
  const tokens = promptTokens ? `${count(promptTokens)} / ${count(generatedTokens)}` : "–";
  return html(
    "button",
    { class: "request", "data-key": key, "data-request": key },
    span("time quiet", clock(new Date(startedAt))),
    span("id mono clip", id),
    span("status", badge(outcome(request))),
    span("nodes mono quiet clip", last ? nodesOf(last) : request.error),
    div("phase", strip(request)),
    span("tokens number quiet", tokens),
    span("first number", firstTokenMs === null ? "–" : duration(firstTokenMs)),
    span("total number", duration(request.durationMs)),
  );
}
