"""Writes a folder with a published model's shape and no weights, for `--load-format dummy`.

    python bench/peers/shapes.py llama-3.1-8b /tmp/llama-8b --tokenizer /tmp/granite-4.0-350m

A grammar needs a real tokenizer. Ids past its end have no text, as in a padded vocabulary. Without
one, every id is a made-up word, so that each token of an answer is an event.
"""

import argparse
import json
import shutil
from pathlib import Path
from typing import Any

TOKENIZER_FILES = ["tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]
LLAMA_3: dict[str, Any] = {
    "architectures": ["LlamaForCausalLM"],
    "model_type": "llama",
    "vocab_size": 128256,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "max_position_embeddings": 131072,
    "rms_norm_eps": 1e-5,
}
LLAMA_3_ROPE: dict[str, Any] = {
    "rope_type": "llama3",
    "rope_theta": 500000.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 8192,
}
QWEN_3: dict[str, Any] = {
    "vocab_size": 151936,
    "num_attention_heads": 32,
    "head_dim": 128,
    "max_position_embeddings": 40960,
    "rms_norm_eps": 1e-6,
    "rope_theta": 1000000.0,
}
SHAPES: dict[str, dict[str, Any]] = {
    "llama-3.1-8b": {
        **LLAMA_3,
        "hidden_size": 4096,
        "intermediate_size": 14336,
        "num_hidden_layers": 32,
        "rope_parameters": {**LLAMA_3_ROPE, "factor": 8.0},
    },
    "llama-3.2-1b": {
        **LLAMA_3,
        "hidden_size": 2048,
        "intermediate_size": 8192,
        "num_hidden_layers": 16,
        "tie_word_embeddings": True,
        "rope_parameters": {**LLAMA_3_ROPE, "factor": 32.0},
    },
    "qwen2.5-7b": {
        "architectures": ["Qwen2ForCausalLM"],
        "model_type": "qwen2",
        "vocab_size": 152064,
        "hidden_size": 3584,
        "intermediate_size": 18944,
        "num_hidden_layers": 28,
        "num_attention_heads": 28,
        "num_key_value_heads": 4,
        "max_position_embeddings": 131072,
        "rms_norm_eps": 1e-6,
        "rope_theta": 1000000.0,
    },
    "qwen3-4b": {
        **QWEN_3,
        "architectures": ["Qwen3ForCausalLM"],
        "model_type": "qwen3",
        "hidden_size": 2560,
        "intermediate_size": 9728,
        "num_hidden_layers": 36,
        "num_key_value_heads": 8,
        "tie_word_embeddings": True,
    },
    "qwen3-30b-a3b": {
        **QWEN_3,
        "architectures": ["Qwen3MoeForCausalLM"],
        "model_type": "qwen3_moe",
        "hidden_size": 2048,
        "intermediate_size": 6144,
        "num_hidden_layers": 48,
        "num_key_value_heads": 4,
        "num_experts": 128,
        "num_experts_per_tok": 8,
        "moe_intermediate_size": 768,
        "norm_topk_prob": True,
        "decoder_sparse_step": 1,
        "mlp_only_layers": [],
    },
    "mistral-7b": {  # v0.1, which has a window
        "architectures": ["MistralForCausalLM"],
        "model_type": "mistral",
        "vocab_size": 32000,
        "hidden_size": 4096,
        "intermediate_size": 14336,
        "num_hidden_layers": 32,
        "num_attention_heads": 32,
        "num_key_value_heads": 8,
        "max_position_embeddings": 32768,
        "rms_norm_eps": 1e-5,
        "rope_theta": 10000.0,
        "sliding_window": 4096,
    },
    "gemma-3-12b": {
        "architectures": ["Gemma3ForCausalLM"],
        "model_type": "gemma3_text",
        "vocab_size": 262208,
        "hidden_size": 3840,
        "intermediate_size": 15360,
        "num_hidden_layers": 48,
        "num_attention_heads": 16,
        "num_key_value_heads": 8,
        "head_dim": 256,
        "query_pre_attn_scalar": 256,
        "max_position_embeddings": 131072,
        "rms_norm_eps": 1e-6,
        "rope_theta": 1000000.0,
        "rope_local_base_freq": 10000.0,
        "rope_scaling": {"rope_type": "linear", "factor": 8.0},
        "sliding_window": 1024,
        "sliding_window_pattern": 6,
    },
}


def settings(shape: str, layers: int | None) -> dict[str, Any]:
    return SHAPES[shape] | ({"num_hidden_layers": layers} if layers else {})


def write_config(shape: str, folder: Path, layers: int | None = None) -> None:
    """All that `baton bench engine --load-format dummy` needs."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(settings(shape, layers) | {"dtype": "bfloat16"}))


def write_tokenizer(shape: str, folder: Path) -> None:
    words = {f"\u2581w{index}": index for index in range(SHAPES[shape]["vocab_size"])}
    spaces = {"type": "Metaspace", "replacement": "\u2581", "prepend_scheme": "always"}
    model = {"type": "WordLevel", "vocab": words, "unk_token": "\u2581w0"}
    tokenizer = {"added_tokens": [], "pre_tokenizer": spaces, "decoder": spaces, "model": model}
    (folder / TOKENIZER_FILES[0]).write_text(json.dumps(tokenizer))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--layers", type=int, help="default: as many as the model has")
    parser.add_argument("--tokenizer", type=Path, help="a model's folder to copy one from")
    args = parser.parse_args()

    if args.tokenizer and not (args.tokenizer / TOKENIZER_FILES[0]).is_file():
        parser.error(f"{args.tokenizer} has no {TOKENIZER_FILES[0]}")
    write_config(args.shape, args.folder, args.layers)
    if not args.tokenizer:
        write_tokenizer(args.shape, args.folder)
    for name in TOKENIZER_FILES if args.tokenizer else []:
        if (args.tokenizer / name).is_file():
            shutil.copyfile(args.tokenizer / name, args.folder / name)


if __name__ == "__main__":
    main()
