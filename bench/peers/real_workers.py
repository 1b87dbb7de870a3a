"""Checks a router that stands in front of one real prefill worker and one real decode worker.

Each check prints what it saw. Start the workers with a chat model, vLLM's with
--enable-prompt-tokens-details and SGLang's with --enable-cache-report and --enable-metrics.

    ./baton router --pool vllm --prefill-url URL --decode-url URL &
    python bench/peers/real_workers.py --url http://127.0.0.1:8000
"""

import argparse
import json
import sys
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import Callable
from typing import Any

PATIENCE_SECONDS = 300


def send(url: str, path: str, body: dict[str, Any] | None = None) -> Any:
    data = body and json.dumps({"temperature": 0, "max_tokens": 8} | body).encode()
    request = urllib.request.Request(url + path, data or None, {"Content-Type": "application/json"})
    return urllib.request.urlopen(request, timeout=PATIENCE_SECONDS)


def chat(url: str, text: str, **more: Any) -> Any:
    messages = [{"role": "user", "content": text}]
    return send(url, "/v1/chat/completions", {"messages": messages} | more)


def events(answer: Any) -> list[Any]:
    *data, last = [line[len("data: ") :] for line in answer if line.startswith(b"data: ")]
    assert last.strip() == b"[DONE]", last
    return [json.loads(each) for each in data]


def eventually(url: str, holds: Callable[[Any], bool]) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds(cluster := json.load(send(url, "/admin/cluster"))):
        assert time.monotonic() < deadline, cluster
        time.sleep(0.5)
    return cluster


def a_stream_equals_the_whole_answer(url: str) -> object:
    whole = json.load(chat(url, "What is the capital of France?"))
    usage = {"include_usage": True}
    parts = events(chat(url, "What is the capital of France?", stream=True, stream_options=usage))
    text = "".join(c["delta"].get("content") or "" for part in parts for c in part["choices"])
    assert "Paris" in text and text == whole["choices"][0]["message"]["content"], (text, whole)
    assert parts[-1]["usage"]["total_tokens"] == whole["usage"]["total_tokens"], parts[-1]
    return text


def cached_tokens_rise_only_when_a_prompt_is_repeated(url: str) -> object:
    prompt = f"{uuid.uuid4()} " + "Count the laps. " * 40
    usages = [json.load(chat(url, prompt))["usage"] for _ in range(2)]
    cached = [(each.get("prompt_tokens_details") or {}).get("cached_tokens", 0) for each in usages]
    assert cached[0] < usages[0]["prompt_tokens"] / 2 < cached[1], usages
    return cached


def choices_are_merged(url: str) -> object:
    answer = json.load(chat(url, "What is the capital of Italy?", n=2))
    assert [choice["index"] for choice in answer["choices"]] == [0, 1], answer
    assert all("Rome" in choice["message"]["content"] for choice in answer["choices"]), answer
    return answer["usage"]["completion_tokens"]


def each_prompt_of_a_batch_has_its_own_kv(url: str) -> object:
    prompts = ["The capital of France is", "The capital of Japan is"]
    answer = json.load(send(url, "/v1/completions", {"prompt": prompts}))
    texts = [choice["text"] for choice in answer["choices"]]
    assert "Paris" in texts[0] and "Tokyo" in texts[1], texts
    return texts


def a_workers_refusal_reaches_the_client(url: str) -> object:
    try:
        chat(url, "Hello", top_p=7)
    except urllib.error.HTTPError as refusal:
        message = refusal.read().decode()
        assert refusal.code == 400 and "top_p" in message, message
        return refusal.code
    raise AssertionError("it was answered")


def a_client_that_leaves_frees_both_workers(url: str) -> object:
    with chat(url, "Tell a long story.", stream=True, max_tokens=1500, ignore_eos=True) as answer:
        answer.readline()
        eventually(url, lambda cluster: any(node["running"] for node in cluster["nodes"]))
    start = time.monotonic()
    eventually(url, lambda c: not any(n["running"] or n["blocks"]["held"] for n in c["nodes"]))
    return f"after {time.monotonic() - start:.1f} s"


def the_link_counts_bytes(url: str) -> object:
    cluster = eventually(url, lambda cluster: any(link["bytes"] for link in cluster["links"]))
    return [link["bytes"] for link in cluster["links"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    url = parser.parse_args().url
    failed = False
    for check in (
        a_stream_equals_the_whole_answer,
        cached_tokens_rise_only_when_a_prompt_is_repeated,
        choices_are_merged,
        each_prompt_of_a_batch_has_its_own_kv,
        a_workers_refusal_reaches_the_client,
        a_client_that_leaves_frees_both_workers,
        the_link_counts_bytes,
    ):
        try:
            print(f"ok     {check.__name__}: {check(url)}", flush=True)
        except (AssertionError, OSError) as failure:
            print(f"FAILED {check.__name__}: {failure}", flush=True)
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
