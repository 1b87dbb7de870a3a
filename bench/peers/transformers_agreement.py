"""Checks a running server's log-probabilities against transformers' on the same weights.

The server answers prompts of random tokens, some alone and some all at once. transformers is then
led along each answer in bf16 and in f32. The server agrees if it is no further from the f32 run
than twice the bf16 run is. As a control, the same answers must disagree with an f32 run in which
one block of each prompt holds other tokens, which is what a misplaced KV block amounts to.

    python bench/peers/transformers_agreement.py /tmp/llama-8b-random --url http://127.0.0.1:8000
"""

import argparse
import json
import random
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import torch
import transformers

ALONE = (5, 64, 65, 700, 2500, 4000)
TOGETHER = (1, 17, 63, 128, 129, 200, 333, 512, 777, 1000, 1300, 1600, 2100, 3000)
ANSWER_TOKENS = 32
ALTERNATIVES = 5
BLOCK_TOKENS = 64
TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Answer:
    prompt: list[int]
    tokens: list[int]
    # For each token of the answer, the likeliest ids and their log-probabilities.
    ids: list[list[int]]
    logprobs: list[list[float]]


def call(url: str, body: dict[str, Any] | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
        return json.load(response)


def ask(url: str, model: str, prompt: list[int]) -> Answer:
    body = {
        "model": model,
        "prompt": prompt,
        "max_tokens": ANSWER_TOKENS,
        "temperature": 0,
        "repetition_penalty": 1,
        "logprobs": ALTERNATIVES,
        "ignore_eos": True,
        "return_tokens_as_token_ids": True,
    }
    logprobs = call(f"{url}/v1/completions", body)["choices"][0]["logprobs"]
    if len(logprobs["tokens"]) != ANSWER_TOKENS:
        sys.exit(f"asked for {ANSWER_TOKENS} tokens and got {len(logprobs['tokens'])}")
    return Answer(
        prompt,
        [token_id(token) for token in logprobs["tokens"]],
        [[token_id(token) for token in top] for top in logprobs["top_logprobs"]],
        [list(top.values()) for top in logprobs["top_logprobs"]],
    )


def token_id(token: str) -> int:
    return int(token.removeprefix("token_id:"))


def follow(model: Any, answer: Answer) -> torch.Tensor:
    """The model's log-probabilities for the ids that the server reported."""
    tokens = torch.tensor([answer.prompt + answer.tokens[:-1]], device=model.device)
    with torch.inference_mode():
        logits = model(tokens, logits_to_keep=len(answer.tokens), use_cache=False).logits[0]
    logprobs: torch.Tensor = logits.float().log_softmax(-1).cpu()
    return logprobs.gather(-1, torch.tensor(answer.ids))


def with_wrong_block(answer: Answer, other: list[int]) -> Answer:
    start = len(answer.prompt) // 2 // BLOCK_TOKENS * BLOCK_TOKENS
    prompt = answer.prompt[:start] + other + answer.prompt[start + BLOCK_TOKENS :]
    return replace(answer, prompt=prompt[: len(answer.prompt)])


def distance(a: torch.Tensor, b: torch.Tensor) -> float:
    return float((a - b).abs().max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="the folder or hub id that the server was given")
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    ids = range(transformers.AutoConfig.from_pretrained(args.model).vocab_size)
    generator = random.Random(args.seed)
    name = call(f"{args.url}/v1/models")["data"][0]["id"]
    answers = [ask(args.url, name, generator.choices(ids, k=length)) for length in ALONE]
    prompts = [generator.choices(ids, k=length) for length in TOGETHER]
    with ThreadPoolExecutor(len(prompts)) as pool:
        answers += pool.map(lambda prompt: ask(args.url, name, prompt), prompts)

    load: Any = transformers.AutoModelForCausalLM.from_pretrained
    model = load(args.model, dtype=torch.bfloat16).to(args.device)
    rounded = [follow(model, answer) for answer in answers]
    del model
    torch.cuda.empty_cache()
    model = load(args.model, dtype=torch.float32, device_map=args.device)

    print("largest difference in log-probability from transformers in f32")
    print(f"{'prompt':>7} {'server':>8} {'bf16':>8} {'control':>8}")
    rows = []
    for answer, bf16 in zip(answers, rounded, strict=True):
        served = torch.tensor(answer.logprobs)
        exact = follow(model, answer)
        wrong = follow(model, with_wrong_block(answer, generator.choices(ids, k=BLOCK_TOKENS)))
        rows.append((distance(served, exact), distance(bf16, exact), distance(served, wrong)))
        print(f"{len(answer.prompt):7}", *(f"{value:8.4f}" for value in rows[-1]))

    allowed = 2 * max(bf16 for _, bf16, _ in rows)
    agreeing = sum(server <= allowed for server, _, _ in rows)
    caught = sum(control > allowed for _, _, control in rows)
    print(f"within {allowed:.4f}: {agreeing} of {len(rows)} answers")
    print(f"control, beyond it with one wrong block: {caught} of {len(rows)}")
    if agreeing < len(rows):
        sys.exit("the server disagrees with transformers")
    if caught == 0:
        sys.exit("inconclusive: a wrong block would have passed too")


if __name__ == "__main__":
    main()
