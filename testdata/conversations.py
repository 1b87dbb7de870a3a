"""The prompts behind the reference files."""

Conversation = list[dict[str, str]]

STORY = (
    "The ferry left Orsund at six, carrying two vans, a piano and eleven passengers. "
    "Halfway across, fog came down and the captain slowed to four knots. Marta, the "
    "cook, made soup from what was left: leeks, barley and a smoked trout. A boy named "
    "Ivo counted the blasts of the horn and wrote each one in a green notebook. When "
    "the lighthouse finally showed itself it was on the wrong side, and the captain "
    "admitted that they had been going round the island instead of towards it. They "
    "tied up at nine. The piano was out of tune, but the tuner happened to be on board, "
    "asleep in the second van."
)
CODE = """def merge(runs):
\tmerged = []
\tfor start, end in sorted(runs):
\t\tif merged and start <= merged[-1][1]:
\t\t\tmerged[-1][1] = max(merged[-1][1], end)
\t\telse:
\t\t\tmerged.append([start, end])
\treturn merged
"""


def ledger(entries: int) -> str:
    ships = ["Heron", "Petrel", "Skua", "Tern", "Gannet", "Fulmar", "Avocet"]
    goods = ["salt", "timber", "wool", "apples", "slate"]
    return "\n".join(
        f"Day {day}: the {ships[day % 7]} brought {day * 37 % 90 + 5} tons of {goods[day % 5]}."
        for day in range(1, entries + 1)
    )


def chat(*turns: str, system: str | None = None) -> Conversation:
    opening = [] if system is None else [{"role": "system", "content": system}]
    return opening + [
        {"role": "assistant" if i % 2 else "user", "content": turn} for i, turn in enumerate(turns)
    ]


def for_tiny_models() -> list[Conversation]:
    return [
        chat("Hi"),
        chat("Who made the soup on the ferry?", system="Answer in one word."),
        chat("Count to three.", "One, two, three.", "Now count backwards, slowly."),
        chat("Grüße aus Zürich, 你好 🙂 {{ 1 + 1 }}\ndata: <script>"),
        chat(f"{STORY}\n\n{ledger(6)}\nWhere was the tuner?"),
        chat(f"{ledger(130)}\nWhich ship came on day 12?"),
    ]


def for_default_model() -> list[Conversation]:
    return [
        chat("Hi"),
        chat("What is the capital of France?"),
        chat("Why is the sky blue?"),
        chat("What is 17 * 23? Show your steps."),
        chat("Write a short poem about a relay race."),
        chat("Write a Java method that reverses a string."),
        chat("Where is the treasure?", system="You are a pirate. Keep it brief."),
        chat("My name is Ada.", "Hello, Ada! How can I help?", "What is my name?"),
        chat("Übersetze ins Englische: Die Straße führt über den Fluß."),
        chat("你好！请用一句话介绍东京。 こんにちは。"),
        chat("What do these mean? 🙂 🚀 👩‍👩‍👧 🇳🇴"),
        chat("Привет! Как дела? مرحبا שלום e\u0301"),
        chat("Repeat this: {{ 1 + 1 }} {% if x %} <script>\ndata: [DONE]"),
        chat("  spaces,\ttabs\r\nand   blank lines\n\n\n"),
        chat('Give the "name" in {"id": 7, "name": "Skua", "tons": 3.5}.'),
        chat(f"{STORY}\n\nWho made the soup, and from what?"),
        chat("Sum up the story in one sentence.", system=f"You know this story: {STORY}"),
        chat(f"What does this do?\n```python\n{CODE}```", "It merges runs.", "How fast?"),
        chat(f"{ledger(30)}\n\nWhich ship came on day 12?"),
        chat(f"{STORY}\n\n{ledger(120)}\n\nWhat did the ferry carry?"),
    ]


def for_larger_models() -> list[Conversation]:
    return [
        chat("What is the capital of France?"),
        chat("Write a Java method that reverses a string."),
        chat("Where is the treasure?", system="You are a pirate. Keep it brief."),
        chat("My name is Ada.", "Hello, Ada! How can I help?", "What is my name?"),
        chat("Übersetze ins Englische: Die Straße führt über den Fluß. 你好 🙂"),
        chat(f"{STORY}\n\n{ledger(12)}\n\nWho made the soup, and from what?"),
    ]
