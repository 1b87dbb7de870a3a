"""What a GPU can do at best with a model's shape, as PyTorch's libraries show it."""

import statistics
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any, Self

import torch
import transformers
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from yardsticks.shape import Experts, Shape

DEVICE = "cuda"
ROUNDS = 3
WEIGHT_DEVIATION = 0.02
SQUARE = 8192
ATTENTIONS = {"cuDNN": SDPBackend.CUDNN_ATTENTION, "flash": SDPBackend.FLASH_ATTENTION}
# As in `baton bench engine`.
TOP_K, VOCABULARY, LOGIT_DEVIATION, DRAWS_A_GRAPH = 50, 151_936, 3, 100


def millis(work: Callable[[], object], times: int = 1) -> float:
    """The median of rounds of so many calls, after one round to warm up."""
    each = []
    for _ in range(1 + ROUNDS):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(times):
            work()
        torch.cuda.synchronize()
        each.append((time.perf_counter() - start) * 1e3 / times)
    return statistics.median(each[1:])


def captured(work: Callable[[], object], times: int = 1) -> Callable[[], object]:
    work()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(times):
            work()
    replay: Callable[[], object] = graph.replay
    return replay


@cache
def bytes_a_millisecond() -> float:
    """The faster of a sum, and of a copy with its writes counted."""
    source, target = torch.randn(2, 1 << 29, device=DEVICE)
    fastest = min(millis(source.sum, 10), millis(lambda: target.copy_(source), 10) / 2)
    return float(source.nbytes / fastest)


@cache
def operations_a_millisecond() -> float:
    """In a large square product."""
    rows, matrix = noise(SQUARE, SQUARE), weights(SQUARE, SQUARE)
    return 2 * SQUARE**3 / millis(lambda: functional.linear(rows, matrix), 10)


@cache
def top_k_micros(rows: int) -> float:
    """Sorted or not, whichever is faster."""
    logits = LOGIT_DEVIATION * torch.randn(rows, VOCABULARY, device=DEVICE)

    def micros(sort: bool) -> float:
        graph = captured(lambda: torch.topk(logits, TOP_K, sorted=sort), DRAWS_A_GRAPH)
        return 1e3 * millis(graph) / DRAWS_A_GRAPH

    return min(micros(True), micros(False))


class Libraries:
    """Times a shape's products on made-up values."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.matrices = [weights(*matrix) for layer in shape.layers for matrix in layer.matrices]
        self.head = weights(*shape.head)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        del self.matrices, self.head

    def products_millis(self, rows: int, drawn: int) -> float:
        """Without the experts', of a pass in which only the rows that are drawn from need logits."""
        inputs = {width: noise(rows, width) for width in {m.shape[1] for m in self.matrices}}

        def multiply() -> None:
            for matrix in self.matrices:
                functional.linear(inputs[matrix.shape[1]], matrix)
            functional.linear(inputs[self.shape.hidden][:drawn], self.head)

        return millis(captured(multiply), 8 if rows == drawn else 1)

    def grouped_millis(self, experts: Experts, tokens: int) -> float:
        """Of the experts' products alone, on rows that are already grouped, with even routing."""
        chosen = torch.rand(tokens, experts.count, device=DEVICE).topk(experts.chosen).indices
        ends = chosen.flatten().bincount(minlength=experts.count).cumsum(0).int()
        # One layer's experts stand for all: they are far larger than the card's cache.
        products = [
            (noise(chosen.numel(), inputs), weights(experts.count, outputs, inputs).mT)
            for outputs, inputs in experts.matrices
        ]

        def multiply() -> None:
            for rows, matrices in products:
                torch._grouped_mm(rows, matrices, offs=ends)

        layers = sum(layer.experts is not None for layer in self.shape.layers)
        return layers * millis(multiply, layers)


def attention_millis(shape: Shape, tokens: int, calls: int | None = None) -> dict[str, float]:
    """Of all layers, by each library that takes the shape. A window counts as its share."""
    query = noise(1, shape.heads, tokens, shape.head_width)
    key, value = noise(2, 1, shape.kv_heads, tokens, shape.head_width)
    layers = sum(layer.share_of_pairs(tokens) for layer in shape.layers)

    def attend() -> None:
        functional.scaled_dot_product_attention(query, key, value, is_causal=True, enable_gqa=True)

    times = {}
    for name, backend in ATTENTIONS.items():
        try:
            with sdpa_kernel(backend):
                times[name] = layers * millis(attend, calls or len(shape.layers))
        except RuntimeError as error:
            print(f"Left out {name} attention: {error}", file=sys.stderr)
    return times


def warm_up(shape: Shape, prompts: list[int]) -> None:
    """cuDNN compiles a kernel for each shape and length."""
    for tokens in prompts:
        attention_millis(shape, tokens, calls=1)


def release_memory() -> None:
    """Baton sizes its KV pool by what is free."""
    torch.cuda.empty_cache()


class Transformers:
    def __init__(self, model: str) -> None:
        load: Any = transformers.AutoModelForCausalLM.from_pretrained
        self.model = load(model, dtype=torch.bfloat16, device_map=DEVICE).requires_grad_(False)

    def prefill_millis(self, tokens: int) -> float:
        vocabulary = self.model.config.get_text_config().vocab_size
        prompt = torch.randint(vocabulary, (1, tokens), device=DEVICE)
        return millis(lambda: self.model(prompt, logits_to_keep=1).logits.argmax())


def noise(*shape: int) -> Any:
    return torch.randn(shape, dtype=torch.bfloat16, device=DEVICE)


def weights(*shape: int) -> Any:
    return noise(*shape).mul_(WEIGHT_DEVIATION)
