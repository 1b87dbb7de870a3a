"""Writes a tiny model, a smaller one and two EAGLE-3 heads for it, and the heads' drafts."""

import json
import shutil
from collections import OrderedDict
from pathlib import Path
from typing import Any

import torch
from eagle3 import Head, Weights
from safetensors.torch import save_file
from tiny_tokenizers import VOCABULARY
from tiny_weights import randomize
from torch.nn.functional import cross_entropy
from transformers import AutoConfig, AutoModelForCausalLM

HERE = Path(__file__).parent
OUT = HERE / "drafters"
WIDTH = 64
DRAFT_VOCABULARY = 320
SHAPE = {
    "model_type": "llama",
    "hidden_size": WIDTH,
    "intermediate_size": 48,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "head_dim": 32,
    "rms_norm_eps": 1e-5,
    "vocab_size": VOCABULARY,
    "max_position_embeddings": 2048,
}


def llama(layers: int) -> Any:
    factory: Any = AutoModelForCausalLM
    config = AutoConfig.for_model(**SHAPE, num_hidden_layers=layers, eos_token_id=399)
    return factory.from_config(config)


def save(model: Any, name: str) -> None:
    model.to(torch.bfloat16).save_pretrained(OUT / name)
    for file in ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja"):
        shutil.copy(HERE / "models" / "llama3" / file, OUT / name)


def write_models() -> Any:
    """The smaller is the first two layers. Later ones add less, so the two often agree."""
    model = llama(8)
    randomize(model)
    model.model.embed_tokens.weight.data *= 6
    model.lm_head.weight.data *= 3
    for layer in model.model.layers[2:]:
        layer.self_attn.o_proj.weight.data *= 0.15
        layer.mlp.down_proj.weight.data *= 0.15
    small = llama(2)
    small.load_state_dict(model.state_dict(), strict=False)
    save(model, "model")
    save(small, "small")
    return AutoModelForCausalLM.from_pretrained(OUT / "model", dtype=torch.float32)


def random_head(own_embedding: bool) -> Weights:
    matrices = {
        "fc": (WIDTH, 3 * WIDTH),
        "midlayer.self_attn.q_proj": (64, 2 * WIDTH),
        "midlayer.self_attn.k_proj": (32, 2 * WIDTH),
        "midlayer.self_attn.v_proj": (32, 2 * WIDTH),
        "midlayer.self_attn.o_proj": (WIDTH, 64),
        "midlayer.mlp.gate_proj": (48, WIDTH),
        "midlayer.mlp.up_proj": (48, WIDTH),
        "midlayer.mlp.down_proj": (WIDTH, 48),
        "lm_head": (DRAFT_VOCABULARY, WIDTH),
    } | ({"embed_tokens": (VOCABULARY, WIDTH)} if own_embedding else {})
    norms = ["hidden_norm", "input_layernorm", "post_attention_layernorm"]
    weights = {name: torch.randn(size) * 1.3 / size[1] ** 0.5 for name, size in matrices.items()}
    weights |= {
        name: torch.rand(WIDTH) + 0.6 for name in ["norm", *(f"midlayer.{n}" for n in norms)]
    }
    kept = torch.randperm(VOCABULARY)[:DRAFT_VOCABULARY].sort().values
    return {f"{name}.weight": tensor for name, tensor in weights.items()} | {
        "d2t": kept - torch.arange(DRAFT_VOCABULARY),
        "t2d": torch.isin(torch.arange(VOCABULARY), kept),
    }


def train(head: Head, model: Any) -> None:
    """Just enough that tests see guesses accepted as well as rejected."""
    trained = [tensor.requires_grad_() for name, tensor in head.weights.items() if "weight" in name]
    optimizer = torch.optim.Adam(trained, 0.01)
    for _ in range(400):
        tokens = torch.randint(VOCABULARY, (16, 48))
        with torch.no_grad():
            truth = model(tokens, output_hidden_states=True)
        guess = head.logits(head.layer(head.fuse(truth.hidden_states)[:, :-1], tokens[:, 1:]))
        wanted = truth.logits[:, 1:, head.weights["t2d"]].softmax(-1)
        optimizer.zero_grad()
        loss: Any = cross_entropy(guess.flatten(0, 1), wanted.flatten(0, 1))
        loss.backward()
        optimizer.step()


def cast(weights: Weights, dtype: torch.dtype) -> Weights:
    return {
        name: t.detach().to(dtype) if t.is_floating_point() else t for name, t in weights.items()
    }


def clear_draft(head: Head, model: Any, size: int) -> dict[str, Any]:
    """Of a random text in which no guess is so near a tie that rounding could turn it."""
    while True:
        with torch.no_grad():
            draft = head.draft(model, torch.randint(VOCABULARY, (size,)).tolist(), 4)
        if all(logits[0] - logits[1] > 0.2 for logits in draft["logits"]):
            return draft


def describe(folder: Path, config: dict[str, Any], head: Head, model: Any) -> None:
    """The texts end before, at and after the edges of 16-token blocks."""
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n", "utf-8")
    sizes = (2, 3, 15, 16, 17, 33, 150)
    cases = ",\n".join(json.dumps(clear_draft(head, model, size)) for size in sizes)
    (folder / "reference.json").write_text(f"[\n{cases}\n]\n", "utf-8")


def write_heads(model: Any) -> None:
    embedding = model.model.embed_tokens.weight.detach()
    layer = SHAPE | {"num_hidden_layers": 1}

    config = layer | {"architectures": ["LlamaForCausalLM"], "draft_vocab_size": DRAFT_VOCABULARY}
    head = Head(config, random_head(own_embedding=False), embedding)
    train(head, model)
    weights = cast(head.weights, torch.float16)
    describe(OUT / "eagle3", config, Head(config, cast(weights, torch.float32), embedding), model)
    state: Any = OrderedDict(weights)
    state._metadata = OrderedDict({"": {"version": 1}})  # as Module.state_dict() sets
    torch.save(state, OUT / "eagle3" / "pytorch_model.bin")

    layer |= {"rope_theta": 500.0}
    config = {
        "architectures": ["Eagle3Speculator"],
        "speculators_model_type": "eagle3",
        "draft_vocab_size": DRAFT_VOCABULARY,
        "norm_before_residual": True,
        "eagle_aux_hidden_state_layer_ids": [1, 3, 7],
        "transformer_layer_config": layer,
    }
    weights = cast(random_head(own_embedding=True), torch.bfloat16)
    head = Head(layer | config, cast(weights, torch.float32), embedding)
    describe(OUT / "eagle3-speculators", config, head, model)
    renamed = {name.replace("midlayer", "layers.0"): tensor for name, tensor in weights.items()}
    save_file(renamed, OUT / "eagle3-speculators" / "model.safetensors")


if __name__ == "__main__":
    torch.set_num_threads(1)
    shutil.rmtree(OUT, ignore_errors=True)
    write_heads(write_models())
