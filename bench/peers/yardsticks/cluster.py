"""The rate at which tokens reach the clients of a disaggregated cluster that only decodes."""

import json
import random
import sys
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir

from processes import Processes, free_port, url_of

STREAMS = 32
CONTEXT = 1024
# The streams start one after another, and must all be under way well before they reach the context.
PROMPT = 768
ANSWER = 2 * (CONTEXT - PROMPT)
ROUNDS = 3
BLOCK_TOKENS = 64
TIMEOUT_SECONDS = 600


@contextmanager
def serving(baton: Path, model: str, device: str) -> Iterator[str]:
    port = free_port()
    flags: list[object] = ["--model", model, "--device", device, "--disaggregate", "always"]
    flags += ["--prefill", 1]
    flags += ["--kv-blocks", 2 * STREAMS * (PROMPT + ANSWER) // BLOCK_TOKENS, "--port", port]
    with Processes(Path(gettempdir(), f"baton-{port}.log")) as processes:
        processes.start(baton, "up", *flags)
        processes.await_cluster(url_of(port), prefills=1, decodes=1)
        yield url_of(port)


def arrivals(url: str) -> list[float]:
    """When each event of one answer came. A token with no text has none, and counts as lost."""
    prompt = random.choices(range(20, 256), k=PROMPT)
    body = {"prompt": prompt, "max_tokens": ANSWER, "temperature": 1, "ignore_eos": True}
    body |= {"top_k": 0, "top_p": 1, "min_p": 0, "repetition_penalty": 1}  # not the model's own
    request = urllib.request.Request(
        f"{url}/v1/completions",
        json.dumps({**body, "stream": True}).encode(),
        {"Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as answer:
        events = [(time.perf_counter(), line) for line in answer if line.startswith(b"data: {")]
        if "error" in json.loads(events[-1][1].removeprefix(b"data: ")):
            sys.exit(events[-1][1].decode())
        if "x-baton-prefill" not in answer.headers:
            sys.exit("a prompt was not handed off")
    return [at for at, _ in events]


def steady_rate(streams: list[list[float]]) -> float | None:
    """Between the last hand-off and the first end, in a window that has the context at its middle."""
    times = sorted(at for stream in streams for at in stream)
    first = times.index(max(stream[1] for stream in streams))
    last = times.index(min(stream[-1] for stream in streams))
    middle = STREAMS * (CONTEXT - PROMPT)
    half = min(middle - first, last - middle) // STREAMS * STREAMS
    return 2 * half / (times[middle + half] - times[middle - half]) if half > 0 else None


def tokens_a_second(url: str) -> list[float]:
    """Of each round that has such a window, after one round to warm up."""
    with ThreadPoolExecutor(STREAMS) as pool:
        rounds = [list(pool.map(arrivals, [url] * STREAMS)) for _ in range(1 + ROUNDS)]
    return sorted(filter(None, map(steady_rate, rounds[1:])))
