// The chat box: an ordinary client of the API, with the API key and not the operator token.

import { apiKey, call, chunks, explain, read, refusedWith } from "./api.js";
import { byId, div, html, span } from "./dom.js";
import { chosenModel } from "./pools.js";

const form = byId("chat", HTMLFormElement);
const log = byId("chat-log", HTMLElement);
const box = byId("chat-text", HTMLTextAreaElement);
const keyBox = byId("chat-key", HTMLInputElement);
const button = byId("chat-send", HTMLButtonElement);

/** @type {{role: string, content: string}[]} */
let conversation = [];

/** Stops the answer that is streaming. @type {AbortController | null} */
let streaming = null;

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (keyBox.value) apiKey.set(keyBox.value);
  [keyBox.value, keyBox.hidden] = ["", true];
  if (streaming) streaming.abort();
  else if (box.value.trim()) converse(box.value);
  showModel();
});

box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (!streaming) form.requestSubmit();
});

byId("chat-clear", HTMLElement).addEventListener("click", () => {
  streaming?.abort();
  conversation = [];
  log.replaceChildren();
});

/** Names the model in the header, or finds that the chat needs a key. */
export async function showModel() {
  try {
    byId("model", HTMLElement).textContent = (await read("v1/models")).data[0].id;
  } catch (error) {
    if (refusedWith(error, 401)) keyBox.hidden = false;
  }
}

/** @param {string} content */
async function converse(content) {
  const earlier = conversation;
  const question = { role: "user", content };
  const [thought, answer, footer] = [div("thought"), div("answer"), html("footer", {})];
  log.append(div("message user", content), div("message assistant", thought, answer, footer));
  log.scrollTop = log.scrollHeight;
  const { signal } = (streaming = new AbortController());
  [box.value, button.textContent] = ["", "Stop"];
  try {
    const response = await ask([...earlier, question], signal);
    const id = response.headers.get("x-request-id");
    if (id) footer.append(html("button", { "data-request": id }, "Timeline"));
    for await (const { choices } of chunks(response)) {
      following(() => {
        thought.append(choices[0]?.delta.reasoning ?? choices[0]?.delta.reasoning_content ?? "");
        answer.append(choices[0]?.delta.content ?? "");
      });
    }
  } catch (error) {
    const note = signal.aborted ? span("quiet", "Stopped") : span("bad", explain(error));
    following(() => footer.prepend(note));
  }
  const said = answer.textContent;
  if (said) earlier.push(question, { role: "assistant", content: said });
  else if (!signal.aborted) box.value ||= content;
  [streaming, button.textContent] = [null, "Send"];
}

/** @type {(messages: typeof conversation, signal: AbortSignal) => Promise<Response>} */
function ask(messages, signal) {
  const headers = { "content-type": "application/json" };
  const body = JSON.stringify({ model: chosenModel(), messages, stream: true });
  return call("v1/chat/completions", { method: "POST", headers, body, signal });
}

/** Keeps the log's end in view, unless the reader has scrolled up. @param {() => void} change */
function following(change) {
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  change();
  if (wasAtEnd) log.scrollTop = log.scrollHeight;
}
