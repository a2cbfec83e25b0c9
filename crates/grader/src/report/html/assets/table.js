// Sorts and filters the table of submissions. The rest of the page needs no script.

const section = /** @type {HTMLElement} */ (document.getElementById("submissions"));
const body = /** @type {HTMLTableSectionElement} */ (section.querySelector("tbody"));
const search = /** @type {HTMLInputElement} */ (section.querySelector("input"));
const show = /** @type {HTMLSelectElement} */ (section.querySelector("select"));
const count = /** @type {HTMLOutputElement} */ (section.querySelector("output"));
const headings = [...section.querySelectorAll("thead th")];
const rows = [...body.rows];
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Returns the text in lower case and without accents, so that "jose" finds "José".
 * @param {string} text
 * @returns {string}
 */
function plain(text) {
  return text.normalize("NFD").replace(/\p{Diacritic}/gu, "").toLowerCase();
}

/** @returns {void} */
function filter() {
  const words = plain(search.value).split(/\s+/);
  for (const row of rows) {
    const text = plain([...row.cells].slice(0, -1).map((cell) => cell.textContent).join(" "));
    const tagged = show.value === "" || row.dataset.tags?.split(" ").includes(show.value);
    row.hidden = !(tagged && words.every((word) => text.includes(word)));
  }
  count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
}

/**
 * @param {HTMLTableCellElement} a
 * @param {HTMLTableCellElement} b
 * @returns {number}
 */
function compare(a, b) {
  if (a.dataset.value !== undefined) {
    return Number(a.dataset.value) - Number(b.dataset.value);
  }
  return collator.compare(a.textContent.trim(), b.textContent.trim());
}

/**
 * Sorts the rows by one column, ascending. If they are already in that order, sorts descending.
 * @param {number} column
 * @returns {void}
 */
function sort(column) {
  const sign = headings[column].ariaSort === "ascending" ? -1 : 1;
  for (const heading of headings) {
    heading.ariaSort = null;
  }
  headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  body.append(...rows.sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
}

for (const [column, heading] of headings.entries()) {
  heading.querySelector("button")?.addEventListener("click", () => sort(column));
}
for (const link of document.querySelectorAll("a[data-show]")) {
  link.addEventListener("click", () => {
    show.value = link.getAttribute("data-show") ?? "";
    search.value = "";
    filter();
  });
}
section.addEventListener("input", filter);
// Filter again when the reader comes back from a student's page, because the browser restores the
// text in the search box.
window.addEventListener("pageshow", filter);
