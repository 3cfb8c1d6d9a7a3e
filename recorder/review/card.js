// The view of one record.

import { byId } from "./dom.js";
import { drafts, edited, isAmbiguous } from "./drafts.js";
import { showPicture } from "./picture.js";

/** @import {Entry} from "./api.js" */

export const wordsField = /** @type {HTMLInputElement} */ (byId("instruction"));
/** @type {number | undefined} */
let shownId;

/** @param {Entry} [entry] */
export function showCard(entry) {
  // What is being typed was meant for the record that was there.
  if (entry?.id !== shownId) wordsField.blur();
  shownId = entry?.id;
  byId("card").hidden = !entry;
  const seen = entry && edited(entry);
  showPicture(seen);
  showWords(seen?.instruction ?? "");
  if (!seen) return;
  const state = drafts.has(seen.id) ? "edited, not saved" : seen.status;
  const certainty = `confidence ${seen.confidence.toFixed(2)}`;
  const details = [`#${seen.id}`, state, seen.bbox ? seen.category : noBox(entry), certainty, seen.origin, seen.url];
  byId("details").textContent = details.filter(Boolean).join(" · ");
  byId("no-box").textContent = seen.bbox ? "" : isAmbiguous(entry) ? SEVERAL_FIT : NONE_FITS;
}

const NONE_FITS = "No box: this record says that nothing on the screen fits the words.";
const SEVERAL_FIT = "No box: several elements fit. Draw the right box, mark it absent or reject it.";

/** @param {Entry} entry */
export const noBox = (entry) => (isAmbiguous(entry) ? "ambiguous" : "absent");

/** @param {string} words */
function showWords(words) {
  if (wordsField.value === words) return;
  wordsField.value = words;
  if (document.activeElement === wordsField) wordsField.select();
}
