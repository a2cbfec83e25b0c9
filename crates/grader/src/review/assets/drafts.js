// Keeps what has been typed and not saved in the browser's storage, so that it outlasts a reload and a visit to
// another submission.

import { all, isTypedIn, reveal, textFields } from "./page.js";

/** @type {(name: string) => string} */
function draftKey(name) {
  const { assignment, key } = all("#bar")[0].dataset;
  return JSON.stringify([assignment, key || location.search, name]);
}

/** @type {(name: string) => string | null} */
export const draft = (name) => localStorage.getItem(draftKey(name));

/** With no `text`, the draft is forgotten. @type {(name: string, text: string | null) => void} */
export function keepDraft(name, text) {
  if (text === null) localStorage.removeItem(draftKey(name));
  else localStorage.setItem(draftKey(name), text);
}

/** @type {(field: import("./page.js").TextField) => void} */
export function keepDraftOf(field) {
  keepDraft(field.id, isTypedIn(field) ? field.value : null);
}

/** Returns whether there were any. @type {() => boolean} */
export function restoreDrafts() {
  for (const field of textFields(document)) {
    field.value = draft(field.id) ?? field.value;
    if (isTypedIn(field)) reveal(field);
  }
  return textFields(document).some(isTypedIn);
}
