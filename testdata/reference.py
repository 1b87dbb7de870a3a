"""Records what transformers answers. As a script, does so for real models: those named, or all."""

import json
import sys
from datetime import date
from pathlib import Path
from typing import Any

import torch
import transformers
from conversations import Conversation, for_default_model, for_larger_models
from transformers import AutoModelForCausalLM, AutoTokenizer

REAL_MODELS = {
    "smollm2": ("HuggingFaceTB/SmolLM2-135M-Instruct", for_default_model()),
    "granite-4.0-350m": ("ibm-granite/granite-4.0-350m", for_larger_models()),
    "granite-3.1-1b-a400m": ("ibm-granite/granite-3.1-1b-a400m-instruct", for_larger_models()),
}
# Some chat templates print the date.
TODAY = date(2025, 1, 15)
ANSWER_TOKENS = 24
TOP = 5


def greedy(model: Any, prompt: list[int], ends: set[int]) -> tuple[list[int], torch.Tensor]:
    """The answer, a final EOS included, and each position's log-probabilities."""
    answer: list[int] = []
    rows = []
    cache = None
    while len(answer) < ANSWER_TOKENS and ends.isdisjoint(answer):
        fresh = torch.tensor([answer[-1:] or prompt])
        output = model(fresh, past_key_values=cache, use_cache=True, logits_to_keep=1)
        cache = output.past_key_values
        rows.append(output.logits[0, -1].log_softmax(-1))
        answer.append(int(rows[-1].argmax()))
    return answer, torch.stack(rows)


def teacher_forced(model: Any, prompt: list[int], answer: list[int]) -> torch.Tensor:
    output = model(torch.tensor([prompt + answer[:-1]]), logits_to_keep=len(answer))
    logits: torch.Tensor = output.logits[0]
    return logits.float().log_softmax(-1)


def rounded(rows: torch.Tensor) -> list[list[float]]:
    return [[round(value, 6) for value in row] for row in rows.tolist()]


def record(source: str, conversations: list[Conversation], target: Path) -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    tokenizer: Any = AutoTokenizer.from_pretrained(source)
    f32 = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    bf16 = AutoModelForCausalLM.from_pretrained(source, dtype=torch.bfloat16)
    listed = f32.generation_config.eos_token_id
    ends = {tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])}
    lines = []
    for messages in conversations:
        prompt = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_dict=False, strftime_now=TODAY.strftime
        )
        answer, exact = greedy(f32, prompt, ends)
        top = exact.topk(TOP)
        case = {
            "messages": messages,
            "prompt": prompt,
            "answer": answer,
            "top": top.indices.tolist(),
            "f32": rounded(top.values),
            "bf16": rounded(teacher_forced(bf16, prompt, answer).gather(1, top.indices)),
        }
        lines.append(json.dumps(case, ensure_ascii=False, separators=(",", ":")))
    cases = ",\n".join(lines)
    text = f'{{"transformers":"{transformers.__version__}","cases":[\n{cases}\n]}}\n'
    target.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:] or REAL_MODELS:
        record(*REAL_MODELS[name], Path(__file__).parent / f"{name}-reference.json")
