"""What a model's config.json says of the work in a pass."""

from dataclasses import dataclass
from typing import Any

import transformers

VALUE_BYTES = 2
Matrix = tuple[int, int]  # outputs, inputs


@dataclass(frozen=True)
class Experts:
    count: int
    chosen: int  # by each token
    matrices: list[Matrix]  # of each

    def touched(self, tokens: int) -> float:
        """How many are expected to get a token, if each token chooses evenly and on its own."""
        return self.count * (1 - (1 - self.chosen / self.count) ** tokens)


@dataclass(frozen=True)
class Layer:
    matrices: list[Matrix]  # those that every token goes through, joined if they share an input
    experts: Experts | None
    window: int | None

    def keys(self, context: int) -> int:
        """That the last of so many tokens attends to."""
        return min(context, self.window or context)

    def share_of_pairs(self, tokens: int) -> float:
        """How much of a prompt's causal attention lies within the window."""
        beyond = tokens - self.keys(tokens)
        return 1 - beyond * (beyond + 1) / (tokens * (tokens + 1))


class Shape:
    def __init__(self, model: str) -> None:
        config = transformers.AutoConfig.from_pretrained(model).get_text_config()
        self.hidden: int = config.hidden_size
        self.heads: int = config.num_attention_heads
        self.kv_heads: int = config.num_key_value_heads
        self.head_width: int = getattr(config, "head_dim", None) or self.hidden // self.heads
        self.head: Matrix = (config.vocab_size, self.hidden)
        self.layers = [self.layer(config, index) for index in range(config.num_hidden_layers)]
        self.experts = next((layer.experts for layer in self.layers if layer.experts), None)

    def layer(self, config: Any, index: int) -> Layer:
        queries, keys = self.heads * self.head_width, self.kv_heads * self.head_width
        attention = [(queries + 2 * keys, self.hidden), (self.hidden, queries)]
        types = getattr(config, "layer_types", None)
        is_full = types and types[index] != "sliding_attention"
        window = None if is_full else getattr(config, "sliding_window", None)
        count = getattr(config, "num_experts", 0) or getattr(config, "num_local_experts", 0)
        is_dense = index in getattr(config, "mlp_only_layers", [])
        if not count or is_dense or (index + 1) % getattr(config, "decoder_sparse_step", 1):
            width = getattr(config, "shared_intermediate_size", config.intermediate_size)
            return Layer(attention + self.mlp(width), None, window)
        width = getattr(config, "moe_intermediate_size", config.intermediate_size)
        experts = Experts(count, config.num_experts_per_tok, self.mlp(width))
        return Layer([*attention, (count, self.hidden)], experts, window)

    def mlp(self, width: int) -> list[Matrix]:
        return [(2 * width, self.hidden), (self.hidden, width)]

    def least_millis(self, batch: int, bandwidth: float, operations: float) -> float:
        """For a step's products, each bound by its bytes or its arithmetic, at these rates a ms."""

        def bound(matrices: list[Matrix], reads: float, rows: int) -> float:
            values = sum(outputs * inputs for outputs, inputs in matrices)
            return values * max(reads * VALUE_BYTES / bandwidth, 2 * rows / operations)

        total = bound([self.head], 1, batch)
        for layer in self.layers:
            total += bound(layer.matrices, 1, batch)
            if experts := layer.experts:
                total += bound(experts.matrices, experts.touched(batch), batch * experts.chosen)
        return total

    def kv_bytes(self, context: int) -> int:
        """That a decode step reads for one sequence."""
        keys = sum(layer.keys(context) for layer in self.layers)
        return keys * 2 * self.kv_heads * self.head_width * VALUE_BYTES
