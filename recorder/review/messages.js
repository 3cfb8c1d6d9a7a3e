// The line that says what just happened, and the problems that stay until they are seen to.

import { button, byId, element } from "./dom.js";

const SLOW_MILLISECONDS = 2000;
const WAITING = "Waiting for sic review to answer. Keep this tab open.";
const line = byId("message");
let slowTimer = 0;
let said = "";

/** @param {string} text */
export function say(text) {
  line.textContent = said = text;
}

/** @param {boolean} isWaiting */
export function sayIfSlow(isWaiting) {
  clearTimeout(slowTimer);
  if (isWaiting) slowTimer = setTimeout(() => (line.textContent = WAITING), SLOW_MILLISECONDS);
  else if (line.textContent === WAITING) say(said);
}

/** The next key would wipe this from the line. @param {number} id @param {string} problem @param {() => void} [show] */
export function reportUnsaved(id, problem, show) {
  forgetUnsaved(id);
  const report = element("p", { id: `unsaved-${id}` }, `#${id} was not saved. ${problem}`);
  if (show) report.append(button("Show it", show));
  report.append(button("Dismiss", () => report.remove()));
  byId("problems").append(report);
}

/** @param {number} id */
export function forgetUnsaved(id) {
  document.getElementById(`unsaved-${id}`)?.remove();
}
