"""Records transformers' answers for the tests of this module. Run it after changing an input."""

import json
from pathlib import Path

from transformers import AutoTokenizer
from transformers.utils.chat_template_utils import render_jinja_template

RESOURCES = Path(__file__).resolve().parents[1] / "resources/dev/baton/text"
MODELS = Path(__file__).resolve().parents[5] / "testdata/models"
TEXTS = ["", " a  b\r\n", "a\0b 😀\0", "e\u0301 漢字 👩‍👩‍👧", "\ufffd😀\ufffd"]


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


if __name__ == "__main__":
    (RESOURCES / "rendered.json").write_text(json.dumps(rendered(), indent=2) + "\n")
    lines = ",\n".join(json.dumps(case) for case in encoded())
    (RESOURCES / "encoded.json").write_text(f"[\n{lines}\n]\n")
