"""Starts each system on loopback. On the CPU its servers divide two cores."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from processes import Processes, free_port, url_of

NAME = "compared"
BLOCK_TOKENS = 64
GPU_KV_BLOCKS = 2048


class Layout(StrEnum):
    ALWAYS = "1 prefill + 1 decode, always"
    AUTO = "1 prefill + 1 decode, auto"
    ONE_REPLICA = "1 replica"
    REPLICAS = "2 replicas"
    ONE_LLAMA = "1 server of 2 threads"
    TWO_LLAMAS = "2 servers of 1 thread, in turn"


MODES = {Layout.ALWAYS: "always", Layout.AUTO: "auto"}
ROLES = {
    Layout.ALWAYS: ["prefill", "decode"],
    Layout.AUTO: ["prefill", "decode"],
    Layout.ONE_REPLICA: ["decode"],
    Layout.REPLICAS: ["decode", "decode"],
}
DISAGGREGATED = "Baton, disaggregated"
SYSTEMS = {
    DISAGGREGATED: [Layout.ALWAYS, Layout.AUTO],
    "Baton, replicas": [Layout.ONE_REPLICA, Layout.REPLICAS],
    "llama.cpp": [Layout.ONE_LLAMA, Layout.TWO_LLAMAS],
}


@dataclass(frozen=True)
class Setup:
    layout: Layout
    chunk: int | None = None  # llama.cpp's batch; Baton sizes its own from the limits

    def __str__(self) -> str:
        return f"{self.layout}, chunks of {self.chunk}" if self.chunk else self.layout


@dataclass(frozen=True)
class Host:
    baton: Path
    llama_server: Path | None
    model: Path
    gguf: Path
    device: str
    cores: list[int]
    context: int  # of the longest request
    folder: Path

    @property
    def has_gpu(self) -> bool:
        return self.device != "cpu"

    @property
    def slots(self) -> int:
        return 128 if self.has_gpu else 16

    @property
    def kv_blocks(self) -> int:
        """Of every server. On the CPU each slot has room for the longest request."""
        longest = math.ceil(self.context / BLOCK_TOKENS)
        return max(GPU_KV_BLOCKS, longest) if self.has_gpu else self.slots * longest

    def shares(self, servers: int) -> list[list[int]]:
        """Each server's cores. Beside a GPU the cores are not what is compared, and none is pinned."""
        if self.has_gpu:
            return [self.cores] * servers
        return [self.cores[first::servers] for first in range(servers)]


def pinned(cores: list[int], *command: object) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]


def start_baton(processes: Processes, host: Host, setup: Setup, limits: list[object]) -> str:
    roles = ROLES[setup.layout]
    routing = ["--disaggregate", MODES.get(setup.layout, "never"), "--served-model-name", NAME]
    for role, cores in zip(roles, host.shares(len(roles)), strict=True):
        port = free_port()
        flags = ["--model", host.model, "--device", host.device, "--threads", len(cores)]
        flags += ["--kv-blocks", host.kv_blocks, "--max-model-len", host.context]
        processes.start(*pinned(cores, host.baton, role, "--port", port, *flags))
        routing += [f"--{role}-url", url_of(port)]
    port = free_port()
    routing += ["--model", str(host.model), "--port", str(port)]
    processes.start(*pinned(host.cores, host.baton, "router", *routing, *limits))
    processes.await_cluster(url_of(port), roles.count("prefill"), roles.count("decode"))
    return url_of(port)


def start_llama(processes: Processes, host: Host, setup: Setup, cores: list[int]) -> str:
    port = free_port()
    slots = min(host.slots, setup.chunk or host.slots)  # it aborts with more than a pass can hold
    layers = "all" if host.has_gpu else 0
    flags = ["-m", host.gguf, "--alias", NAME, "--port", port, "-t", len(cores), "-ngl", layers]
    flags += ["-b", setup.chunk, "-ub", setup.chunk, "-np", slots]
    flags += ["-c", host.kv_blocks * BLOCK_TOKENS]
    processes.start(*pinned(cores, host.llama_server, *flags, "--kv-unified", "-fa", "on"))
    processes.await_answer(f"{url_of(port)}/health")
    return url_of(port)


@contextmanager
def serving(host: Host, setup: Setup, limits: list[object]) -> Iterator[str]:
    """Yields the --base-url of `bench serve`."""
    with Processes(host.folder / "servers.log") as processes:
        match setup.layout:
            case Layout.ONE_LLAMA:
                yield start_llama(processes, host, setup, host.cores)
            case Layout.TWO_LLAMAS:
                yield ",".join(
                    start_llama(processes, host, setup, cores) for cores in host.shares(2)
                )
            case _:
                yield start_baton(processes, host, setup, limits)
