"""Compares the goodput of Baton disaggregated, Baton as plain replicas and llama.cpp's server.

On the CPU each system gets two cores, which it shares with its router and `baton bench serve`.
The loads are long prompts among chats, and Azure's conversation trace with lengths divided by 16.
A load's limits are fixed first, for all systems, from the disaggregated one when idle. Baton's router
is given them. llama.cpp's chunk size is searched, and kept for the second load if it has led.

    pip install gguf huggingface_hub matplotlib ml_dtypes safetensors
    python bench/peers/compare.py --llama-server PATH --azure AzureLLMInferenceTrace_conv.csv DIR

DIR gets every run, results.md and results.svg. The same command goes on where it was stopped. Name
a llama-server that was built for this host, since conda-forge's x86-64 build uses no AVX. Give
it the type of weights that llama_cpp.py finds faster there.

On a GPU each system gets the first card and all cores, and two processes on it take turns.
llama.cpp is left out unless its server is named.

    python bench/peers/compare.py --device cuda --model MODEL --scale 8 --azure TRACE DIR
"""

import argparse
import os
import signal
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
from comparison import loads, report
from comparison.runs import OutOfTime, Runs
from comparison.search import Search
from comparison.systems import ROLES, Host, Layout, Setup
from defaults import BATON, DEFAULT_MODEL, model_folder

PREDICTED = (Layout.ALWAYS, Layout.AUTO, Layout.REPLICAS)
# The planner gives each node a device of its own.
PREDICTED_ON_ONE_GPU = (Layout.ONE_REPLICA,)
WEIGHTS: dict[str, type] = {"bf16": ml_dtypes.bfloat16, "f16": np.float16}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--llama-server", type=Path)
    parser.add_argument("--llama-weights", choices=WEIGHTS, default="bf16")
    parser.add_argument("--azure", type=Path, required=True, help="the trace")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a hub id or a folder")
    parser.add_argument("--baton", type=Path, default=BATON)
    parser.add_argument("--device", choices=["cpu", "cuda", "rocm"], default="cpu")
    parser.add_argument("--cores", type=int, nargs=2)
    names = [layout.name.lower() for layout in Layout]
    parser.add_argument("--layout", choices=names, action="append", help="default: all")
    parser.add_argument("--scale", type=float, default=1, help="of all lengths; try 8 on a GPU")
    parser.add_argument("--seconds", type=float, default=45, help="of arrivals in each run")
    parser.add_argument("--minutes", type=float, default=120, help="after which no run starts")
    return parser.parse_args()


def claim_folder(args: argparse.Namespace) -> None:
    """Saved runs count only under the settings that they were measured with."""
    settings = f"--model {args.model} --device {args.device} --scale {args.scale:g}"
    settings += f" --seconds {args.seconds:g} --llama-weights {args.llama_weights}"
    args.folder.mkdir(parents=True, exist_ok=True)
    path = args.folder / "settings.txt"
    if path.exists() and (earlier := path.read_text(encoding="utf-8")) != settings:
        sys.exit(f"{args.folder} holds runs with {earlier}; name another folder")
    path.write_text(settings, encoding="utf-8")


def prepare(args: argparse.Namespace, both: list[loads.Load]) -> Host:
    model = model_folder(args.model)
    gguf = args.folder / "model.gguf"
    if args.llama_server:
        import llama_cpp  # only this needs the gguf package

        llama_cpp.convert(model, WEIGHTS[args.llama_weights], gguf, vocabulary=True)
    context = max(request.prompt + request.answer for load in both for request in load.requests)
    usable = sorted(os.sched_getaffinity(0))
    cores = args.cores or (usable[-2:] if args.device == "cpu" else usable)
    return Host(
        args.baton, args.llama_server, model, gguf, args.device, cores, context, args.folder
    )


def layouts_of(args: argparse.Namespace) -> list[Layout]:
    possible = list(Layout if args.llama_server else ROLES)
    if args.layout is None:
        return possible
    named = [Layout[name.upper()] for name in args.layout]
    if not set(named) <= set(possible):
        sys.exit("llama.cpp's layouts need --llama-server")
    return named


def compare(runs: Runs, both: list[loads.Load], layouts: list[Layout]) -> None:
    leaders: dict[Layout, Setup] = {}
    predicted = PREDICTED_ON_ONE_GPU if runs.host.has_gpu else PREDICTED
    for load in both:
        search = Search(runs, load, layouts)
        search.run(leaders)
        leaders = search.leaders
        for point in runs.points.values():
            if point.load == load.name and point.is_whole and point.setup.layout in predicted:
                runs.predict(load, point)


def main() -> None:
    args = arguments()
    for path in (args.llama_server, args.azure, args.baton):
        if path and not path.is_file():
            sys.exit(f"{path} is not a file")
    layouts = layouts_of(args)
    claim_folder(args)
    both = [load.scaled(args.scale) for load in (loads.prefill_heavy(), loads.azure(args.azure))]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Runs(prepare(args, both), args.seconds, args.minutes) as runs:
        try:
            compare(runs, both, layouts)
        except (OutOfTime, KeyboardInterrupt):
            sys.exit("stopped before the end; the same command goes on from here")
        finally:
            if runs.unloaded:
                (args.folder / "results.md").write_text(report.markdown(runs), encoding="utf-8")
                report.plot(runs, args.folder / "results.svg")
                print(f"wrote results.md and results.svg in {args.folder}")


if __name__ == "__main__":
    main()
