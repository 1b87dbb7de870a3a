// Makes and updates elements. A string only ever becomes a text node or an attribute's value.

/** @typedef {Node | string | false | null} Child false and null stand for nothing */
/** @typedef {Record<string, string | number>} Attributes */

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(classes: string, ...children: Child[]) => HTMLElement} */
export const div = (classes, ...children) => html("div", { class: classes }, ...children);

/** @type {(classes: string, ...children: Child[]) => HTMLElement} */
export const span = (classes, ...children) => html("span", { class: classes }, ...children);

/** @type {(state: [word: string, tone: string]) => HTMLElement} */
export const badge = ([word, tone]) => span(`badge ${tone}`, word);

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new TypeError(`#${id} is no ${type.name}`);
}

/**
 * Gives an element these children by changing those that it has, so that focus, selection and
 * animations survive a refresh. A child with a `data-key` only ever stands for that one thing.
 *
 * @param {Element} parent
 * @param {Child[]} children
 */
export function show(parent, ...children) {
  const focused = document.activeElement;
  const hadFocus = parent.contains(focused);
  reconcile(parent, children);
  if (hadFocus && focused !== document.activeElement) refocus(focused, parent);
}

/**
 * Gives the focus to what now stands for an element that has moved or gone, or else to the panel.
 *
 * @type {(old: Element | null, within: Element) => void}
 */
export function refocus(old, within) {
  const key = old?.getAttribute("data-key");
  const twin = key ? within.querySelector(`button[data-key="${CSS.escape(key)}"]`) : null;
  const heir = twin ?? within.closest("[tabindex]");
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/** @type {(parent: Element, children: Child[]) => void} */
function reconcile(parent, children) {
  const spare = [...parent.childNodes];
  const wanted = present(children).map((child) => {
    const fresh = typeof child === "string" ? new Text(child) : child;
    const twin = spare.findIndex((old) => identity(old) === identity(fresh));
    return twin < 0 ? fresh : update(spare.splice(twin, 1)[0], fresh);
  });
  spare.forEach((old) => old.remove());
  wanted.forEach((node, index) => {
    const there = parent.childNodes[index] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  });
}

/** @param {Node} node */
function identity(node) {
  return node instanceof Element ? `${node.nodeName} ${node.getAttribute("data-key")}` : "";
}

/** @type {(old: Node, fresh: Node) => Node} */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return old;
  if (isElement(old) && isElement(fresh)) {
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) set(old, name, value);
    reconcile(old, [...fresh.childNodes]);
  } else {
    old.nodeValue = fresh.nodeValue;
  }
  return old;
}

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) set(element, name, String(value));
  element.append(...present(children));
  return element;
}

/** @type {(element: HTMLElement | SVGElement, name: string, value: string) => void} */
function set(element, name, value) {
  // The content security policy refuses a style attribute, but not the style object.
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

/** @param {Node} node */
function isElement(node) {
  return node instanceof HTMLElement || node instanceof SVGElement;
}

/** @param {Child[]} children */
function present(children) {
  return children.filter((child) => child !== false && child !== null);
}
