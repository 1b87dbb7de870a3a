"""Servers on loopback that a script starts, waits for and stops."""

import json
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

START_SECONDS = 600
STOP_SECONDS = 15


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def url_of(port: int) -> str:
    return f"http://127.0.0.1:{port}"


class Processes(ExitStack):
    """Stops them in the reverse order."""

    def __init__(self, log: Path) -> None:
        super().__init__()
        self.log = log
        self.started: list[subprocess.Popen[bytes]] = []

    def start(self, *command: object) -> None:
        with self.log.open("ab") as log:
            process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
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
            time.sleep(0.2)
        sys.exit(f"{url} did not become ready; see {self.log}")

    def await_cluster(self, router: str, prefills: int, decodes: int) -> None:
        def is_settled(cluster: Any) -> bool:
            states = [part["state"] for part in cluster["nodes"] + cluster["links"]]
            return states == ["ready"] * (prefills + decodes) + ["open"] * (prefills * decodes)

        self.await_answer(f"{router}/admin/cluster", is_settled)
