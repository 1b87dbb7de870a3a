"""Starts a node and its routers, loads them, and saves each result so that it is measured once."""

import json
import os
import secrets
import shlex
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from processes import Processes, free_port, url_of

from tuning.loads import Load
from tuning.search import Sweep, share

# Behind this gap limit only a node's cap sizes its steps.
NO_GAP_LIMIT = 60_000
# Has each JVM compile a request's way.
WARM_UP = "--random-input-len 32,1024 --random-output-len 64,16 --mix 9,1 --num-prompts 240"
WARM_UP += " --request-rate 120 --ttft-limit 1 --gap-limit 1"
START_AND_RUN_SECONDS = 25


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Runs:
    baton: Path
    folder: Path
    device: str
    model: Path | None  # in place of the shapes
    scale: float
    max_runs: int  # of each search
    deadline: float

    def model_flags(self, shape: str) -> list[object]:
        return ["--model", self.model or self.folder / shape, "--load-format", "dummy"]

    @contextmanager
    def serving(
        self, shape: str, chunk: int | None, loads: list[Load | None]
    ) -> Iterator[list[str]]:
        """Yields a router for each load, or one with no limits for None. The first is `baton up`'s."""
        self.require_time(START_AND_RUN_SECONDS)
        os.environ.setdefault("BATON_CLUSTER_TOKEN", secrets.token_hex(32))
        ports = [free_port() for _ in loads]
        urls = [url_of(port) for port in ports]
        own, *others = [
            ["--port", port, *self.model_flags(shape), *limits(load, chunk)]
            for port, load in zip(ports, loads, strict=True)
        ]
        own += ["--max-num-batched-tokens", chunk] if chunk else []
        own += ["--nodes", 1]  # which on one GPU is the default
        with Processes(self.folder / "servers.log") as processes:
            processes.start(self.baton, "up", "--device", self.device, *own)
            processes.await_answer(f"{urls[0]}/admin/cluster", lambda cluster: cluster["nodes"])
            node = json.loads(fetch(f"{urls[0]}/admin/cluster"))["nodes"][0]["url"]
            for flags in others:
                processes.start(self.baton, "router", "--node-url", node, *flags)
            for url in urls:
                processes.await_cluster(url, 0, 1)
            self.run("bench", "serve", "--base-url", ",".join(urls), *WARM_UP.split(), "--json")
            say(f"{shape} is ready, with {describe(chunk)}")
            yield urls

    def measure(self, name: str, url: str, load: Load, rate: float, stop_early: bool) -> None:
        self.require_time(load.requests / rate)
        stem = self.folder / f"{name}-at-{rate:.3f}"
        flags = [*load.flags(self.folder, self.scale), "--request-rate", f"{rate:.3f}"]
        flags += ["--stop-early"] * stop_early
        result = self.run("bench", "serve", "--base-url", url, "--label", name, *flags, "--json")
        Path(f"{stem}.json").write_text(result, encoding="utf-8")
        Path(f"{stem}.metrics").write_bytes(fetch(f"{url}/metrics"))
        (run,) = json.loads(result)["runs"]
        counts = "{slowFirstToken} began late, {slowGaps} stalled, failures {failures}"
        facts = [f"{name} at {rate:.2f}: {share(run['summary']):.1%}"]
        say("; ".join([*facts, counts.format(**run["summary"]), *run["warnings"]]))

    def sweep(self, name: str) -> Sweep:
        files = self.folder.glob(f"{name}-at-*.json")
        return Sweep([json.loads(file.read_bytes())["runs"][0]["summary"] for file in files])

    def next_rate(self, load: Load, chunk: int | None, first: float = 1) -> float | None:
        return self.sweep(name_of(load, chunk)).next_rate(first, load.stride, self.max_runs)

    def sweeps_by_chunk(self, load: Load) -> dict[int, Sweep]:
        files = self.folder.glob(f"{load.name}-[0-9]*-at-*.json")
        chunks = sorted({int(file.name.split("-")[1]) for file in files})
        return {chunk: self.sweep(name_of(load, chunk)) for chunk in chunks}

    def run(self, *arguments: object) -> str:
        command = [str(self.baton), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{shlex.join(command)} failed:\n{done.stderr}")
        return done.stdout

    def require_time(self, seconds: float) -> None:
        if time.monotonic() + seconds > self.deadline:
            raise OutOfTime


def limits(load: Load | None, chunk: int | None) -> list[object]:
    if load is None:
        return []
    return (
        ["--ttft-limit", load.ttft_millis, "--gap-limit", NO_GAP_LIMIT] if chunk else load.limits()
    )


def name_of(load: Load, chunk: int | None) -> str:
    return f"{load.name}-{chunk or 'limits'}"


def describe(chunk: int | None) -> str:
    return f"chunks of {chunk}" if chunk else "only the limits"


def fetch(url: str) -> Any:
    with urllib.request.urlopen(url, timeout=10) as answer:
        return answer.read()


def say(line: str) -> None:
    print(time.strftime("%X"), line, flush=True)
