"""Compares what workers receive from Baton with what they get from vllm-router and sglang-router.

Sends the same requests through each router to recording workers, and prints every field of a body
that differs. It fails on a difference that is not listed below with its reason.

    pip install vllm-router sglang-router
    python bench/peers/router_fields.py
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Queue
from typing import Any

Json = dict[str, Any]
Leg = tuple[str, str | None, Json]  # the path, the request id and the body

PATIENCE_SECONDS = 120
BOOTSTRAP_PORT = 8998
PEERS = ("vllm-router", "sglang-router")
ABSENT = "(absent)"
UNEXPLAINED = "UNEXPLAINED"

# What a worker assumes for a field that a request leaves out. Each ignores the other engine's.
DEFAULTS = {
    "continue_final_message": False,
    "echo": False,
    "ignore_eos": False,
    "include_reasoning": True,
    "logprobs": False,
    "no_stop_trim": False,
    "return_hidden_states": False,
    "separate_reasoning": True,
    "skip_special_tokens": True,
    "stream": False,
    "stream_reasoning": True,
}

CHAT: Json = {"messages": [{"role": "user", "content": 'Say "café" 🏃\n'}]}
TOOL = {"type": "function", "function": {"name": "lap", "parameters": {"type": "object"}}}
REQUESTS: dict[str, Json] = {
    "chat": CHAT,
    "streamed": CHAT | {"stream": True, "stream_options": {"include_usage": True}},
    "max_tokens": CHAT | {"max_tokens": 50, "min_tokens": 10},
    "max_completion_tokens": CHAT | {"max_completion_tokens": 50},
    "sampled": CHAT | {"temperature": 0.5, "top_k": 5, "seed": 7, "stop": ["x"]},
    "choices": CHAT | {"n": 2, "seed": 7},
    "logprobs": CHAT | {"logprobs": True, "top_logprobs": 2},
    "tools": CHAT | {"tools": [TOOL], "tool_choice": "auto"},
    "json": CHAT | {"response_format": {"type": "json_object"}},
    "extensions": CHAT | {"chat_template_kwargs": {"enable_thinking": False}, "new_field": [1]},
    "forged": CHAT | {"kv_transfer_params": {"remote_host": "forged"}, "bootstrap_host": "forged"},
    "text": {"prompt": "Hello", "max_tokens": 5, "stream": True},
    "echo": {"prompt": "Hello", "echo": True, "logprobs": 1},
    "batch": {"prompt": ["Hello", "Goodbye"], "max_tokens": 5},
    "tokens": {"prompt": [1, 2, 3], "max_tokens": 5},
}

# Baton makes several requests of these, so it is compared with a peer that is sent the parts.
CHOICES = {"choices": [CHAT | {"seed": seed} for seed in (7, 8)]}
PROMPTS = {"batch": [REQUESTS["batch"] | {"prompt": text} for text in REQUESTS["batch"]["prompt"]]}
PARTS = {"vllm": CHOICES | PROMPTS, "sglang": CHOICES}

TRANSFER = {"do_remote_prefill": True, "remote_block_ids": [[4, 5]], "remote_engine_id": "engine"}
USAGE = {"prompt_tokens": 3, "completion_tokens": 1, "total_tokens": 4}
ANSWER: Json = {"id": "1", "choices": [{"index": 0, "finish_reason": "length"}], "usage": USAGE}
ABOUT = {"data": [{"id": "model"}], "model_path": "model", "served_model_name": "model"}


class Worker(ThreadingHTTPServer):
    """Keeps each request for a completion."""

    def __init__(self, answer: Json) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer = answer
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.received: Queue[Leg] = Queue()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def take(self, count: int) -> list[Leg]:
        legs = [self.received.get(timeout=PATIENCE_SECONDS) for _ in range(count)]
        return sorted(legs, key=lambda leg: (leg[2].get("seed"), leg[2].get("prompt")))


class Handler(BaseHTTPRequestHandler):
    server: Worker

    def do_GET(self) -> None:
        self.reply("application/json", "" if self.path == "/metrics" else json.dumps(ABOUT))

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.endswith("/completions"):
            self.send_error(404)  # as a worker does when vllm-router asks it to render a prompt
            return
        self.server.received.put((self.path, self.headers["X-Request-Id"], body))
        answer = json.dumps(self.server.answer)
        if body.get("stream"):
            self.reply("text/event-stream", f"data: {answer}\n\ndata: [DONE]\n\n")
        else:
            self.reply("application/json", answer)

    def reply(self, content_type: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def command(router: str, kind: str, prefill: str, decode: str) -> list[str]:
    if router not in PEERS:
        return [
            router,
            "router",
            f"--pool={kind}",
            f"--prefill-url={prefill}",
            f"--decode-url={decode}",
        ]
    if kind == "vllm":
        own = ["--vllm-pd-disaggregation", "--prefill", prefill]
    else:
        own = ["launch", "--pd-disaggregation", "--prefill", prefill, str(BOOTSTRAP_PORT)]
    metrics = ["--prometheus-host=127.0.0.1", f"--prometheus-port={free_port()}"]
    return [router, *own, "--decode", decode, "--worker-startup-check-interval=1", *metrics]


def post(url: str, body: Json) -> int:
    """The status, which is 0 while nothing listens."""
    path = "/v1/chat/completions" if "messages" in body else "/v1/completions"
    data = json.dumps({"model": "model"} | body).encode()
    request = urllib.request.Request(url + path, data, {"Content-Type": "application/json"})
    try:
        with urllib.request.urlopen(request, timeout=PATIENCE_SECONDS) as answer:
            answer.read()
            return int(answer.status)
    except urllib.error.HTTPError as refusal:
        return refusal.code
    except urllib.error.URLError:
        return 0


@contextmanager
def running(arguments: list[str]) -> Iterator[str]:
    """A router's address, once it has served one chat."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    deadline = time.monotonic() + PATIENCE_SECONDS
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(
            [*arguments, "--host=127.0.0.1", f"--port={port}"],
            env=os.environ | {"HF_HUB_OFFLINE": "1"},
            stdout=log,
            stderr=log,
        ) as process,
    ):
        try:
            while post(url, CHAT) != 200:
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    sys.exit(f"{log.read()}\n{arguments[0]} has not started")
                time.sleep(0.2)
            yield url
        finally:
            process.kill()


def flatten(name: str, value: Any) -> Json:
    if not isinstance(value, dict) or not value:
        return {name: value}
    return {k: v for key in value for k, v in flatten(f"{name}.{key}", value[key]).items()}


def fields(kind: str, prefill: Leg, decode: Leg) -> Json:
    """What both legs of a request held. Of a random value, only what the protocol asks of it."""
    (first_path, first_id, first), (second_path, second_id, second) = prefill, decode
    found: Json = {"paths": [first_path, second_path]}
    if kind == "vllm":
        found["one request id"] = first_id is not None and first_id == second_id
    else:
        rooms = first.pop("bootstrap_room")
        found["one room"] = rooms == second.pop("bootstrap_room")
        found["rooms"] = len(set(rooms)) if isinstance(rooms, list) else type(rooms).__name__
    return found | flatten("prefill", first) | flatten("decode", second)


def record(router: str, kind: str) -> dict[str, list[Json] | int]:
    """For each request the fields of its parts, or the status with which it was refused."""
    prefill = Worker(ANSWER | {"kv_transfer_params": TRANSFER} if kind == "vllm" else ANSWER)
    decode = Worker(ANSWER)
    found: dict[str, list[Json] | int] = {}
    with running(command(router, kind, prefill.url, decode.url)) as url:
        prefill.take(1)
        decode.take(1)
        for name, body in REQUESTS.items():
            parts = PARTS[kind].get(name, [body])
            status = max(post(url, each) for each in (parts if router in PEERS else [body]))
            if status == 200:
                legs = zip(prefill.take(len(parts)), decode.take(len(parts)), strict=True)
                found[name] = [fields(kind, *both) for both in legs]
            else:
                found[name] = status
    return found


def reason(kind: str, request: str, field: str, ours: Any, theirs: Any) -> str | None:
    """Why Baton differs here, if it is meant to."""
    leg, _, name = field.partition(".")
    sent = flatten(leg, REQUESTS[request]).get(field, ABSENT)
    if ours == sent == ABSENT and name in DEFAULTS and theirs == DEFAULTS[name]:
        return "the peer writes out a default"
    if ours == ABSENT and theirs == sent and request == "forged":
        return "Baton strips a client's transfer and bootstrap fields"
    if kind == "vllm" and field == "prefill.min_tokens" and (ours, theirs) == (sent, 1):
        return "a prefill makes its one token with or without min_tokens"
    if kind == "sglang" and name in ("max_tokens", "max_completion_tokens") and ours == sent:
        return "the peer renames max_tokens, and a worker takes either name"
    if name == "new_field" and ours == sent:
        return "the peer drops a field that it does not know"
    return None


def refusal(kind: str, request: str, ours: object) -> str:
    if not isinstance(ours, int):
        return "the peer refuses a request"
    if (kind, request, ours) == ("sglang", "echo", 400):
        return "Baton refuses a prompt's log-probabilities, which SGLang's decode worker lacks"
    return UNEXPLAINED


def differences(kind: str, baton: str) -> Iterator[tuple[str, str]]:
    """Each difference, after its reason."""
    peer = record(f"{kind}-router", kind)
    for request, our_parts in record(baton, kind).items():
        their_parts = peer[request]
        if isinstance(our_parts, int) or isinstance(their_parts, int):
            status = our_parts if isinstance(our_parts, int) else their_parts
            yield refusal(kind, request, our_parts), f"{request}: status {status}"
            continue
        for our_part, their_part in zip(our_parts, their_parts, strict=True):
            for field in sorted(our_part | their_part):
                ours, theirs = our_part.get(field, ABSENT), their_part.get(field, ABSENT)
                if ours != theirs:
                    why = reason(kind, request, field, ours, theirs) or UNEXPLAINED
                    yield why, f"{request}: {field} is {ours} from Baton, {theirs} from the peer"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baton", default=str(Path(__file__).parents[2] / "baton"))
    parser.add_argument("--all", action="store_true", help="list the explained differences too")
    arguments = parser.parse_args()
    failed = False
    for kind in ("vllm", "sglang"):
        found: dict[str, list[str]] = {}
        for why, difference in differences(kind, arguments.baton):
            found.setdefault(why, []).append(difference)
        print(f"{len(REQUESTS)} requests, Baton against {kind}-router")
        for why, listed in found.items():
            print(f"  {len(listed):4} {why}")
            if arguments.all or why == UNEXPLAINED:
                print("\n".join(f"         {difference}" for difference in listed))
        failed |= UNEXPLAINED in found
    sys.exit(failed)


if __name__ == "__main__":
    main()
