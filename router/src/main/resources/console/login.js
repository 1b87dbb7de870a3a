// Asks for the operator token, and forgets both secrets on demand.

import { apiKey, operatorToken } from "./api.js";
import { byId } from "./dom.js";

const dialog = byId("login", HTMLDialogElement);
const box = byId("login-token", HTMLInputElement);
const lock = byId("lock", HTMLElement);

lock.addEventListener("click", () => {
  operatorToken.set("");
  apiKey.set("");
  location.reload();
});

/**
 * Settles when the operator has entered a token.
 *
 * @param {string} refusal what the router said of the last one
 * @returns {Promise<void>}
 */
export function askForToken(refusal) {
  byId("login-problem", HTMLElement).textContent = operatorToken.get() ? refusal : "";
  if (!dialog.open) dialog.showModal();
  return new Promise((entered) => {
    byId("login-form", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      operatorToken.set(box.value);
      box.value = "";
      entered();
    };
  });
}

export function closeLogin() {
  if (dialog.open) {
    dialog.close();
    byId("title", HTMLElement).focus();
  }
  lock.hidden = !operatorToken.get() && !apiKey.get();
}
