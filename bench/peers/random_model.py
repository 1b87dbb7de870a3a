"""Writes a Hugging Face folder with a real model's shape and random weights.

Its speed and memory use are the real model's; its answers are noise. Baton alone needs no such
folder, since it has `--load-format dummy`.

    python bench/peers/random_model.py llama-3.1-8b /tmp/llama-8b-random
"""

import argparse
import itertools
import string
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers
from shapes import SHAPES, settings

BEGIN, END = "<|begin_of_text|>", "<|end_of_text|>"
CHAT_TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}"
    "{% if add_generation_prompt %}assistant:{% endif %}"
)


def make_tokenizer(size: int) -> Any:
    """Byte-level BPE: every byte, then made-up words, then the two special tokens."""
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    words = (
        "".join(letters)
        for length in itertools.count(2)
        for letters in itertools.product(string.ascii_lowercase, repeat=length)
    )
    merged = list(itertools.islice(words, size - len(alphabet) - 2))
    vocabulary = {token: index for index, token in enumerate(alphabet + merged)}
    merges = [(word[:-1], word[-1]) for word in merged]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, merges))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    tokenizer.add_special_tokens([BEGIN, END])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        bos_token=BEGIN,
        eos_token=END,
        chat_template=CHAT_TEMPLATE,
    )


def favour_whole_text(model: Any, tokenizer: Any) -> None:
    """Keeps greedy answers from tokens that get no event, which would read as a gap of two steps."""
    silent = [index for index in range(256) if "\ufffd" in tokenizer.decode([index])]
    if not model.config.tie_word_embeddings:
        model.lm_head.weight.data[silent + tokenizer.all_special_ids] = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--layers", type=int, help="default: as many as the model has")
    args = parser.parse_args()

    shape = settings(args.shape, args.layers)
    tokenizer = make_tokenizer(shape["vocab_size"])
    config = transformers.AutoConfig.for_model(
        **shape, bos_token_id=tokenizer.bos_token_id, eos_token_id=tokenizer.eos_token_id
    )
    torch.manual_seed(args.seed)
    with torch.device("cuda" if torch.cuda.is_available() else "cpu"):
        model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
    favour_whole_text(model, tokenizer)
    model.save_pretrained(args.folder, max_shard_size="5GB")
    tokenizer.save_pretrained(args.folder)
    print(f"{args.folder}: {model.num_parameters():,} random parameters in bf16")


if __name__ == "__main__":
    main()
