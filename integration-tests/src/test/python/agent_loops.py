"""A conversation of two questions with a tool, as users of each Python client write it.

AgentClientsTest runs it against a cluster that decodes greedily. The environment holds the base
URLs, the keys and the model's name, and switches off the clients' tracing.
"""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import agents
import anthropic
import openai
import pydantic_ai

MODEL = os.environ["MODEL"]
QUESTIONS = [
    "Use the tool to get the weather in Paris.",
    "Use the tool to get the weather in Oslo.",
]
NAME = "get_weather"
DESCRIPTION = "Get the weather in a city."
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
MAX_STEPS = 4

type Tool = Callable[..., str]
type Loop = Callable[[Tool, bool], Awaitable[list[str]]]


async def chat(tool: Tool, streamed: bool) -> list[str]:
    completions: Any = openai.AsyncOpenAI().chat.completions
    function = {"name": NAME, "description": DESCRIPTION, "parameters": SCHEMA}
    messages: list[Any] = []
    request = {
        "model": MODEL,
        "messages": messages,
        "tools": [{"type": "function", "function": function}],
    }

    async def step() -> str | None:
        if streamed:
            async with completions.stream(**request) as stream:
                completion = await stream.get_final_completion()
        else:
            completion = await completions.create(**request)
        message = completion.choices[0].message
        messages.append(message)
        for call in message.tool_calls or []:
            result = tool(**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        return None if message.tool_calls else str(message.content or "")

    return await converse(messages, step)


async def responses(tool: Tool, streamed: bool, chained: bool = False) -> list[str]:
    api: Any = openai.AsyncOpenAI().responses
    function = {"type": "function", "name": NAME, "description": DESCRIPTION, "parameters": SCHEMA}
    items: list[Any] = []
    request = {"model": MODEL, "input": items, "tools": [function]}

    async def step() -> str | None:
        if streamed:
            async with api.stream(**request) as stream:
                response = await stream.get_final_response()
        else:
            response = await api.create(**request)
        if chained:
            request["previous_response_id"] = response.id
            items.clear()
        else:
            items.extend(response.output)
        calls = [item for item in response.output if item.type == "function_call"]
        for call in calls:
            result = tool(**json.loads(call.arguments))
            items.append(
                {"type": "function_call_output", "call_id": call.call_id, "output": result}
            )
        return None if calls else str(response.output_text)

    return await converse(items, step)


async def messages(tool: Tool, streamed: bool) -> list[str]:
    api: Any = anthropic.AsyncAnthropic().messages
    turns: list[Any] = []
    tools = [{"name": NAME, "description": DESCRIPTION, "input_schema": SCHEMA}]
    request = {"model": MODEL, "messages": turns, "tools": tools}

    async def step() -> str | None:
        counted = await api.count_tokens(**request)
        if streamed:
            async with api.stream(**request, max_tokens=1024) as stream:
                message = await stream.get_final_message()
        else:
            message = await api.create(**request, max_tokens=1024)
        usage = message.usage
        assert counted.input_tokens == usage.input_tokens + usage.cache_read_input_tokens
        turns.append({"role": "assistant", "content": message.content})
        results = [
            {"type": "tool_result", "tool_use_id": block.id, "content": tool(**block.input)}
            for block in message.content
            if block.type == "tool_use"
        ]
        if results:
            turns.append({"role": "user", "content": results})
        return None if results else "".join(block.text for block in message.content)

    return await converse(turns, step)


async def converse(history: list[Any], step: Callable[[], Awaitable[str | None]]) -> list[str]:
    """A step gives the answer, or None if it has called the tool."""
    answers = []
    for question in QUESTIONS:
        history.append({"role": "user", "content": question})
        for _ in range(MAX_STEPS):
            if (answer := await step()) is not None:
                answers.append(answer)
                break
    return answers


async def agents_sdk(tool: Tool, streamed: bool) -> list[str]:
    # The SDK reads what comes before a name's first slash as a provider.
    agent = agents.Agent(
        name="weather", model=f"openai/{MODEL}", tools=[agents.function_tool(tool)]
    )
    history: list[Any] = []
    answers = []
    for question in QUESTIONS:
        history.append({"role": "user", "content": question})
        result: Any
        if streamed:
            result = agents.Runner.run_streamed(agent, history)
            async for _ in result.stream_events():
                pass
        else:
            result = await agents.Runner.run(agent, history)
        history = result.to_input_list()
        answers.append(result.final_output)
    return answers


async def pydantic(tool: Tool, streamed: bool) -> list[str]:
    agent = pydantic_ai.Agent(f"openai:{MODEL}", tools=[tool])
    history: list[Any] = []
    answers = []
    for question in QUESTIONS:
        if streamed:
            async with agent.run_stream_events(question, message_history=history) as events:
                last: Any = [event async for event in events][-1]
            result = last.result
        else:
            result = await agent.run(question, message_history=history)
        history = result.all_messages()
        answers.append(result.output)
    return answers


LOOPS: dict[str, Loop] = {
    "openai chat": chat,
    "openai responses": responses,
    "openai previous_response_id": partial(responses, chained=True),
    "anthropic": messages,
    "agents": agents_sdk,
    "pydantic-ai": pydantic,
}


async def report(client: str, streamed: bool) -> None:
    cities = []

    def get_weather(city: str) -> str:
        """Get the weather in a city."""
        cities.append(city)
        return f"It is sunny in {city}."

    answers = await LOOPS[client](get_weather, streamed)
    print(json.dumps({"client": client, "streamed": streamed, "calls": cities, "answers": answers}))


async def main() -> None:
    for streamed in (False, True):
        await asyncio.gather(*(report(client, streamed) for client in LOOPS))


if __name__ == "__main__":
    asyncio.run(main())
