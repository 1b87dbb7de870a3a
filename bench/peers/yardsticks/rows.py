"""Sets each of Baton's figures against its floor or its peer."""

import re
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from yardsticks import card, cluster
from yardsticks.shape import Shape

Figures = dict[str, float]
HEADER = "| case | Baton | peer | which is | ratio | target |\n" + "|---" * 6 + "|"
LONG_STEP_TARGET = 1.15


@dataclass(frozen=True)
class Row:
    case: str
    ours: float
    theirs: float
    peer: str
    target: float  # for the ratio
    is_rate: bool = False

    def __str__(self) -> str:
        ratio = self.ours / self.theirs
        met = ratio >= self.target if self.is_rate else ratio <= self.target
        target = f"{'at least' if self.is_rate else 'at most'} {self.target:g}"
        cells = [self.case, f"{self.ours:,.2f}", f"{self.theirs:,.2f}", self.peer, f"{ratio:.3f}"]
        return f"| {' | '.join(cells)} | {target}: {'met' if met else 'MISSED'} |"


def cases(ours: Figures, pattern: str) -> Iterator[tuple[str, list[int]]]:
    """Those that Baton has not left out, and the numbers in the name of each."""
    for name in ours:
        if match := re.fullmatch(pattern.replace("#", r"(\d+)"), name):
            yield name, list(map(int, match.groups()))


def listed(millis: Figures, separator: str) -> str:
    return separator.join(f"{name} {value:.1f}" for name, value in millis.items())


def steps(ours: Figures, libraries: card.Libraries, target: float) -> Iterator[Row]:
    shape, bandwidth = libraries.shape, card.bytes_a_millisecond()
    for name, (batch, context) in cases(ours, "decode step, batch #, context #"):
        if experts := shape.experts:
            weights = shape.least_millis(batch, bandwidth, card.operations_a_millisecond())
            peer = f"weights {weights:.2f} ({experts.touched(batch):.1f} experts a layer)"
            limit = 1.8 if batch == 1 else target
        else:
            weights = libraries.products_millis(batch, drawn=batch)
            peer = f"products {weights:.2f}"
            limit = LONG_STEP_TARGET if context > cluster.CONTEXT else target
        kv = batch * shape.kv_bytes(context) / bandwidth
        peer += f" + KV {kv:.2f} at {bandwidth / 1e6:,.0f} GB/s"
        yield Row(f"{name}, ms", ours[name], weights + kv, peer, limit)


def prompts(ours: Figures, libraries: card.Libraries, target: float) -> Iterator[Row]:
    experts = libraries.shape.experts
    for name, (tokens,) in cases(ours, "prefill of # tokens"):
        products = {"products": libraries.products_millis(tokens, drawn=1)}
        if experts:
            products["grouped products"] = libraries.grouped_millis(experts, tokens)
        attention = card.attention_millis(libraries.shape, tokens)
        floor = sum(products.values()) + min(attention.values())
        peer = f"{listed(products, ' + ')} + {listed(attention, ' or ')}"
        yield Row(f"{name}, ms", ours[name], floor, peer, 1 if experts else target)


def against_floors(ours: Figures, shape: Shape, target: float) -> Iterator[Row]:
    with card.Libraries(shape) as libraries:
        yield from steps(ours, libraries, target)
        yield from prompts(ours, libraries, target)
    if not shape.experts:  # each draft reads experts of its own
        for name, _ in cases(ours, "step that verifies # drafts, batch 1"):
            plain = ours[f"decode step, batch 1, context {cluster.CONTEXT}"]
            yield Row(f"{name}, ms", ours[name], plain, "a plain step", 1.15)
    for name, (batch,) in cases(ours, "top-k 50 with top-p, batch #"):
        yield Row(f"{name}, us", ours[name], card.top_k_micros(batch), "torch.topk", 1)


def against_transformers(ours: Figures, model: str) -> Iterator[Row]:
    peer = card.Transformers(model)
    for name, (tokens,) in cases(ours, "prefill of # tokens"):
        yield Row(f"{name}, ms", ours[name], peer.prefill_millis(tokens), "transformers", 1)


def against_bare_engine(ours: Figures, baton: Path, folder: str) -> Iterator[Row]:
    if step := ours.get(f"decode step, batch {cluster.STREAMS}, context {cluster.CONTEXT}"):
        with cluster.serving(baton, folder, "cuda") as url:
            rates = cluster.tokens_a_second(url)
        if not rates:
            print("Left out the streams: they began too far apart", file=sys.stderr)
            return
        spread = f"{len(rates)} rounds, from {rates[0]:,.0f} to {rates[-1]:,.0f}"
        case = f"{cluster.STREAMS} streams, tokens/s ({spread})"
        bare = 1000 * cluster.STREAMS / step
        yield Row(case, statistics.median(rates), bare, "the bare engine", 0.95, is_rate=True)
