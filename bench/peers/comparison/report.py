"""The tables and the plot, from whatever has been measured."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure
from tables import table

from comparison.runs import Point, Runs, rate_of
from comparison.search import best
from comparison.systems import DISAGGREGATED, SYSTEMS

COLORS = ["#0b6bcb", "#7fb3e6", "#9a9a9a"]


@dataclass(frozen=True)
class Standing:
    """Of one system on one load."""

    system: str
    best: Point
    miss: Point | None  # the next rate that the same setup tried
    at_reference: Point | None  # that setup at the disaggregated goodput


def tried(runs: Runs, load: str) -> list[str]:
    layouts = {point.setup.layout for point in runs.points.values() if point.load == load}
    return [system for system, own in SYSTEMS.items() if layouts.intersection(own)]


def standings(runs: Runs, load: str) -> list[Standing]:
    found: list[Standing] = []
    reference = None
    for system, layouts in SYSTEMS.items():
        points = [p for p in runs.points.values() if p.load == load and p.setup.layout in layouts]
        if top := best(points):
            reference = top.rung if system == DISAGGREGATED else reference
            own = {point.rung: point for point in points if point.setup == top.setup}
            above = [point for rung, point in sorted(own.items()) if rung > top.rung]
            compared = None if reference is None else own.get(reference)
            found.append(Standing(system, top, above[0] if above else None, compared))
    return found


def goodput_row(standing: Standing) -> list[str]:
    top, miss, compared = standing.best, standing.miss, standing.at_reference
    row = [standing.system, str(top.setup), f"{rate_of(top.rung):.2f}"]
    row.append("{met} of {requests}".format(**top.summary))
    cause = miss and ("gaps" if miss.missed_gaps else "first tokens")
    row.append(f"{rate_of(miss.rung):.2f}, by {cause}" if miss else "not reached")
    if compared is None:
        return [*row, "", ""]
    gaps, ttft = compared.summary["gapMillis"], compared.summary["ttftMillis"]
    return [*row, f"{gaps['p99']:,.0f}", f"{ttft['p90']:,.0f}"]


def load_section(runs: Runs, load: str) -> str:
    limits = runs.unloaded[load]["limits"]
    found = standings(runs, load)
    header = ["system", "best setup", "goodput, requests/s", "met both limits", "missed at"]
    header += ["p99 gap, ms*", "p90 first token, ms*"]
    absent = [system for system in tried(runs, load) if all(s.system != system for s in found)]
    return (
        f"## {load}\n\nLimits: {limits['ttftMillis']:,.0f} ms to the first token, and"
        f" {limits['gapMillis']:,.0f} ms for a request's p99 gap.\n\n"
        f"{table(header, [goodput_row(standing) for standing in found])}\n\n"
        "\\* At the disaggregated goodput."
        + "".join(f" No run of {system} has passed." for system in absent)
    )


def prediction_row(point: Point, predicted: Any) -> list[str]:
    row = [point.load, str(point.setup), f"{rate_of(point.rung):.2f}"]
    for figure in ("ttftMillis", "gapMillis"):
        real, simulated = point.summary[figure]["p90"], predicted[figure]["p90"]
        row += [f"{real:,.0f}", f"{simulated:,.0f} ({simulated / real - 1:+.0%})"]
    return row


def markdown(runs: Runs) -> str:
    header = ["load", "setup", "requests/s"]
    header += ["p90 first token, ms", "predicted", "p90 gap, ms", "predicted"]
    predictions = table(header, [prediction_row(*pair) for pair in runs.predictions])
    sections = [load_section(runs, load) for load in runs.unloaded]
    if runs.predictions:
        sections.append(f"## `baton plan`\n\n{predictions}")
    sections.append("## Every run\n\n" + "\n".join(f"- {p}" for p in runs.points.values()))
    return "\n\n".join(sections) + "\n"


def plot(runs: Runs, target: Path) -> None:
    rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(9, 1.8), layout="constrained")
    (panels,) = figure.subplots(1, len(runs.unloaded), squeeze=False, sharex=True, sharey=True)
    for axes, load in zip(panels, runs.unloaded, strict=True):
        goodput = {found.system: rate_of(found.best.rung) for found in standings(runs, load)}
        systems = tried(runs, load)
        rates = [goodput.get(system, 0) for system in systems]
        bars = axes.barh(systems, rates, color=COLORS)
        axes.bar_label(bars, [f"{r:.2f}" if r else "no rate passed" for r in rates], padding=3)
        axes.set_title(f"{load}: goodput, requests/s", loc="left", size=10)
        axes.margins(x=0.12)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    figure.savefig(target, metadata={"Date": None, "Creator": None})
