"""Compares `baton up`, given only latency limits, with fixed chunk sizes and with `baton plan`.

    python bench/peers/limits.py --azure AzureLLMInferenceTrace_conv.csv \\
      --mooncake conversation_trace.jsonl DIR

It needs one GPU, and no weights. The parts are:

    mixed, azure, mooncake  Llama-3.1-8B's shape: the goodput with limits, and with each fixed size
    no-flags                the mixed load at 16 requests a second on a plain `baton up`
    experts                 Qwen3-30B-A3B's shape: the goodput with limits
    steps                   step times of the shapes that have been run
    plan                    the predictions from those, which need no GPU

DIR gets every run and results.md. The same command goes on where it was stopped.
"""

import argparse
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

import shapes
from defaults import BATON
from tuning import report
from tuning.loads import DENSE, EXPERTS, LOADS, MIXED, TRACES, Load, save_stretch
from tuning.runs import OutOfTime, Runs, name_of
from tuning.search import CHUNKS, TARGET_SHARE, leader, share, untried_neighbours

PARTS = [*(load.name for load in LOADS), report.NO_FLAGS, "steps", "plan"]
NO_FLAGS_RATE = 16


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--part", choices=PARTS, action="append", help="default: all")
    for name in TRACES:
        parser.add_argument(f"--{name}", type=Path, help="the trace, unless DIR has its stretch")
    parser.add_argument(
        "--start",
        nargs=3,
        action="append",
        default=[],
        metavar=("LOAD", "RATE", "CHUNK"),
        help="where that load's searches begin; with a CHUNK of 0 no fixed size is tried",
    )
    parser.add_argument("--max-runs", type=int, default=5, help="of each search")
    parser.add_argument("--seconds", type=float, default=3600, help="by which arrivals must end")
    parser.add_argument("--baton", type=Path, default=BATON)
    parser.add_argument("--device", choices=["cpu", "cuda", "rocm"], default="cuda")
    parser.add_argument("--model", type=Path, help="a folder, in place of both shapes")
    parser.add_argument("--scale", type=float, default=1, help="of all lengths")
    return parser.parse_args()


def prepare(args: argparse.Namespace) -> list[Load]:
    args.folder.mkdir(parents=True, exist_ok=True)
    loads = {load.name: load for load in LOADS if load.name in args.part}
    for name, rate, chunk in args.start:
        if name not in loads or not chunk.isdigit() or int(chunk) not in [0, *CHUNKS]:
            sys.exit(f"--start takes one of {list(loads)}, a rate, and 0 or one of {CHUNKS}")
        loads[name] = replace(loads[name], first_rate=float(rate), first_chunk=int(chunk) or None)
    for name in set(TRACES) & set(loads):
        if trace := getattr(args, name):
            save_stretch(loads[name], trace, args.folder)
        elif not (args.folder / f"{name}.trace").exists():
            sys.exit(f"the part {name} needs --{name}")
    for shape in (DENSE, EXPERTS):
        shapes.write_config(shape, args.folder / shape)
        shapes.write_tokenizer(shape, args.folder / shape)
    return list(loads.values())


def search(runs: Runs, url: str, load: Load, chunk: int | None, first_rate: float) -> None:
    while rate := runs.next_rate(load, chunk, first_rate):
        runs.measure(name_of(load, chunk), url, load, rate, stop_early=False)


def self_sized(runs: Runs, shape: str, loads: list[Load], no_flags: bool) -> None:
    loads = [load for load in loads if runs.next_rate(load, None)]
    plain: list[Load | None] = (
        [None] if no_flags and not runs.sweep(report.NO_FLAGS).summaries else []
    )
    if not (plain or loads):
        return
    with runs.serving(shape, None, [*plain, *loads]) as urls:
        if plain:
            runs.measure(report.NO_FLAGS, urls[0], MIXED, NO_FLAGS_RATE, stop_early=False)
        for load, url in zip(loads, urls[len(plain) :], strict=True):
            search(runs, url, load, None, load.first_rate)


def chunks_to_run(runs: Runs, load: Load) -> list[int]:
    if not load.first_chunk:
        return []
    sweeps = runs.sweeps_by_chunk(load)
    best = leader(sweeps)
    if best and runs.next_rate(load, best):
        return [best]
    return untried_neighbours(sweeps, load.first_chunk)


def fixed_sizes(runs: Runs, loads: list[Load]) -> None:
    """A size takes the lead by passing at the leader's goodput. It ends when both neighbours miss."""
    while wanted := [chunk for load in loads for chunk in chunks_to_run(runs, load)]:
        chunk = max(wanted, key=wanted.count)
        due = [load for load in loads if chunk in chunks_to_run(runs, load)]
        with runs.serving(DENSE, chunk, list(due)) as urls:
            for load, url in zip(due, urls, strict=True):
                name, sweeps = name_of(load, chunk), runs.sweeps_by_chunk(load)
                own = runs.sweep(name_of(load, None)).goodput or load.first_rate
                bar = max([load.floor * own, *(sweep.goodput for sweep in sweeps.values())])
                if bar and chunk not in sweeps:
                    runs.measure(name, url, load, bar, stop_early=True)
                    if not runs.sweep(name).passed:
                        continue
                search(runs, url, load, chunk, own)


def step_times(runs: Runs, shape: str) -> Path:
    return runs.folder / f"steps-{shape}.json"


def measure_steps(runs: Runs) -> None:
    for load in LOADS:
        file = step_times(runs, load.shape)
        if runs.sweep(name_of(load, None)).summaries and not file.exists():
            runs.require_time(0)
            flags = [*runs.model_flags(load.shape), "--device", runs.device]
            runs.run("bench", "engine", *flags, "--save-step-times", file)


def predict(runs: Runs) -> None:
    for load in (load for load in LOADS if step_times(runs, load.shape).exists()):
        for real in runs.sweep(name_of(load, None)).summaries:
            flags = ["--step-times", step_times(runs, load.shape), "--prefill", 0, "--no-curve"]
            flags += [*load.flags(runs.folder, runs.scale), "--request-rate", real["rate"]]
            file = runs.folder / report.plan_name(load, real)
            if share(real) >= TARGET_SHARE and not file.exists():
                file.write_text(runs.run("plan", *flags, "--json"), encoding="utf-8")


def main() -> None:
    args = arguments()
    args.part = args.part or PARTS
    loads = prepare(args)
    deadline = time.monotonic() + args.seconds
    runs = Runs(
        args.baton, args.folder, args.device, args.model, args.scale, args.max_runs, deadline
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        dense = [load for load in loads if load.shape == DENSE]
        self_sized(runs, DENSE, dense, report.NO_FLAGS in args.part)
        self_sized(runs, EXPERTS, [load for load in loads if load.shape == EXPERTS], False)
        fixed_sizes(runs, dense)
        if "steps" in args.part:
            measure_steps(runs)
        if "plan" in args.part:
            predict(runs)
    except (OutOfTime, KeyboardInterrupt):
        sys.exit("stopped before the end; the same command goes on from here")
    finally:
        results = report.markdown(runs)
        (args.folder / "results.md").write_text(results, encoding="utf-8")
        print(results)


if __name__ == "__main__":
    main()
