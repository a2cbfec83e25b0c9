// Controls the middle pane of a submission's screen, which shows the source code. It tracks which
// file is shown and which line is chosen for a comment. It also runs the editor, and offers earlier
// comments for reuse.

import { draft, keepDraft } from "./drafts.js";
import { all, element, isTypedIn, textFields } from "./page.js";

const MOST_OFFERED_COMMENTS = 3;
const INDENT = "    ";

/**
 * The number of the file that is shown. Files and lines count from 1, and a line is named "FILE-
 * LINE", such as "2-15".
 */
let shownFile = 1;
/** @type {string | null} */
let chosenLine = null;
/** The line that the marker last followed a link to. @type {string | null} */
let linkedLine = null;

export const isEditing = () => document.body.classList.contains("editing");
export const hasUngradedEdit = () => all("#copy").some((copy) => textFields(copy).some(isTypedIn));

/**
 * Returns the form fields that attach a comment to the chosen line, if a line is chosen.
 * @type {() => Record<string, string[]>}
 */
export function placeOfComment() {
  const [file, line] = chosenLine?.split("-") ?? [];
  return chosenLine ? { file: [file], line: [line] } : {};
}

/**
 * Sets up the pane when the page loads. It scrolls to the line of an unsaved comment, or else the
 * line in the URL, or else the first line that the grader's findings mention.
 * @type {() => void}
 */
export function openSource() {
  chosenLine = draft("comment") === null ? null : draft("line");
  const named = chosenLine ?? location.hash.match(/^#line-(\d+-\d+)$/)?.[1] ?? firstNamedLine();
  shownFile = Number(named?.split("-")[0] ?? all("#source [data-file].when-reading")[0]?.dataset.file ?? 1);
  const startsEditing = hasUngradedEdit() || element("take") !== null || location.search.endsWith("&edit");
  element("source")?.focus();
  showSource();
  if (startsEditing && element("copy")) setEditing(true);
  else if (named) goToLine(named);
}

/** @type {() => string | undefined} */
function firstNamedLine() {
  return all("#why :is(.go-to, .problem) [data-line]")[0]?.dataset.line;
}

/** @type {() => void} */
export function showSource() {
  for (const file of all("[data-file]")) file.hidden = Number(file.dataset.file) !== shownFile;
  for (const tab of all("[data-tab]")) tab.ariaPressed = String(Number(tab.dataset.tab) === shownFile);
  for (const line of all(".chosen, .pointed-at")) line.classList.remove("chosen", "pointed-at");
  element(`line-${linkedLine}`)?.classList.add("pointed-at");
  element(`line-${chosenLine}`)?.classList.add("chosen");
  const [file, line] = chosenLine?.split("-") ?? [];
  for (const place of all("#comment-place")) {
    place.textContent = chosenLine ? `${element(`tab-${file}`)?.textContent}, line ${line}` : "the whole work";
  }
  for (const editor of all(".editor")) numberLines(editor);
  offerEarlierComments();
}

/** @type {(editor: HTMLElement) => void} */
export function numberLines(editor) {
  const [text] = textFields(editor);
  const count = text.value.split("\n").length;
  text.setAttribute("rows", String(count + 1));
  all("pre", editor)[0].textContent = Array.from({ length: count }, (_, place) => place + 1).join("\n");
}

/** @type {() => void} */
export function offerEarlierComments() {
  const typed = element("comment")?.value.trim().toLowerCase() ?? "";
  let offered = 0;
  for (const earlier of all("[data-reuses]")) {
    const text = earlier.textContent.toLowerCase();
    earlier.hidden = text === typed || !text.includes(typed) || ++offered > MOST_OFFERED_COMMENTS;
  }
}

/** @type {(file: number) => void} */
export function showFile(file) {
  if (file !== shownFile) element("source")?.scrollTo(0, 0);
  shownFile = file;
  showSource();
  focusSource();
}

/** @type {() => void} */
export function showNextFile() {
  showFile((shownFile % all("[data-tab]").length) + 1);
}

/**
 * Moves the focus to the editor's text box if the editor is open, or else to the source pane.
 * @type {() => void}
 */
export function focusSource() {
  ((isEditing() && element(`text-${shownFile}`)) || element("source"))?.focus({ preventScroll: true });
}

/** @type {(editing: boolean) => void} */
export function setEditing(editing) {
  document.body.classList.toggle("editing", editing);
  const line = editing && (chosenLine ?? linkedLine ?? firstNamedLine());
  if (line) return goToLine(line);
  if (editing && !element(`text-${shownFile}`)) shownFile = Number(all(".editor")[0]?.dataset.file);
  showFile(shownFile);
}

/**
 * Scrolls to a line. In the editor, this also moves the cursor to the end of that line.
 * @type {(name: string) => void}
 */
export function goToLine(name) {
  const [file, line] = name.split("-").map(Number);
  linkedLine = name;
  showFile(file);
  const [text, pane] = [element(`text-${file}`), element("source")];
  if (isEditing() && text && pane) {
    const lines = text.value.split("\n").slice(0, line);
    const end = lines.join("\n").length;
    text.setSelectionRange(end, end);
    pane.scrollTop = line * Number.parseFloat(getComputedStyle(text).lineHeight) - pane.clientHeight / 2;
    return;
  }
  element(`line-${name}`)?.scrollIntoView({ block: "center" });
}

/**
 * Chooses the line that the next comment is attached to. With no line, the comment is about the
 * whole work.
 * @type {(line?: Element | null) => void}
 */
export function chooseLine(line) {
  chosenLine = line?.id.replace("line-", "") ?? null;
  keepDraft("line", chosenLine);
  line?.scrollIntoView({ block: "nearest" });
  showSource();
}

/**
 * Moves the chosen line by `step` lines. If no line is chosen yet, this chooses the line that a
 * link led to, or else the first visible line.
 * @type {(step: number) => void}
 */
export function chooseNextLine(step) {
  const lines = all(`#file-${shownFile} .code > li`);
  const now = lines.findIndex((line) => line.classList.contains("chosen"));
  const top = element("source")?.getBoundingClientRect().top ?? 0;
  const first = lines.find((line) => line.matches(".pointed-at")) ?? lines.find((line) => line.getBoundingClientRect().top >= top);
  chooseLine(now < 0 ? first : (lines[now + step] ?? lines[now]));
}

/**
 * Inserts an indent with `execCommand`, so that the browser's Undo can remove it.
 * @type {() => void}
 */
export function indent() {
  const text = /** @type {HTMLTextAreaElement} */ (document.activeElement);
  text.selectionEnd = text.selectionStart;
  document.execCommand("insertText", false, text.value.includes("\n\t") ? "\t" : INDENT);
}
