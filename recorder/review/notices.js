// What shows where there is no record to show: what is true, and what to do next.

import { RequestFailed } from "./api.js";
import { button, byId, element } from "./dom.js";
import { query } from "./filters.js";
import { queue } from "./queue.js";
import { totals } from "./summary.js";

/**
 * @typedef {{retry: () => void, showAll: () => void}} NextSteps
 * @typedef {{title: string, text: string, steps: Record<string, () => void>}} Notice `text` has commands in backquotes.
 */

let shown = "";

/** @param {number} count */
const records = (count) => `${count} record${count === 1 ? "" : "s"}`;

/** @param {Error} error @param {NextSteps} steps @returns {Notice} */
export function failureNotice(error, { retry }) {
  const steps = { "Try again": retry };
  if (error instanceof RequestFailed && error.status === 401) {
    const text = "Open the whole address that `sic review` printed, with the part after the #. It works in this tab too.";
    return { title: "The token is missing or wrong", text, steps: {} };
  }
  if (error instanceof RequestFailed && !error.status) {
    const text = `Nothing can be saved until it runs. Run \`sic review --port ${location.port}\` to carry on in this tab.`;
    return { title: "sic review has stopped", text, steps };
  }
  return { title: "The records cannot be reviewed", text: error.message, steps };
}

/** @param {NextSteps} steps @returns {Notice} */
export function endNotice({ retry, showAll }) {
  if (!queue.wasEmpty) {
    const skipped = queue.ids.filter((id) => !queue.judged.has(id)).length;
    const text = `You judged ${records(queue.judged.size)} and passed over ${skipped}. K goes back. \`sic export\` and \`sic finetune\` use the trusted records.`;
    return { title: "End of the queue", text, steps: { "Look for more": retry } };
  }
  if (!totals.all) {
    const text = "Run some steps with recording on, or add records with `sic harvest URL` or `sic import FILE`.";
    return { title: "There are no records yet", text, steps: { "Look again": retry } };
  }
  const steps = { [`Show all ${records(totals.all)}`]: showAll };
  const { site, status, category } = query();
  if (site || category || status !== "predicted")
    return { title: "No record fits these filters", text: `The database holds ${records(totals.all)}.`, steps };
  const text = `The database holds ${records(totals.all)}, ${totals.trusted} of them trusted. Harvested and imported records need no review.`;
  return { title: "No predictions are waiting", text, steps };
}

/** @param {Notice | null} notice */
export function showNotice(notice) {
  const [section, content] = [byId("notice"), notice ? notice.title + notice.text : ""];
  section.hidden = !notice;
  if (content === shown) return;
  shown = content;
  if (!notice) return section.replaceChildren();
  const parts = notice.text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
  const buttons = Object.entries(notice.steps).map(([name, step]) => button(name, step));
  section.replaceChildren(element("h2", {}, notice.title), element("p", {}, ...parts), ...buttons);
}
