"""Finds each system's goodput, and the setup that gives it, in few runs."""

import math
from collections.abc import Iterable

from comparison.loads import Load
from comparison.runs import RUNGS_TO_DOUBLE, Point, Runs
from comparison.systems import DISAGGREGATED, ROLES, SYSTEMS, Layout, Setup

CHUNKS = sorted(base << shift for base in (8, 12) for shift in range(10))
# Gaps that miss at a quarter of the first rate are not due to the rate.
DEEPEST = 2 * RUNGS_TO_DOUBLE


def best(points: Iterable[Point]) -> Point | None:
    return max((point for point in points if point.passed), key=lambda p: p.rung, default=None)


class Search:
    """Of one load. A setup takes the lead by passing at the rate above the leader's."""

    def __init__(self, runs: Runs, load: Load, layouts: list[Layout]) -> None:
        self.layouts = layouts
        self.runs = runs
        self.load = load
        self.leaders: dict[Layout, Setup] = {}
        self.lead: Point | None = None
        self.reference: int | None = None  # the rung of the disaggregated goodput
        result = runs.measure_unloaded(load, Setup(Layout.ALWAYS))
        token_millis = result["unloaded"]["ttftMillis"] / result["unloaded"]["inputTokens"]
        # The search begins with the prompts that one core can compute, in passes near the limit.
        one_core = 1000 / (token_millis * load.mean_prompt())
        share = 0.5 if runs.host.has_gpu else 1  # a prefill node has half of one GPU's time
        self.first_rung = math.floor(RUNGS_TO_DOUBLE * math.log2(share * one_core))
        fitting = 0.8 * result["limits"]["gapMillis"] / token_millis
        self.first_chunk = min(CHUNKS, key=lambda chunk: abs(math.log(chunk / fitting)))

    def run(self, known: dict[Layout, Setup]) -> None:
        """A layout with a known setup keeps it, and the others' chunks are searched."""
        for system, possible in SYSTEMS.items():
            self.lead = None
            for layout in (each for each in possible if each in self.layouts):
                if layout in known:
                    self.challenge(known[layout])
                else:
                    self.tune(layout)
            self.conclude(system)

    def conclude(self, system: str) -> None:
        if self.lead and system == DISAGGREGATED:
            self.reference = self.first_rung = self.lead.rung
        elif self.lead and self.reference is not None:
            self.point(self.lead.setup, self.reference)

    def tune(self, layout: Layout) -> None:
        """Gives llama.cpp smaller chunks while gaps miss, and larger ones while first tokens do."""
        if layout in ROLES:
            self.challenge(Setup(layout))
            return
        index = CHUNKS.index(self.first_chunk)
        untried = set(range(len(CHUNKS)))
        while index in untried:
            untried.remove(index)
            miss = self.challenge(Setup(layout, CHUNKS[index]))
            index += -1 if miss.missed_gaps else 1

    def challenge(self, setup: Setup) -> Point:
        """Strides until one rate passes and one misses, then bisects. Returns the lowest miss."""
        low = self.lead.rung if self.lead else None
        rung = self.first_rung if low is None else low + 1
        miss = None
        stride = 2
        while True:
            point = self.point(setup, rung)
            if point.passed:
                low, self.lead, self.leaders[setup.layout] = rung, point, setup
            else:
                miss = point
            if miss is None:
                rung += stride
            elif low is None:
                rung = max(rung - stride, self.first_rung - DEEPEST)
            else:
                rung = (low + miss.rung) // 2
            if miss and (rung == low or rung >= miss.rung):
                return miss
            stride *= 2

    def point(self, setup: Setup, rung: int) -> Point:
        """Gaps are compared at the reference rate, so no run there is cut short."""
        return self.runs.point(self.load, setup, rung, stops_early=rung != self.reference)
