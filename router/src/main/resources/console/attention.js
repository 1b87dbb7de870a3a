// The panel of problems, each with its cause and its cure.

/** @import {Problem} from "./problems.js" */
import { badge, byId, div, html, show, span } from "./dom.js";
import { remedy } from "./links.js";

const MOST_NAMES = 2;

/** @type {(problems: Problem[], namesPools: boolean) => void} */
export function showProblems(problems, namesPools) {
  const clear = div("empty", span("tick good", "✓"), "No node or link has a problem.");
  const tally = problems.length > 0 && badge([`${problems.length}`, problems[0].tone]);
  const entries = problems.map((problem) => entry(problem, namesPools));
  show(byId("problem-count", HTMLElement), tally);
  show(byId("problems", HTMLElement), ...(entries.length ? entries : [clear]));
}

/** @type {(problem: Problem, namesPools: boolean) => HTMLElement} */
function entry({ tone, title, pool, isOutage, subjects, body }, namesPools) {
  const more = subjects.length > MOST_NAMES ? ` and ${subjects.length - MOST_NAMES} more` : "";
  return div(
    `problem ${tone}`,
    html("h3", {}, namesPools && !isOutage ? `${title} in the pool ${pool}` : title),
    div("quiet mono", subjects.slice(0, MOST_NAMES).join(", ") + more),
    ...body.map((part) => (typeof part === "string" ? div("", part) : remedy(part))),
  );
}
