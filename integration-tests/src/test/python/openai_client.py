"""What a user of OpenAI's Python client writes. OpenAiClientsTest runs it against a cluster.

The model is random, so only a bound ends a value.
"""

import os
import signal
import unittest
from typing import Any, Literal

import openai
from pydantic import BaseModel, Field

client = openai.OpenAI(max_retries=0)
MODEL = "test/tiny"
QUESTION = {"role": "user", "content": "Book a voyage."}


def chat(**fields: Any) -> dict[str, Any]:
    return {"model": MODEL, "seed": 1, "messages": [QUESTION], **fields}


class Ship(BaseModel):
    name: str = Field(max_length=12, description="As painted on the bow")
    docked: bool | None = None


class Voyage(BaseModel):
    """Books a voyage."""

    ship: Ship
    tons: int = Field(ge=1, le=90)
    cargo: list[Literal["salt", "wool"]] = Field(min_length=1, max_length=3)


class Client(unittest.TestCase):
    def test_lists_and_retrieves_the_model(self) -> None:
        self.assertEqual([model.id for model in client.models.list()], [MODEL])
        self.assertEqual(client.models.retrieve(MODEL).id, MODEL)

    def test_a_stream_adds_up_to_the_whole_answer(self) -> None:
        request = chat(n=2, max_completion_tokens=20, logprobs=True, top_logprobs=2)
        whole = client.chat.completions.create(**request)
        whole.model_validate(whole.to_dict())
        with client.chat.completions.stream(
            **request, stream_options={"include_usage": True}
        ) as stream:
            streamed = stream.until_done().current_completion_snapshot
        self.assertEqual(len(whole.choices), 2)
        for ours, theirs in zip(streamed.choices, whole.choices, strict=True):
            self.assertTrue(ours.message.content)
            self.assertEqual(ours.message.content, theirs.message.content)
            self.assertEqual(ours.logprobs, theirs.logprobs)
            self.assertEqual(ours.finish_reason, theirs.finish_reason)
        self.assertEqual(streamed.usage, whole.usage)

    def test_completes_text(self) -> None:
        whole = client.completions.create(model=MODEL, prompt="The ferry", seed=1)
        chunks = client.completions.create(model=MODEL, prompt="The ferry", seed=1, stream=True)
        self.assertTrue(whole.choices[0].text)
        self.assertEqual("".join(c.choices[0].text for c in chunks), whole.choices[0].text)

    def test_an_answer_parses_into_a_model_streamed_or_not(self) -> None:
        whole = client.chat.completions.parse(**chat(), response_format=Voyage)
        with client.chat.completions.stream(**chat(), response_format=Voyage) as stream:
            streamed = stream.get_final_completion()
        self.assertIsInstance(whole.choices[0].message.parsed, Voyage)
        self.assertEqual(streamed.choices[0].message.parsed, whole.choices[0].message.parsed)

    def test_an_answer_that_is_cut_says_so(self) -> None:
        with self.assertRaises(openai.LengthFinishReasonError):
            client.chat.completions.parse(**chat(), response_format=Voyage, max_completion_tokens=3)

    def test_a_call_parses_into_a_model_streamed_or_not_and_its_result_goes_back(self) -> None:
        tools = [openai.pydantic_function_tool(tool) for tool in (Ship, Voyage)]
        forced = chat(tools=tools, tool_choice={"type": "function", "function": {"name": "Voyage"}})
        with client.chat.completions.stream(**forced) as stream:
            answers = [stream.get_final_completion(), client.chat.completions.parse(**forced)]
        for answer in answers:
            choice = answer.choices[0]
            [call] = choice.message.tool_calls or []
            self.assertEqual(choice.finish_reason, "tool_calls")
            self.assertIsInstance(call.function.parsed_arguments, Voyage)

            result = {"role": "tool", "tool_call_id": call.id, "content": "Booked"}
            turns = chat(tools=tools, messages=[QUESTION, choice.message, result], max_tokens=1)
            self.assertEqual(client.chat.completions.create(**turns).usage.completion_tokens, 1)

    def test_each_refusal_is_its_exception(self) -> None:
        dangling = {"type": "json_schema", "json_schema": {"name": "n", "schema": {"$ref": "#/a"}}}
        refusals: list[tuple[dict[str, Any], type[openai.APIStatusError], str]] = [
            ({"top_p": 2, "stream": True}, openai.BadRequestError, "invalid_value"),
            ({"max_tokens": 9999}, openai.BadRequestError, "context_length_exceeded"),
            ({"response_format": dangling}, openai.BadRequestError, "invalid_json_schema"),
            ({"model": "gpt-4"}, openai.NotFoundError, "model_not_found"),
            ({"user": "x" * (8 << 20)}, openai.APIStatusError, "body_too_large"),
        ]
        for fields, exception, code in refusals:
            with self.subTest(code), self.assertRaises(exception) as caught:
                client.chat.completions.create(**chat(**fields))
            self.assertEqual(caught.exception.code, code)
            self.assertTrue(caught.exception.request_id)
        with self.assertRaises(openai.AuthenticationError):
            client.with_options(api_key="wrong").models.list()


class Overload(unittest.TestCase):
    """Classes run in the order of their names, and this one leaves the cluster without a node."""

    def test_a_full_node_refuses_and_a_lost_one_fails_a_stream_and_then_a_request(self) -> None:
        stream = client.chat.completions.create(
            **chat(), n=64, max_tokens=2000, stream=True, extra_body={"ignore_eos": True}
        )
        # The stream fills the node only after its first token, and makes way for its own priority.
        with self.assertRaises(openai.RateLimitError):
            for _ in range(1000):
                client.chat.completions.create(**chat(), extra_body={"priority": 1})

        os.kill(int(os.environ["DECODE_PID"]), signal.SIGKILL)
        with self.assertRaises(openai.APIError) as cut:
            list(stream)
        self.assertEqual(cut.exception.code, "unavailable")
        with self.assertRaises(openai.InternalServerError) as refused:
            client.chat.completions.create(**chat())
        self.assertEqual(refused.exception.status_code, 503)


if __name__ == "__main__":
    unittest.main()
