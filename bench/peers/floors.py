"""Sets `baton bench engine --only latency` against what the same NVIDIA GPU can do at best.

A decode step's floor is the matrix products alone, and the KV's bytes at the card's bandwidth. With
experts it is the bytes of the weights that the step touches and of the KV. A prefill's is the
products, PyTorch's grouped ones for experts, and the faster of cuDNN's and flash attention. The
peer of a draw is torch.topk.

A shape's name runs with dummy weights, and needs no files. A model with weights is also set against
transformers' prefill, and 32 streams through a router, a prefill node and a decode node against the
bare engine. The card must then have room for the model twice.

    pip install accelerate torch transformers
    python bench/peers/floors.py qwen3-30b-a3b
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
from tempfile import TemporaryDirectory

from defaults import BATON
from shapes import SHAPES, write_config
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


def against_floors(ours: Figures, model: str) -> Iterator[Row]:
    from yardsticks import card  # only the peers need PyTorch
    from yardsticks.shape import Shape

    shape = Shape(model)
    libraries = card.Libraries(shape)
    bandwidth = card.bytes_a_millisecond()
    for name, batch in sizes(ours, "decode step, batch "):
        if experts := shape.experts:
            weights, target = shape.weight_bytes(batch) / bandwidth, 1.8 if batch == 1 else 1.2
            peer = f"weights {weights:.2f} ({experts.touched(batch):.1f} experts a layer)"
        else:
            weights, target = libraries.products_millis(batch, drawn=batch), 1.25
            peer = f"products {weights:.2f}"
        kv = batch * shape.kv_bytes(cluster.CONTEXT) / bandwidth
        peer += f" + KV {kv:.2f} at {bandwidth / 1e6:,.0f} GB/s"
        yield Row(f"{name}, ms", ours[name], weights + kv, peer, target)
    for name, tokens in sizes(ours, "prefill of "):
        products = {"products": libraries.products_millis(tokens, drawn=1)}
        if shape.experts:
            products["grouped products"] = libraries.grouped_millis(shape.experts, tokens)
        attention = libraries.attention_millis(tokens)
        floor = sum(products.values()) + min(attention.values())
        peer = f"{listed(products, ' + ')} + {listed(attention, ' or ')}"
        yield Row(f"{name}, ms", ours[name], floor, peer, 1 if shape.experts else 1.2)
    if not shape.experts:  # each draft reads experts of its own
        for name, _ in sizes(ours, "step that verifies "):
            yield Row(f"{name}, ms", ours[name], ours["decode step, batch 1"], "a plain step", 1.15)
    for name, batch in sizes(ours, "top-k 50 with top-p, batch "):
        yield Row(f"{name}, us", ours[name], card.top_k_micros(batch), "torch.topk", 1)


def listed(millis: Figures, separator: str) -> str:
    return separator.join(f"{name} {value:.1f}" for name, value in millis.items())


def against_transformers(ours: Figures, model: str) -> Iterator[Row]:
    from yardsticks import card

    peer = card.Transformers(model)
    for name, tokens in sizes(ours, "prefill of "):
        yield Row(f"{name}, ms", ours[name], peer.prefill_millis(tokens), "transformers", 1)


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


def measure(baton: Path, model: str, load_format: str) -> Figures:
    flags = ["--only", "latency", "--device", "cuda", "--json"]
    flags += ["--model", model, "--load-format", load_format]
    bench = subprocess.run([baton, "bench", "engine", *flags], check=False, stdout=subprocess.PIPE)
    if bench.returncode != 0:
        sys.exit(bench.returncode)
    report = json.loads(bench.stdout)
    print(report["title"])
    for row in report["rows"]:
        print("  {name}: {value:,.2f} {unit}, {note}".format(**row), flush=True)
    return {row["name"]: row["value"] for row in report["rows"]}


def compare(baton: Path, model: str, load_format: str, only: str | None) -> None:
    ours = measure(baton, model, load_format)
    has_weights = load_format != "dummy"
    parts = []
    if only != "libraries" and has_weights:
        parts.append(against_bare_engine(ours, baton, model))
    if only != "streams":
        parts.append(against_floors(ours, model))
    if only != "streams" and has_weights:
        parts.append(against_transformers(ours, model))
    print("\n| case | Baton | peer | which is | ratio | target |\n" + "|---" * 6 + "|")
    for part in parts:
        for row in part:
            print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", help=f"a folder, a hub id, or one of {', '.join(SHAPES)}")
    parser.add_argument("--baton", type=Path, default=BATON)
    parser.add_argument("--load-format", choices=["auto", "dummy"], default="auto")
    parser.add_argument("--only", choices=["libraries", "streams"], help="default: both")
    args = parser.parse_args()

    if args.only == "streams" and (args.model in SHAPES or args.load_format == "dummy"):
        parser.error("the streams need a model with weights")
    if args.model in SHAPES:
        with TemporaryDirectory() as folder:
            write_config(args.model, Path(folder))
            compare(args.baton, folder, "dummy", args.only)
    else:
        compare(args.baton, args.model, args.load_format, args.only)


if __name__ == "__main__":
    main()
