// Posts the page's forms, one at a time, and shows the page afresh after each. The server renders
// everything, so no student's text is ever made into markup here.

/** @typedef {{said: string, go: string | null, downloads: {name: string, base64: string}[]}} Done */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/** A key that is pressed while an action is being saved waits for the page that follows it. */
let work = Promise.resolve();
let isLeaving = false;

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/**
 * @param {string} id
 * @returns {Field | null}
 */
function field(id) {
  return /** @type {Field | null} */ (document.getElementById(id));
}

/**
 * @param {string} text
 * @param {boolean} [hasFailed]
 * @returns {void}
 */
function say(text, hasFailed = false) {
  const [said] = all("#said");
  said.textContent = text;
  said.classList.toggle("failed", hasFailed);
}

/**
 * @param {() => Promise<void> | void} step
 * @returns {void}
 */
function inTurn(step) {
  const guarded = async () => {
    document.body.ariaBusy = "true";
    try {
      if (!isLeaving) await step();
    } catch {
      say("The grader does not answer, so that may not be saved. Start `grader review` again.", true);
    }
    document.body.ariaBusy = String(isLeaving);
  };
  work = work.then(guarded);
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
async function base64(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<Record<string, string[]>>}
 */
async function fieldsOf(form) {
  /** @type {Record<string, string[]>} */
  const fields = {};
  for (const [name, value] of new FormData(form)) {
    fields[name] ??= [];
    fields[name].push(value instanceof File ? await base64(value) : value);
    if (value instanceof File) fields[`${name}-name`] = [value.name];
  }
  return fields;
}

/**
 * @param {HTMLFormElement} form
 * @param {string | undefined} action
 * @returns {Promise<void>}
 */
async function post(form, action) {
  say(form.dataset.slow ?? "");
  const body = JSON.stringify({ action, fields: await fieldsOf(form) });
  const response = await fetch("act", { method: "POST", body });
  if (!response.ok) {
    const reason = await response.text();
    if (action !== "export") await refresh(null);
    return say(`Not done: ${reason}`, true);
  }
  const done = /** @type {Done} */ (await response.json());
  done.downloads.forEach(download);
  if (done.go !== null && done.go !== (location.search || "?")) {
    isLeaving = true;
    sessionStorage.setItem("said", done.said);
    return location.assign(done.go);
  }
  if (action !== "export") await refresh(form);
  say(done.said);
}

/**
 * @param {{name: string, base64: string}} file
 * @returns {void}
 */
function download(file) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([Uint8Array.from(atob(file.base64), (c) => c.charCodeAt(0))]));
  link.download = file.name;
  link.click();
}

/**
 * Keeps the marker's place, and whatever they have typed into any form but the one that is saved.
 * @param {HTMLFormElement | null} saved
 * @returns {Promise<void>}
 */
async function refresh(saved) {
  const response = await fetch(location.search || "?");
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const typed = /** @type {Field[]} */ (all("input[id], select[id], textarea[id]")).filter(
    (one) => one.form !== saved || saved === null,
  );
  const changed = typed.filter((one) => one instanceof HTMLSelectElement || one.value !== one.defaultValue);
  const scrolled = all("main, .pane").map((pane) => pane.scrollTop);
  const focused = document.activeElement;
  for (const selector of ["main", "#progress"]) {
    all(selector)[0].replaceChildren(...(page.querySelector(selector)?.childNodes ?? []));
  }
  for (const { id, value } of changed) {
    const same = field(id);
    if (same) same.value = value;
  }
  for (const [place, pane] of all("main, .pane").entries()) pane.scrollTop = scrolled[place];
  // After Enter in a field, the next key is a shortcut again.
  const wasSaved = focused?.matches("input, textarea") && saved?.contains(focused);
  if (focused?.id && !wasSaved) document.getElementById(focused.id)?.focus({ preventScroll: true });
  filter();
  showChosenLine();
}

/**
 * Without letter case or accents, so that "jose" finds "José".
 * @param {string} text
 * @returns {string}
 */
function searchable(text) {
  return text.normalize("NFD").replace(/\p{Diacritic}/gu, "").toLowerCase();
}

/**
 * A search looks at everyone. A row that is out of sight is not acted on.
 * @returns {void}
 */
function filter() {
  const words = searchable(field("find")?.value ?? "").split(/\s+/).filter(Boolean);
  for (const section of all("[data-shows]")) {
    const isShown = words.length > 0 || field("show")?.value.includes(section.dataset.shows ?? "");
    const rows = [...section.querySelectorAll("tbody tr")];
    for (const row of /** @type {HTMLElement[]} */ (rows)) {
      const text = searchable(row.textContent);
      row.hidden = !(isShown && words.every((word) => text.includes(word)));
      row.querySelector("input")?.toggleAttribute("disabled", row.hidden);
    }
    section.hidden = !section.querySelector("tbody tr:not([hidden])");
  }
}

/** @returns {HTMLElement | null} */
function chosenLine() {
  return document.getElementById(`line-${field("file")?.value}-${field("line")?.value}`);
}

/** @returns {void} */
function showChosenLine() {
  for (const line of all(".chosen")) line.classList.remove("chosen");
  chosenLine()?.classList.add("chosen");
}

/**
 * Makes a line the one that the next comment is on.
 * @param {Element | null | undefined} line
 * @returns {void}
 */
function choose(line) {
  const [file, number] = [field("file"), field("line")];
  if (!line || !file || !number) return;
  [, file.value, number.value] = line.id.split("-");
  line.scrollIntoView({ block: "nearest" });
  showChosenLine();
}

/**
 * With no line chosen, it begins at the first that is in sight.
 * @param {number} step
 * @returns {void}
 */
function moveLine(step) {
  const [lines, now] = [all(".code > li"), chosenLine()];
  const top = all(".files")[0]?.getBoundingClientRect().bottom ?? 0;
  choose(now ? lines[lines.indexOf(now) + step] : lines.find((line) => line.getBoundingClientRect().top >= top));
}

/**
 * @param {string} key
 * @returns {HTMLElement | undefined}
 */
function control(key) {
  return all("[aria-keyshortcuts]").find((one) => one.getAttribute("aria-keyshortcuts") === key);
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape") target.blur();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) target.closest("form")?.requestSubmit();
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input:not([type=checkbox]), select, textarea")) {
    return;
  }
  if (event.key === "j" || event.key === "k") moveLine(event.key === "j" ? 1 : -1);
  const meant = control(event.key);
  // A key that is held down would accept submissions that nobody has seen.
  if (!meant || event.repeat) return;
  event.preventDefault();
  if (meant.matches("input, textarea")) meant.focus();
  else inTurn(() => press(event.key));
}

/**
 * @param {string} key
 * @returns {Promise<void> | void}
 */
function press(key) {
  const form = control(key)?.closest("form");
  return form ? post(form, form.dataset.action) : control(key)?.click();
}

document.addEventListener("keydown", onKey);
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  // A form that has been replaced meanwhile was submitted twice, as by a double click.
  inTurn(() => (form.isConnected ? post(form, event.submitter?.dataset.action ?? form.dataset.action) : undefined));
});
document.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (!target.closest(".remark")) choose(target.closest(".code > li"));
});
document.addEventListener("input", (event) => {
  const target = /** @type {HTMLInputElement} */ (event.target);
  if (target.matches("[data-ticks-all]")) {
    for (const box of target.form?.querySelectorAll("input") ?? []) box.checked = target.checked;
  }
  if (target.matches("#find, #show")) filter();
  if (target.matches("#file, #line")) showChosenLine();
});
window.addEventListener("hashchange", () => choose(document.querySelector(".code > :target")));
window.addEventListener("pageshow", () => {
  isLeaving = false;
  document.body.ariaBusy = "false";
  filter();
  const said = sessionStorage.getItem("said");
  sessionStorage.removeItem("said");
  if (said) say(said);
});
