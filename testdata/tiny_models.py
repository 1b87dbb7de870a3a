"""Writes tiny, seeded, random models with their reference answers: those named, or all."""

import json
import shutil
import sys
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from conversations import for_tiny_models
from reference import record
from safetensors.torch import load_file, save_file
from tiny_tokenizers import (
    VOCABULARY,
    gemma_tokenizer,
    granite_tokenizer,
    llama2_tokenizer,
    llama3_tokenizer,
    qwen_tokenizer,
)
from tiny_weights import decisive_routers, norms_around_zero, randomize, without_echo
from transformers import AutoConfig, AutoModelForCausalLM

HERE = Path(__file__).parent
SIZES = {"num_hidden_layers": 2, "vocab_size": VOCABULARY, "max_position_embeddings": 2048}


@dataclass
class Tiny:
    template: str
    tokenizer: Any
    config: dict[str, Any]
    dtype: torch.dtype = torch.bfloat16
    shard: str = "1GB"
    adjustments: Sequence[Callable[[Any], None]] = ()
    # Keeps `config` as it is spelled here, where transformers 5 would save it in its own words.
    published: bool = True


GRANITE = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "tie_word_embeddings": True,
    "rms_norm_eps": 1e-5,
    "rope_scaling": None,
    "attention_multiplier": 0.09375,
    "embedding_multiplier": 3.0,
    "residual_multiplier": 0.7,
    "logits_scaling": 1.5,
}

MODELS = {
    "llama2": Tiny(
        "llama2",
        llama2_tokenizer(),
        {
            "model_type": "llama",
            "hidden_size": 128,
            "intermediate_size": 112,
            "num_attention_heads": 2,
            "rms_norm_eps": 1e-5,
            "rope_parameters": {"rope_type": "linear", "rope_theta": 1e4, "factor": 2.0},
        },
        dtype=torch.float16,
        published=False,
    ),
    "llama3": Tiny(
        "llama3",
        llama3_tokenizer(),
        {
            "model_type": "llama",
            "hidden_size": 128,
            "intermediate_size": 176,
            "num_attention_heads": 4,
            "num_key_value_heads": 2,
            "tie_word_embeddings": True,
            "rope_parameters": {
                "rope_type": "llama3",
                "rope_theta": 5e5,
                "factor": 8.0,
                "low_freq_factor": 1.0,
                "high_freq_factor": 4.0,
                "original_max_position_embeddings": 256,
            },
        },
        published=False,
    ),
    "qwen2": Tiny(
        "qwen2",
        qwen_tokenizer(),
        {
            "model_type": "qwen2",
            "hidden_size": 64,
            "intermediate_size": 128,
            "num_attention_heads": 2,
            "num_key_value_heads": 1,
            "rope_parameters": {"rope_type": "default", "rope_theta": 1e6},
        },
        dtype=torch.float32,
        shard="200KB",
        published=False,
    ),
    "qwen3": Tiny(
        "qwen3",
        qwen_tokenizer("<think>", "</think>"),
        {
            "model_type": "qwen3",
            "hidden_size": 96,
            "intermediate_size": 128,
            "num_attention_heads": 4,
            "num_key_value_heads": 2,
            "head_dim": 64,
            "rope_parameters": {
                "rope_type": "yarn",
                "rope_theta": 1e6,
                "factor": 4.0,
                "original_max_position_embeddings": 512,
            },
        },
        published=False,
    ),
    "qwen3_moe": Tiny(
        "qwen3",
        qwen_tokenizer("<think>", "</think>"),
        {
            "model_type": "qwen3_moe",
            "num_hidden_layers": 3,
            "hidden_size": 64,
            "intermediate_size": 128,
            "num_attention_heads": 4,
            "num_key_value_heads": 1,
            "head_dim": 32,
            "num_experts": 8,
            "num_experts_per_tok": 3,
            "moe_intermediate_size": 64,
            "norm_topk_prob": True,
            "decoder_sparse_step": 1,
            "mlp_only_layers": [1],
            "rms_norm_eps": 1e-6,
            "rope_theta": 1e6,
            "rope_scaling": None,
            "sliding_window": None,
            "use_sliding_window": False,
            "tie_word_embeddings": False,
        },
        adjustments=[decisive_routers],
    ),
    "mistral": Tiny(
        "mistral",
        llama2_tokenizer("[INST]", "[/INST]"),
        {
            "model_type": "mistral",
            "hidden_size": 128,
            "intermediate_size": 64,
            "num_attention_heads": 2,
            "num_key_value_heads": 1,
            "head_dim": 128,
            "sliding_window": 40,
            "rms_norm_eps": 1e-5,
            "rope_theta": 1e4,
            "tie_word_embeddings": False,
        },
    ),
    "gemma3": Tiny(
        "gemma3",
        gemma_tokenizer(),
        {
            "model_type": "gemma3",
            "eos_token_id": [1, 5],
            "mm_tokens_per_image": 4,
            "text_config": {
                "model_type": "gemma3_text",
                "num_hidden_layers": 6,
                "hidden_size": 64,
                "intermediate_size": 128,
                "num_attention_heads": 2,
                "num_key_value_heads": 1,
                "head_dim": 64,
                "query_pre_attn_scalar": 40,
                "sliding_window": 24,
                "sliding_window_pattern": 3,
                "rope_local_base_freq": 2000.0,
                "rope_scaling": {"factor": 8.0, "rope_type": "linear"},
            },
            "vision_config": {
                "model_type": "siglip_vision_model",
                "num_hidden_layers": 1,
                "hidden_size": 8,
                "intermediate_size": 8,
                "num_attention_heads": 1,
                "image_size": 8,
                "patch_size": 2,
                "vision_use_head": False,
            },
        },
        adjustments=[without_echo, norms_around_zero],
    ),
    "granite": Tiny(
        "granite",
        granite_tokenizer(),
        GRANITE
        | {
            "model_type": "granite",
            "num_attention_heads": 2,
            "num_key_value_heads": 1,
            "attention_bias": True,
            "mlp_bias": True,
            "rope_theta": 5e6,
        },
        adjustments=[without_echo],
    ),
    "granitemoe": Tiny(
        "granite",
        granite_tokenizer(),
        GRANITE
        | {
            "model_type": "granitemoe",
            "num_attention_heads": 2,
            "num_key_value_heads": 1,
            "num_local_experts": 6,
            "num_experts_per_tok": 2,
            "rope_theta": 1.5e6,
        },
        adjustments=[without_echo, decisive_routers],
    ),
    "granitemoehybrid": Tiny(
        "granite",
        granite_tokenizer(),
        GRANITE
        | {
            "model_type": "granitemoehybrid",
            "num_attention_heads": 2,
            "num_key_value_heads": 2,
            "layer_types": ["attention", "attention"],
            "position_embedding_type": "rope",
            "num_local_experts": 0,
            "num_experts_per_tok": 0,
            "shared_intermediate_size": 192,
            "rope_theta": 1e7,
        },
        adjustments=[without_echo],
    ),
}


def settings(tiny: Tiny) -> dict[str, Any]:
    ends = {
        "bos_token_id": tiny.tokenizer.bos_token_id,
        "eos_token_id": tiny.tokenizer.eos_token_id,
    }
    if "text_config" in tiny.config:
        return tiny.config | {"text_config": SIZES | tiny.config["text_config"]}
    return SIZES | ends | tiny.config


def as_published(tiny: Tiny, architecture: str, folder: Path) -> None:
    dtype = str(tiny.dtype).removeprefix("torch.")
    config = settings(tiny) | {"architectures": [architecture], "torch_dtype": dtype}
    (folder / "config.json").write_text(json.dumps(config, indent=2, sort_keys=True) + "\n")
    file = folder / "model.safetensors"
    tensors = {
        name.replace("vision_tower.", "vision_tower.vision_model."): tensor.clone()
        for name, tensor in load_file(file).items()
    }
    save_file(tensors, file, {"format": "pt"})


def write(tiny: Tiny, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    factory: Any = AutoModelForCausalLM
    model = factory.from_config(AutoConfig.for_model(**deepcopy(settings(tiny))))
    randomize(model)
    for adjust in tiny.adjustments:
        adjust(model)
    model.to(tiny.dtype).save_pretrained(folder, max_shard_size=tiny.shard)
    if tiny.published:
        as_published(tiny, type(model).__name__, folder)
    tiny.tokenizer.chat_template = (HERE / f"templates/{tiny.template}.jinja").read_text("utf-8")
    tiny.tokenizer.save_pretrained(folder)
    record(str(folder), for_tiny_models(), folder / "reference.json")


if __name__ == "__main__":
    for name in sys.argv[1:] or MODELS:
        write(MODELS[name], HERE / "models" / name)
