"""Starts each system on loopback, with one core for each node."""

import json
import math
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

START_SECONDS = 600
STOP_SECONDS = 15
NAME = "compared"
BLOCK_TOKENS = 64


class Layout(StrEnum):
    ALWAYS = "1 prefill + 1 decode, always"
    AUTO = "1 prefill + 1 decode, auto"
    REPLICAS = "2 replicas"
    ONE_LLAMA = "1 server of 2 threads"
    TWO_LLAMAS = "2 servers of 1 thread, in turn"


MODES = {Layout.ALWAYS: "always", Layout.AUTO: "auto", Layout.REPLICAS: "never"}
DISAGGREGATED = "Baton, disaggregated"
SYSTEMS = {
    DISAGGREGATED: [Layout.ALWAYS, Layout.AUTO],
    "Baton, replicas": [Layout.REPLICAS],
    "llama.cpp": [Layout.ONE_LLAMA, Layout.TWO_LLAMAS],
}


@dataclass(frozen=True)
class Setup:
    layout: Layout
    chunk: int | None = None  # the most tokens in a pass that also decodes

    def __str__(self) -> str:
        return f"{self.layout}, chunks of {self.chunk}" if self.chunk else self.layout


@dataclass(frozen=True)
class Host:
    baton: Path
    llama_server: Path
    model: Path
    gguf: Path
    device: str
    cores: list[int]
    context: int  # of the longest request
    folder: Path

    @property
    def slots(self) -> int:
        """Every server has KV memory for so many of the longest requests."""
        return 16 if self.device == "cpu" else 128

    @property
    def kv_blocks(self) -> int:
        return self.slots * math.ceil(self.context / BLOCK_TOKENS)


def pinned(cores: list[int], *command: object) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def url_of(port: int) -> str:
    return f"http://127.0.0.1:{port}"


class Processes(ExitStack):
    """Stops them in the reverse order."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.log = host.folder / "servers.log"
        self.started: list[subprocess.Popen[bytes]] = []

    def start(self, cores: list[int], *command: object) -> None:
        with self.log.open("ab") as log:
            process = subprocess.Popen(pinned(cores, *command), stdout=log, stderr=log)
        self.started.append(process)
        self.callback(self.stop, process)

    @staticmethod
    def stop(process: subprocess.Popen[bytes]) -> None:
        process.terminate()
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()

    def await_answer(self, url: str, is_ready: Callable[[Any], bool] = bool) -> None:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and all(p.poll() is None for p in self.started):
            with suppress(OSError), urllib.request.urlopen(url, timeout=5) as answer:
                if is_ready(json.load(answer)):
                    return
            time.sleep(0.5)
        sys.exit(f"{url} did not become ready; see {self.log}")


def start_baton(processes: Processes, setup: Setup) -> str:
    host = processes.host
    mode = MODES[setup.layout]
    roles = ["decode" if mode == "never" else "prefill", "decode"]
    routing = ["--disaggregate", mode, "--served-model-name", NAME]
    for role, core in zip(roles, host.cores, strict=True):
        port = free_port()
        flags = ["--device", host.device, "--threads", 1, "--gpu-memory-utilization", 0.4]
        flags += ["--kv-blocks", host.kv_blocks, "--max-model-len", host.context]
        if role == "decode" and setup.chunk:
            flags += ["--max-num-batched-tokens", setup.chunk]
        processes.start([core], host.baton, role, "--model", host.model, "--port", port, *flags)
        routing += [f"--{role}-url", url_of(port)]
    port = free_port()
    processes.start(
        host.cores, host.baton, "router", "--model", host.model, "--port", port, *routing
    )

    def is_settled(cluster: Any) -> bool:
        states = [part["state"] for part in cluster["nodes"] + cluster["links"]]
        return states == ["ready", "ready"] + ["open"] * roles.count("prefill")

    processes.await_answer(f"{url_of(port)}/admin/cluster", is_settled)
    return url_of(port)


def start_llama(processes: Processes, setup: Setup, cores: list[int]) -> str:
    host = processes.host
    port = free_port()
    slots = min(host.slots, setup.chunk or host.slots)  # it aborts with more than a pass can hold
    layers = 0 if host.device == "cpu" else "all"
    flags = ["-m", host.gguf, "--alias", NAME, "--port", port, "-t", len(cores), "-ngl", layers]
    flags += ["-b", setup.chunk, "-ub", setup.chunk, "-np", slots]
    flags += ["-c", host.kv_blocks * BLOCK_TOKENS]
    processes.start(cores, host.llama_server, *flags, "--kv-unified", "-fa", "on")
    processes.await_answer(f"{url_of(port)}/health")
    return url_of(port)


@contextmanager
def serving(host: Host, setup: Setup) -> Iterator[str]:
    """Yields the --base-url of `bench serve`."""
    with Processes(host) as processes:
        match setup.layout:
            case Layout.ONE_LLAMA:
                yield start_llama(processes, setup, host.cores)
            case Layout.TWO_LLAMAS:
                yield ",".join(start_llama(processes, setup, [core]) for core in host.cores)
            case _:
                yield start_baton(processes, setup)
