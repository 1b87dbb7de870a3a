"""The loads, as traces in Azure's format. A run takes a trace's earliest requests."""

import csv
import random
import statistics
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

LENGTH = 5000
AZURE_SHRINKS_BY = 16
# The trace's first answers are little over half as long as its mean.
AZURE_SKIPPED = 1000


@dataclass(frozen=True)
class Request:
    at: datetime
    prompt: int
    answer: int


@dataclass(frozen=True)
class Load:
    name: str
    requests: list[Request]

    def scaled(self, factor: float) -> "Load":
        def times(tokens: int) -> int:
            return max(1, round(tokens * factor))

        each = [Request(r.at, times(r.prompt), times(r.answer)) for r in self.requests]
        return Load(self.name, each)

    def mean_prompt(self) -> float:
        return statistics.mean(request.prompt for request in self.requests)

    def write(self, folder: Path) -> Path:
        path = folder / f"{self.name}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["TIMESTAMP", "ContextTokens", "GeneratedTokens"])
            table.writerows((r.at, r.prompt, r.answer) for r in self.requests)
        return path


def prefill_heavy() -> Load:
    """Poisson arrivals. Of every three, two are chats and one is a document with a short answer."""
    draw = random.Random(0)
    at = datetime.fromisoformat("2025-01-01")
    requests: list[Request] = []
    while len(requests) < LENGTH:
        chats = [(draw.randint(16, 48), draw.randint(16, 32)) for _ in range(2)]
        document = (draw.randint(256, 384), 8)
        for prompt, answer in draw.sample([*chats, document], 3):
            requests.append(Request(at, prompt, answer))
            at += timedelta(seconds=draw.expovariate(1))
    return Load("prefill-heavy", requests)


def azure(trace: Path) -> Load:
    with trace.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))[AZURE_SKIPPED : AZURE_SKIPPED + LENGTH]
    requests = [
        Request(
            datetime.fromisoformat(row["TIMESTAMP"]),
            int(row["ContextTokens"]),
            int(row["GeneratedTokens"]),
        )
        for row in rows
    ]
    return Load("azure", requests).scaled(1 / AZURE_SHRINKS_BY)
