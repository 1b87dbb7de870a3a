// The list of recent requests, and the search for one.

/** @import {Timeline} from "./shapes.js" */
import { openRequest } from "./details.js";
import { byId, div, html, show, span } from "./dom.js";
import { clock, count, duration } from "./format.js";
import { nodesOf, outcome, strip } from "./timeline.js";

const search = byId("find-id", HTMLInputElement);

/** @type {Timeline[]} */
let recent = [];

search.addEventListener("input", () => showRequests(recent));

byId("find", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  const found = matches();
  if (sought()) openRequest(found.length === 1 ? found[0].id : sought());
});

/** @param {Timeline[]} requests newest first */
export function showRequests(requests) {
  recent = requests;
  const listed = matches();
  const spanMs = Math.max(0, ...listed.map((request) => request.durationMs));
  const heading = div(
    "request quiet",
    ...["Time", "Id", "Status", "Nodes"].map((title) => span("", title)),
    div("row", span("", "0"), span("", duration(spanMs))),
    ...["In / out", "First token", "Total"].map((title) => span("number", title)),
  );
  const nothing = sought() ? "Press Enter to look among older requests." : "No request yet.";
  const rows = listed.map((request) => row(request, spanMs));
  show(
    byId("requests", HTMLElement),
    ...(rows.length ? [heading, ...rows] : [div("empty", nothing)]),
  );
}

function sought() {
  return search.value.trim();
}

function matches() {
  return recent.filter(({ id }) => id.startsWith(sought()));
}

/** @type {(request: Timeline, spanMs: number) => HTMLElement} */
function row(request, spanMs) {
  const { id, startedAt, attempts, promptTokens, generatedTokens, firstTokenMs } = request;
  const last = attempts.at(-1);
  return html(
    "button",
    // Clients may repeat an id.
    { class: "request", "data-key": `${id} ${startedAt}`, "data-request": id },
    span("quiet", clock(new Date(startedAt))),
    span("mono clip", id),
    outcome(request),
    span("mono quiet clip", last ? nodesOf(last) : request.error),
    strip(request, spanMs),
    span("number quiet", promptTokens ? `${count(promptTokens)} / ${count(generatedTokens)}` : "–"),
    span("number", firstTokenMs === null ? "–" : duration(firstTokenMs)),
    span("number", duration(request.durationMs)),
  );
}
