// Filters the table on the Queue screen. The server sends a row for every submission, and this
// script hides the rows that do not match the search or the chosen filter.

import { all, element } from "./page.js";

/** Removes capitals and accents, so that "jose" matches "José". @type {(text: string) => string} */
const searchable = (text) => text.normalize("NFD").replace(/\p{Diacritic}/gu, "").toLowerCase();

/** @type {() => HTMLInputElement[]} */
export const ticks = () => /** @type {HTMLInputElement[]} */ (all(".queue tbody input"));

/**
 * Returns the kind of doubt that the table is filtered by, or "" if the filter is not for a doubt
 * that can be settled.
 * @type {() => string}
 */
export const shownKind = () => all("#show :checked")[0]?.dataset.kind ?? "";

/**
 * Shows the rows that match the search, or the filter if the search box is empty. The tick boxes of
 * hidden rows are disabled, so that no action applies to them.
 * @type {() => void}
 */
export function showQueue() {
  const [find, show] = [element("find"), element("show")];
  if (!find || !show) return;
  const words = searchable(find.value).split(/\s+/).filter(Boolean);
  const rows = all(".queue tbody tr");
  for (const row of rows) {
    const text = words.length ? searchable(`${row.textContent} ${row.dataset.ids}`) : "";
    row.hidden = words.length ? !words.every((word) => text.includes(word)) : !row.dataset.tags?.split(" ").includes(show.value);
    row.querySelector("input")?.toggleAttribute("disabled", row.hidden);
  }
  const isEmpty = rows.every((row) => row.hidden);
  const count = ticks().filter((tick) => tick.checked && !tick.disabled).length;
  element("no-match")?.toggleAttribute("hidden", !isEmpty || !words.length);
  element("no-rows")?.toggleAttribute("hidden", !isEmpty || words.length > 0);
  element("for-ticked")?.toggleAttribute("hidden", count === 0);
  element("settle-ticked")?.toggleAttribute("hidden", !shownKind() || words.length > 0);
  for (const place of all("[data-count]")) place.textContent = count === 1 ? "1 submission" : `${count} submissions`;
}
