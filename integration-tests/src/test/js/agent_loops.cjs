// The conversation of agent_loops.py, as users of Vercel's AI SDK write it. Its telemetry is off by default.
const { openai } = require("@ai-sdk/openai");
const { generateText, stepCountIs, streamText, tool } = require("ai");
const { z } = require("zod");

const QUESTIONS = ["Use the tool to get the weather in Paris.", "Use the tool to get the weather in Oslo."];

async function report(streamed) {
  const model = openai(process.env.MODEL);
  const calls = [];
  const get_weather = tool({
    description: "Get the weather in a city.",
    inputSchema: z.object({ city: z.string() }),
    execute: ({ city }) => {
      calls.push(city);
      return `It is sunny in ${city}.`;
    },
  });
  const messages = [];
  const answers = [];
  for (const question of QUESTIONS) {
    messages.push({ role: "user", content: question });
    const request = { model, messages, tools: { get_weather }, stopWhen: stepCountIs(4) };
    const result = streamed ? streamText(request) : await generateText(request);
    for await (const part of streamed ? result.fullStream : []) {
      if (part.type === "error") throw part.error;
    }
    answers.push(await result.text);
    messages.push(...(await result.response).messages);
  }
  console.log(JSON.stringify({ client: "ai", streamed, calls, answers }));
}

report(false).then(() => report(true));
