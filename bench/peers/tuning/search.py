"""Decides from the runs so far which rate and which chunk size come next."""

from dataclasses import dataclass
from typing import Any

TARGET_SHARE = 0.9
FAR_SHARE = 0.7
CHUNKS = [64, 96, 128, 192, 256, 320, 384, 512, 640, 768, 896, 1024, 1280, 1536, 2048]


def share(summary: Any) -> float:
    return float(summary["met"] / summary["requests"])


@dataclass(frozen=True)
class Sweep:
    """The summaries of one setup on one load, from `bench serve` or from `plan`."""

    summaries: list[Any]

    @property
    def passed(self) -> Any:
        """The fastest run that passed, or None."""
        passing = [each for each in self.summaries if share(each) >= TARGET_SHARE]
        return max(passing, key=lambda each: each["rate"], default=None)

    @property
    def missed(self) -> Any:
        """The next faster one, or None."""
        floor = self.passed["rate"] if self.passed else 0
        faster = [each for each in self.summaries if each["rate"] > floor]
        return min(faster, key=lambda each: each["rate"], default=None)

    @property
    def goodput(self) -> float:
        """Where the line between those two crosses the target. Without both, a lower bound."""
        low, high = self.passed, self.missed
        if not (low and high):
            return float(low["rate"]) if low else 0
        part = (share(low) - TARGET_SHARE) / (share(low) - share(high))
        return float(low["rate"] + part * (high["rate"] - low["rate"]))

    def next_rate(self, first: float, stride: float, max_runs: int) -> float | None:
        """Strides lengthen until one run passes and one misses, within a stride of each other."""
        low, high, count = self.passed, self.missed, len(self.summaries)
        if count == 0:
            return first
        if count >= max_runs:
            return None
        if not high:
            return float(low["rate"] * stride**count)
        if not low:
            return float(high["rate"] / stride ** (count + (share(high) < FAR_SHARE)))
        if high["rate"] / low["rate"] < 1.01 * stride:
            return None
        return float((low["rate"] * high["rate"]) ** 0.5)


def leader(sweeps: dict[int, Sweep]) -> int | None:
    passing = [chunk for chunk, sweep in sweeps.items() if sweep.passed]
    return max(passing, key=lambda chunk: sweeps[chunk].goodput, default=None)


def untried_neighbours(sweeps: dict[int, Sweep], first: int) -> list[int]:
    """Of the leader or, while no size has passed, of the first."""
    if first not in sweeps and not leader(sweeps):
        return [first]
    index = CHUNKS.index(leader(sweeps) or first)
    return [chunk for chunk in CHUNKS[max(0, index - 1) : index + 2][::-1] if chunk not in sweeps]
