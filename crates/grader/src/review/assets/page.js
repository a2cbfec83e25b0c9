// Helpers that find the page's elements, and update them to match a new copy of the page from the
// server. The server renders all the HTML, so this script never turns a student's text into markup.

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextField */

export const TEXT_FIELDS = "input:not([type]), textarea";

/** The attributes that the marker controls, which `update` never overwrites. */
const OWN_ATTRIBUTES = ["open", "hidden"];

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @type {(id: string) => HTMLInputElement | null} */
export const element = (id) => /** @type {HTMLInputElement | null} */ (document.getElementById(id));

/** @type {(within: ParentNode) => TextField[]} */
export const textFields = (within) => /** @type {TextField[]} */ (all(TEXT_FIELDS, within));

/** Whether a field contains text that has not been saved. @type {(field: TextField) => boolean} */
export const isTypedIn = (field) => field.value !== field.defaultValue;

/** @type {(text: string, hasFailed?: boolean) => void} */
export function say(text, hasFailed = false) {
  const [said] = all("#said");
  said.textContent = text;
  said.classList.toggle("failed", hasFailed);
}

/**
 * Opens every collapsed or hidden section that contains `control`.
 * @type {(control: Element) => void}
 */
export function reveal(control) {
  for (let outer = control.parentElement; outer; outer = outer.parentElement) {
    if (outer instanceof HTMLDetailsElement) outer.open = true;
    if (outer.id.startsWith("editing-")) outer.hidden = false;
  }
}

/**
 * Changes `old` to match `fresh`, and reuses every element that is in both. This preserves the
 * focus, the scroll position, the ticked boxes and any typed text.
 * @type {(old: Element, fresh: Element) => void}
 */
export function update(old, fresh) {
  const field = /** @type {TextField} */ (old);
  const followsTheServer = old.matches(TEXT_FIELDS) && !isTypedIn(field);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (OWN_ATTRIBUTES.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  updateChildren(old, fresh);
  if (followsTheServer && isTypedIn(field)) field.value = field.defaultValue;
}

/**
 * Updates the children of `old`. Each is paired with a child of `fresh` by its id, or else by its
 * tag name and order.
 * @type {(old: Element, fresh: Element) => void}
 */
function updateChildren(old, fresh) {
  /** @type {(node: Node) => string} */
  const kindOf = (node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute("id") : ""}`;
  /** @type {Map<string, ChildNode[]>} */
  const unpaired = new Map();
  for (const node of [...old.childNodes].reverse()) {
    const alike = unpaired.get(kindOf(node)) ?? [];
    alike.push(node);
    unpaired.set(kindOf(node), alike);
  }
  const pairs = [...fresh.childNodes].map((node) => [unpaired.get(kindOf(node))?.pop() ?? node, node]);
  for (const node of [...unpaired.values()].flat()) node.remove();
  let next = old.firstChild;
  for (const [kept, node] of pairs) {
    // Moving an element would make it lose the focus, so skip the text nodes before it instead.
    while (kept !== next && next instanceof Text && kept instanceof Element && kept.parentNode === old) next = next.nextSibling;
    if (kept === next) next = next.nextSibling;
    else old.insertBefore(kept, next);
    if (kept === node) continue;
    if (kept instanceof Element && node instanceof Element) update(kept, node);
    else if (kept.nodeValue !== node.nodeValue) kept.nodeValue = node.nodeValue;
  }
}
