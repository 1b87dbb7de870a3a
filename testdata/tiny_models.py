"""Writes one tiny, seeded, random model of each family, with its reference answers."""

import json
import shutil
from pathlib import Path
from typing import Any

import torch
from conversations import STORY, for_tiny_models, ledger
from reference import record
from tokenizers import Regex, Tokenizer, decoders, normalizers, pre_tokenizers
from tokenizers.models import BPE
from tokenizers.processors import TemplateProcessing
from tokenizers.trainers import BpeTrainer
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

HERE = Path(__file__).parent
CORPUS = [STORY, ledger(20), "system user assistant"]
VOCABULARY = 400
WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def byte_level(size: int, special: list[str]) -> Any:
    tokenizer = Tokenizer(BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(WORDS), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = BpeTrainer(vocab_size=size - len(special), initial_alphabet=alphabet)
    tokenizer.train_from_iterator(CORPUS, trainer)
    tokenizer.add_special_tokens(special)
    return tokenizer


def for_transformers(tokenizer: Any, **named_tokens: str) -> Any:
    factory: Any = PreTrainedTokenizerFast
    return factory(tokenizer_object=tokenizer, **named_tokens)


def with_bos(tokenizer: Any, bos: str, eos: str) -> Any:
    tokenizer.post_processor = TemplateProcessing(
        single=f"{bos} $A", special_tokens=[(bos, tokenizer.token_to_id(bos))]
    )
    return for_transformers(tokenizer, bos_token=bos, eos_token=eos)


def llama2_tokenizer() -> Any:
    special = ["<unk>", "<s>", "</s>"]
    reserved = special + [f"<0x{byte:02X}>" for byte in range(256)]
    draft = Tokenizer(BPE())
    draft.pre_tokenizer = pre_tokenizers.Metaspace()
    trainer = BpeTrainer(vocab_size=VOCABULARY, special_tokens=reserved)
    draft.train_from_iterator([text.replace("\n", " ") for text in CORPUS], trainer)
    trained = json.loads(draft.to_str())["model"]
    merges = [(left, right) for left, right in trained["merges"]]
    tokenizer = Tokenizer(BPE(trained["vocab"], merges, unk_token="<unk>", byte_fallback=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    tokenizer.decoder = decoders.Sequence(
        [
            decoders.Replace("▁", " "),
            decoders.ByteFallback(),
            decoders.Fuse(),
            decoders.Strip(" ", left=1),
        ]
    )
    tokenizer.add_special_tokens(special)
    return with_bos(tokenizer, "<s>", "</s>")


def llama3_tokenizer() -> Any:
    bos, eos = "<|begin_of_text|>", "<|eot_id|>"
    special = [bos, "<|start_header_id|>", "<|end_header_id|>", eos]
    return with_bos(byte_level(VOCABULARY, special), bos, eos)


def qwen_tokenizer(*plain: str) -> Any:
    """Smaller than the model's vocabulary, as Qwen's is."""
    tokenizer = byte_level(VOCABULARY - 8, ["<|endoftext|>", "<|im_start|>", "<|im_end|>"])
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.add_tokens(list(plain))
    return for_transformers(tokenizer, eos_token="<|im_end|>")


def randomize(model: Any) -> None:
    """Large enough that attention is sharp and the context decides the logits."""
    torch.manual_seed(0)
    for name, parameter in model.named_parameters():
        if "norm" in name:
            parameter.data.uniform_(0.6, 1.6)
        elif name.endswith("bias"):
            parameter.data.normal_(0, 0.5)
        else:
            gain = 2 if "embed" in name or "lm_head" in name else 1.3
            parameter.data.normal_(0, gain / parameter.shape[1] ** 0.5)


def write(
    name: str, tokenizer: Any, dtype: torch.dtype, shard: str = "1GB", **settings: Any
) -> None:
    folder = HERE / "models" / name
    shutil.rmtree(folder, ignore_errors=True)
    config = AutoConfig.for_model(
        num_hidden_layers=2,
        vocab_size=VOCABULARY,
        max_position_embeddings=2048,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        **settings,
    )
    factory: Any = AutoModelForCausalLM
    model = factory.from_config(config)
    randomize(model)
    model.to(dtype).save_pretrained(folder, max_shard_size=shard)
    tokenizer.chat_template = (HERE / "templates" / f"{name}.jinja").read_text("utf-8")
    tokenizer.save_pretrained(folder)
    record(str(folder), for_tiny_models(), folder / "reference.json")


def main() -> None:
    write(
        "llama2",
        llama2_tokenizer(),
        torch.float16,
        model_type="llama",
        hidden_size=128,
        intermediate_size=112,
        num_attention_heads=2,
        rms_norm_eps=1e-5,
        rope_parameters={"rope_type": "linear", "rope_theta": 1e4, "factor": 2.0},
    )
    write(
        "llama3",
        llama3_tokenizer(),
        torch.bfloat16,
        model_type="llama",
        hidden_size=128,
        intermediate_size=176,
        num_attention_heads=4,
        num_key_value_heads=2,
        tie_word_embeddings=True,
        rope_parameters={
            "rope_type": "llama3",
            "rope_theta": 5e5,
            "factor": 8.0,
            "low_freq_factor": 1.0,
            "high_freq_factor": 4.0,
            "original_max_position_embeddings": 256,
        },
    )
    write(
        "qwen2",
        qwen_tokenizer(),
        torch.float32,
        shard="200KB",
        model_type="qwen2",
        hidden_size=64,
        intermediate_size=128,
        num_attention_heads=2,
        num_key_value_heads=1,
        rope_parameters={"rope_type": "default", "rope_theta": 1e6},
    )
    write(
        "qwen3",
        qwen_tokenizer("<think>", "</think>"),
        torch.bfloat16,
        model_type="qwen3",
        hidden_size=96,
        intermediate_size=128,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=64,
        rope_parameters={
            "rope_type": "yarn",
            "rope_theta": 1e6,
            "factor": 4.0,
            "original_max_position_embeddings": 512,
        },
    )


if __name__ == "__main__":
    main()
