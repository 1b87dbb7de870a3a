"""Sets `baton bench engine --only latency` against what the same NVIDIA GPU can do at best.

A decode step's floor is the matrix products alone, and the KV's bytes at the card's bandwidth. A
prefill's is the products and the faster of cuDNN's and flash attention. The other peers are
transformers' prefill and torch.topk. Last, 32 streams through a router, a prefill node and a decode
node are set against the bare engine. The card must have room for the model twice.

    pip install accelerate torch transformers
    python bench/peers/floors.py /tmp/llama-8b-random
"""

import argparse
import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from defaults import BATON
from yardsticks import cluster

Figures = dict[str, float]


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


def sizes(ours: Figures, prefix: str) -> Iterator[tuple[str, int]]:
    """The cases that Baton has not left out, and the number that follows the prefix in each."""
    for name in ours:
        if name.startswith(prefix):
            yield name, int(name.removeprefix(prefix).split()[0])


def against_libraries(ours: Figures, folder: str) -> Iterator[Row]:
    from yardsticks import card  # only this needs PyTorch

    model = card.Model(folder)
    for name, batch in sizes(ours, "decode step, batch "):
        products = model.products_millis(batch, drawn=batch)
        kv = model.kv_millis(batch * cluster.CONTEXT)
        peer = (
            f"products {products:.2f} + KV {kv:.2f} at {card.bytes_a_millisecond() / 1e6:,.0f} GB/s"
        )
        yield Row(f"{name}, ms", ours[name], products + kv, peer, 1.25)
    for name, tokens in sizes(ours, "prefill of "):
        products = model.products_millis(tokens, drawn=1)
        attention = model.attention_millis(tokens)
        each = " or ".join(f"{library} {millis:.1f}" for library, millis in attention.items())
        floor = products + min(attention.values())
        yield Row(f"{name}, ms", ours[name], floor, f"products {products:.1f} + {each}", 1.2)
        yield Row(f"{name}, ms", ours[name], model.prefill_millis(tokens), "transformers", 1)
    for name, batch in sizes(ours, "top-k 50 with top-p, batch "):
        yield Row(f"{name}, us", ours[name], card.top_k_micros(batch), "torch.topk", 1)


def against_plain_steps(ours: Figures) -> Iterator[Row]:
    for name, _ in sizes(ours, "step that verifies "):
        yield Row(f"{name}, ms", ours[name], ours["decode step, batch 1"], "a plain step", 1.15)


def against_bare_engine(ours: Figures, baton: Path, folder: str) -> Iterator[Row]:
    if step := ours.get(f"decode step, batch {cluster.STREAMS}"):
        with cluster.serving(baton, folder, "cuda") as url:
            rates = cluster.tokens_a_second(url)
        if not rates:
            print("Left out the streams: they began too far apart", file=sys.stderr)
            return
        spread = f"{len(rates)} rounds, from {rates[0]:,.0f} to {rates[-1]:,.0f}"
        case = f"{cluster.STREAMS} streams, tokens/s ({spread})"
        bare = 1000 * cluster.STREAMS / step
        yield Row(case, statistics.median(rates), bare, "the bare engine", 0.95, is_rate=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", help="a folder or a hub id")
    parser.add_argument("--baton", type=Path, default=BATON)
    parser.add_argument("--only", choices=["libraries", "streams"], help="default: both")
    args = parser.parse_args()

    flags = ["--only", "latency", "--device", "cuda", "--json", "--model", args.model]
    bench = subprocess.run(
        [args.baton, "bench", "engine", *flags], check=False, stdout=subprocess.PIPE
    )
    if bench.returncode != 0:
        sys.exit(bench.returncode)
    report = json.loads(bench.stdout)
    ours = {row["name"]: row["value"] for row in report["rows"]}
    print(report["title"])
    for row in report["rows"]:
        print("  {name}: {value:,.2f} {unit}, {note}".format(**row))

    print("\n| case | Baton | peer | which is | ratio | target |\n" + "|---" * 6 + "|")
    parts = [against_plain_steps(ours)]
    if args.only != "libraries":
        parts.append(against_bare_engine(ours, args.baton, args.model))
    if args.only != "streams":
        parts.append(against_libraries(ours, args.model))
    for part in parts:
        for row in part:
            print(row, flush=True)


if __name__ == "__main__":
    main()
