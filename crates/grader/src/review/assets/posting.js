// Posts the page's forms to the server as JSON, and refreshes the page after each one. Actions are
// queued and run one at a time, so that each acts on the result of the one before.

import { keepDraftOf } from "./drafts.js";
import { all, element, isTypedIn, reveal, say, textFields, update } from "./page.js";
import { showQueue, shownKind, ticks } from "./queue.js";
import { chooseLine, focusSource, hasUngradedEdit, placeOfComment, setEditing, showSource } from "./source.js";

/** @typedef {{name: string, base64: string}} Download */
/** @typedef {{text: string, count: number}} Question */
/** @typedef {{message: string, go: string | null, downloads: Download[], warnings: string[], question: Question | null}} Done */
/** @typedef {Record<string, string[]>} Fields */

/**
 * A random id for this browser page, which distinguishes its claim on a submission from those of
 * other pages.
 */
const PAGE_ID = String(Math.random());

/**
 * The queue of actions. A key that is pressed while an action is being saved waits until the page
 * has been refreshed.
 */
let work = Promise.resolve();
let waitingSteps = 0;
let isLeaving = false;

/** @type {(step: () => Promise<unknown> | unknown) => void} */
export function inTurn(step) {
  waitingSteps += 1;
  document.body.ariaBusy = "true";
  work = work.then(async () => {
    try {
      if (!isLeaving) await step();
    } catch {
      say("The grader is not responding, so your last action may not be saved. Start `grader review` again.", true);
    }
    waitingSteps -= 1;
    document.body.ariaBusy = String(isLeaving || waitingSteps > 0);
  });
}

/** @type {() => void} */
export function startTakingTurns() {
  isLeaving = false;
  document.body.ariaBusy = "false";
}

/** @type {(action: string, fields: Fields, options?: RequestInit) => Promise<Response>} */
function send(action, fields, options = {}) {
  const body = JSON.stringify({ action, fields: { ...fields, page: [PAGE_ID] } });
  return fetch("act", { method: "POST", body, ...options });
}

/**
 * Tells the server whether this page has its submission open, so that other markers are not sent to
 * the same submission.
 * @type {(isOpen: boolean) => void}
 */
export function claim(isOpen) {
  const key = all("#bar")[0].dataset.key;
  // Ignore errors here. If the grader has stopped, the next action will report that.
  if (key) send("keep-open", isOpen ? { key: [key] } : {}, { keepalive: true }).catch(() => {});
}

/** @type {(form: HTMLFormElement, action: string) => Promise<Fields>} */
async function fieldsOf(form, action) {
  /** @type {Fields} */
  const fields = action === "comment" ? placeOfComment() : {};
  if (action === "settle" && shownKind()) fields.doubt = [shownKind()];
  for (const [name, value] of new FormData(form)) {
    fields[name] ??= [];
    if (value instanceof File) {
      const bytes = new Uint8Array(await value.arrayBuffer());
      fields[name].push(btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
      fields[`${name}-name`] = [value.name];
    } else {
      fields[name].push(value);
    }
  }
  return fields;
}

/**
 * Carries out a form's action. Accepting first saves any typed text, and taking a copy's mark
 * regrades the copy instead if it has been edited again.
 * @type {(form: HTMLFormElement, action: string) => Promise<unknown>}
 */
export function submit(form, action) {
  if (action === "accept") return accept(form);
  if (action === "take" && hasUngradedEdit()) return regradeBeforeTaking();
  return post(form, action);
}

/**
 * Saves any typed text, and then accepts the score. If saving changes the score, this stops so that
 * the marker can check the new score.
 * @type {(form: HTMLFormElement) => Promise<unknown>}
 */
async function accept(form) {
  const score = () => all(".total", form)[0].textContent;
  const before = score();
  for (const other of /** @type {HTMLFormElement[]} */ (all("main form:not(#copy, #take)"))) {
    const typed = textFields(other).find(isTypedIn);
    if (!typed) continue;
    reveal(typed);
    if (!other.reportValidity()) return say("Not accepted: finish or clear what you have typed.", true);
    if (!(await post(other, other.dataset.action ?? ""))) return typed.focus();
  }
  if (score() !== before) return say(`What you typed is saved, and the score is now ${score()}. Press Accept again if that score is correct.`);
  if (!hasUngradedEdit() && !element("take")) return post(form, "accept");
  return ask(`You have edited a copy of the code, but have not pressed "Take this mark". Accepting gives ${before}, without your edit.`, () => post(form, "accept"));
}

/** @type {() => Promise<void>} */
async function regradeBeforeTaking() {
  if (await post(/** @type {HTMLFormElement} */ (all("#copy")[0]), "regrade")) {
    say("You had edited the copy again, so it was regraded. Press 'Take this mark' if the new mark is correct.");
  }
}

/** @type {(text: string, goAhead: () => Promise<unknown>) => void} */
function ask(text, goAhead) {
  const dialog = /** @type {HTMLDialogElement} */ (all("#question")[0]);
  all("#question-text")[0].textContent = text;
  all("#go-ahead")[0].onclick = () => inTurn(goAhead);
  dialog.showModal();
}

/**
 * Posts a form and shows the reply. Returns whether the action was carried out.
 * @type {(form: HTMLFormElement, action: string, more?: Fields) => Promise<boolean>}
 */
async function post(form, action, more = {}) {
  say(form.dataset.slow ?? "");
  // Only the form's main action saves its text fields. Other buttons, such as Delete, do not.
  const saved = action === form.dataset.action && action !== "export" ? textFields(form) : [];
  const texts = saved.map((field) => field.value);
  const response = await send(action, { ...(await fieldsOf(form, action)), ...more });
  if (!response.ok) {
    const reason = await response.text();
    await refresh();
    showWarnings([]);
    say(`Not done: ${reason}`, true);
    return false;
  }
  const { message, go, downloads, warnings, question } = /** @type {Done} */ (await response.json());
  if (question) {
    ask(question.text, () => post(form, action, { confirmed: [String(question.count)] }));
    return false;
  }
  downloads.forEach(download);
  if (go !== null && go !== (location.search || "?")) {
    isLeaving = true;
    sessionStorage.setItem("said", message);
    location.assign(go);
    return true;
  }
  await refresh();
  clearAfterSaving(form, action, saved.filter((field, place) => field.value === texts[place]));
  showWarnings(warnings);
  say(message);
  return true;
}

/**
 * Resets a form after its action has succeeded. `fields` are the saved fields that the marker has
 * not typed in since the form was posted.
 * @type {(form: HTMLFormElement, action: string, fields: import("./page.js").TextField[]) => void}
 */
function clearAfterSaving(form, action, fields) {
  for (const field of fields) {
    if (isTypedIn(field)) field.value = field.defaultValue;
    keepDraftOf(field);
  }
  if (form.id === "together") for (const tick of [...ticks(), element("tick-all")]) if (tick) tick.checked = false;
  if (action === "take") setEditing(false);
  if (!textFields(form).some(isTypedIn)) {
    // Remove the focus from the saved field, so that the next key works as a shortcut.
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    if (action !== "regrade" && form.contains(focused) && focused.matches("input, textarea, select")) focused.blur();
    if (action === "comment") chooseLine(null);
    for (const editing of all("[id^=editing-]", form)) editing.hidden = true;
  }
  if (document.activeElement === document.body) focusSource();
  showSource();
  showQueue();
}

/** @type {() => Promise<void>} */
async function refresh() {
  const response = await fetch(location.search || "?");
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const selector of ["main", "#bar"]) update(all(selector)[0], all(selector, page)[0]);
  showSource();
  showQueue();
}

/** @type {(warnings: string[]) => void} */
function showWarnings(warnings) {
  element("warnings")?.toggleAttribute("hidden", warnings.length === 0);
  const items = warnings.map((warning) => Object.assign(document.createElement("li"), { textContent: warning }));
  all("#warnings ul")[0]?.replaceChildren(...items);
}

/** @type {(file: Download) => void} */
function download(file) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([Uint8Array.from(atob(file.base64), (c) => c.charCodeAt(0))]));
  link.download = file.name;
  link.click();
}
