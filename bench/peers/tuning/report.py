"""The tables, from whatever has been measured."""

import json
from typing import Any

from tables import table

from tuning.loads import LOADS, Load
from tuning.runs import Runs, describe, name_of
from tuning.search import Sweep, leader, share, untried_neighbours

NO_FLAGS = "no-flags"
PERCENTILES = {"ttftMillis": "first token", "requestP99GapMillis": "p99 gap", "gapMillis": "gap"}


def outcome(summary: Any) -> str:
    return f"{share(summary):.1%} at {summary['rate']:.2f}" if summary else ""


def goodput(sweep: Sweep) -> str:
    if not sweep.passed:
        return f"under {sweep.missed['rate']:.2f}"
    return f"{sweep.goodput:.2f}" + ("" if sweep.missed else " or more")


def goodput_rows(runs: Runs, load: Load) -> list[list[str]]:
    own, fixed = runs.sweep(name_of(load, None)), runs.sweeps_by_chunk(load)
    best = leader(fixed)
    note = ""
    if best and own.passed and fixed[best].passed:
        note = f"{own.goodput / fixed[best].goodput:.3f} times chunks of {best}"
        if untried := untried_neighbours(fixed, best):
            note += f"; not tried: {', '.join(map(str, untried))}"
    elif fixed and own.passed:
        slowest = max(sweep.missed["rate"] for sweep in fixed.values())
        note = f"over {own.goodput / slowest:.3f} times each size below"
    setups: list[tuple[int | None, Sweep]] = [(None, own), *fixed.items()]
    return [
        [load.name, describe(chunk), goodput(sweep), outcome(sweep.passed), outcome(sweep.missed)]
        + ["" if chunk else note]
        for chunk, sweep in setups
        if sweep.summaries
    ]


def against(measured: float, predicted: float) -> str:
    return f"{measured:,.1f}, {predicted:,.1f} ({predicted / measured - 1:+.0%})"


def prediction_rows(runs: Runs, load: Load) -> list[list[str]]:
    """Latencies are compared at each rate that passed. Past those, they grow with the run's length."""
    own = runs.sweep(name_of(load, None))
    rows = []
    for real in sorted(own.summaries, key=lambda each: each["rate"]):
        file = runs.folder / plan_name(load, real)
        if file.exists():
            forecast = json.loads(file.read_bytes())["layouts"][0]
            rows.append(
                [load.name, f"{real['rate']:.2f}"]
                + [
                    against(real[key]["p90"], forecast["summary"][key]["p90"])
                    for key in PERCENTILES
                ]
                + [against(own.goodput, Sweep(forecast["sweep"]).goodput) * (real == own.passed)]
            )
    return rows


def plan_name(load: Load, summary: Any) -> str:
    return f"plan-{load.name}-{summary['rate']:.3f}.json"


def markdown(runs: Runs) -> str:
    goodputs = [row for load in LOADS for row in goodput_rows(runs, load)]
    predictions = [row for load in LOADS for row in prediction_rows(runs, load)]
    sections = [table(["load", "setup", "goodput", "passed", "missed", ""], goodputs)]
    sections += [f"No flags, mixed: {outcome(each)}." for each in runs.sweep(NO_FLAGS).summaries]
    if predictions:
        figures = [f"p90 {name}" for name in PERCENTILES.values()]
        sections.append(table(["measured, predicted", "at", *figures, "goodput"], predictions))
    return "\n\n".join(sections) + "\n"
