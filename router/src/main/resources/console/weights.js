// Which weights a pool's nodes serve, and how far a rollout has come.

/** @import {Pool, Revision} from "./shapes.js" */
import { byId, div, html, show, span } from "./dom.js";
import { clock, lastName, plural, sum } from "./format.js";

/** @typedef {{model: string | null, revision: string | null, digest: string | null}} Weights */

/** The series of theme.css. */
const COLOURS = 3;

/** As it ends a `system_fingerprint`. @param {Weights} weights */
export const version = ({ revision, digest }) => (revision ? `${revision}:` : "") + digest;

/** @param {Weights} weights */
export const modelName = ({ model }) => lastName(model ?? "");

/** In a rollout, each revision has a colour. @type {(of: Weights, all: Revision[]) => Node | false} */
export function revisionMark({ digest }, revisions) {
  const index = revisions.findIndex((each) => each.digest === digest);
  return revisions.length > 1 && index >= 0 && span(`key series-${index % COLOURS}`);
}

/** A line for each revision. Other engines' workers do not say theirs. @param {Pool} pool */
export function showWeights({ revisions }) {
  const all = sum(revisions.map(({ nodes }) => nodes.length));
  const lines = revisions.map((each, index) => {
    const { model, nodes, since } = each;
    const share = html("i", { style: `width: ${(100 * nodes.length) / all}%` });
    const progress = [
      div(`kv series-${index % COLOURS}`, share),
      span("quiet", `${nodes.length} of ${plural(all, "node")}, since ${clock(new Date(since))}`),
    ];
    return div(
      "revision",
      html("span", { class: "quiet clip", title: model }, `Weights of ${model}`),
      span("mono", revisionMark(each, revisions), version(each)),
      ...(revisions.length > 1 ? progress : []),
    );
  });
  show(byId("weights", HTMLElement), ...lines);
}
