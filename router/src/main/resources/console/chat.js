// The chat box: an ordinary client of the API, with the API key and not the operator token.

import { apiKey, call, chunks, explain, read, refusedWith } from "./api.js";
import { byId, div, html, show, span } from "./dom.js";
import { chosenModel, hasSeveralPools } from "./pools.js";

const CUT_OFF = "Cut off at the length limit";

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
  // The key's box has gone, and another Enter on the button would stop the answer.
  box.focus();
  if (streaming) streaming.abort();
  else if (box.value.trim()) converse(box.value);
  askForKeyIfNeeded();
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

export const askForKeyIfNeeded = () =>
  read("v1/models").catch((error) => {
    if (refusedWith(error, 401)) keyBox.hidden = false;
  });

export function showChatModel() {
  show(byId("chat-model", HTMLElement), hasSeveralPools() && (chosenModel() ?? ""));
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
  const model = chosenModel();
  try {
    const response = await ask(model, [...earlier, question], signal);
    const id = response.headers.get("x-request-id");
    if (id) footer.append(html("button", { "data-request": id }, "Timeline"));
    if (model && hasSeveralPools()) footer.append(span("quiet clip", model));
    for await (const { choices } of chunks(response)) {
      following(() => {
        thought.append(choices[0]?.delta.reasoning ?? choices[0]?.delta.reasoning_content ?? "");
        answer.append(choices[0]?.delta.content ?? "");
        if (choices[0]?.finish_reason === "length") footer.before(div("note warn", CUT_OFF));
      });
    }
  } catch (error) {
    const note = signal.aborted ? div("note idle", "Stopped") : div("note bad", explain(error));
    following(() => footer.before(note));
  }
  footer.classList.add("ended");
  const said = answer.textContent;
  if (said) earlier.push(question, { role: "assistant", content: said });
  else if (!signal.aborted) box.value ||= content;
  [streaming, button.textContent] = [null, "Send"];
}

/** @type {(model: string | undefined, messages: object[], signal: AbortSignal) => Promise<Response>} */
function ask(model, messages, signal) {
  const headers = { "content-type": "application/json" };
  const body = JSON.stringify({ model, messages, stream: true });
  return call("v1/chat/completions", { method: "POST", headers, body, signal });
}

/** Keeps the log's end in view, unless the reader has scrolled up. @param {() => void} change */
function following(change) {
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  change();
  if (wasAtEnd) log.scrollTop = log.scrollHeight;
}
