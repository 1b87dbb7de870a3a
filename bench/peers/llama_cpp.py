"""Compares Baton's decode and prefill rates on the CPU with llama.cpp's.

The two take turns, with the same weights, threads and workloads: 128 tokens generated from an
empty context for 1 sequence and for 8, and a prompt of 512. llama.cpp is tried with the weights as
bf16 and as f16, with flash attention and without, and each workload is then run in the way that was
fastest for it. Baton's decode rates include sampling, and llama.cpp's do not.

    pip install gguf huggingface_hub ml_dtypes safetensors
    python bench/peers/llama_cpp.py --threads 2 --llama-bench PATH

Name a llama-bench that was built on this host, since conda-forge's x86-64 build uses no AVX.
llama-batched-bench must lie beside it.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes
import numpy as np
import safetensors.numpy
from defaults import BATON, DEFAULT_MODEL, model_folder

TYPES = {
    ml_dtypes.bfloat16: gguf.GGMLQuantizationType.BF16,
    np.float16: gguf.GGMLQuantizationType.F16,
}
ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "granitemoe": gguf.MODEL_ARCH.GRANITE_MOE}
REPEATS = 3


@dataclass(frozen=True)
class Workload:
    name: str  # in `baton bench engine`
    prompt: int = 0
    generated: int = 0
    sequences: int = 1

    def trial(self) -> "Workload":
        return replace(self, generated=self.generated // 2)


WORKLOADS = [
    Workload("decode, batch 1", generated=128),
    Workload("decode, batch 8", generated=128, sequences=8),
    Workload("prefill, 512 tokens", prompt=512),
]


@dataclass(frozen=True)
class Setup:
    weights: Path
    flash_attention: str

    def __str__(self) -> str:
        return f"{self.weights.stem}, -fa {self.flash_attention}"


def interleaved(weight: np.ndarray, heads: int) -> np.ndarray:
    """llama.cpp rotates neighbouring rows of a head, where transformers pairs its two halves."""
    return weight.reshape(heads, 2, -1, *weight.shape[1:]).swapaxes(1, 2).reshape(weight.shape)


def add_vocabulary(writer: gguf.GGUFWriter, folder: Path) -> None:
    """A byte-level BPE, which splits text as SmolLM's does."""
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | added
    tokens = sorted(ids, key=ids.__getitem__)
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if token in added else kinds.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def add_granite_moe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_expert_count(config["num_local_experts"])
    writer.add_expert_used_count(config["num_experts_per_tok"])
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])


def unfused(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    """A model's tensors, with the gates of Granite's experts apart from their up projections."""
    for shard in sorted(folder.glob("*.safetensors")):
        for name, tensor in safetensors.numpy.load_file(shard).items():
            if name.endswith("block_sparse_moe.input_linear.weight"):
                for part, half in zip(["gate", "up"], np.split(tensor, 2, axis=1), strict=True):
                    yield f"blk.{name.split('.')[2]}.ffn_{part}_exps.weight", half
            else:
                yield name, tensor


def convert(folder: Path, dtype: type, target: Path, vocabulary: bool = False) -> None:
    """A server needs the vocabulary. llama-bench does not, since it feeds random ids."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    architecture = ARCHITECTURES.get(config["model_type"])
    if architecture is None:
        sys.exit(f"{config['model_type']} cannot be converted; {' and '.join(ARCHITECTURES)} can")
    heads = config["num_attention_heads"]
    kv_heads = config.get("num_key_value_heads", heads)
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    if vocabulary:
        add_vocabulary(writer, folder)
    else:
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
    if architecture == gguf.MODEL_ARCH.GRANITE_MOE:
        add_granite_moe(writer, config)
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, tensor in unfused(folder):
        if ".q_proj." in name or ".k_proj." in name:
            tensor = interleaved(tensor, heads if ".q_proj." in name else kv_heads)
        renamed = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if renamed is None:
            sys.exit(f"llama.cpp has no tensor like {name}")
        if tensor.ndim == 1 or "ffn_gate_inp" in renamed:  # as llama.cpp's own converter
            writer.add_tensor(renamed, tensor.astype(np.float32))
        else:
            bits = tensor.astype(dtype).view(np.int16)
            writer.add_tensor(renamed, bits, raw_dtype=TYPES[dtype])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def output_of(*command: object) -> str:
    done = subprocess.run([str(part) for part in command], capture_output=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr.decode()}")
    return done.stdout.decode()


def llama_rate(args: argparse.Namespace, setup: Setup, work: Workload, repeats: int) -> float:
    shared = ["-m", setup.weights, "-fa", setup.flash_attention, "-t", args.threads, "-ngl", 0]
    if work.sequences == 1:
        flags = ["-p", work.prompt, "-n", work.generated, "-r", repeats, "-o", "json"]
        (result,) = json.loads(output_of(args.llama_bench, *shared, *flags))
        return float(statistics.median(result["samples_ts"]))
    program = Path(args.llama_bench).with_name("llama-batched-bench")
    # The program may exit before it has printed its last result, so a batch of 1 comes last.
    batches = f"{work.sequences}," * repeats + "1"
    flags = ["-npp", work.prompt, "-ntg", work.generated, "-npl", batches, "-c", 2048]
    # Not read as JSON, since the rate of an empty prompt may be printed as nan.
    lines = output_of(program, *shared, *flags, "--output-format", "jsonl")
    rates = re.findall(r'"speed_tg": ([0-9.]+)', lines)[:repeats]
    if len(rates) < repeats:
        sys.exit(f"{program} printed {len(rates)} of {repeats} results:\n{lines}")
    return statistics.median(map(float, rates))


def fastest(args: argparse.Namespace, setups: list[Setup], workload: Workload) -> Setup:
    rates = {setup: llama_rate(args, setup, workload.trial(), 1) for setup in setups}
    trials = "; ".join(f"{setup}: {rate:.1f}" for setup, rate in rates.items())
    print(f"llama.cpp's trials of {workload.name}: {trials}", flush=True)
    return max(rates, key=rates.__getitem__)


def baton_rates(args: argparse.Namespace, folder: Path) -> dict[str, float]:
    flags = ["--model", folder, "--device", "cpu", "--threads", args.threads, "--json"]
    report = json.loads(output_of(args.baton, "bench", "engine", "--only", "rates", *flags))
    return {row["name"]: row["value"] for row in report["rows"]}


def compare(args: argparse.Namespace, folder: Path, setups: list[Setup]) -> None:
    best = {workload: fastest(args, setups, workload) for workload in WORKLOADS}
    pairs: dict[Workload, list[tuple[float, float]]] = {workload: [] for workload in WORKLOADS}
    for turn in range(1, args.rounds + 1):
        ours = baton_rates(args, folder)
        for workload, setup in best.items():
            theirs = llama_rate(args, setup, workload, REPEATS)
            pairs[workload].append((ours[workload.name], theirs))
            rates = f"Baton {ours[workload.name]:.1f}, llama.cpp {theirs:.1f}"
            print(f"round {turn}, {workload.name}: {rates}", flush=True)
    print(f"\n{args.model}, threads: {args.threads}, median tokens/s of {args.rounds} rounds")
    print(f"{'':20} {'Baton':>9} {'llama.cpp':>9} {'ratio':>6}")
    for workload, rounds in pairs.items():
        baton, llama = (statistics.median(side) for side in zip(*rounds, strict=True))
        figures = f"{baton:9.1f} {llama:9.1f} {baton / llama:6.2f}"
        print(f"{workload.name:20} {figures}  {best[workload]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a hub id or a folder")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--baton", default=BATON)
    parser.add_argument("--llama-bench", default="llama-bench", help="a path, or a name on PATH")
    args = parser.parse_args()

    folder = model_folder(args.model)
    with tempfile.TemporaryDirectory() as scratch:
        setups = []
        for dtype, kind in TYPES.items():
            weights = Path(scratch, f"{kind.name.lower()}.gguf")
            convert(folder, dtype, weights)
            setups += [Setup(weights, "off"), Setup(weights, "on")]
        compare(args, folder, setups)


if __name__ == "__main__":
    main()
