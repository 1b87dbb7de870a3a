"""An EAGLE-3 head, as its authors define it in github.com/SafeAILab/EAGLE.

It has no cache, no paging and no shift: every guess runs over the whole text again.
"""

from typing import Any

import torch
from torch.nn.functional import linear, scaled_dot_product_attention, silu

Weights = dict[str, torch.Tensor]


def rotated(x: torch.Tensor, theta: float) -> torch.Tensor:
    """RoPE as a complex product, over [batch, head, position, dimension]."""
    half = x.shape[-1] // 2
    angles = torch.outer(torch.arange(x.shape[-2]), theta ** (-torch.arange(half) / half))
    turned = torch.complex(x[..., :half], x[..., half:]) * torch.polar(angles * 0 + 1, angles)
    return torch.cat([turned.real, turned.imag], -1)


class Head:
    """`weights` has the authors' names, `embedding` is the head's own or else the model's."""

    def __init__(self, config: dict[str, Any], weights: Weights, embedding: torch.Tensor) -> None:
        self.config = config
        self.weights = weights
        self.embedding = weights.get("embed_tokens.weight", embedding)

    def norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        scale = (x.square().mean(-1, keepdim=True) + self.config["rms_norm_eps"]).rsqrt()
        result: torch.Tensor = x * scale * self.weights[f"{name}.weight"]
        return result

    def times(self, x: torch.Tensor, name: str) -> torch.Tensor:
        result: torch.Tensor = linear(x, self.weights[f"{name}.weight"])
        return result

    def fuse(self, hidden_states: tuple[torch.Tensor, ...]) -> torch.Tensor:
        """From the inputs of a low, a middle and a high layer, as transformers numbers them."""
        depth = len(hidden_states) - 1
        layers = self.config.get("eagle_aux_hidden_state_layer_ids", [2, depth // 2, depth - 3])
        return self.times(torch.cat([hidden_states[layer] for layer in layers], -1), "fc")

    def attend(self, x: torch.Tensor) -> torch.Tensor:
        size, theta = self.config["head_dim"], self.config.get("rope_theta", 1e4)
        query, key, value = (
            self.times(x, f"midlayer.self_attn.{name}_proj")
            .unflatten(-1, (-1, size))
            .transpose(1, 2)
            for name in "qkv"
        )
        mixed = scaled_dot_product_attention(
            rotated(query, theta), rotated(key, theta), value, is_causal=True, enable_gqa=True
        )
        return self.times(mixed.transpose(1, 2).flatten(2), "midlayer.self_attn.o_proj")

    def layer(self, features: torch.Tensor, next_tokens: torch.Tensor) -> torch.Tensor:
        """Position i has the feature of token i, and token i + 1."""
        normed = self.norm(features, "midlayer.hidden_norm")
        embedded = self.norm(self.embedding[next_tokens], "midlayer.input_layernorm")
        residual = normed if self.config.get("norm_before_residual") else features
        residual = residual + self.attend(torch.cat([embedded, normed], -1))
        x = self.norm(residual, "midlayer.post_attention_layernorm")
        gated = silu(self.times(x, "midlayer.mlp.gate_proj")) * self.times(
            x, "midlayer.mlp.up_proj"
        )
        return residual + self.times(gated, "midlayer.mlp.down_proj")

    def logits(self, outputs: torch.Tensor) -> torch.Tensor:
        return self.times(self.norm(outputs, "norm"), "lm_head")

    def draft(self, model: Any, text: list[int], guesses: int) -> dict[str, Any]:
        """The model has seen all of the text but its last token. Each output is fed back."""
        tokens = torch.tensor([text])
        features = self.fuse(model(tokens[:, :-1], output_hidden_states=True).hidden_states)
        tops = []
        for _ in range(guesses):
            output = self.layer(features, tokens[:, 1:])[:, -1:]
            tops.append(self.logits(output)[0, 0].topk(5))
            best = tops[-1].indices[0]
            features = torch.cat([features, output], 1)
            tokens = torch.cat([tokens, (best + self.weights["d2t"][best]).view(1, 1)], 1)
        return {
            "text": text,
            "guesses": tokens[0, len(text) :].tolist(),
            "top": [top.indices.tolist() for top in tops],
            "logits": [[round(logit, 4) for logit in top.values.tolist()] for top in tops],
        }
