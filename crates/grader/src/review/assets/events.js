// Handles the marking page's key presses, clicks and typing. This is the script's entry point: it
// registers every event listener. A keyboard shortcut activates the control whose `aria-
// keyshortcuts` attribute names the key.

import { keepDraftOf, restoreDrafts } from "./drafts.js";
import { all, element, isTypedIn, reveal, say, TEXT_FIELDS, textFields } from "./page.js";
import { claim, inTurn, startTakingTurns, submit } from "./posting.js";
import { showQueue, ticks } from "./queue.js";
import { chooseLine, chooseNextLine, focusSource, goToLine, indent, isEditing, numberLines } from "./source.js";
import { offerEarlierComments, openSource, setEditing, showFile, showNextFile } from "./source.js";

const MILLISECONDS_BETWEEN_CLAIMS = 20_000;

/** @type {(key: string) => HTMLElement | undefined} */
const control = (key) => all("[aria-keyshortcuts]").find((one) => one.getAttribute("aria-keyshortcuts") === key);

/** @type {(event: KeyboardEvent) => void} */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (all("dialog[open]").length || event.isComposing) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) target.closest("form")?.requestSubmit();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input:not([type=checkbox]), select, textarea")) {
    onKeyInField(event, target);
  } else if (isEditing()) {
    // While the editor is open, letters are never shortcuts, even if the text box has lost the
    // focus.
    if (event.key.trim().length === 1) focusSource();
    if (event.key === "Escape") setEditing(false);
  } else {
    onShortcut(event);
  }
}

/** @type {(event: KeyboardEvent, field: HTMLElement) => void} */
function onKeyInField(event, field) {
  if (event.key === "Escape") {
    field.blur();
    element("source")?.focus({ preventScroll: true });
    if (field.id === "comment" && !element("comment")?.value) chooseLine(null);
    if (field.matches(".editor textarea")) element("regrade")?.focus();
  } else if (event.key === "Tab" && !event.shiftKey && field.matches(".editor textarea")) {
    event.preventDefault();
    indent();
  }
}

/** @type {(event: KeyboardEvent) => void} */
function onShortcut(event) {
  const { key } = event;
  if (key === "j" || key === "k") chooseNextLine(key === "j" ? 1 : -1);
  if (key === "Escape") chooseLine(null);
  if (key === "f" && element("tab-1")) showNextFile();
  const meant = control(key);
  // Ignore a key that is held down, which could accept submissions that nobody has seen.
  if (!meant || event.repeat) return;
  event.preventDefault();
  if (meant.matches("input, textarea")) {
    reveal(meant);
    meant.focus();
  } else if (meant.matches("button") && !meant.closest("form")) {
    meant.click();
  } else {
    inTurn(() => {
      const form = control(key)?.closest("form");
      return form ? submit(form, form.dataset.action ?? "") : control(key)?.click();
    });
  }
}

/** @type {(event: MouseEvent) => void} */
function onClick(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const button = /** @type {HTMLButtonElement | null} */ (target.closest("button, a"));
  const { tab, line, posts, opens, reuses } = button?.dataset ?? {};
  const comment = element("comment");
  if (tab) showFile(Number(tab));
  if (line && element("tab-1")) {
    event.preventDefault();
    goToLine(line);
  }
  if (posts) submitInTurn(button?.form, posts);
  for (const field of opens ? textFields(all(`#${opens}`)[0]) : []) {
    reveal(field);
    field.focus();
  }
  if (comment && reuses !== undefined) {
    comment.value = button?.textContent ?? "";
    comment.dispatchEvent(new Event("input", { bubbles: true }));
    comment.focus();
  }
  if (target.matches(".line-number")) {
    chooseLine(target.parentElement?.matches(".chosen") ? null : target.parentElement);
    comment?.focus();
  }
  if (button?.matches("#open-editor, #close-editor")) setEditing(!isEditing());
  if (button?.matches("#show-keys")) /** @type {HTMLDialogElement} */ (all("#keys")[0]).showModal();
}

/**
 * Queues a form to be posted. A double click queues the form twice, so the second post is dropped
 * if the first has changed or removed the form.
 * @type {(form: HTMLFormElement | null | undefined, action: string) => void}
 */
function submitInTurn(form, action) {
  const state = () => JSON.stringify(form && [form.dataset.action, ...new FormData(form)].filter((field) => field?.[0] !== "on"));
  const asPressed = state();
  if (form) inTurn(() => form.isConnected && (action === "regrade" || state() === asPressed) && submit(form, action));
}

/** @type {(event: Event) => void} */
function onInput(event) {
  const target = /** @type {HTMLInputElement} */ (event.target);
  if (target.matches(TEXT_FIELDS)) keepDraftOf(target);
  if (target.id === "tick-all") for (const tick of ticks()) tick.checked = target.checked && !tick.disabled;
  if (target.id === "comment") offerEarlierComments();
  if (target.parentElement?.matches(".editor")) numberLines(target.parentElement);
  showQueue();
}

document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
document.addEventListener("input", onInput);
document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.action) return;
  event.preventDefault();
  submitInTurn(form, form.dataset.action);
  if (form.id === "copy") focusSource();
});
window.addEventListener("pagehide", () => {
  claim(false);
  if (textFields(document).some(isTypedIn)) sessionStorage.setItem("left-unsaved", all("h1")[0].textContent);
});
window.addEventListener("pageshow", () => {
  const hasDrafts = restoreDrafts();
  const [said, left] = ["said", "left-unsaved"].map((name) => sessionStorage.getItem(name));
  sessionStorage.clear();
  showQueue();
  openSource();
  claim(true);
  if (hasDrafts) say(`${said ?? ""} The text that you typed here earlier has been restored. It is not saved yet.`);
  else say(`${said ?? ""} ${left ? `What you typed for ${left} is not saved. It will still be there when you go back.` : ""}`.trim());
  startTakingTurns();
});
setInterval(() => claim(true), MILLISECONDS_BETWEEN_CLAIMS);
