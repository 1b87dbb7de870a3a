"""The command and the model that a script takes unless it is told otherwise."""

from pathlib import Path

BATON = Path(__file__).resolve().parents[2] / "baton"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def model_folder(model: str) -> Path:
    if Path(model).is_dir():
        return Path(model)
    import huggingface_hub  # a script that is given folders needs no package

    wanted = ["*.json", "model*.safetensors"]
    return Path(huggingface_hub.snapshot_download(model, allow_patterns=wanted))
