// The counts over the whole database: the table of categories, and what the filters can offer.

import { api } from "./api.js";
import { byId, element } from "./dom.js";
import { showFilters } from "./filters.js";
import { fail } from "./session.js";

const QUIET_MILLISECONDS = 400;
export const totals = { all: 0, trusted: 0 };
let timer = 0;

export async function refreshSummary() {
  clearTimeout(timer);
  const summary = await api.summary();
  const categories = summary.categories.toSorted((a, b) => b[1] - a[1]);
  totals.all = categories.reduce((sum, [, count]) => sum + count, 0);
  totals.trusted = categories.reduce((sum, [, , trusted]) => sum + trusted, 0);
  const rows = categories.map(([name, count, trusted]) => {
    const cells = [name ?? "none", count, ((100 * count) / totals.all).toFixed(1), trusted];
    return element("tr", {}, ...cells.map((cell) => element("td", {}, String(cell))));
  });
  byId("distribution").replaceChildren(...rows);
  showFilters(summary);
}

/** Counting reads every record, so it waits for a pause between verdicts. */
export function refreshSummarySoon() {
  clearTimeout(timer);
  timer = setTimeout(() => refreshSummary().catch(fail), QUIET_MILLISECONDS);
}
