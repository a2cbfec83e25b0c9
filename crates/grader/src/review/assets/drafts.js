// Keeps drafts in the browser's local storage. A draft is text that the marker has typed but not
// saved. It is restored after a reload, or after a visit to another submission.

import { all, isTypedIn, reveal, textFields } from "./page.js";

/** @type {(name: string) => string} */
function draftKey(name) {
  const { assignment, key } = all("#bar")[0].dataset;
  return JSON.stringify([assignment, key || location.search, name]);
}

/** @type {(name: string) => string | null} */
export const draft = (name) => localStorage.getItem(draftKey(name));

/**
 * Stores a draft, or deletes it if `text` is null.
 * @type {(name: string, text: string | null) => void}
 */
export function keepDraft(name, text) {
  if (text === null) localStorage.removeItem(draftKey(name));
  else localStorage.setItem(draftKey(name), text);
}

/** @type {(field: import("./page.js").TextField) => void} */
export function keepDraftOf(field) {
  keepDraft(field.id, isTypedIn(field) ? field.value : null);
}

/**
 * Puts the stored drafts back into their fields. Returns whether any field has unsaved text.
 * @type {() => boolean}
 */
export function restoreDrafts() {
  for (const field of textFields(document)) {
    field.value = draft(field.id) ?? field.value;
    if (isTypedIn(field)) reveal(field);
  }
  return textFields(document).some(isTypedIn);
}
