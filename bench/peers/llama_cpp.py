"""Compares Baton's decode and prefill rates on the CPU with llama.cpp's.

The two take turns, with the same weights, threads and workloads: 128 tokens generated from an
empty context, and a prompt of 512. llama.cpp is tried with the weights as bf16 and as f16, with
flash attention and without, and each workload is then run in the way that was fastest for it.

    pip install gguf huggingface_hub safetensors torch
    micromamba install -c conda-forge 'llama.cpp=*=cpu*'
    python bench/peers/llama_cpp.py --threads 2

conda-forge's x86-64 build uses no AVX. For llama.cpp at its best, build it on this host and name
that program with --llama-bench.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import huggingface_hub
import safetensors.torch
import torch

BATON = Path(__file__).resolve().parents[2] / "baton"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TYPES = {
    torch.bfloat16: gguf.GGMLQuantizationType.BF16,
    torch.float16: gguf.GGMLQuantizationType.F16,
}
# Baton's name for each workload, and llama-bench's flags for it.
WORKLOADS = {
    "decode, batch 1": ["-p", "0", "-n", "128"],
    "prefill, 512 tokens": ["-p", "512", "-n", "0"],
}
REPEATS = 5  # as in `baton bench engine`
TRIAL_REPEATS = 2


@dataclass(frozen=True)
class Setup:
    weights: Path
    flash_attention: int

    def __str__(self) -> str:
        return f"{self.weights.stem}, -fa {self.flash_attention}"


def interleaved(weight: torch.Tensor, heads: int) -> torch.Tensor:
    """llama.cpp rotates neighbouring rows of a head, where transformers pairs its two halves."""
    return torch.unflatten(weight, 0, (heads, 2, -1)).transpose(1, 2).flatten(0, 2)


def convert(folder: Path, dtype: torch.dtype, target: Path) -> None:
    """Writes no tokenizer, since llama-bench feeds random ids."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    if config["model_type"] != "llama":
        sys.exit(f"only llama models can be converted, and this one is {config['model_type']}")
    heads = config["num_attention_heads"]
    kv_heads = config.get("num_key_value_heads", heads)
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config["vocab_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base((config.get("rope_parameters") or config).get("rope_theta", 1e4))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for shard in sorted(folder.glob("*.safetensors")):
        for name, tensor in safetensors.torch.load_file(shard).items():
            if ".q_proj." in name or ".k_proj." in name:
                tensor = interleaved(tensor, heads if ".q_proj." in name else kv_heads)
            renamed = names.get_name(name, try_suffixes=(".weight", ".bias"))
            if renamed is None:
                sys.exit(f"llama.cpp has no tensor like {name}")
            if tensor.ndim == 1:
                writer.add_tensor(renamed, tensor.float().numpy())
            else:
                bits = tensor.to(dtype).view(torch.int16).numpy()
                writer.add_tensor(renamed, bits, raw_dtype=TYPES[dtype])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def output_of(*command: object) -> Any:
    done = subprocess.run([str(part) for part in command], capture_output=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr.decode()}")
    return json.loads(done.stdout)


def llama_rate(args: argparse.Namespace, setup: Setup, workload: str, repeats: int) -> float:
    flags = ["-m", setup.weights, "-fa", setup.flash_attention, *WORKLOADS[workload]]
    shared = ["-t", args.threads, "-ngl", 0, "-r", repeats, "-o", "json"]
    (result,) = output_of(args.llama_bench, *flags, *shared)
    return float(statistics.median(result["samples_ts"]))


def fastest(args: argparse.Namespace, setups: list[Setup], workload: str) -> Setup:
    rates = {setup: llama_rate(args, setup, workload, TRIAL_REPEATS) for setup in setups}
    trials = "; ".join(f"{setup}: {rate:.1f}" for setup, rate in rates.items())
    print(f"llama.cpp's trials of {workload}: {trials}", flush=True)
    return max(rates, key=rates.__getitem__)


def baton_rates(args: argparse.Namespace, folder: Path) -> dict[str, float]:
    flags = ["--model", folder, "--device", "cpu", "--threads", args.threads, "--json"]
    report = output_of(args.baton, "bench", "engine", *flags)
    return {row["name"]: row["value"] for row in report["rows"]}


def compare(args: argparse.Namespace, folder: Path, setups: list[Setup]) -> None:
    best = {workload: fastest(args, setups, workload) for workload in WORKLOADS}
    pairs: dict[str, list[tuple[float, float]]] = {workload: [] for workload in WORKLOADS}
    for turn in range(1, args.rounds + 1):
        ours = baton_rates(args, folder)
        for workload, setup in best.items():
            theirs = llama_rate(args, setup, workload, REPEATS)
            pairs[workload].append((ours[workload], theirs))
            rates = f"Baton {ours[workload]:.1f}, llama.cpp {theirs:.1f}"
            print(f"round {turn}, {workload}: {rates}", flush=True)
    print(f"\n{args.model}, threads: {args.threads}, median tokens/s of {args.rounds} rounds")
    print(f"{'':20} {'Baton':>9} {'llama.cpp':>9} {'ratio':>6}")
    for workload, rounds in pairs.items():
        baton, llama = (statistics.median(side) for side in zip(*rounds, strict=True))
        print(f"{workload:20} {baton:9.1f} {llama:9.1f} {baton / llama:6.2f}  {best[workload]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a hub id or a folder")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--baton", default=BATON)
    parser.add_argument("--llama-bench", default="llama-bench")
    args = parser.parse_args()

    folder = Path(args.model)
    if not folder.is_dir():
        wanted = ["*.json", "model*.safetensors"]
        folder = Path(huggingface_hub.snapshot_download(args.model, allow_patterns=wanted))
    with tempfile.TemporaryDirectory() as scratch:
        setups = []
        for dtype, kind in TYPES.items():
            weights = Path(scratch, f"{kind.name.lower()}.gguf")
            convert(folder, dtype, weights)
            setups += [Setup(weights, 0), Setup(weights, 1)]
        compare(args, folder, setups)


if __name__ == "__main__":
    main()
