"""Runs Baton's commands, and saves each result so that it is never measured again."""

import json
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from comparison.loads import Load
from comparison.systems import MODES, NAME, ROLES, Host, Setup, pinned, serving

RUNGS_TO_DOUBLE = 6
TARGET_PERCENT = 90
FEWEST_REQUESTS = 10
# Many short requests have a JVM compile their way, and the longer ones teach a node its costs.
CPU_WARM_UP = "--random-input-len 4,260 --random-output-len 3,16 --request-rate 10"
# On a GPU they must also pile up, so that large batches have been run.
GPU_WARM_UP = "--random-input-len 32,2048 --random-output-len 128,16 --request-rate 150"
WARM_UP = "--mix 9,1 --num-prompts 240 --ttft-limit 1 --gap-limit 1"


class OutOfTime(Exception):
    pass


def rate_of(rung: int) -> float:
    """All systems climb one ladder of rates, so that they meet the same requests."""
    return round(float(2 ** (rung / RUNGS_TO_DOUBLE)), 3)


@dataclass(frozen=True)
class Point:
    load: str
    setup: Setup
    rung: int
    stops_early: bool
    summary: Any  # of `bench serve`
    warnings: list[str]

    @property
    def passed(self) -> bool:
        return bool(100 * self.summary["met"] >= TARGET_PERCENT * self.summary["requests"])

    @property
    def is_whole(self) -> bool:
        return self.passed or not self.stops_early

    @property
    def missed_gaps(self) -> bool:
        """Whether its gaps, more than its first tokens, made it miss."""
        return bool(self.summary["slowGaps"] >= self.summary["slowFirstToken"])

    def __str__(self) -> str:
        counts = "{met} of {requests} met, {slowFirstToken} began late, {slowGaps} stalled"
        failures = [f"{count} failed: {cause}" for cause, count in self.summary["failures"].items()]
        verdict = f"{rate_of(self.rung)}/s {'passed' if self.passed else 'missed'}"
        facts = [self.load, str(self.setup), verdict, counts.format(**self.summary)]
        return "; ".join(facts + failures + self.warnings)


class Runs(ExitStack):
    """Keeps at most one system running."""

    def __init__(self, host: Host, seconds: float, minutes: float) -> None:
        super().__init__()
        self.host = host
        self.seconds = seconds
        self.deadline = time.monotonic() + 60 * minutes
        self.running: tuple[Setup, list[object], str] | None = None
        self.unloaded: dict[str, Any] = {}
        self.points: dict[tuple[str, Setup, int], Point] = {}
        self.predictions: list[tuple[Point, Any]] = []

    def measure_unloaded(self, load: Load, setup: Setup) -> Any:
        flags = ["--dataset-path", load.write(self.host.folder), "--max-runs", 0]
        result = self.saved(f"{load.name}-limits", lambda: self.serve(setup, [], *flags))
        self.unloaded[load.name] = result
        return result

    def point(self, load: Load, setup: Setup, rung: int, stops_early: bool) -> Point:
        key = (load.name, setup, rung)
        if key not in self.points:
            flags = self.load_flags(load, rung) + ["--stop-early"] * stops_early
            limits = self.limits(load)
            result = self.saved(self.name(*key), lambda: self.serve(setup, limits, *flags))
            (run,) = result["runs"]
            self.points[key] = Point(*key, stops_early, run["summary"], run["warnings"])
            print(time.strftime("%X"), self.points[key], flush=True)
        return self.points[key]

    def predict(self, load: Load, point: Point) -> None:
        steps = self.host.folder / "steps.json"
        if not steps.exists():
            self.stop()
            flags = ["--model", self.host.model, "--device", self.host.device, "--threads", 1]
            self.baton(
                self.host.shares(2)[0], "bench", "engine", *flags, "--save-step-times", steps
            )
        layout = point.setup.layout
        flags = ["--step-times", steps, "--kv-blocks", self.host.kv_blocks]
        flags += ["--prefill", ROLES[layout].count("prefill")]
        flags += ["--decode", ROLES[layout].count("decode"), *self.load_flags(load, point.rung)]
        if layout in MODES:
            flags += ["--disaggregate", MODES[layout]]
        result = self.saved(
            f"{self.name(load.name, point.setup, point.rung)}-plan",
            lambda: self.baton(self.host.cores, "plan", *flags, "--no-curve", "--json"),
        )
        self.predictions.append((point, result["layouts"][0]["summary"]))

    def limits(self, load: Load) -> list[object]:
        limits = self.unloaded[load.name]["limits"]
        return ["--ttft-limit", limits["ttftMillis"], "--gap-limit", limits["gapMillis"]]

    def load_flags(self, load: Load, rung: int) -> list[object]:
        count = max(FEWEST_REQUESTS, round(rate_of(rung) * self.seconds))
        return [
            *("--dataset-path", load.write(self.host.folder), "--num-prompts", count),
            *("--request-rate", rate_of(rung)),
            *self.limits(load),
        ]

    def serve(self, setup: Setup, limits: list[object], *flags: object) -> str:
        if time.monotonic() + self.seconds > self.deadline:
            raise OutOfTime
        if self.running is None or self.running[:2] != (setup, limits):
            self.stop()
            self.running = (setup, limits, self.enter_context(serving(self.host, setup, limits)))
            lengths = GPU_WARM_UP if self.host.has_gpu else CPU_WARM_UP
            self.serve(setup, limits, *WARM_UP.split(), *lengths.split())
        target = ["--base-url", self.running[2], "--model", NAME, "--label", setup]
        return self.baton(self.host.cores, "bench", "serve", *target, *flags, "--json")

    def stop(self) -> None:
        self.running = None
        self.close()

    def baton(self, cores: list[int], *arguments: object) -> str:
        command = pinned(cores, self.host.baton, *arguments)
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{shlex.join(command)} failed:\n{done.stderr}")
        return done.stdout

    def saved(self, name: str, measure: Callable[[], str]) -> Any:
        path = self.host.folder / f"{name}.json"
        if not path.exists():
            path.write_text(measure(), encoding="utf-8")
        return json.loads(path.read_text(encoding="utf-8"))

    @staticmethod
    def name(load: str, setup: Setup, rung: int) -> str:
        return f"{load}-{setup.layout.name.lower()}-{setup.chunk or 'default'}-{rate_of(rung)}"
