"""Sets `baton bench engine --only latency` against what the same NVIDIA GPU can do at best.

A decode step's floor is the library's time for the matrix products alone, with as many rows as the
batch, and the KV's bytes at the card's bandwidth. With experts each matrix that the step touches
counts for its bytes or its arithmetic, whichever takes longer. A prefill's floor is the products,
PyTorch's grouped ones for experts, and the faster of cuDNN's and flash attention. The peer of a
draw is torch.topk.

A shape's name runs with dummy weights, and needs no files. A model with weights is also set against
transformers' prefill, and 32 streams through a router, a prefill node and a decode node against the
bare engine. The card must then have room for the model twice.

    pip install accelerate torch transformers
    python bench/peers/floors.py llama-3.1-8b llama-3.2-1b qwen2.5-7b qwen3-4b gemma-3-12b
    python bench/peers/floors.py /tmp/llama-8b-random
"""

import argparse
import json
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from defaults import BATON
from shapes import SHAPES, write_config

# Times the floor.
TARGETS, USUAL_TARGET = {"llama-3.1-8b": 1.1}, 1.2
PROMPTS = [4096, 16384]  # as in `baton bench engine`
FEW_LAYERS = 6  # with one of each kind that any shape has


@dataclass(frozen=True)
class Model:
    name: str
    source: str
    load_format: str

    @staticmethod
    def of_shape(name: str, scratch: Path, layers: int | None = None) -> "Model":
        folder = scratch / f"{name}-{layers or 'all'}"
        write_config(name, folder, layers)
        return Model(name, str(folder), "dummy")

    def bench(self, baton: Path, part: str) -> list[str]:
        flags = ["--only", part, "--device", "cuda", "--json"]
        flags += ["--model", self.source, "--load-format", self.load_format]
        return [str(baton), "bench", "engine", *flags]


def warm_up(baton: Path, models: list[Model], scratch: Path) -> None:
    """Both sides compile their kernels for all shapes at once, while nothing is timed."""
    with ExitStack() as running:
        for name in {model.name for model in models} & SHAPES.keys():
            command = Model.of_shape(name, scratch, FEW_LAYERS).bench(baton, "rates")
            running.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        from yardsticks import card  # PyTorch takes seconds to load
        from yardsticks.shape import Shape

        for model in models:
            card.warm_up(Shape(model.source), PROMPTS)


def compare(baton: Path, model: Model, only: str | None) -> bool:
    """Tells whether Baton ran."""
    from yardsticks import card, rows
    from yardsticks.shape import Shape

    card.release_memory()
    bench = subprocess.run(model.bench(baton, "latency"), check=False, stdout=subprocess.PIPE)
    if bench.returncode != 0:
        return False
    report = json.loads(bench.stdout)
    print(f"\n{model.name}. {report['title']}")
    for row in report["rows"]:
        print("  {name}: {value:,.2f} {unit}, {note}".format(**row), flush=True)
    ours = {row["name"]: row["value"] for row in report["rows"]}
    has_weights = model.load_format != "dummy"
    parts = []
    if only != "libraries" and has_weights:
        parts.append(rows.against_bare_engine(ours, baton, model.source))
    if only != "streams":
        target = TARGETS.get(model.name, USUAL_TARGET)
        parts.append(rows.against_floors(ours, Shape(model.source), target))
    if only != "streams" and has_weights:
        parts.append(rows.against_transformers(ours, model.source))
    print(f"\n{rows.HEADER}")
    for part in parts:
        for row in part:
            print(row, flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("models", nargs="+", help=f"folders, hub ids, or {', '.join(SHAPES)}")
    parser.add_argument("--baton", type=Path, default=BATON)
    parser.add_argument("--load-format", choices=["auto", "dummy"], default="auto")
    parser.add_argument("--only", choices=["libraries", "streams"], help="default: both")
    args = parser.parse_args()

    with TemporaryDirectory() as scratch:
        models = [
            Model.of_shape(name, Path(scratch))
            if name in SHAPES
            else Model(name, name, args.load_format)
            for name in args.models
        ]
        if args.only == "streams" and any(model.load_format == "dummy" for model in models):
            parser.error("the streams need a model with weights")
        warm_up(args.baton, models, Path(scratch))
        failed = [model.name for model in models if not compare(args.baton, model, args.only)]
    if failed:
        sys.exit(f"Baton failed on {', '.join(failed)}")


if __name__ == "__main__":
    main()
