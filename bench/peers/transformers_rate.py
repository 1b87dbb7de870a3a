"""Measures transformers' decode rate and then Baton's, on the same weights and the same GPU.

Both draw 128 tokens at temperature 1 from an almost empty context, alone and eight at once.

    python bench/peers/transformers_rate.py /tmp/llama-8b-random --baton ./baton
"""

import argparse
import json
import statistics
import subprocess
import time
from typing import Any

import torch
import transformers

TOKENS = 128
BATCHES = (1, 8)
REPEATS = 3


def seconds_to_generate(model: Any, batch: int, tokens: int) -> float:
    prompt = torch.ones((batch, 1), dtype=torch.long, device=model.device)
    torch.cuda.synchronize()
    start = time.perf_counter()
    model.generate(
        prompt,
        attention_mask=torch.ones_like(prompt),
        min_new_tokens=tokens,
        max_new_tokens=tokens,
        do_sample=True,
        top_k=0,
        pad_token_id=0,
    )
    torch.cuda.synchronize()
    return time.perf_counter() - start


def transformers_rates(folder: str) -> dict[int, float]:
    load: Any = transformers.AutoModelForCausalLM.from_pretrained
    model = load(folder, dtype=torch.bfloat16, device_map="cuda")
    rates = {}
    for batch in BATCHES:
        seconds_to_generate(model, batch, TOKENS)
        times = [seconds_to_generate(model, batch, TOKENS) for _ in range(REPEATS)]
        rates[batch] = batch * TOKENS / statistics.median(times)
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a folder or a hub id")
    parser.add_argument("--baton", default="./baton")
    args = parser.parse_args()

    theirs = transformers_rates(args.model)
    torch.cuda.empty_cache()
    flags = ["--only", "rates", "--device", "cuda", "--json", "--model", args.model]
    command = [args.baton, "bench", "engine", *flags]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    ours = {row["name"]: row["value"] for row in report["rows"]}

    print(report["title"])
    print(f"{'tokens/s':20} {'Baton':>9} {'transformers':>13} {'ratio':>6}")
    for batch, rate in theirs.items():
        name = f"decode, batch {batch}"
        print(f"{name:20} {ours[name]:9.1f} {rate:13.1f} {ours[name] / rate:6.2f}")
    for name, rate in ours.items():
        if name.startswith("prefill"):
            print(f"{name:20} {rate:9.1f}")


if __name__ == "__main__":
    main()
