import assert from "node:assert/strict";
import test from "node:test";
import { chunks } from "../../main/resources/console/api.js";

/** The chunks of a stream that arrives a byte at a time. */
async function readBytewise(text) {
  const bytes = [...new TextEncoder().encode(text)].map((byte) => Uint8Array.of(byte));
  const found = [];
  for await (const chunk of chunks(new Response(ReadableStream.from(bytes)))) found.push(chunk);
  return found;
}

test("an event may be cut anywhere, also within a character", async () => {
  const stream = 'data: {"a":"é😀"}\n\n: a comment\n\ndata: {"a":"\\n"}\r\n\r\ndata: [DONE]\n\n';
  assert.deepEqual(await readBytewise(stream), [{ a: "é😀" }, { a: "\n" }]);
});

test("an error event fails the answer with its message", () =>
  assert.rejects(readBytewise('data: {"error":{"message":"no node"}}\n\n'), /no node/));

test("an answer that ends early does not pass for whole", () =>
  assert.rejects(readBytewise("data: {}\n\n"), /cut off/));
