"""The loads and their limits, which were fixed before anything was measured."""

from dataclasses import dataclass
from pathlib import Path

DENSE, EXPERTS = "llama-3.1-8b", "qwen3-30b-a3b"
MIX = ("--random-input-len", "200,3000", "--random-output-len", "200,100", "--mix", "2,1")
# The trace's first answers are little over half as long as its mean.
AZURE_SKIPPED = 1000


@dataclass(frozen=True)
class Load:
    name: str
    shape: str
    requests: int
    ttft_millis: int
    gap_millis: int
    # Where the searches begin, which decides only how long they take.
    first_rate: float
    first_chunk: int | None
    stride: float = 1.06
    # Fixed sizes are run only from this share of the self-sized goodput up, since slow runs are long.
    floor: float = 0

    def limits(self) -> list[object]:
        return ["--ttft-limit", self.ttft_millis, "--gap-limit", self.gap_millis]

    def flags(self, folder: Path, scale: float) -> list[object]:
        trace = folder / f"{self.name}.trace"
        return [
            *(("--dataset-path", trace) if self.name in TRACES else MIX),
            *("--num-prompts", self.requests, "--input-scale", scale, "--output-scale", scale),
            *self.limits(),
        ]


MIXED = Load("mixed", DENSE, 400, 500, 20, first_rate=22, first_chunk=512)
LOADS = [
    MIXED,
    Load("azure", DENSE, 500, 1000, 20, first_rate=20.5, first_chunk=512),
    # Its first 30 s. Requests come in clumps of up to 287,000 tokens, which take an idle H200 8 s.
    Load("mooncake", DENSE, 92, 10_000, 20, 1.8, first_chunk=128, stride=1.12, floor=1 / 1.1),
    Load("experts", EXPERTS, 600, 500, 40, first_rate=38, first_chunk=None),
]
TRACES = ("azure", "mooncake")


def save_stretch(load: Load, trace: Path, folder: Path) -> None:
    lines = trace.read_text(encoding="utf-8-sig").splitlines(keepends=True)
    header, skipped = (1, AZURE_SKIPPED) if load.name == "azure" else (0, 0)
    rows = lines[header + skipped :][: load.requests]
    if len(rows) < load.requests:
        raise SystemExit(f"{trace} has too few requests to be {load.name}'s trace")
    (folder / f"{load.name}.trace").write_text("".join(lines[:header] + rows), encoding="utf-8")
