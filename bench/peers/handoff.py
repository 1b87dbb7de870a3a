"""Measures the hand-off of long prompts on a running cluster, and watches the nodes' memory.

Sends fresh random prompts alone, and prints the time to first token and the tail: the time from
the end of prefill until the decode node is ready. Then it sends rounds of eight at once. Run it on
the cluster's host.

    ./baton up --model /tmp/llama-8b-random --disaggregate always &
    python bench/peers/handoff.py --url http://127.0.0.1:8000
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import sys
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

AT_ONCE = 8
TIMEOUT_SECONDS = 600
MIB = 1 << 20


def cluster(url: str) -> Any:
    with urllib.request.urlopen(f"{url}/admin/cluster", timeout=TIMEOUT_SECONDS) as answer:
        return json.load(answer)


def tails(url: str) -> tuple[int, float]:
    """How many hand-offs all links have made, and the seconds of their tails together."""
    each = [link["handoffTail"] for link in cluster(url)["links"]]
    return sum(tail["count"] for tail in each), sum(tail["sumSeconds"] for tail in each)


def seconds_to_first_token(url: str, tokens: int) -> float:
    """Asks for two tokens, because only the second needs the hand-off."""
    body = {
        "prompt": random.choices(range(20, 256), k=tokens),
        "max_tokens": 2,
        "repetition_penalty": 1,
        "ignore_eos": True,
        "stream": True,
    }
    request = urllib.request.Request(
        f"{url}/v1/completions",
        json.dumps(body).encode(),
        {"Content-Type": "application/json"},
    )
    start = time.perf_counter()
    with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as answer:
        events = [(time.perf_counter(), line) for line in answer if line.startswith(b"data: {")]
    last = json.loads(events[-1][1].removeprefix(b"data: "))
    if "error" in last:
        sys.exit(last["error"]["message"])
    return events[0][0] - start


def send(url: str, tokens: int, at_once: int) -> tuple[float, float, float]:
    """The seconds for all, and the mean seconds to first token and of the tail."""
    count_before, sum_before = tails(url)
    start = time.perf_counter()
    with ThreadPoolExecutor(at_once) as pool:
        firsts = list(pool.map(seconds_to_first_token, [url] * at_once, [tokens] * at_once))
    seconds = time.perf_counter() - start
    count, total = tails(url)
    if count - count_before != at_once:
        sys.exit(f"{count - count_before} of {at_once} prompts were handed off; see the log")
    return seconds, statistics.mean(firsts), (total - sum_before) / at_once


def memory_mib(url: str) -> dict[str, int]:
    used = {}
    for number, node in enumerate(cluster(url)["nodes"]):
        status = Path(f"/proc/{node['pid']}/status").read_text()
        used[f"{node['role']} {number} RSS"] = int(status.split("VmRSS:")[1].split()[0]) // 1024
    used["/dev/shm"] = shutil.disk_usage("/dev/shm").used // MIB
    if shutil.which("nvidia-smi"):
        query = [
            "nvidia-smi",
            "--query-gpu=memory.used",
            "--format=csv,noheader,nounits",
        ]
        used["GPU"] = sum(map(int, subprocess.check_output(query, text=True).split()))
    return used


def row(name: str, values: list[float], digits: int) -> None:
    print(f"{name:24}" + "".join(f" {value:8.{digits}f}" for value in values))


def measure(url: str, tokens: int, alone: int, rounds: int) -> None:
    _, firsts, ends = zip(*(send(url, tokens, 1) for _ in range(alone)), strict=True)
    first, tail = statistics.median(firsts), statistics.median(ends)
    paths = sorted({f"{link['path']}/{link['transport']}" for link in cluster(url)["links"]})
    print(
        f"{', '.join(paths)}, {tokens} tokens alone, median of {alone}: first token"
        f" {first * 1e3:.1f} ms, tail {tail * 1e3:.2f} ms ({tail / first:.2%})"
    )
    row("each tail, ms", [end * 1e3 for end in ends], 2)

    results = [(send(url, tokens, AT_ONCE), memory_mib(url)) for _ in range(rounds)]
    if results:
        row(f"rounds of {AT_ONCE}, s", [times[0] for times, _ in results], 2)
        row("  mean tail, ms", [times[2] * 1e3 for times, _ in results], 2)
        for name in results[0][1]:
            row(f"  {name}, MiB", [memory[name] for _, memory in results], 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:8000", help="the router")
    parser.add_argument("--tokens", type=int, default=16_000, help="in each prompt")
    parser.add_argument("--alone", type=int, default=7, help="prompts to send one at a time")
    parser.add_argument("--rounds", type=int, default=10, help="of eight prompts at once")
    args = parser.parse_args()
    try:
        measure(args.url.rstrip("/"), args.tokens, args.alone, args.rounds)
    except urllib.error.HTTPError as error:
        sys.exit(f"{error.code}: {error.read().decode()}")
    except urllib.error.URLError as error:
        sys.exit(f"cannot reach {args.url}: {error.reason}")


if __name__ == "__main__":
    main()
