"""Seeded random weights, such that a mistake in the arithmetic shows in the logits."""

from typing import Any

import torch


def randomize(model: Any) -> None:
    """Large enough that attention is sharp and the context decides the logits."""
    torch.manual_seed(0)
    for name, parameter in model.named_parameters():
        if "norm" in name:
            parameter.data.uniform_(0.6, 1.6)
        elif name.endswith("bias"):
            parameter.data.normal_(0, 0.5)
        else:
            gain = 2 if "embed" in name or "lm_head" in name else 1.3
            parameter.data.normal_(0, gain / parameter.shape[-1] ** 0.5)


def without_echo(model: Any) -> None:
    """Under a tied head, a scaled embedding would make every token predict itself."""
    weight = model.get_decoder().norm.weight.data
    weight *= torch.randint_like(weight, 2) * 2 - 1


def norms_around_zero(model: Any) -> None:
    """For norms that multiply by 1 + w."""
    for name, parameter in model.named_parameters():
        if "norm" in name:
            parameter.data -= 1


def decisive_routers(model: Any) -> None:
    """Leaves no near tie between experts, which rounding could decide either way.

    Each expert gets a direction of the hidden state, to which no layer writes. Along those a
    token's embedding holds scores in an order of its own, with a gap after the last chosen one.
    """
    embedding = model.get_input_embeddings().weight.data
    tokens, hidden = embedding.shape
    experts = model.config.num_local_experts
    directions = torch.linalg.qr(torch.randn(hidden, experts)).Q.T
    elsewhere = torch.eye(hidden) - directions.T @ directions
    levels = torch.linspace(0.3, -0.3, experts)
    levels[: model.config.num_experts_per_tok] += 0.3
    scores = levels[torch.rand(tokens, experts).argsort()]
    embedding.copy_(embedding @ elsewhere + scores @ directions)
    gain = 3 / getattr(model.config, "embedding_multiplier", 1)
    for layer in model.get_decoder().layers:
        for name, parameter in layer.named_parameters():
            if any(part in name for part in ["o_proj", "down_proj", "output_linear"]):
                parameter.data = elsewhere @ parameter.data
            elif name.endswith(("router.weight", "mlp.gate.weight")):
                norm = layer.post_attention_layernorm.weight.data
                parameter.data = gain * directions[torch.randperm(experts)] / norm
