"""What a GPU can do at best with a model's shape, as PyTorch's libraries show it."""

import statistics
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
import transformers
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

ROUNDS = 3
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
    source, target = torch.randn(2, 1 << 29, device="cuda")
    fastest = min(millis(source.sum, 10), millis(lambda: target.copy_(source), 10) / 2)
    return float(source.nbytes / fastest)


def top_k_micros(rows: int) -> float:
    """Sorted or not, whichever is faster."""
    logits = LOGIT_DEVIATION * torch.randn(rows, VOCABULARY, device="cuda")

    def micros(sort: bool) -> float:
        graph = captured(lambda: torch.topk(logits, TOP_K, sorted=sort), DRAWS_A_GRAPH)
        return 1e3 * millis(graph) / DRAWS_A_GRAPH

    return min(micros(True), micros(False))


class Model:
    """The GPU must hold its weights twice, since the products' matrices are joined."""

    def __init__(self, folder: str) -> None:
        load: Any = transformers.AutoModelForCausalLM.from_pretrained
        self.whole = load(folder, dtype=torch.bfloat16, device_map="cuda").requires_grad_(False)
        self.config = self.whole.config
        self.head_width = self.whole.model.layers[0].self_attn.head_dim
        self.matrices = []
        for layer in self.whole.model.layers:
            attention, mlp = layer.self_attn, layer.mlp
            qkv = [attention.q_proj.weight, attention.k_proj.weight, attention.v_proj.weight]
            self.matrices += [torch.cat(qkv), attention.o_proj.weight]
            self.matrices += [torch.cat([mlp.gate_proj.weight, mlp.up_proj.weight])]
            self.matrices += [mlp.down_proj.weight]

    def products_millis(self, rows: int, drawn: int) -> float:
        """Of a pass in which only the rows that are drawn from need logits."""
        inputs = {width: noise(rows, width) for width in {m.shape[1] for m in self.matrices}}

        def multiply() -> None:
            for matrix in self.matrices:
                functional.linear(inputs[matrix.shape[1]], matrix)
            self.whole.lm_head(inputs[self.config.hidden_size][:drawn])

        return millis(captured(multiply), 16 if rows == drawn else 1)

    def kv_millis(self, tokens: int) -> float:
        """To read their keys and values."""
        width = self.config.num_hidden_layers * self.config.num_key_value_heads * self.head_width
        return float(tokens * 2 * width * torch.bfloat16.itemsize / bytes_a_millisecond())

    def attention_millis(self, tokens: int) -> dict[str, float]:
        """Of all layers, by each library that takes the shape."""
        query = noise(1, self.config.num_attention_heads, tokens, self.head_width)
        key, value = noise(2, 1, self.config.num_key_value_heads, tokens, self.head_width)

        def attend() -> None:
            for _ in range(self.config.num_hidden_layers):
                functional.scaled_dot_product_attention(
                    query, key, value, is_causal=True, enable_gqa=True
                )

        times = {}
        for name, backend in ATTENTIONS.items():
            try:
                with sdpa_kernel(backend):
                    times[name] = millis(attend)
            except RuntimeError as error:
                print(f"Left out {name} attention: {error}", file=sys.stderr)
        return times

    def prefill_millis(self, tokens: int) -> float:
        prompt = torch.randint(self.config.vocab_size, (1, tokens), device="cuda")
        return millis(lambda: self.whole(prompt, logits_to_keep=1).logits.argmax())


def noise(*shape: int) -> Any:
    return torch.randn(shape, dtype=torch.bfloat16, device="cuda")
