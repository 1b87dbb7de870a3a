"""Tiny tokenizers, each built as one family's is."""

import json
from typing import Any

from conversations import STORY, ledger
from tokenizers import Regex, Tokenizer, decoders, normalizers, pre_tokenizers
from tokenizers.models import BPE
from tokenizers.processors import TemplateProcessing
from tokenizers.trainers import BpeTrainer
from transformers import PreTrainedTokenizerFast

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


def byte_fallback(special: list[str], strip: bool) -> Any:
    """SentencePiece's kind. With `strip`, decoding drops the space that encoding put first."""
    reserved = special + [f"<0x{byte:02X}>" for byte in range(256)]
    draft = Tokenizer(BPE())
    draft.pre_tokenizer = pre_tokenizers.Metaspace()
    trainer = BpeTrainer(vocab_size=VOCABULARY, special_tokens=reserved)
    draft.train_from_iterator([text.replace("\n", " ") for text in CORPUS], trainer)
    trained = json.loads(draft.to_str())["model"]
    merges = [(left, right) for left, right in trained["merges"]]
    tokenizer = Tokenizer(BPE(trained["vocab"], merges, unk_token="<unk>", byte_fallback=True))
    steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    tokenizer.decoder = decoders.Sequence(steps + [decoders.Strip(" ", left=1)] * strip)
    tokenizer.add_special_tokens(special)
    return tokenizer


def llama2_tokenizer(*special: str) -> Any:
    tokenizer = byte_fallback(["<unk>", "<s>", "</s>", *special], strip=True)
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    return with_bos(tokenizer, "<s>", "</s>")


def gemma_tokenizer() -> Any:
    special = ["<pad>", "<eos>", "<bos>", "<unk>", "<start_of_turn>", "<end_of_turn>"]
    tokenizer = byte_fallback(special, strip=False)
    tokenizer.normalizer = normalizers.Replace(" ", "▁")
    tokenizer.pre_tokenizer = pre_tokenizers.Split(" ", "merged_with_previous")
    return with_bos(tokenizer, "<bos>", "<eos>")


def granite_tokenizer() -> Any:
    end = "<|end_of_text|>"
    tokenizer = byte_level(VOCABULARY, [end, "<|start_of_role|>", "<|end_of_role|>"])
    return for_transformers(tokenizer, bos_token=end, eos_token=end)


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
