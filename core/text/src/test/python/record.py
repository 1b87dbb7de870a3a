"""Records transformers' answers for the tests of this module. Run it after changing an input."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer
from transformers.utils.chat_template_utils import render_jinja_template

RESOURCES = Path(__file__).resolve().parents[1] / "resources/dev/baton/text"
MODELS = Path(__file__).resolve().parents[5] / "testdata/models"
TEXTS = ["", " a  b\r\n", "a\0b 😀\0", "e\u0301 漢字 👩‍👩‍👧", "\ufffd😀\ufffd"]
ADDED = "a<|note|>b <x> the word words [PAD] <|im_end|> c"


def rendered() -> dict[str, str]:
    variables = json.loads((RESOURCES / "variables.json").read_text("utf-8"))
    messages = variables.pop("messages")
    outputs = {}
    for case in (RESOURCES / "constructs.txt").read_text("utf-8").split("=== ")[1:]:
        name, template = case.split("\n", 1)
        texts, _ = render_jinja_template([messages], chat_template=template, **variables)
        outputs[name] = texts[0]
    return outputs


def encoded() -> list[dict[str, object]]:
    cases: list[dict[str, object]] = []
    for folder in sorted(MODELS.iterdir()):
        tokenizer = AutoTokenizer.from_pretrained(folder)
        cases += [{"model": folder.name, "text": t, "ids": tokenizer.encode(t)} for t in TEXTS]
    return cases


def with_files(files: dict[str, dict[str, Any]]) -> dict[str, object]:
    """How qwen2's tokenizer reads ADDED once these keys are set in the files beside it."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ["tokenizer.json", "tokenizer_config.json"]:
            shutil.copy(MODELS / "qwen2" / name, folder)
        for name, keys in files.items():
            file = Path(folder, name)
            old = json.loads(file.read_text()) if file.exists() else {}
            file.write_text(json.dumps(old | keys))
        tokenizer = AutoTokenizer.from_pretrained(folder)
    ids = tokenizer.encode(ADDED)
    return {"text": ADDED, "ids": ids, "shown": tokenizer.decode(ids, skip_special_tokens=True)}


def write_list(name: str, cases: list[dict[str, object]]) -> None:
    lines = ",\n".join(json.dumps(case) for case in cases)
    (RESOURCES / name).write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    (RESOURCES / "rendered.json").write_text(json.dumps(rendered(), indent=2) + "\n")
    write_list("encoded.json", encoded())
    folders = json.loads((RESOURCES / "folders.json").read_text("utf-8"))
    write_list("folders.json", [case | with_files(case["files"]) for case in folders])
